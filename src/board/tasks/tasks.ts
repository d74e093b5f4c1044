import { Refusal } from "../../base/refusal.ts";
import type { Actor, Board } from "../board.ts";
import type { PayloadArgument } from "../event-payloads.ts";
import { type EventKind, logEvent } from "../events.ts";
import { parseTaskRef, personAssigned, taskRef } from "../ids.ts";
import { isLegalMove, OPEN_STATUSES, type Status } from "./transitions.ts";

export { OPEN_STATUSES, STATUSES, type Status } from "./transitions.ts";

/** Where a waiting task picks up again. */
export type Phase = "author" | "agent_review" | "human_review";

export type Block =
  | { kind: "question" | "manual"; text: string }
  | { kind: "failures"; text: string; count: number }
  | { kind: "rejections"; text: string; count: number; taskIds: number[] };

/** Where a task works, when not in a scratch folder of its own. */
export interface Site {
  kind: "dir" | "worktree";
  /** The folder, or the repository. */
  path: string;
  branch?: string;
  project?: string;
}

export interface TaskOptions {
  /** The task's name in its plan. */
  key?: string;
  /** The task whose agent made this one. */
  madeBy?: number;
  /** For a planner task: the pace that was asked for. */
  pace?: { phrase: string; recurrence: unknown; nextTurnAt: number };
  /** The time before which its request was asked not to start. */
  startAt?: number;
  /** Scheduled by a person for no set time, and so not for a turn to start. */
  isParked?: boolean;
  maxRuntimeSeconds?: number;
  maxRetries?: number;
  site?: Site;
  model?: string;
  provider?: string;
  skills?: string[];
  /** For a flow's first steps: the inputs that are looked up for the request when one of them starts. */
  inputs?: string[];
  /** Its parents' work is reviewed and delivered with its own. */
  carry?: boolean;
  /** Its latest hand-in said that a recurring request had nothing new. */
  hadNothingNew?: boolean;
  /** A command that must pass before the task can complete. */
  verify?: string;
  /** Labels that scripts set and read back; they change nothing. */
  tenant?: string;
  sessionId?: string;
  result?: string;
  /** Corrections to what a finished task tells its children. The version itself stays as it was reviewed. */
  handoff?: { summary?: string; metadata?: Record<string, unknown> };
}

/** When a task is due. With no time, `at` is the end of work on its day. */
export interface Deadline {
  at: number;
  hasTime: boolean;
}

/** How far people have been told of a deadline. */
export interface Chase {
  /** When to look at it next. */
  at: number;
  /** When its owner was given the date. */
  since: number;
  isNudged: boolean;
}

export interface Task {
  id: number;
  /** A `planner` task hears one message. It is no step of the work, and no list shows it. */
  kind: "work" | "planner";
  requestId: number;
  chatId: string | null;
  title: string;
  body: string;
  acceptance: string;
  assignee: string | null;
  priority: number;
  status: Status;
  phase: Phase;
  block: Block | null;
  /** When a scheduled task starts, or a failed one is tried again. */
  dueAt: number | null;
  deadline: Deadline | null;
  /** `null` once nothing more is to be said of the deadline. */
  chase: Chase | null;
  /** A person's task that a word closes, with no review or delivery. */
  isTodo: boolean;
  /** Decided when the task first completes. */
  isFinal: boolean | null;
  /** Made with `--review`: reviewed even though it hands on. */
  isCheckpoint: boolean;
  isHalted: boolean;
  isReleased: boolean;
  versionId: number | null;
  runId: number | null;
  failures: number;
  rejections: number;
  options: TaskOptions;
  createdBy: string;
  createdAt: number;
  updatedAt: number;
  /** When it began its present wait, or was closed. */
  since: number;
  startedAt: number | null;
  /** Set only while the work stands as done, so it tells a finished archived task from an abandoned one. */
  completedAt: number | null;
}

export function findTask(board: Board, id: number): Task | undefined {
  return board.store.get("SELECT * FROM tasks WHERE id = ?", id);
}

/** By any form of its id, the one from an imported board included. */
export function findTaskCalled(board: Board, typed: string): Task | undefined {
  const id = parseTaskRef(typed);
  return id === undefined ? findTaskByAlias(board, typed) : findTask(board, id);
}

export function findTaskByAlias(board: Board, alias: string): Task | undefined {
  return board.store.get("SELECT tasks.* FROM aliases JOIN tasks ON id = task_id WHERE alias = ?", alias.toLowerCase());
}

export function aliasOf(board: Board, taskId: number): string | undefined {
  return board.store.value("SELECT alias FROM aliases WHERE task_id = ?", taskId);
}

export function getTask(board: Board, id: number): Task {
  const task = findTask(board, id);
  if (!task) throw new Refusal("unknown_task", { task: taskRef(id) });
  return task;
}

export function tasksOf(board: Board, requestId: number): Task[] {
  return board.store.all("SELECT * FROM tasks WHERE request_id = ? AND kind = 'work' ORDER BY id", requestId);
}

export function planningTasksOf(board: Board, requestId: number): Task[] {
  return board.store.all("SELECT * FROM tasks WHERE request_id = ? AND kind = 'planner' ORDER BY id", requestId);
}

/** SQL for whether the request in that column has an open task, for modules that filter tables of their own by it. */
export function hasOpenTask(requestColumn: string): string {
  return `EXISTS (SELECT 1 FROM tasks WHERE tasks.request_id = ${requestColumn} AND status NOT IN ('done', 'cancelled', 'archived'))`;
}

/** An agent has it, or is about to. Waiting for a person or for a turn is not being under way. */
export function isUnderWay({ status, phase, assignee }: Task): boolean {
  return status === "review"
    ? phase === "agent_review"
    : (status === "ready" || status === "running") && !personAssigned(assignee);
}

export function isOpen(task: Task): boolean {
  return (OPEN_STATUSES as readonly Status[]).includes(task.status);
}

export function isFinished(task: Task): boolean {
  return task.completedAt !== null;
}

/** The author has finished, and reads no further comment unless the task is sent back. */
export function isHandedIn(task: Task): boolean {
  return isFinished(task) || (isOpen(task) && task.phase !== "author");
}

export function hadNothingNew(task: Task): boolean {
  return isFinished(task) && task.options.hadNothingNew === true;
}

/** Closed without its work being done. */
export function isAbandoned(task: Task): boolean {
  return !isOpen(task) && !isFinished(task);
}

/** Past the reviewer agent, and waiting for its request's round. */
export function isPassedFinal(task: Task): boolean {
  return task.isFinal === true && task.status === "review" && task.phase === "human_review";
}

export function expectStatus(task: Task, ...expected: readonly Status[]): void {
  if (!expected.includes(task.status)) {
    throw new Refusal("wrong_status", { task: taskRef(task.id), status: task.status });
  }
}

export function logTaskEvent<Kind extends EventKind>(
  board: Board,
  actor: Actor,
  task: Task,
  kind: Kind,
  ...payload: PayloadArgument<Kind>
): void {
  logEvent(board, actor, kind, { requestId: task.requestId, taskId: task.id, runId: task.runId }, ...payload);
}

/** A field left `undefined` stays as it is. */
export type TaskPatch = Partial<Omit<Task, "id" | "requestId" | "chatId" | "createdBy" | "createdAt" | "since">>;

/** Changes a task and logs the change. For the board's own operations. */
export function changeTask<Kind extends EventKind>(
  board: Board,
  actor: Actor,
  task: Task,
  patch: TaskPatch,
  kind: Kind,
  ...payload: PayloadArgument<Kind>
): Task {
  // However a task stops being scheduled, it is no longer parked.
  const isUnparked = task.options.isParked && (patch.status ?? "scheduled") !== "scheduled";
  const options = isUnparked ? { ...(patch.options ?? task.options), isParked: undefined } : patch.options;
  patchTask(board, task.id, { ...patch, options, updatedAt: board.now() }, kind);
  const changed = getTask(board, task.id);
  logTaskEvent(board, actor, changed.runId === null ? task : changed, kind, ...payload);
  return changed;
}

/** The only write to a task's row. Without an event it cannot change the status, so no move goes unlogged. */
export function patchTask(board: Board, id: number, patch: TaskPatch, event?: EventKind): void {
  const from = patch.status && board.store.value<Status>("SELECT status FROM tasks WHERE id = ?", id);
  if (from && patch.status && !isLegalMove(event, from, patch.status))
    throw new Error(`${event ?? "an unlogged change"} cannot move ${taskRef(id)} from ${from} to ${patch.status}`);
  board.store.update("tasks", id, patch);
}

/** A request has none while it is only words for the planner. */
export function hasWork(board: Board, requestId: number): boolean {
  return board.store.value("SELECT 1 FROM tasks WHERE request_id = ? AND kind = 'work' LIMIT 1", requestId) === 1;
}
