import type { Board } from "../board.ts";
import { planOf } from "../requests.ts";
import type { Task } from "../tasks/tasks.ts";
import { isOpen, planningTasksOf } from "../tasks/tasks.ts";
import { type Line, replyIn, saidIn } from "./conversation.ts";

// Where a request stands with the planner, read from its conversation.

/** What a request waits for from its requester before any work starts. */
export function awaitedOf(board: Board, requestId: number): "draft" | "question" | undefined {
  if (planningTasksOf(board, requestId).some(isOpen)) return undefined;
  const plan = planOf(board, requestId);
  if (plan) return plan.status === "draft" ? "draft" : undefined;
  const taskId = lastSaidIn(board, requestId)?.taskId;
  return taskId && replyIn(board, taskId)?.kind === "question" ? "question" : undefined;
}

export function lastSaidIn(board: Board, requestId: number): Line | undefined {
  const last = planningTasksOf(board, requestId).findLast(({ id }) => !saidIn(board, id)?.isAside);
  return last && saidIn(board, last.id);
}

/** The person's own words for what the task is to settle: all since the planner last settled anything in its request. */
export function wordsOf(board: Board, task: Task): string {
  const earlier = planningTasksOf(board, task.requestId).filter(
    ({ id }) => id < task.id && !saidIn(board, id)?.isAside,
  );
  const settled = earlier.findLastIndex(({ id }) => (replyIn(board, id)?.kind ?? "question") !== "question");
  const before = earlier.slice(settled + 1).map(({ id }) => {
    const question = replyIn(board, id)?.text;
    return `${saidIn(board, id)?.text ?? ""}\n\n${question ? `[${question}] ` : ""}`;
  });
  return before.join("") + (saidIn(board, task.id)?.text ?? "");
}
