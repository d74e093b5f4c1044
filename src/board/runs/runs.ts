import { Refusal } from "../../base/refusal.ts";
import { type Actor, type Board, checkLength, REVIEWER } from "../board.ts";
import { taskRef } from "../ids.ts";
import { parentsOf } from "../tasks/graph.ts";
import type { TaskPatch } from "../tasks/tasks.ts";
import { changeTask, getTask, logTaskEvent, patchTask, type Task } from "../tasks/tasks.ts";

export type RunOutcome =
  | "completed"
  | "changes_requested"
  | "blocked"
  | "failed"
  | "timed_out"
  /** The model's provider was down. */
  | "outage"
  | "over_budget"
  /** The process that ran it stopped cleanly, died, or let the lease end. */
  | "interrupted"
  | "crashed"
  | "stale"
  /** The task was reopened, cancelled or otherwise taken from the run. */
  | "superseded";

/** The versions that a run started from, enough to rebuild its folder. */
export interface RunInputs {
  own: number | null;
  parents: number[];
}

/** The delivery that an agent prepared with `send_message`. */
export interface PreparedDelivery {
  text: string;
  files: string[] | null;
}

export interface Run {
  id: number;
  taskId: number;
  role: string | null;
  isReview: boolean;
  owner: string;
  pid: number | null;
  leaseMs: number;
  leaseUntil: number;
  inputs: RunInputs;
  staged: PreparedDelivery | null;
  outcome: RunOutcome | null;
  summary: string | null;
  error: string | null;
  metadata: Record<string, unknown> | null;
  startedAt: number;
  endedAt: number | null;
}

export interface Claim {
  owner: string;
  pid?: number;
  leaseMs: number;
}

/** The owner of runs made by the one process that holds the home's lock. */
export const LOCAL_OWNER = "local";

export function getRun(board: Board, id: number): Run {
  return board.store.get<Run>("SELECT * FROM runs WHERE id = ?", id) as Run;
}

export function runsOf(board: Board, taskId: number): Run[] {
  return board.store.all("SELECT * FROM runs WHERE task_id = ? ORDER BY id", taskId);
}

export function reviewRunsUpTo(board: Board, requestId: number, time: number): Run[] {
  const sql = `SELECT runs.* FROM tasks JOIN runs ON task_id = tasks.id
               WHERE request_id = ? AND is_review AND ended_at <= ? ORDER BY runs.id`;
  return board.store.all(sql, requestId, time);
}

export function liveRuns(board: Board): Run[] {
  return board.store.all("SELECT * FROM runs INDEXED BY runs_live WHERE ended_at IS NULL");
}

/** When each live run's lease ends, by the run's id. */
export function liveLeases(board: Board): Map<number, number> {
  const sql = "SELECT id, lease_until FROM runs INDEXED BY runs_live WHERE ended_at IS NULL";
  return new Map(board.store.all<Run>(sql).map(({ id, leaseUntil }) => [id, leaseUntil]));
}

export function roleNeeded(task: Task): string | null {
  return task.phase === "author" ? task.assignee : REVIEWER;
}

function isClaimable(task: Task): boolean {
  if (task.isHalted) return false;
  return task.status === "ready" || (task.status === "review" && task.phase === "agent_review" && task.runId === null);
}

export function inputsOf(board: Board, task: Task): RunInputs {
  return { own: task.versionId, parents: parentsOf(board, task.id).flatMap((parent) => parent.versionId ?? []) };
}

export function claimTask(board: Board, actor: Actor, taskId: number, claim: Claim): Run {
  return board.store.transaction(() => {
    const task = getTask(board, taskId);
    if (!isClaimable(task)) throw new Refusal("wrong_status", { task: taskRef(taskId), status: task.status });
    const role = roleNeeded(task);

    const runId = board.store.insert("runs", {
      task_id: taskId,
      role,
      is_review: role === REVIEWER,
      owner: claim.owner,
      pid: claim.pid ?? null,
      lease_ms: claim.leaseMs,
      lease_until: board.now() + claim.leaseMs,
      inputs_json: inputsOf(board, task),
      started_at: board.now(),
    });
    const status = task.status === "ready" ? "running" : "review";
    const patch: TaskPatch = { status, runId, dueAt: null, startedAt: task.startedAt ?? board.now() };
    changeTask(board, actor, task, patch, "claimed", { lock: claim.owner, run_id: runId });
    return getRun(board, runId);
  });
}

/** The fence: every write made for a run passes here, so a superseded run changes nothing. */
export function asRun<Result>(board: Board, runId: number, work: (run: Run, task: Task) => Result): Result {
  return board.store.transaction(() => {
    const run = getRun(board, runId);
    if (run.endedAt !== null) throw new Refusal("run_ended", { task: taskRef(run.taskId) });
    return work(run, getTask(board, run.taskId));
  });
}

export function extendLease(board: Board, runId: number): void {
  asRun(board, runId, (run) => board.store.update("runs", runId, { lease_until: board.now() + run.leaseMs }));
}

/** A worker outside this process says that it is still at work. */
export function heartbeat(board: Board, actor: Actor, runId: number, note?: string): void {
  asRun(board, runId, (_run, task) => {
    extendLease(board, runId);
    logTaskEvent(board, actor, task, "heartbeat", note ? { note } : null);
  });
}

export function prepareDelivery(board: Board, runId: number, staged: PreparedDelivery): void {
  checkLength(board, staged.text);
  asRun(board, runId, () => board.store.update("runs", runId, { staged_json: staged }));
}

export interface RunEnd {
  summary?: string;
  error?: string;
  metadata?: Record<string, unknown> | null;
}

/** Ends the task's live run, if it has one. The caller then gives the task its next status. */
export function endRun(board: Board, task: Task, outcome: RunOutcome, end: RunEnd = {}): void {
  if (task.runId === null) return;
  board.store.update("runs", task.runId, { outcome, ...end, endedAt: board.now() });
  patchTask(board, task.id, { runId: null });
}
