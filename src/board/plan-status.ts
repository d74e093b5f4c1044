import type { Board } from "./board.ts";
import { type Plan, planOf } from "./requests.ts";
import { isFinished, isOpen, tasksOf } from "./tasks.ts";

/** A plan closes with its last task, and is active again once any task reopens. */
export function refreshPlanStatus(board: Board, requestId: number): void {
  const plan = planOf(board, requestId);
  if (!plan) return;
  const tasks = tasksOf(board, requestId);
  let status: Plan["status"] = tasks.some((task) => task.isFinal && isFinished(task)) ? "done" : "cancelled";
  if (tasks.every(isFinished)) status = "done";
  if (tasks.some(isOpen)) status = plan.status === "done" || plan.status === "cancelled" ? "active" : plan.status;
  if (status !== plan.status) board.store.update("plans", plan.id, { status });
}
