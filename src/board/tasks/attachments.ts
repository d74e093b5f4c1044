import { safeName } from "../../base/file-names.ts";
import type { StoredFile } from "../../store/files.ts";
import { type Actor, type Board, checkFileSize } from "../board.ts";
import { logEvent } from "../events.ts";
import type { Task } from "./tasks.ts";

export interface Attachment extends StoredFile {
  id: number;
  contentType: string | null;
  addedBy: string;
  createdAt: number;
}

/** Without a task, the file is an input of every task of the request. */
export function attachFile(
  board: Board,
  actor: Actor,
  { requestId, taskId }: { requestId: number; taskId?: number },
  file: StoredFile & { contentType?: string },
): number {
  checkFileSize(board, file);
  const name = safeName(file.name);
  return board.store.transaction(() => {
    logEvent(board, actor, "attached", { requestId, taskId }, { filename: name, size: file.size });
    const row = { name, hash: file.hash, size: file.size, contentType: file.contentType, addedBy: actor.id };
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
