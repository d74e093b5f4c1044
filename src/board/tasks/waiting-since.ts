import type { Board } from "../board.ts";
import type { EventKind } from "../events.ts";
import type { Task } from "./tasks.ts";
import type { Wait } from "./waiting.ts";

/** What gives a task something new to wait for. A comment or a new title does not. */
const MOVES: EventKind[] = [
  "assigned",
  "linked",
  "promoted",
  "scheduled",
  "claimed",
  "run_stopped",
  "review_requested",
  "review_passed",
  "changes_requested",
  "blocked",
  "unblocked",
  "reopened",
  "restored",
];
/** Waits that begin with something that happens to the whole request. */
const REQUEST_MOVES: Partial<Record<Wait["kind"], EventKind[]>> = {
  approval: ["round_opened", "round_signed", "delegated"],
  slot: ["plan_resumed"],
  plan_pause: ["plan_paused"],
  plan_blocker: ["plan_blocked"],
};

export function waitingSince(board: Board, task: Task, wait: Wait): number {
  const latest = (column: string, id: number, kinds: EventKind[]): number =>
    board.store.value<number>(
      `SELECT created_at FROM events WHERE ${column} = ? AND kind IN (SELECT value FROM json_each(?)) ORDER BY id DESC LIMIT 1`,
      id,
      JSON.stringify(kinds),
    ) ?? task.createdAt;
  const shared = REQUEST_MOVES[wait.kind];
  return Math.max(latest("task_id", task.id, MOVES), shared ? latest("request_id", task.requestId, shared) : 0);
}

/** Time and agents will not end this wait. */
export function needsPerson(wait: Wait): boolean {
  if (wait.kind === "hold") return wait.hold.kind !== "outage";
  if (wait.kind === "time") return wait.at === null;
  return !["parents", "siblings", "turn", "slot", "retry", "author", "reviewer"].includes(wait.kind);
}
