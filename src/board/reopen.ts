import type { Actor, Board } from "./board.ts";
import { addComment } from "./comments.ts";
import { moveDelivery } from "./deliveries.ts";
import { descendantsOf, promoteIfFree } from "./graph.ts";
import { taskRef } from "./ids.ts";
import { refreshPlanStatus } from "./plan-status.ts";
import { closeRound, roundsHolding } from "./rounds.ts";
import { endRun } from "./runs.ts";
import { changeTask, getTask, isAbandoned, type Task } from "./tasks.ts";

/** Sends tasks back to their authors with a reason, and with them everything built on their work. */
export function reopenTasks(board: Board, actor: Actor, taskIds: number[], reason?: string): void {
  board.store.transaction(() => {
    const followers = descendantsOf(board, taskIds).filter((task) => !taskIds.includes(task.id) && usedInputs(task));
    const affected = [...taskIds.map((id) => getTask(board, id)), ...followers];
    const columns = {
      status: "todo",
      phase: "author",
      block_json: null,
      due_at: null,
      failures: 0,
      completed_at: null,
    };
    for (const task of affected) {
      endRun(board, task, "superseded");
      withdrawRounds(board, actor, task);
      changeTask(board, actor, task, columns, "reopened", { because_of: taskIds.map(taskRef) });
    }
    for (const id of taskIds) {
      if (reason) addComment(board, actor, id, reason, "rejection");
      promoteIfFree(board, actor, getTask(board, id));
    }
    for (const requestId of new Set(affected.map((task) => task.requestId))) refreshPlanStatus(board, requestId);
  });
}

/** A draft, or a task parked before it ever ran, has used nothing and keeps its place. */
function usedInputs(task: Task): boolean {
  return !isAbandoned(task) && (task.startedAt !== null || task.status === "ready");
}

/** Ends the rounds that froze this task's work, and stops whatever of their deliveries is unsent. */
export function withdrawRounds(board: Board, actor: Actor, task: Task): void {
  for (const round of roundsHolding(board, task.id)) {
    if (round.state === "open") closeRound(board, actor, round, "superseded");
    if (round.state === "approved") closeRound(board, actor, round, "reopened");
    moveDelivery(board, round.id, "void");
  }
}
