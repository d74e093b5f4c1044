import type { Actor, Board } from "../board.ts";
import { isRepeated } from "../plans/recurring.ts";
import { handOn } from "../review/gate.ts";
import { addComment } from "../tasks/comments.ts";
import { childrenOf, parentsOf } from "../tasks/graph.ts";
import { getTask, hadNothingNew, patchTask, type Task } from "../tasks/tasks.ts";
import { handOver } from "./complete.ts";
import { asRun, endRun } from "./runs.ts";

// A step of recurring work that finds nothing new is done, with no review and no delivery.

/** Work that was once handed in may be waited for, so it cannot end in silence. */
export function mayFindNothingNew(board: Board, task: Task): boolean {
  return task.versionId === null && isRepeated(board, task.requestId);
}

export function completeWithNothingNew(board: Board, actor: Actor, runId: number, summary: string): void {
  asRun(board, runId, (_, task) => {
    addComment(board, actor, task.id, summary, "handoff");
    endRun(board, task, "completed", { summary });
    close(board, actor, task, summary);
  });
}

/** The steps that had only such steps to work from close with it. One that has news from another parent runs. */
function close(board: Board, actor: Actor, task: Task, summary: string): void {
  const work = { files: [], artifacts: null, summary, message: null, metadata: null };
  const { options } = handOver(board, actor, task, work);
  // Whether it is final is left for a real hand-in to decide, should the task be reopened.
  patchTask(board, task.id, { isFinal: null, options: { ...options, hadNothingNew: true } });
  handOn(board, actor, getTask(board, task.id));
  for (const { id } of childrenOf(board, task.id)) {
    const child = getTask(board, id);
    const isInLine = child.requestId === task.requestId && ["ready", "scheduled"].includes(child.status);
    if (isInLine && child.versionId === null && parentsOf(board, id).every(hadNothingNew))
      close(board, actor, child, summary);
  }
}
