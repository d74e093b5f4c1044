import type { Actor, Board } from "../board.ts";
import type { PayloadArgument } from "../event-payloads.ts";
import { checkMayManage } from "../permissions.ts";
import { closePlanning } from "../planner/planning.ts";
import { settleRequest } from "../review/gate.ts";
import { reopenTasks, withdrawRounds } from "../review/reopen.ts";
import { deliveryBeingRevised, revertTo } from "../review/revert.ts";
import { closeRound } from "../review/round-life.ts";
import { type Round, seriesOf } from "../review/rounds.ts";
import { endRun } from "../runs/runs.ts";
import {
  changeTask,
  expectStatus,
  getTask,
  isAbandoned,
  isOpen,
  OPEN_STATUSES,
  planningTasksOf,
  type Task,
  tasksOf,
} from "./tasks.ts";

// A task closed unfinished releases no child: they keep waiting, and say for what.

/**
 * Cancels them together: one at a time, the first cancellation could make the rest look like a finished plan.
 * Delivered work that was being changed goes back to its delivered round, and those rounds are returned.
 */
export function cancelTasks(board: Board, actor: Actor, taskIds: number[], reason: string = ""): Round[] {
  return board.store.transaction(() => {
    const tasks = taskIds.map((id) => getTask(board, id));
    const delivered: Round[] = [];
    for (const task of tasks) {
      checkMayManage(board, actor, task.requestId);
      expectStatus(task, ...OPEN_STATUSES);
    }
    for (const { id } of tasks) {
      const task = getTask(board, id);
      if (!isOpen(task)) continue;
      const round = deliveryBeingRevised(board, task);
      if (round) {
        revertTo(board, actor, round);
        delivered.push(round);
      } else close(board, actor, task, "cancelled", { reason });
    }
    for (const requestId of new Set(tasks.map((task) => task.requestId))) {
      settleRequest(board, requestId);
      if (tasksOf(board, requestId).some(isOpen)) continue;
      for (const revision of planningTasksOf(board, requestId).filter(isOpen))
        closePlanning(board, actor, revision, "cancelled");
    }
    return delivered;
  });
}

/** Takes a task off the lists. A task that was done still counts as done for its children. */
export function archiveTask(board: Board, actor: Actor, taskId: number): void {
  board.store.transaction(() => {
    const task = getTask(board, taskId);
    checkMayManage(board, actor, task.requestId);
    expectStatus(task, ...OPEN_STATUSES, "done", "cancelled");
    close(board, actor, task, "archived");
    settleRequest(board, task.requestId);
  });
}

function close<Closed extends "cancelled" | "archived">(
  board: Board,
  actor: Actor,
  task: Task,
  status: Closed,
  ...payload: PayloadArgument<Closed>
): void {
  if (isOpen(task)) {
    endRun(board, task, "superseded");
    withdrawRounds(board, actor, task);
  }
  changeTask(board, actor, task, { status, block: null, dueAt: null }, status, ...payload);
}

/** Brings back tasks that were closed unfinished. They start from their authors again. */
export function reviveTasks(board: Board, actor: Actor, taskIds: number[]): void {
  board.store.transaction(() => {
    for (const task of taskIds.map((id) => getTask(board, id))) {
      checkMayManage(board, actor, task.requestId);
      if (!isAbandoned(task)) expectStatus(task, "cancelled");
    }
    reopenTasks(board, actor, taskIds);
    // A review that opened without these tasks would deliver the plan twice.
    for (const { requestId } of taskIds.map((id) => getTask(board, id))) {
      const open = seriesOf(board, { requestId, taskId: null }).find(({ state }) => state === "open");
      if (open) closeRound(board, actor, open, "superseded");
      settleRequest(board, requestId);
    }
  });
}
