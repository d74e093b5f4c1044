import { type Board, REVIEWER } from "../board.ts";
import { CHAT_ROLES, seatOf } from "../chat-definitions.ts";
import { getChat } from "../chats.ts";
import { personAssigned } from "../ids.ts";
import { planOf } from "../requests.ts";
import { roundsHolding } from "../review/rounds.ts";
import { peopleDue } from "../review/stages.ts";
import { type Budget, spentBudget } from "../runs/budgets.ts";
import { type Hold, holdOnTask } from "../runs/holds.ts";
import { getRun, LOCAL_OWNER, roleNeeded } from "../runs/runs.ts";
import { unfinishedParents } from "./graph.ts";
import { otherAppOf } from "./other-apps.ts";
import { type Block, isAbandoned, isOpen, isPassedFinal, type Task, tasksOf } from "./tasks.ts";

export type Wait =
  | { kind: "start" | "assignee" }
  | { kind: "parents" | "abandoned_parents" | "siblings"; taskIds: number[] }
  | { kind: "time"; at: number | null }
  /** No turn starts anything while `after` is blocked or under way. */
  | { kind: "turn"; at: number | null; after?: { id: number; isBlocked: boolean } }
  | { kind: "plan_pause" | "plan_blocker"; planId: number }
  | { kind: "slot" | "retry" | "author" | "reviewer"; role: string | null }
  | { kind: "person"; people: string[] }
  | { kind: "approval"; people: string[]; version: number }
  | { kind: "other_app"; app: string }
  | { kind: "hold"; hold: Hold }
  | { kind: "budget"; budget: Budget }
  | { kind: "blocked"; block: Block };

/**
 * What an open task waits for; `undefined` once it is closed. The first that applies wins: its chat's app, a block, its plan, a time,
 * its parents, people's review; then what its next run lacks (an assignee, a provider, a budget, a slot).
 */
export function waitingFor(board: Board, task: Task): Wait | undefined {
  if (!isOpen(task)) return undefined;
  const app = task.runId === null ? otherAppOf(board, task.chatId) : undefined;
  if (app) return { kind: "other_app", app };
  if (task.block) return { kind: "blocked", block: task.block };
  if (task.status === "triage") return { kind: "start" };
  const plan = task.isHalted || task.status === "scheduled" ? planOf(board, task.requestId) : undefined;
  if (plan && task.isHalted && task.runId === null && task.phase !== "human_review") {
    return { kind: plan.blocker ? "plan_blocker" : "plan_pause", planId: plan.id };
  }
  if (task.status === "scheduled") {
    return plan?.pace && task.dueAt === null && !task.options.isParked
      ? { kind: "turn", at: plan.nextTurnAt, after: holdingUpTurns(board, task.requestId) }
      : { kind: "time", at: task.dueAt };
  }
  if (task.status === "todo") return waitForParents(board, task);
  if (task.phase === "human_review") return waitForPeople(board, task);

  const role = roleNeeded(task);
  const person = personAssigned(role);
  if (person) return { kind: "person", people: [person] };
  const isMissing = (id: string): boolean =>
    board.hasRole?.(id) === false && seatOf(board, task.chatId, id) !== CHAT_ROLES;
  if (role === null || (task.runId === null && isMissing(role))) return { kind: "assignee" };
  const hold = holdOnTask(board, task, role);
  // A local run waits out a provider's trouble in place; any other worker has a model of its own.
  const isHeld = task.runId === null || getRun(board, task.runId).owner === LOCAL_OWNER;
  if (hold && isHeld && !isSpared(board, task, hold)) return { kind: "hold", hold };
  if (task.runId !== null) return { kind: role === REVIEWER ? "reviewer" : "author", role };
  const budget = spentBudget(board, task);
  if (budget) return { kind: "budget", budget };
  return { kind: task.dueAt === null ? "slot" : "retry", role };
}

function holdingUpTurns(board: Board, requestId: number): { id: number; isBlocked: boolean } | undefined {
  const sql = `SELECT id, status = 'blocked' AS is_blocked FROM tasks WHERE request_id = ?
    AND (status = 'blocked' OR (status = 'review' AND phase = 'agent_review')
      OR (status IN ('ready', 'running') AND assignee NOT LIKE '@%'))
    ORDER BY is_blocked DESC LIMIT 1`;
  return board.store.get(sql, requestId);
}

function isSpared(board: Board, task: Task, hold: Hold): boolean {
  return hold.kind === "no_model" && task.chatId !== null && getChat(board, task.chatId).appId === hold.exceptApp;
}

function waitForParents(board: Board, task: Task): Wait {
  const parents = unfinishedParents(board, task.id);
  const abandoned = parents.filter(isAbandoned);
  if (abandoned.length > 0) return { kind: "abandoned_parents", taskIds: abandoned.map((parent) => parent.id) };
  return { kind: "parents", taskIds: parents.map((parent) => parent.id) };
}

function waitForPeople(board: Board, task: Task): Wait {
  const round = roundsHolding(board, task.id).find(({ state }) => state === "open");
  if (round) {
    return { kind: "approval", people: peopleDue(board, round), version: round.number };
  }
  const behind = tasksOf(board, task.requestId).filter((other) => isOpen(other) && !isPassedFinal(other));
  return { kind: "siblings", taskIds: behind.map((other) => other.id) };
}
