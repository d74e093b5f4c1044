import type { Board } from "./board.ts";
import { taskRef } from "./ids.ts";
import { findDelivery } from "./review/deliveries.ts";
import type { Round } from "./review/rounds.ts";
import { roundHeading, roundsHolding, seriesOf, versionsIn } from "./review/rounds.ts";
import { currentVersion, deliverables } from "./review/versions.ts";
import type { Attachment, Input } from "./tasks/attachments.ts";
import type { Task } from "./tasks/tasks.ts";
import { tasksOf } from "./tasks/tasks.ts";

// The files that a chat has seen, by name: those that people sent, and those that the crew made.

/** A name is looked for among this many of the newest of each kind. */
const SEARCHED = 200;

/** A file in somebody's message. Its bytes are with Feishu. */
export interface SentFile {
  chatId: string;
  messageId: string;
  key: string;
  name: string;
  sender: string;
  createdAt: number;
}

export function noteSentFile(board: Board, { chatId, messageId, key, name, sender, createdAt }: SentFile): void {
  board.store.run(
    "INSERT OR IGNORE INTO chat_files (chat_id, message_id, key, name, sender, created_at) VALUES (?, ?, ?, ?, ?, ?)",
    ...[chatId, messageId, key, name, sender, createdAt],
  );
}

/** Newest first. */
export function sentFiles(board: Board, chatId: string, limit: number = SEARCHED): SentFile[] {
  const sql = "SELECT * FROM chat_files WHERE chat_id = ? ORDER BY created_at DESC, id DESC LIMIT ?";
  return board.store.all(sql, chatId, limit);
}

/** The names of the files that people have sent or given with a request, newest first. */
export function filesFromPeople(board: Board, chatId: string): string[] {
  const sql = `SELECT name, created_at FROM attachments WHERE source IS NULL AND added_by GLOB 'ou_*'
               AND request_id IN (SELECT request_id FROM tasks WHERE chat_id = ? ORDER BY id DESC LIMIT ${SEARCHED})`;
  const given = board.store.all<Pick<Attachment, "name" | "createdAt">>(sql, chatId);
  return [...sentFiles(board, chatId), ...given].sort((a, b) => b.createdAt - a.createdAt).map(({ name }) => name);
}

export function forgetSentFiles(board: Board, chatId: string, messageId: string): void {
  board.store.run("DELETE FROM chat_files WHERE message_id = ? AND chat_id = ?", messageId, chatId);
}

/** The rounds that were delivered, newest first. */
export function recentDeliveries(board: Board, chatId: string, limit: number): Round[] {
  const sql = `SELECT * FROM (SELECT * FROM rounds INDEXED BY rounds_by_closing WHERE chat_id = ? AND closed_at IS NOT NULL
               ORDER BY closed_at DESC LIMIT ${SEARCHED}) WHERE state = 'approved' AND task_id IS NULL LIMIT ?`;
  return board.store.all(sql, chatId, limit);
}

/** The newest file of that name that the board holds for the chat: shown for review, or given with a request. */
export function storedFileNamed(
  board: Board,
  chatId: string,
  name: string,
): (Input & { createdAt: number }) | undefined {
  const requests = `(SELECT request_id FROM (SELECT request_id FROM tasks WHERE chat_id = ? ORDER BY id DESC LIMIT ${SEARCHED})
    UNION SELECT request_id FROM tasks WHERE id IN (SELECT task_id FROM conversation WHERE chat_id = ?))`;
  const shown = board.store
    .all<Round>(`SELECT * FROM rounds WHERE request_id IN ${requests}`, chatId, chatId)
    .flatMap((round) => inputsFrom(board, round).map((file) => ({ ...file, createdAt: round.openedAt })));
  const given = board.store.all<Attachment>(
    `SELECT * FROM attachments WHERE request_id IN ${requests} AND source IS NULL`,
    ...[chatId, chatId],
  );
  return [...shown, ...given].filter((file) => file.name === name).sort((a, b) => b.createdAt - a.createdAt)[0];
}

/** A round's files, as inputs of other work. */
export function inputsFrom(board: Board, round: Round): Input[] {
  const source = roundHeading(board, round).ref;
  return round.files.map(({ name, hash, size }) => ({ name, hash, size, source }));
}

/** The files of a task, or with none of a whole request: those that people approved, else the newest. */
export function filesOfWork(board: Board, requestId: number, task?: Task): Input[] {
  const rounds = task ? roundsHolding(board, task.id) : seriesOf(board, { requestId, taskId: null });
  const approved = rounds.findLast(({ id, state }) => state === "approved" || findDelivery(board, id));
  const versions = approved
    ? versionsIn(board, approved.id).filter(({ taskId }) => taskId === (task?.id ?? taskId))
    : (task ? [task] : tasksOf(board, requestId)).flatMap((one) => currentVersion(board, one) ?? []);
  return versions.flatMap((version) =>
    deliverables(version).map((file) => ({ ...file, source: taskRef(version.taskId) })),
  );
}
