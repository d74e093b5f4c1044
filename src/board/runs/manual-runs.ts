import { Refusal } from "../../base/refusal.ts";
import { type Actor, type Board, REVIEWER } from "../board.ts";
import { personAssigned, taskRef } from "../ids.ts";
import { checkMayManage } from "../permissions.ts";
import type { Work } from "../review/versions.ts";
import { unblockTask } from "../tasks/blocks.ts";
import { reclaimTask } from "../tasks/edit.ts";
import { unfinishedParents } from "../tasks/graph.ts";
import { changeTask, getTask, type Task } from "../tasks/tasks.ts";
import { completeRun } from "./complete.ts";
import { claimTask, getRun, LOCAL_OWNER, type Run, roleNeeded } from "./runs.ts";

// People and scripts do work too. They get a run like any agent's, so it goes through the same gate.

export const DEFAULT_LEASE_MS = 15 * 60_000;

/** The run under which this actor hands in or judges the task: the one already claimed from a shell, or a new one. */
export function takeOver(board: Board, actor: Actor, taskId: number, as: "author" | "reviewer"): Run {
  return board.store.transaction(() => {
    const task = getTask(board, taskId);
    const details = { task: taskRef(taskId) };
    const isInReview = task.status === "review" || (task.status === "blocked" && task.phase !== "author");
    if (as === "author" && (isInReview || task.assignee === REVIEWER))
      throw new Refusal("review_needs_verdict", details);
    if (as === "reviewer" && roleNeeded(task) !== REVIEWER) throw new Refusal("not_a_review_run", details);
    const parents = unfinishedParents(board, taskId).map(({ id }) => taskRef(id));
    if (parents.length > 0) throw new Refusal("parents_unfinished", { ...details, tasks: parents });

    const live = task.runId === null ? undefined : getRun(board, task.runId);
    if (live && live.owner !== LOCAL_OWNER) return live;
    if (live) reclaimTask(board, actor, taskId);
    if (task.block && task.block.kind !== "rejections") unblockTask(board, actor, taskId);
    return claimTask(board, actor, taskId, { owner: `${actor.kind}:${actor.id}`, leaseMs: DEFAULT_LEASE_MS });
  });
}

/** The person that a task is assigned to hands it in; so may whoever manages it. */
export function completeAsPerson(board: Board, actor: Actor, taskId: number, work: Work): Task {
  return board.store.transaction(() => {
    const task = getTask(board, taskId);
    const person = personAssigned(task.assignee);
    if (!person) throw new Refusal("not_a_persons_task", { task: taskRef(taskId) });
    if (person !== actor.id) checkMayManage(board, actor, task.requestId);
    return completeRun(board, actor, takeOver(board, actor, taskId, "author").id, work);
  });
}

/** Has the task reviewed even if it only hands on to others. */
export function askForReview(board: Board, actor: Actor, taskId: number): void {
  board.store.transaction(() => {
    const task = getTask(board, taskId);
    if (!task.isCheckpoint)
      changeTask(board, actor, task, { isCheckpoint: true }, "edited", { review: { from: false, to: true } });
  });
}
