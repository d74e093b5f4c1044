import { type Actor, type Board, SYSTEM } from "../board.ts";
import { getChat } from "../chats.ts";
import { refreshPlanStatus } from "../plans/plan-status.ts";
import { isUnreviewedOccurrence } from "../plans/recurring.ts";
import { childrenOf, promoteIfFree } from "../tasks/graph.ts";
import type { TaskPatch } from "../tasks/tasks.ts";
import {
  changeTask,
  getTask,
  hadNothingNew,
  isFinished,
  isOpen,
  isPassedFinal,
  type Task,
  tasksOf,
} from "../tasks/tasks.ts";
import { orderArchive } from "./archives.ts";
import { hasDelivery, insertDelivery } from "./deliveries.ts";
import type { Closing } from "./round-life.ts";
import { closeRound, insertRound } from "./round-life.ts";
import { type Round, seriesOf, versionsIn } from "./rounds.ts";
import { currentVersion } from "./versions.ts";

// What happens between a passed agent review and a delivery. Each runs inside its caller's transaction.

export function needsReview(task: Task): boolean {
  return task.isFinal === true || task.isCheckpoint;
}

/** The reviewer agent has passed the task, or a person has accepted it over the agent's objections. */
export function passAgentReview(board: Board, actor: Actor, task: Task): void {
  const patch: TaskPatch = { status: "review", phase: "human_review", block: null, rejections: 0, failures: 0 };
  const passed = changeTask(board, actor, task, patch, "review_passed");
  if (passed.isFinal) settleRequest(board, passed.requestId);
  else if (passed.isCheckpoint) startRound(board, [passed], passed.id);
  else handOn(board, actor, passed);
}

/** Finishes a task that needs no delivery. */
export function handOn(board: Board, actor: Actor, task: Task): void {
  finish(board, actor, task);
  settleRequest(board, task.requestId);
}

function finish(board: Board, actor: Actor, task: Task): void {
  const summary = currentVersion(board, task)?.summary;
  changeTask(board, actor, task, { status: "done", completedAt: board.now() }, "completed", { summary });
  for (const child of childrenOf(board, task.id)) promoteIfFree(board, SYSTEM, child);
}

/**
 * Brings a request up to date with its tasks, and is safe to call after any change. It opens the round once every final
 * task has passed the reviewer agent, orders the archive once no task is open, and closes or reopens the plan.
 */
export function settleRequest(board: Board, requestId: number): void {
  const tasks = tasksOf(board, requestId);
  const passed = tasks.filter(isPassedFinal);
  // A child added to a task in review waits for that approval, so the round cannot wait for the child.
  const excused = waitingOn(board, passed);
  const finals = tasks.filter((task) => task.isFinal && (isFinished(task) || passed.includes(task)));
  const isComplete = tasks.every((task) => !isOpen(task) || excused.has(task.id));
  const [first, ...rest] = finals;
  if (first && isComplete && awaitsRound(board, requestId, finals)) startRound(board, [first, ...rest], null);
  if (!tasks.some(isOpen))
    for (const task of tasks.filter((one) => isFinished(one) && !hadNothingNew(one)))
      orderArchive(board, task.versionId);
  refreshPlanStatus(board, requestId);
}

/** The tasks and all that waits for them: along links, and for another request's round. */
function waitingOn(board: Board, tasks: Task[]): Set<number> {
  const waiting = new Set(tasks.map(idOf));
  for (const id of waiting) {
    for (const child of childrenOf(board, id)) {
      waiting.add(child.id);
      if (isOpen(child))
        for (const sibling of tasksOf(board, child.requestId).filter(isPassedFinal)) waiting.add(sibling.id);
    }
  }
  return waiting;
}

function awaitsRound(board: Board, requestId: number, finals: Task[]): boolean {
  if (finals.every((task) => isFinished(task) && hasDelivery(board, task.id, task.versionId))) return false;
  const open = seriesOf(board, { requestId, taskId: null }).find((round) => round.state === "open");
  return !open || versionsIn(board, open.id).map(idOf).join() !== finals.map((task) => task.versionId).join();
}

function startRound(board: Board, tasks: [Task, ...Task[]], ownerId: number | null): void {
  const round = insertRound(board, SYSTEM, tasks, ownerId);
  if (!needsSignature(board, round)) acceptRound(board, SYSTEM, round);
}

export function needsSignature(board: Board, { chatId, requestId }: Pick<Round, "chatId" | "requestId">): boolean {
  return chatId !== null && !getChat(board, chatId).isReviewOff && !isUnreviewedOccurrence(board, requestId);
}

export function acceptRound(board: Board, actor: Actor, round: Round, details?: Closing): void {
  closeRound(board, actor, round, "approved", details);
  for (const version of versionsIn(board, round.id)) {
    const task = getTask(board, version.taskId);
    if (!isFinished(task)) finish(board, actor, task);
    if (round.taskId === null) orderArchive(board, version.id);
  }
  if (round.taskId === null) insertDelivery(board, actor, round);
  settleRequest(board, round.requestId);
}

function idOf({ id }: { id: number }): number {
  return id;
}
