import type { Board } from "../board.ts";

// What was said to the bot and by it. The planner reads it as one conversation for each chat or thread.

/** Lines, acts and the names of sent files are forgotten after this, once nothing waits on them. */
export const CONVERSATION_DAYS = 30;

/** What a message quoted or may have been answering, as the chat saw it when the message came. */
export interface SpeechContext {
  /** The chat message, which the board keeps without reading. With it the planner can act as the speaker. */
  message?: unknown;
  /** The bot's message that it quotes or is in a thread on. */
  quoted?: { purpose: string; ref?: string; isThread: boolean };
  /** What the bot had asked of the speaker, the latest first. */
  asked?: { kind: string; ref: string; isQuoted: boolean }[];
}

export interface Line {
  id: number;
  chatId: string | null;
  threadId: string | null;
  /** The planner's task, or `null` where code answered. */
  taskId: number | null;
  /** Only `said` is the person's. */
  kind: "said" | "answer" | "question" | "failure" | "proposal";
  /** Who said it, or who was answered. */
  person: string;
  text: string;
  /** Said within a request, and no part of it. */
  isAside: boolean;
  context: SpeechContext | null;
  createdAt: number;
}

export type Reply = { kind: Exclude<Line["kind"], "said">; text: string };
type Place = Pick<Line, "chatId" | "threadId">;

export function addLine(
  board: Board,
  {
    chatId,
    threadId,
    taskId,
    kind,
    person,
    text,
    context,
  }: Place & Pick<Line, "kind" | "person" | "text"> & Partial<Line>,
): void {
  const place = { chat_id: chatId, thread_id: threadId, task_id: taskId };
  board.store.insert("conversation", { ...place, kind, person, text, context_json: context, created_at: board.now() });
}

/** The message that a planner's task is about. `undefined` once it has been forgotten. */
export function saidIn(board: Board, taskId: number): Line | undefined {
  return board.store.get("SELECT * FROM conversation WHERE task_id = ? AND kind = 'said'", taskId);
}

export function replyIn(board: Board, taskId: number): Line | undefined {
  return board.store.get("SELECT * FROM conversation WHERE task_id = ? AND kind <> 'said' ORDER BY id DESC", taskId);
}

export function addReply(board: Board, taskId: number, reply: Reply): void {
  const said = saidIn(board, taskId);
  if (said) addLine(board, { ...said, ...reply, context: null });
}

export function setAside(board: Board, taskId: number): void {
  board.store.run("UPDATE conversation SET is_aside = 1 WHERE task_id = ? AND kind = 'said'", taskId);
}

export function hasSpokenSince(board: Board, person: string, { id, chatId, threadId }: Line): boolean {
  const sql =
    "SELECT 1 FROM conversation WHERE chat_id IS ? AND thread_id IS ? AND id > ? AND person = ? AND kind = 'said'";
  return board.store.value(sql, chatId, threadId, id, person) === 1;
}

/** Oldest first. */
export function recentLines(board: Board, { chatId, threadId }: Place, since: number, limit: number): Line[] {
  const sql = "SELECT * FROM conversation WHERE chat_id IS ? AND thread_id IS ? ORDER BY id DESC LIMIT ?";
  return board.store
    .all<Line>(sql, chatId, threadId, limit)
    .filter(({ createdAt }) => createdAt >= since)
    .reverse();
}

/** Holds once nothing can continue the planner's task: it has ended, and its request awaits no answer to a question. */
const isSettled = (taskId: string): string => `NOT EXISTS (
  SELECT 1 FROM tasks AS own JOIN tasks AS last ON last.id =
    (SELECT max(id) FROM tasks INDEXED BY tasks_by_request WHERE request_id = own.request_id AND kind = 'planner')
  WHERE own.id = ${taskId} AND (last.status NOT IN ('done', 'cancelled')
    OR (SELECT kind FROM conversation AS reply WHERE reply.task_id = last.id ORDER BY reply.id DESC) = 'question'))`;

/** How old talk is pruned: a table, a change, and a condition that takes the time before which it applies. */
export const OLD_TALK: [table: string, change: string, condition: string][] = [
  ["conversation", "DELETE FROM conversation", `created_at < ? AND ${isSettled("conversation.task_id")}`],
  ["acts", "DELETE FROM acts", "created_at < ? AND state <> 'pending'"],
  ["chat_files", "DELETE FROM chat_files", "created_at < ?"],
  [
    "tasks",
    "UPDATE tasks SET title = '…'",
    `kind = 'planner' AND title <> '…' AND created_at < ? AND ${isSettled("tasks.id")}`,
  ],
];
