import type { StoredFile } from "../../store/files.ts";
import type { Actor, Board } from "../board.ts";
import { insertRequest } from "../requests.ts";
import { insertVersion, type Work } from "../review/versions.ts";
import type { Comment } from "./comments.ts";
import { descendantsOf } from "./graph.ts";
import { changeTask, getTask, type TaskOptions } from "./tasks.ts";

/** A task from another board, with its history. Times are milliseconds. */
export interface ForeignTask {
  alias: string;
  title: string;
  body: string;
  assignee: string | null;
  priority: number;
  /** An open task comes as a draft, so that nothing starts by itself. */
  status: "triage" | "done" | "archived";
  formerStatus: string;
  options: TaskOptions;
  idempotencyKey: string | null;
  createdBy: string;
  createdAt: number;
  startedAt: number | null;
  completedAt: number | null;
  /** What a finished task hands to its children. */
  work: Work | undefined;
  comments: Pick<Comment, "author" | "body" | "createdAt">[];
  runs: ForeignRun[];
  events: { kind: string; runKey: number | null; payload: unknown; createdAt: number }[];
  attachments: (StoredFile & { contentType: string | null; addedBy: string; createdAt: number })[];
}

export interface ForeignRun {
  key: number;
  role: string | null;
  outcome: string;
  summary: string | null;
  error: string | null;
  metadata: unknown;
  startedAt: number;
  endedAt: number;
}

export function importTask(board: Board, actor: Actor, foreign: ForeignTask): number {
  const { store } = board;
  const { alias, formerStatus, work, comments, runs, events, attachments, ...fields } = foreign;
  return store.transaction(() => {
    const requestId = insertRequest(board, {}).id;
    const taskId = store.insert("tasks", { ...fields, requestId, updatedAt: board.now() });
    store.insert("aliases", { alias, taskId });
    const runIds = new Map<number | null, number>();
    const imported = { taskId, isReview: false, owner: "import", leaseMs: 0, inputs: { own: null, parents: [] } };
    for (const { key, ...run } of runs)
      runIds.set(key, store.insert("runs", { ...run, ...imported, leaseUntil: run.endedAt }));
    for (const comment of comments) store.insert("comments", { ...comment, taskId, kind: "note", authorKind: "host" });
    // These events get no request, so followers do not react to them.
    for (const { runKey, ...event } of events)
      store.insert("events", { ...event, taskId, runId: runIds.get(runKey), actor: "import", actorKind: "host" });
    for (const file of attachments) store.insert("attachments", { ...file, requestId, taskId });
    const task = getTask(board, taskId);
    const versionId = work && insertVersion(board, actor, task, work);
    changeTask(board, actor, task, { versionId }, "imported", { id: alias, status: formerStatus });
    return taskId;
  });
}

/** Unlike `linkTasks`, it may link tasks that have already run. Returns false for a link that would close a cycle. */
export function importLink(board: Board, parentId: number, childId: number): boolean {
  if (parentId === childId || descendantsOf(board, [childId]).some(({ id }) => id === parentId)) return false;
  board.store.run("INSERT OR IGNORE INTO links VALUES (?, ?)", parentId, childId);
  return true;
}
