import { randomUUID } from "node:crypto";
import type { Board } from "../../board/board.ts";
import { findTask, getTask, type Task } from "../../board/tasks/tasks.ts";
import { type Call, TODOS_PER_CARD, todosCard } from "../cards/todos.ts";
import type { ChatText } from "../chat-text.ts";
import { type Address, enqueue, type Outgoing, redraw } from "../outbound/outbox.ts";

/** Older cards keep what they showed, since each edit is a Feishu call. Their buttons still work. */
const CARDS_REDRAWN = 4;

export function postTodos(chatText: ChatText, to: Pick<Address, "chatId" | "replyTo">, all: Call[]): void {
  const { board } = chatText;
  for (let from = 0; from < all.length; from += TODOS_PER_CARD) {
    const calls = all.slice(from, from + TODOS_PER_CARD);
    const view = `todos:${randomUUID()}`;
    // Under a card of one task, 取消 and the like need no id.
    const only = all.length === 1 ? getTask(board, (calls[0] as Call).taskId) : undefined;
    const about = { requestId: only?.requestId, taskId: only?.id, memo: { calls } };
    const card = todosCard(chatText, calls, view);
    const id = enqueue(board, { ...to, ...about, purpose: "todos", view }, { type: "card", card });
    for (const { taskId } of calls) board.store.run("INSERT OR IGNORE INTO todo_cards VALUES (?, ?)", id, taskId);
  }
}

export function redrawTodos(chatText: ChatText, taskId: number): void {
  const { board } = chatText;
  const sql = `SELECT outbox.* FROM todo_cards JOIN outbox ON id = outbox_id
    WHERE todo_cards.task_id = ? AND view IS NOT NULL ORDER BY id DESC LIMIT ?`;
  for (const row of board.store.all<Outgoing>(sql, taskId, CARDS_REDRAWN))
    redraw(board, row, todosCard(chatText, callsOn(board, row), row.view as string));
}

export function tasksShownOn(board: Board, row: Outgoing): Task[] {
  return callsOn(board, row).map(({ taskId }) => getTask(board, taskId));
}

/** Without the tasks that have been deleted since. */
function callsOn(board: Board, { purpose, memo }: Outgoing): Call[] {
  return purpose === "todos" ? (memo as { calls: Call[] }).calls.filter(({ taskId }) => findTask(board, taskId)) : [];
}
