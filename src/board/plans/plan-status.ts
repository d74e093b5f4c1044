import { type Board, SYSTEM } from "../board.ts";
import { requestEvents } from "../events.ts";
import { type Plan, planOf } from "../requests.ts";
import { changeTask, isFinished, isOpen, patchTask, type Task, tasksOf } from "../tasks/tasks.ts";

/** A plan closes with its last task, and opens again once any task does: as a draft, if nobody ever started it. */
export function refreshPlanStatus(board: Board, requestId: number): void {
  const plan = planOf(board, requestId);
  if (!plan) return;
  const tasks = tasksOf(board, requestId);
  const status = tasks.some(isOpen) ? openStatus(board, plan) : closedStatus(tasks);
  if (status === "draft") {
    for (const task of tasks.filter(isInLine)) changeTask(board, SYSTEM, task, { status: "triage" }, "reopened");
  }
  if (status === plan.status) return;
  board.store.update("plans", plan.id, { status });
  // The pause ends with the plan. Left on its tasks, it would stop reopened work with nothing to lift it.
  if (plan.status === "paused") haltWithPlan(board, { ...plan, status });
}

/** A plan's tasks are halted while it is paused or has a blocker. Returns whether they now are. */
export function haltWithPlan(board: Board, { requestId, status, blocker }: Plan): boolean {
  const isHalted = status === "paused" || blocker !== null;
  const sql = "SELECT id FROM tasks WHERE request_id = ? AND is_halted <> ?";
  for (const id of board.store.values<number>(sql, requestId, Number(isHalted))) patchTask(board, id, { isHalted });
  return isHalted;
}

function openStatus(board: Board, plan: Plan): Plan["status"] {
  if (plan.status !== "done" && plan.status !== "cancelled") return plan.status;
  return requestEvents(board, plan.requestId, "plan_started").length > 0 ? "active" : "draft";
}

function closedStatus(tasks: Task[]): Plan["status"] {
  return tasks.every(isFinished) || tasks.some((task) => task.isFinal && isFinished(task)) ? "done" : "cancelled";
}

function isInLine({ status }: Task): boolean {
  return status === "todo" || status === "scheduled" || status === "ready";
}
