import type { Actor, Board } from "../board.ts";
import { inChat } from "../chats.ts";
import type { Origin } from "../requests.ts";
import { reopenTasks } from "../review/reopen.ts";
import { completeAsPerson } from "../runs/manual-runs.ts";
import { createTask } from "../tasks/create.ts";
import { type Deadline, expectStatus, getTask, OPEN_STATUSES, type Task } from "../tasks/tasks.ts";
import { checkMayMove } from "./deadlines.ts";

// A to-do is a person's task that is never final, so that the gate asks for no review and makes no delivery.

export interface NewTodo {
  owner: string;
  text: string;
  body?: string;
  deadline: Deadline | null;
  idempotencyKey?: string;
}

export function createTodo(board: Board, actor: Actor, { owner, text, ...rest }: NewTodo, origin: Origin): Task {
  return createTask(board, actor, { ...rest, title: text, assignee: `@${owner}`, isTodo: true }, origin);
}

export function closeTodo(board: Board, actor: Actor, taskId: number, summary: string): Task {
  expectStatus(getTask(board, taskId), ...OPEN_STATUSES);
  return completeAsPerson(board, actor, taskId, { files: [], artifacts: null, summary, message: null, metadata: null });
}

/** For one that was closed by mistake. */
export function reopenTodo(board: Board, actor: Actor, task: Task): void {
  checkMayMove(board, actor, task);
  expectStatus(task, "done");
  reopenTasks(board, actor, [task.id]);
}

const WAITING = "FROM tasks INDEXED BY todos_by_deadline WHERE is_todo AND status = 'ready'";

/** The chat's to-dos that wait for their owners, or for this one, the most urgent first. */
export function waitingTodos(board: Board, chatId: string, limit: number, owner?: string): Task[] {
  const sql = `SELECT * ${WAITING} AND chat_id = ? AND assignee = coalesce('@' || ?, assignee)
    ORDER BY coalesce(deadline_json ->> 'at', 9e15), id LIMIT ?`;
  return board.store.all(sql, chatId, owner ?? null, limit);
}

export function countWaitingTodos(board: Board, chatId: string | null, assignee?: string): number {
  const sql = `SELECT count(*) ${WAITING} AND ${inChat(chatId)} AND assignee = coalesce(?, assignee)`;
  return board.store.value<number>(sql, chatId, assignee ?? null) ?? 0;
}

export function isTodoRequest(board: Board, requestId: number): boolean {
  return board.store.value("SELECT is_todo FROM tasks WHERE request_id = ? LIMIT 1", requestId) === 1;
}
