import { type Board, SYSTEM } from "../board.ts";
import type { Plan } from "../requests.ts";
import { settleRequest } from "../review/gate.ts";
import { resumedStatus } from "../tasks/graph.ts";
import type { Task } from "../tasks/tasks.ts";
import { changeTask, isUnderWay, tasksOf } from "../tasks/tasks.ts";

export type TurnResult =
  | { kind: "started"; task: Task }
  /** `task` is unset when the blocker is the plan's own. */
  | { kind: "blocked"; task?: Task }
  | { kind: "busy" | "waiting" };

/**
 * Starts the plan's most urgent task whose parents are done. A paced plan starts none while one is blocked or under
 * way. With none to start, the plan may be ready for its review.
 */
export function startNextTask(board: Board, plan: Plan): TurnResult {
  const tasks = tasksOf(board, plan.requestId);
  const blocked = tasks.find(({ block }) => block);
  // A plan that moves by events has other branches that a question does not stop.
  if (blocked && plan.pace) return { kind: "blocked", task: blocked };
  const isBusy = tasks.some(isUnderWay);
  if (isBusy && plan.pace) return { kind: "busy" };
  const awaitsTurn = ({ status, dueAt, options }: Task): boolean =>
    status === "todo" || (status === "scheduled" && dueAt === null && !options.isParked);
  const free = tasks.filter(
    (task) => awaitsTurn(task) && resumedStatus(board, { ...task, isReleased: true }) === "ready",
  );
  const [next] = free.sort((a, b) => b.priority - a.priority || a.id - b.id);
  if (next)
    return {
      kind: "started",
      task: changeTask(board, SYSTEM, next, { status: "ready", isReleased: true }, "promoted", { turn: true }),
    };
  settleRequest(board, plan.requestId);
  return blocked ? { kind: "blocked", task: blocked } : { kind: isBusy ? "busy" : "waiting" };
}

export function setNextTurn(board: Board, planId: number, at: number | null): void {
  board.store.update("plans", planId, { next_turn_at: at });
}

export function plansDueForTurn(board: Board): number[] {
  return board.store.values("SELECT id FROM plans WHERE status = 'active' AND next_turn_at <= ?", board.now());
}

/** The active plans that move by events. `isDropped` marks one with a task still waiting for parents that are done. */
export function unpacedPlans(board: Board): { id: number; isDropped: boolean }[] {
  return board.store.all(
    `SELECT id, EXISTS (
       SELECT 1 FROM tasks AS child WHERE request_id = plans.request_id AND status = 'todo' AND NOT EXISTS (
         SELECT 1 FROM links JOIN tasks AS parent ON parent.id = parent_id WHERE child_id = child.id AND parent.completed_at IS NULL)
     ) AS is_dropped FROM plans WHERE status = 'active' AND pace_json IS NULL`,
  );
}
