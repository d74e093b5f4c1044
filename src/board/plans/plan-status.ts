import { type Board, SYSTEM } from "../board.ts";
import { type Plan, planOf } from "../requests.ts";
import { changeTask, isFinished, isOpen, type Task, tasksOf } from "../tasks/tasks.ts";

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
  // The pause ends with the plan. Left on its tasks, it would hold reopened work with nothing to lift it.
  if (plan.status === "paused" && !plan.blocker)
    board.store.run("UPDATE tasks SET is_halted = 0 WHERE request_id = ?", requestId);
}

function openStatus(board: Board, plan: Plan): Plan["status"] {
  if (plan.status !== "done" && plan.status !== "cancelled") return plan.status;
  const sql = "SELECT 1 FROM events WHERE request_id = ? AND kind = 'plan_started'";
  return board.store.value(sql, plan.requestId) ? "active" : "draft";
}

function closedStatus(tasks: Task[]): Plan["status"] {
  return tasks.every(isFinished) || tasks.some((task) => task.isFinal && isFinished(task)) ? "done" : "cancelled";
}

function isInLine({ status }: Task): boolean {
  return status === "todo" || status === "scheduled" || status === "ready";
}
