import type { Board } from "../../board/board.ts";
import { endedQuietly, isRepeated } from "../../board/plans/recurring.ts";
import { isOpen, planningTasksOf, tasksOf } from "../../board/tasks/tasks.ts";
import { needsPerson } from "../../board/tasks/wait-reasons.ts";
import { waitingFor } from "../../board/tasks/waiting.ts";

/** An occurrence may turn out to have nothing new, so it has no live card until it has a result or meets trouble. */
export function hasNothingToSay(board: Board, requestId: number): boolean {
  if (!isRepeated(board, requestId)) return false;
  const open = [...planningTasksOf(board, requestId), ...tasksOf(board, requestId)].filter(isOpen);
  if (open.length === 0) return endedQuietly(board, requestId);
  return open.map((task) => waitingFor(board, task)).every((wait) => !needsPerson(wait) && wait?.kind !== "hold");
}
