import { type Actor, type Board, SYSTEM } from "../board.ts";
import { endRun } from "../runs/runs.ts";
import { addComment } from "../tasks/comments.ts";
import { childrenOf, promoteIfFree } from "../tasks/graph.ts";
import { changeTask, getTask, isFinished, isOpen, type Task, type TaskPatch } from "../tasks/tasks.ts";
import { findDelivery } from "./deliveries.ts";
import { versionsBehind } from "./lineage.ts";
import { withdrawRounds } from "./reopen.ts";
import { closeRound } from "./round-life.ts";
import { type Round, seriesOf, versionsIn } from "./rounds.ts";
import type { Version } from "./versions.ts";

// Cancelling a change to delivered work cancels the change, and leaves the work as it was delivered.

/** The delivered round that this open task is being redone from, if there is one. */
export function deliveryBeingRevised(board: Board, task: Task): Round | undefined {
  const round = seriesOf(board, { requestId: task.requestId, taskId: null }).findLast(
    ({ id }) => findDelivery(board, id) !== undefined,
  );
  if (round?.state !== "reopened" || findDelivery(board, round.id)?.state !== "sent") return undefined;
  return versionsOf(board, round).some(({ taskId }) => taskId === task.id) ? round : undefined;
}

/** Puts every step behind the round back as it was. Nothing is sent again. */
export function revertTo(board: Board, actor: Actor, round: Round): void {
  const changed = versionsOf(board, round).filter(({ id, taskId }) => {
    const task = getTask(board, taskId);
    return task.requestId === round.requestId && (isOpen(task) || (isFinished(task) && task.versionId !== id));
  });
  for (const { id, taskId } of changed) {
    const task = getTask(board, taskId);
    endRun(board, task, "superseded");
    withdrawRounds(board, actor, task);
    const patch: TaskPatch = {
      status: isOpen(task) ? "review" : task.status,
      phase: task.isFinal ? "human_review" : "author",
      versionId: id,
      block: null,
      dueAt: null,
      failures: 0,
      rejections: 0,
      options: { ...task.options, handoff: undefined, isParked: undefined },
    };
    changeTask(board, actor, task, patch, "restored", { version: round.number });
    addComment(board, actor, taskId, `v${round.number}`, "restored");
  }
  closeRound(board, actor, round, "approved");
  const reopened = changed.filter(({ taskId }) => isOpen(getTask(board, taskId)));
  for (const { taskId, summary } of reopened)
    changeTask(board, actor, getTask(board, taskId), { status: "done", completedAt: round.closedAt }, "completed", {
      summary,
    });
  for (const child of reopened.flatMap(({ taskId }) => childrenOf(board, taskId)))
    promoteIfFree(board, SYSTEM, getTask(board, child.id));
}

function versionsOf(board: Board, round: Round): Version[] {
  const own = versionsIn(board, round.id);
  return [...own, ...versionsBehind(board, own)];
}
