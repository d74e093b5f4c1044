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
  return store.transaction(() => {
    const request = insertRequest(board, {});
    const id = store.insert("tasks", {
      request_id: request.id,
      title: foreign.title,
      body: foreign.body,
      assignee: foreign.assignee,
      priority: foreign.priority,
      status: foreign.status,
      options_json: foreign.options,
      idempotency_key: foreign.idempotencyKey,
      created_by: foreign.createdBy,
      created_at: foreign.createdAt,
      updated_at: board.now(),
      started_at: foreign.startedAt,
      completed_at: foreign.completedAt,
    });
    store.insert("aliases", { alias: foreign.alias, task_id: id });
    importHistory(board, id, request.id, foreign);
    const task = getTask(board, id);
    const versionId = foreign.work && insertVersion(board, actor, task, foreign.work);
    changeTask(board, actor, task, { versionId }, "imported", {
      id: foreign.alias,
      status: foreign.formerStatus,
    });
    return id;
  });
}

function importHistory({ store }: Board, taskId: number, requestId: number, foreign: ForeignTask): void {
  const runIds = new Map<number | null, number>();
  for (const run of foreign.runs) {
    const id = store.insert("runs", {
      task_id: taskId,
      role: run.role,
      is_review: false,
      owner: "import",
      lease_ms: 0,
      lease_until: run.endedAt,
      inputs_json: { own: null, parents: [] },
      outcome: run.outcome,
      summary: run.summary,
      error: run.error,
      metadata_json: run.metadata,
      started_at: run.startedAt,
      ended_at: run.endedAt,
    });
    runIds.set(run.key, id);
  }
  for (const { author, body, createdAt } of foreign.comments) {
    store.insert("comments", {
      task_id: taskId,
      kind: "note",
      author,
      author_kind: "host",
      body,
      created_at: createdAt,
    });
  }
  // With no request on them, followers take these for history and not for news.
  for (const { kind, runKey, payload, createdAt } of foreign.events) {
    store.insert("events", {
      kind,
      task_id: taskId,
      run_id: runIds.get(runKey),
      actor: "import",
      actor_kind: "host",
      payload_json: payload,
      created_at: createdAt,
    });
  }
  for (const { name, hash, size, contentType, addedBy, createdAt } of foreign.attachments) {
    const file = { name, hash, size, content_type: contentType };
    store.insert("attachments", {
      request_id: requestId,
      task_id: taskId,
      ...file,
      added_by: addedBy,
      created_at: createdAt,
    });
  }
}

/** Unlike `linkTasks`, it may link tasks that have already run. Returns false for a link that would close a cycle. */
export function importLink(board: Board, parentId: number, childId: number): boolean {
  if (parentId === childId || descendantsOf(board, [childId]).some(({ id }) => id === parentId)) return false;
  board.store.run("INSERT OR IGNORE INTO links VALUES (?, ?)", parentId, childId);
  return true;
}
