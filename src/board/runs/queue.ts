import type { Board } from "../board.ts";
import { getTask, type Task } from "../tasks/tasks.ts";
import { liveRuns } from "./runs.ts";

/** The first task in line for each chat and role. Costs one index seek a lane, however long the lines are. */
export function laneHeads(board: Board, except: number[] = []): Task[] {
  const sql = `SELECT * FROM tasks INDEXED BY tasks_in_line
               WHERE lane > ? AND (due_at IS NULL OR due_at <= ?) AND id NOT IN (SELECT value FROM json_each(?))
               ORDER BY lane, priority DESC, id LIMIT 1`;
  const heads: (Task & { lane: string })[] = [];
  const skipped = JSON.stringify(except);
  for (;;) {
    const head = board.store.get<Task & { lane: string }>(sql, heads.at(-1)?.lane ?? "", board.now(), skipped);
    if (!head) return heads;
    heads.push(head);
  }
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
