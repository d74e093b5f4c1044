import { Refusal } from "../../base/refusal.ts";
import type { Actor, Board } from "../board.ts";
import { personAssigned, taskRef } from "../ids.ts";
import { checkMayManage, standingOf } from "../permissions.ts";
import { getRequest, planOf } from "../requests.ts";
import { handOver, reviewOrHandOn } from "../runs/complete.ts";
import { addComment } from "../tasks/comments.ts";
import { unfinishedParents } from "../tasks/graph.ts";
import type { TaskPatch } from "../tasks/tasks.ts";
import { changeTask, getTask, isAbandoned, isFinished, isHandedIn, type Task } from "../tasks/tasks.ts";
import { needsSignature, settleRequest } from "./gate.ts";
import { versionsBehind } from "./lineage.ts";
import { reopenTasks } from "./reopen.ts";
import { closeRound } from "./round-life.ts";
import { getRound, insertVerdict, type Round, roundHeading, roundsOf, seriesOf, versionsIn } from "./rounds.ts";
import { tasksBehind, tasksToRedo } from "./verdicts.ts";
import type { Work } from "./versions.ts";

// Ways to a new version that are no rejection: a tweak, an earlier version, a person's own. Each ends in a new round.

/**
 * Asks for small changes to the latest version of this round's work, whichever version was looked at.
 * Work that is already being redone starts again with all that was asked, so the tweaks end in one round.
 */
export function tweakWork(board: Board, actor: Actor, roundId: number, text: string, named: number[] = []): number[] {
  return board.store.transaction(() => {
    const round = seriesOf(board, getRound(board, roundId)).at(-1) as Round;
    checkMayManage(board, actor, round.requestId);
    const reason = text.trim();
    if (reason === "") throw new Refusal("tweak_needs_words", { ref: roundHeading(board, round).ref });
    const tasks = tasksToRedo(board, actor, round, named).map((id) => notAbandoned(getTask(board, id)));
    if (round.state === "open" || round.state === "approved") {
      const isOverrule = standingOf(board, actor, getRequest(board, round.requestId)) === "overrules";
      insertVerdict(board, actor, { round_id: round.id }, { decision: "reject", reason, isTweak: true, isOverrule });
      closeRound(board, actor, round, round.state === "open" ? "rejected" : "reopened", { tweak: true });
    }
    askForTweak(board, actor, tasks, reason);
    return tasks.map(({ id }) => id);
  });
}

/** Asks for small changes to one task, whose work people may not have been shown yet. */
export function tweakTask(board: Board, actor: Actor, taskId: number, text: string): void {
  board.store.transaction(() => {
    const task = notAbandoned(getTask(board, taskId));
    checkMayManage(board, actor, task.requestId);
    const round = roundsOf(board, task.requestId).findLast((one) =>
      tasksBehind(board, one).some(({ id }) => id === taskId),
    );
    if (round) tweakWork(board, actor, round.id, text, [taskId]);
    else askForTweak(board, actor, [task], text.trim());
  });
}

function askForTweak(board: Board, actor: Actor, tasks: Task[], reason: string): void {
  for (const { id } of tasks) addComment(board, actor, id, reason, "tweak");
  // A task that has not started finds the tweak in its brief, so it is not reopened.
  const begun = tasks.filter((task) => isHandedIn(task) || task.runId !== null).map(({ id }) => id);
  reopenTasks(board, actor, begun);
}

/** Puts an earlier round's files before people again, with no agent review, and restores the tasks that fed them. */
export function restoreRound(board: Board, actor: Actor, roundId: number): void {
  board.store.transaction(() => {
    const round = getRound(board, roundId);
    checkMayManage(board, actor, round.requestId);
    const details = { ref: roundHeading(board, round).ref, version: round.number };
    if (round.taskId !== null) throw new Refusal("cannot_restore_checkpoint", details);
    const versions = versionsIn(board, roundId);
    const isCurrent = versions.every(({ id, taskId }) => {
      const task = notAbandoned(getTask(board, taskId));
      return task.versionId === id && task.phase === "human_review";
    });
    if (isCurrent) throw new Refusal("already_current", details);
    const taskIds = versions.map(({ taskId }) => taskId);
    reopenTasks(board, actor, taskIds);
    for (const { id, taskId } of versions) {
      const patch: TaskPatch = { versionId: id, status: "review", phase: "human_review", rejections: 0 };
      changeTask(board, actor, withParentsDone(board, taskId), patch, "restored", { version: round.number });
      addComment(board, actor, taskId, `v${round.number}`, "restored");
    }
    // The earlier tasks go back too, or the next tweak would build on the work that was turned down.
    for (const { id, taskId } of versionsBehind(board, versions)) {
      const task = getTask(board, taskId);
      if (task.requestId !== round.requestId || !isFinished(task) || task.versionId === id) continue;
      const patch: TaskPatch = { versionId: id, options: { ...task.options, handoff: undefined } };
      changeTask(board, actor, task, patch, "restored", { version: round.number });
      addComment(board, actor, taskId, `v${round.number}`, "restored");
    }
    settleRequest(board, round.requestId);
  });
}

/** Makes a person's files the task's next version. Anyone may, while the work is open and people still have to sign. */
export function replaceWork(board: Board, actor: Actor, taskId: number, work: Work, author: Actor = actor): Task {
  return board.store.transaction(() => {
    const task = notAbandoned(getTask(board, taskId));
    const isInert = task.status === "triage" || task.block?.kind === "manual";
    const goesUnsigned = !needsSignature(board, task) && personAssigned(task.assignee) !== actor.id;
    if (isFinished(task) || isInert || goesUnsigned) checkMayManage(board, actor, task.requestId);
    if (planOf(board, task.requestId)?.status === "draft")
      throw new Refusal("wrong_status", { task: taskRef(taskId), status: task.status });
    reopenTasks(board, actor, [taskId]);
    addComment(board, author, taskId, work.summary, "handoff");
    const patch: TaskPatch = { rejections: 0, startedAt: task.startedAt ?? board.now() };
    const taken = changeTask(board, actor, withParentsDone(board, taskId), patch, "edited", {
      replaced_by: author.id,
    });
    const handed = handOver(board, author, taken, { ...work, isVerbatim: true });
    reviewOrHandOn(board, actor, handed, work.summary, author.id);
    return getTask(board, taskId);
  });
}

function notAbandoned(task: Task): Task {
  if (isAbandoned(task)) throw new Refusal("wrong_status", { task: taskRef(task.id), status: task.status });
  return task;
}

function withParentsDone(board: Board, taskId: number): Task {
  const tasks = unfinishedParents(board, taskId).map(({ id }) => taskRef(id));
  if (tasks.length > 0) throw new Refusal("parents_unfinished", { task: taskRef(taskId), tasks });
  return getTask(board, taskId);
}
