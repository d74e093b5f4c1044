import type { Board } from "../../board/board.ts";
import { lastEventId } from "../../board/events.ts";
import { personAssigned } from "../../board/ids.ts";
import { getTask, type Task } from "../../board/tasks/tasks.ts";
import type { Outgoing } from "../outbound/outbox.ts";

// A call is a card that asks a person to act on a task: to answer, to decide, or to do it.

export type TaskPromptPurpose = "question" | "assignment";

/** The call that the task needs now, if any. Its view changes whenever the need is a new one. */
export function taskPromptFor(board: Board, task: Task): { purpose: TaskPromptPurpose; view: string } | undefined {
  if (task.block && task.block.kind !== "manual") {
    return { purpose: "question", view: `question:${task.id}:${lastEventId(board, task.id, "blocked")}` };
  }
  if (task.status !== "ready" || !personAssigned(task.assignee)) return undefined;
  const since = lastEventId(board, task.id, "created", "promoted", "assigned", "unblocked", "run_stopped");
  return { purpose: "assignment", view: `assignment:${task.id}:${since}` };
}

export function isOpenTaskPrompt(board: Board, row: Outgoing): boolean {
  return (
    row.taskId !== null && row.view !== null && row.view === taskPromptFor(board, getTask(board, row.taskId))?.view
  );
}
