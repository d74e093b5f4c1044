import type { Param } from "../../store/store.ts";
import type { Board } from "../board.ts";
import { getTask, type Task } from "../tasks/tasks.ts";
import { REQUEST_IS_SPENT } from "./budgets.ts";
import { liveRuns } from "./runs.ts";

// A lane is the tasks of one chat that wait for one role. Its name is the chat's id, a space and the role.

type Filter = [condition: string, ...params: Param[]];

/** The first task that passes the filter in each lane of one chat, or of all. It costs one index seek a lane. */
function firstOfLanes<Row>(
  board: Board,
  columns: string,
  chatId: string | null | undefined,
  [condition, ...params]: Filter,
): Row[] {
  const [after, before] = chatId === undefined ? ["", "\u{10ffff}"] : [`${chatId ?? ""} `, `${chatId ?? ""}!`];
  const sql = `SELECT ${columns} FROM tasks INDEXED BY tasks_in_line WHERE lane > ? AND lane < ? AND ${condition}
               ORDER BY lane, priority DESC, id LIMIT 1`;
  const heads: (Row & { lane: string })[] = [];
  for (;;) {
    const head = board.store.get<Row & { lane: string }>(sql, heads.at(-1)?.lane ?? after, before, ...params);
    if (!head) return heads;
    heads.push(head);
  }
}

const IS_DUE = "(due_at IS NULL OR due_at <= ?) AND id NOT IN (SELECT value FROM json_each(?))";

/** The first task of each lane, leaving out those that wait to be tried again. */
export function laneHeads(board: Board, except: number[] = []): Task[] {
  return firstOfLanes(board, "*", undefined, [IS_DUE, board.now(), JSON.stringify(except)]);
}

/** The same in one chat, also leaving out the requests that have spent their budgets. */
export function startableHeads(board: Board, chatId: string | null, except: number[]): Task[] {
  const condition = `${IS_DUE} AND NOT ${REQUEST_IS_SPENT}`;
  return firstOfLanes(board, "*", chatId, [
    condition,
    board.now(),
    JSON.stringify(except),
    board.limits.request_tokens,
  ]);
}

export type Lane = Pick<Task, "id" | "chatId" | "priority"> & { role: string };

/** The lanes of one chat, or of all, each with its first task whose request has budget left. */
export function lanesOf(board: Board, chatId?: string | null): Lane[] {
  const columns = "lane, id, chat_id, priority, substr(lane, instr(lane, ' ') + 1) AS role";
  return firstOfLanes(board, columns, chatId, [`NOT ${REQUEST_IS_SPENT}`, board.limits.request_tokens]);
}

/** Whether a failed task is waiting out the pause before its next try. */
export function hasRetryPending(board: Board): boolean {
  return board.store.value("SELECT 1 FROM tasks WHERE due_at > ? AND lane IS NOT NULL LIMIT 1", board.now()) === 1;
}

/** When the clock alone will next give the dispatcher something to do. */
export function nextDeadline(board: Board): number | undefined {
  return board.store.value(
    `SELECT min(time) FROM (
       SELECT min(due_at) AS time FROM tasks WHERE due_at > ?
       UNION ALL SELECT min(lease_until) FROM runs INDEXED BY runs_live WHERE ended_at IS NULL)`,
    board.now(),
  );
}

/** The requests being worked on or next in line, whose cards a hold would change. */
export function requestsInLine(board: Board, perLane: number): number[] {
  const sql = `SELECT request_id FROM tasks WHERE lane = (SELECT lane FROM tasks WHERE id = ?)
               ORDER BY priority DESC, id LIMIT ?`;
  const running = liveRuns(board).map((run) => getTask(board, run.taskId).requestId);
  return [...running, ...laneHeads(board).flatMap((head) => board.store.values<number>(sql, head.id, perLane))];
}
