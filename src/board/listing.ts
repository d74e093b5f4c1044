import type { Param } from "../store/store.ts";
import type { Board } from "./board.ts";
import type { Status, Task } from "./tasks.ts";

export interface TaskFilter {
  chatId?: string;
  status?: Status;
  assignee?: string;
  includeArchived?: boolean;
}

export function listTasks(board: Board, filter: TaskFilter): Task[] {
  const given = Object.entries({ chat_id: filter.chatId, status: filter.status, assignee: filter.assignee }).filter(
    (entry): entry is [string, string] => entry[1] !== undefined,
  );
  const conditions = given.map(([column]) => `${column} = ?`);
  if (!filter.includeArchived && !filter.status) conditions.push("status <> 'archived'");
  const params: Param[] = given.map(([, value]) => value);
  const where = conditions.join(" AND ") || "1";
  return board.store.all(`SELECT * FROM tasks WHERE ${where} ORDER BY priority DESC, id`, ...params);
}

/** Counting stops here, so that a look at the board costs the same however large it is. */
export const COUNT_CAP = 1000;

export function columnOf(
  board: Board,
  chatId: string,
  status: Status,
  limit: number,
): { tasks: Task[]; count: number } {
  const rows = "FROM tasks WHERE chat_id = ? AND status = ? ORDER BY id DESC LIMIT ?";
  return {
    tasks: board.store.all(`SELECT * ${rows}`, chatId, status, limit),
    count: board.store.value<number>(`SELECT count(*) FROM (SELECT 1 ${rows})`, chatId, status, COUNT_CAP) ?? 0,
  };
}
