import type { Board } from "../../board/board.ts";
import { lastEventId } from "../../board/events.ts";
import { personAssigned } from "../../board/ids.ts";
import { getRequest } from "../../board/requests.ts";
import { firstReviewersOf } from "../../board/review/stages.ts";
import { getTask, type Task } from "../../board/tasks/tasks.ts";
import type { Outgoing } from "../outbound/outbox.ts";

// A task prompt is a card that asks a person to act on a task: to answer, to decide, or to do it.

export type TaskPromptPurpose = "question" | "assignment";

/** The prompt that the task needs now, if any. Its view changes whenever the need is a new one. */
export function taskPromptFor(board: Board, task: Task): { purpose: TaskPromptPurpose; view: string } | undefined {
  if (task.block && task.block.kind !== "manual") {
    return { purpose: "question", view: `question:${task.id}:${lastEventId(board, task.id, "blocked")}` };
  }
  if (task.status !== "ready" || task.isTodo || !personAssigned(task.assignee)) return undefined;
  const since = lastEventId(board, task.id, "created", "promoted", "assigned", "unblocked", "run_stopped");
  return { purpose: "assignment", view: `assignment:${task.id}:${since}` };
}

export function isOpenTaskPrompt(board: Board, row: Outgoing): boolean {
  return (
    row.taskId !== null && row.view !== null && row.view === taskPromptFor(board, getTask(board, row.taskId))?.view
  );
}

export function peopleToAsk(board: Board, task: Task): string[] {
  const assigned = task.block ? undefined : personAssigned(task.assignee);
  if (assigned) return [assigned];
  const request = getRequest(board, task.requestId);
  const reviewers = firstReviewersOf(board, request);
  if (request.requester === null) return reviewers;
  // The reviewers may all be outside the chat, where this card does not reach them.
  return task.block?.kind === "rejections" ? [...new Set([...reviewers, request.requester])] : [request.requester];
}
