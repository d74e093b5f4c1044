import { safeName } from "../../base/file-names.ts";
import type { StoredFile } from "../../store/files.ts";
import { type Actor, type Board, checkFileSize } from "../board.ts";
import { logEvent } from "../events.ts";
import type { Task } from "./tasks.ts";

/** A file to work from. `source` is the id of the work that made it, or `chat` for the talk. A person's file has none. */
export interface Input extends StoredFile {
  source?: string | null;
}

export interface Attachment extends Input {
  id: number;
  taskId: number | null;
  contentType: string | null;
  addedBy: string;
  createdAt: number;
}

/** Without a task, the file is an input of every task of the request. */
export function attachFile(
  board: Board,
  actor: Actor,
  { requestId, taskId }: { requestId: number; taskId?: number },
  file: Input & { contentType?: string | null },
): number {
  checkFileSize(board, file);
  const name = safeName(file.name);
  return board.store.transaction(() => {
    logEvent(board, actor, "attached", { requestId, taskId }, { filename: name, size: file.size });
    const row = {
      name,
      hash: file.hash,
      source: file.source,
      size: file.size,
      contentType: file.contentType,
      addedBy: actor.id,
    };
    return board.store.insert("attachments", { requestId, taskId, ...row, createdAt: board.now() });
  });
}

export function attachmentsOf(board: Board, task: Task): Attachment[] {
  return board.store.all(
    "SELECT * FROM attachments WHERE request_id = ? AND (task_id IS NULL OR task_id = ?) ORDER BY id",
    task.requestId,
    task.id,
  );
}

export function attachmentsOfRequest(board: Board, requestId: number): Attachment[] {
  return board.store.all("SELECT * FROM attachments WHERE request_id = ? ORDER BY id", requestId);
}
