import type { Board } from "../board.ts";
import type { EventKind } from "../event-payloads.ts";
import { TRANSITIONS } from "./transitions.ts";

/** What gives a task something new to wait for: any event that can move it. A comment or a new title does not. */
const TASK_MOVES = new Set<EventKind>([...TRANSITIONS.map(([event]) => event), "changes_requested"]);

const BEFORE_PEOPLE = "status = 'review' AND phase = 'human_review'";
const NOT_STARTED = "status IN ('todo', 'scheduled', 'ready')";
/** Events of a whole request, and which of its tasks begin a new wait with them. */
const REQUEST_MOVES: Partial<Record<EventKind, string>> = {
  round_opened: BEFORE_PEOPLE,
  round_signed: BEFORE_PEOPLE,
  delegated: BEFORE_PEOPLE,
  plan_paused: NOT_STARTED,
  plan_blocked: NOT_STARTED,
  plan_resumed: NOT_STARTED,
};

/** Keeps `Task.since` true as each event is logged, so that an index can order a column by the longest wait. */
export function restartWaits(board: Board, kind: EventKind, requestId?: number, taskId?: number | null): void {
  const moved = REQUEST_MOVES[kind];
  if (moved && requestId) {
    const sql = `UPDATE tasks INDEXED BY tasks_by_request SET moved_at = ? WHERE request_id = ? AND ${moved}`;
    board.store.run(sql, board.now(), requestId);
  } else if (taskId && TASK_MOVES.has(kind)) board.store.update("tasks", taskId, { movedAt: board.now() });
}
