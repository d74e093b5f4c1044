import type { Board } from "../board/board.ts";
import type { StoredFile } from "../store/files.ts";

/** A closed task's outcome record, or a chat's standing rule. */
export interface Memory {
  id: number;
  kind: "outcome" | "rule";
  taskId: number | null;
  title: string;
  status: "done" | "cancelled" | "archived" | null;
  tried: string[];
  failed: string[];
  worked: string;
  /** People's reasons before the reviewer agent's, and the newest first. */
  rejections: string[];
  receipt: string | null;
  /** The text of a rule. */
  text: string;
  /** Set on a rule that is a file, such as a logo. The text is then a note on it. */
  file: StoredFile | null;
  author: string | null;
  createdAt: number;
}

/** A record with what was asked for, which is searched but not shown. */
export interface Filed extends Memory {
  topic: string;
}

export const MEMORY_COLUMNS =
  "id, kind, task_id, title, status, tried_json, failed_json, worked, rejections_json, receipt, text, file_json, author, created_at";

export function findMemory(board: Board, chatId: string, by: { id: number } | { taskId: number }): Memory | undefined {
  const [column, value] = "id" in by ? ["id", by.id] : ["task_id", by.taskId];
  return board.store.get(`SELECT ${MEMORY_COLUMNS} FROM memories WHERE ${column} = ? AND chat_id = ?`, value, chatId);
}

export function getFiled(board: Board, id: number): Filed {
  return board.store.get<Filed>(`SELECT ${MEMORY_COLUMNS}, topic FROM memories WHERE id = ?`, id) as Filed;
}

export function withoutTopic({ topic: _topic, ...memory }: Filed): Memory {
  return memory;
}
