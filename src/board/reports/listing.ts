import type { Board } from "../board.ts";
import { inChat } from "../chats.ts";
import type { Status, Task } from "../tasks/tasks.ts";
import type { ShownStatus } from "../tasks/wait-reasons.ts";
import { countWaitingTodos } from "../todos/todos.ts";

const ORDERS = {
  priority: "priority DESC, id",
  // Hermes's name for the reverse of its default order.
  "priority-desc": "priority, id",
  created: "created_at, id",
  "created-desc": "created_at DESC, id DESC",
  status: "status, id",
  assignee: "assignee, id",
  title: "title, id",
  updated: "updated_at DESC, id DESC",
  due: "deadline_json ->> 'at' NULLS LAST, priority DESC, id",
  id: "id",
  "id-desc": "id DESC",
};
export const SORTS = Object.keys(ORDERS) as (keyof typeof ORDERS)[];

const CONDITIONS = {
  chatId: "chat_id = ?",
  status: "status = ?",
  assignee: "assignee = ?",
  tenant: "options_json ->> 'tenant' = ?",
  sessionId: "options_json ->> 'sessionId' = ?",
  key: "options_json ->> 'key' = ?",
  flow: "request_id IN (SELECT request_id FROM plans WHERE flow = ?)",
};

export interface TaskFilter extends Partial<Record<keyof typeof CONDITIONS, string>> {
  includeArchived?: boolean;
  isOpen?: boolean;
  sort?: keyof typeof ORDERS;
  limit?: number;
}

export function listTasks(board: Board, filter: TaskFilter): Task[] {
  const given = (Object.keys(CONDITIONS) as (keyof typeof CONDITIONS)[]).filter((key) => filter[key] !== undefined);
  const conditions = ["kind = 'work'", ...given.map((key) => CONDITIONS[key])];
  // SQLite uses the index of people's tasks only where the query repeats its condition.
  if (filter.assignee?.startsWith("@")) conditions.push("assignee GLOB '@*'");
  if (filter.isOpen) conditions.push("status NOT IN ('done', 'cancelled')");
  if (!filter.includeArchived && !filter.status) conditions.push("status <> 'archived'");
  const sql = `SELECT * FROM tasks WHERE ${conditions.join(" AND ")} ORDER BY ${ORDERS[filter.sort ?? "priority"]} LIMIT ?`;
  return board.store.all(sql, ...given.map((key) => filter[key] as string), filter.limit ?? -1);
}

export interface Tally {
  assignee: string | null;
  status: Status;
  count: number;
}

/** Unarchived tasks by assignee and status, in one chat or on the whole board. */
export function tally(board: Board, chatId?: string): Tally[] {
  return board.store.all(
    `SELECT nullif(assignee, '') AS assignee, status, sum(count) AS count FROM tallies
     WHERE count > 0 AND status <> 'archived' ${chatId ? "AND chat_id = ?" : ""} GROUP BY assignee, status`,
    ...(chatId ? [chatId] : []),
  );
}

export function countTasks(board: Board, status: Status, chatId: string | null = null, assignee?: string): number {
  const sql = `SELECT sum(count) FROM tallies WHERE status = ? AND ${inChat(chatId)} AND assignee = coalesce(?, assignee)`;
  return board.store.value(sql, status, chatId, assignee ?? null) ?? 0;
}

export function countShown(board: Board, status: ShownStatus, chatId: string | null, assignee?: string): number {
  const todos = status === "ready" || status === "todos" ? countWaitingTodos(board, chatId, assignee) : 0;
  return status === "todos" ? todos : countTasks(board, status, chatId, assignee) - todos;
}

export function oldestReady(board: Board): number | undefined {
  return board.store.value("SELECT min(created_at) FROM tasks WHERE kind = 'work' AND status = 'ready'");
}

/** The existing id nearest to one that does not exist, in one chat or on the whole board. */
export function nearestTaskId(board: Board, id: number, chatId?: string): number | undefined {
  const scope = chatId ? "AND chat_id = ?" : "";
  const look = (sql: string): number | undefined => board.store.value(sql, id, ...(chatId ? [chatId] : []));
  return (
    look(`SELECT max(id) FROM tasks WHERE kind = 'work' AND id < ? ${scope}`) ??
    look(`SELECT min(id) FROM tasks WHERE id > ? ${scope}`)
  );
}

/** Without the to-dos that wait for their owners, which are listed apart. */
export function columnOf(
  board: Board,
  chatId: string,
  status: Status,
  limit: number,
): { tasks: Task[]; count: number } {
  const sql = `SELECT * FROM tasks WHERE chat_id = ? AND status = ? AND kind = 'work'
    AND NOT (is_todo AND status = 'ready') ORDER BY id DESC LIMIT ?`;
  return { tasks: board.store.all(sql, chatId, status, limit), count: countShown(board, status, chatId) };
}
