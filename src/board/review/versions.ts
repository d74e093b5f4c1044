import { Refusal } from "../../base/refusal.ts";
import type { StoredFile } from "../../store/files.ts";
import { type Actor, type Board, checkFileSize, checkLength } from "../board.ts";
import type { Task } from "../tasks/tasks.ts";

/** What a task has to show at one moment. */
export interface Work {
  files: StoredFile[];
  /** The names to deliver; `null` delivers every file. */
  artifacts: string[] | null;
  summary: string;
  /** The delivery's text; `null` uses the summary. */
  message: string | null;
  metadata: Record<string, unknown> | null;
  /** A person's own version, which the reviewer agent may comment on and not change. */
  isVerbatim?: boolean;
}

/** The work as a reviewer leaves it, and what they changed. */
export interface Mended extends Work {
  edits?: { files: string[]; diff: string };
}

export interface Version extends Work {
  id: number;
  taskId: number;
  runId: number | null;
  author: string;
  createdAt: number;
}

export function getVersion(board: Board, id: number): Version {
  return board.store.get<Version>("SELECT * FROM versions WHERE id = ?", id) as Version;
}

/** Without reading the version's list of files, which may be long. */
export function taskIdOfVersion(board: Board, id: number): number {
  return board.store.value<number>("SELECT task_id FROM versions WHERE id = ?", id) as number;
}

/** Oldest first. */
export function versionsOf(board: Board, taskId: number): Version[] {
  return board.store.all<Version>("SELECT * FROM versions WHERE task_id = ? ORDER BY id", taskId);
}

export function currentVersion(board: Board, task: Task): Version | undefined {
  return task.versionId === null ? undefined : getVersion(board, task.versionId);
}

/** The person's own version that is before the reviewer agent, if that is what the task is at. */
export function verbatimInReview(board: Board, task: Task): Version | undefined {
  const version = task.phase === "agent_review" ? currentVersion(board, task) : undefined;
  return version?.isVerbatim ? version : undefined;
}

/** Every stored file that a version or an attachment names. */
export function filesOnBoard(board: Pick<Board, "store">): Pick<StoredFile, "name" | "hash">[] {
  return board.store.all(`SELECT value ->> 'name' AS name, value ->> 'hash' AS hash FROM versions, json_each(files_json)
    UNION SELECT name, hash FROM attachments`);
}

export function deliverables({ files, artifacts }: Work): StoredFile[] {
  const named = new Set(artifacts);
  return artifacts ? files.filter((file) => named.has(file.name)) : files;
}

export function insertVersion(board: Board, actor: Actor, task: Task, work: Work): number {
  const names = new Set(work.files.map(({ name }) => name));
  const missing = work.artifacts?.filter((name) => !names.has(name)) ?? [];
  if (missing.length > 0) throw new Refusal("unknown_artifact", { names: missing });
  for (const file of work.files) checkFileSize(board, file);
  checkLength(board, work.summary);
  checkLength(board, work.message ?? "");
  const { isVerbatim, files, artifacts, summary, message, metadata } = work;
  const by = { taskId: task.id, runId: task.runId, author: actor.id, createdAt: board.now() };
  return board.store.insert("versions", { isVerbatim, files, artifacts, summary, message, metadata, ...by });
}
