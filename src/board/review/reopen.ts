import type { Actor, Board } from "../board.ts";
import { taskRef } from "../ids.ts";
import { refreshPlanStatus } from "../plans/plan-status.ts";
import { endRun } from "../runs/runs.ts";
import { addComment } from "../tasks/comments.ts";
import { descendantsOf, promoteIfFree } from "../tasks/graph.ts";
import type { TaskPatch } from "../tasks/tasks.ts";
import { changeTask, getTask, hadNothingNew, isAbandoned, type Task } from "../tasks/tasks.ts";
import { moveDelivery } from "./deliveries.ts";
import { closeRound } from "./round-life.ts";
import { roundsHolding } from "./rounds.ts";

/** Sends tasks back to their authors with a reason, and with them everything built on their work. */
export function reopenTasks(board: Board, actor: Actor, taskIds: number[], reason?: string): void {
  board.store.transaction(() => {
    const followers = descendantsOf(board, taskIds).filter((task) => !taskIds.includes(task.id) && mustStartOver(task));
    const affected = [...taskIds.map((id) => getTask(board, id)), ...followers];
    const patch: TaskPatch = {
      status: "todo",
      phase: "author",
      block: null,
      dueAt: null,
      failures: 0,
      completedAt: null,
      // The reviewer agent's rework belongs to the turn under way; a person's waits for the next.
      isReleased: actor.kind === "agent" ? undefined : false,
    };
    for (const task of affected) {
      endRun(board, task, "superseded");
      withdrawRounds(board, actor, task);
      changeTask(board, actor, task, patch, "reopened", { because_of: taskIds.map(taskRef) });
    }
    for (const id of taskIds) {
      if (reason) addComment(board, actor, id, reason, "rejection");
      promoteIfFree(board, actor, getTask(board, id));
    }
    for (const requestId of new Set(affected.map((task) => task.requestId))) refreshPlanStatus(board, requestId);
  });
}

function mustStartOver(task: Task): boolean {
  if (isAbandoned(task) || task.status === "triage") return false;
  // A manual block, a parking and a set time outlast the reopening; the parents are checked when they end.
  if (task.dueAt !== null && task.status === "scheduled") return false;
  if (task.options.isParked || task.block?.kind === "manual") return false;
  return task.startedAt !== null || hadNothingNew(task) || task.status === "ready" || task.status === "scheduled";
}

/** Ends the rounds that froze this task's work, and stops whatever of their deliveries is unsent. */
export function withdrawRounds(board: Board, actor: Actor, task: Task): void {
  for (const round of roundsHolding(board, task.id)) {
    if (round.state === "open") closeRound(board, actor, round, "superseded");
    if (round.state === "approved") closeRound(board, actor, round, "reopened");
    moveDelivery(board, round.id, "void");
  }
}
