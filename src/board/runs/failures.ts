import { type Board, SYSTEM } from "../board.ts";
import { addReply } from "../planner/conversation.ts";
import { planOf } from "../requests.ts";
import { resumedStatus } from "../tasks/graph.ts";
import type { TaskPatch } from "../tasks/tasks.ts";
import { type Block, changeTask, type Task } from "../tasks/tasks.ts";
import { asRun, endRun, LOCAL_OWNER, liveLeases, liveRuns, type RunOutcome, runsOf } from "./runs.ts";

export type Stop = Extract<
  RunOutcome,
  "failed" | "timed_out" | "stale" | "outage" | "over_budget" | "interrupted" | "crashed"
>;

const TASKS_FAULT: readonly Stop[] = ["failed", "timed_out", "stale"];
const RETRY_DELAY_MS = 1000;
/** An unattended plan stops for a person after this many turns that got one task nowhere. */
const FRUITLESS_TURNS = 2;
/** Crashes and outages are not the task's failures, but this many in a row block it, so that a person hears of them. */
const BLAMELESS_CAPS: Partial<Record<Stop, number>> = { crashed: 10, outage: 4 };

/** A retry that is further off than its whole pause was timed before the clock was set back. Returns how many it ended. */
export function endOverlongRetries({ store, now }: Board): number {
  const overlong = "tasks INDEXED BY tasks_due WHERE due_at > ? AND lane IS NOT NULL AND due_at > ? + failures * ?";
  const ids = store.values<number>(`SELECT id FROM ${overlong}`, now(), now(), RETRY_DELAY_MS);
  for (const id of ids) store.update("tasks", id, { due_at: now() });
  return ids.length;
}

/**
 * Ends a run that produced no result. Once the task has failed too often, or met too many crashes or outages in a row,
 * it is blocked for a person. Otherwise it goes back in line: after a pause if it failed, else at once.
 */
export function stopRun(board: Board, runId: number, outcome: Stop, error: string): Task {
  return asRun(board, runId, (_run, task) => {
    endRun(board, task, outcome, { error });
    const isFault = TASKS_FAULT.includes(outcome);
    const failures = task.failures + Number(isFault);
    const isPaced = task.phase === "author" && task.kind !== "planner" && Boolean(planOf(board, task.requestId)?.pace);
    const tries =
      task.options.maxRetries ??
      Math.min(board.limits.failed_runs, isPaced ? FRUITLESS_TURNS : Number.POSITIVE_INFINITY);
    const cap = BLAMELESS_CAPS[outcome];
    if ((isFault && failures >= tries) || (cap && timesInARow(board, task, outcome) % cap === 0)) {
      if (task.kind === "planner") {
        addReply(board, task.id, { kind: "failure", text: error });
        return changeTask(board, SYSTEM, task, { status: "cancelled" }, "planned");
      }
      const block: Block = { kind: "failures", text: error, count: cap ?? failures };
      const patch: TaskPatch = { status: "blocked", block, failures, isReleased: false };
      return changeTask(board, SYSTEM, task, patch, "blocked", { reason: error, kind: block.kind });
    }
    // In a paced plan a failure ends the turn, and the next try waits for the next one.
    const isReleased = task.isReleased && !isFault;
    const dueAt = isFault && !isPaced ? board.now() + failures * RETRY_DELAY_MS : null;
    const patch = { status: resumedStatus(board, { ...task, isReleased }), failures, dueAt, isReleased };
    return changeTask(board, SYSTEM, task, patch, "run_stopped", { outcome, error });
  });
}

function timesInARow(board: Board, task: Task, outcome: Stop): number {
  const runs = runsOf(board, task.id);
  return runs.length - 1 - runs.findLastIndex((run) => run.outcome !== outcome);
}

/** For whoever has just taken the home's lock: any local run still open belongs to a dead process. */
export function recoverLocalRuns(board: Board, error: string): void {
  board.store.transaction(() => {
    for (const run of liveRuns(board)) if (run.owner === LOCAL_OWNER) stopRun(board, run.id, "crashed", error);
  });
}

export function expireLeases(board: Board, error: string): void {
  const expired = (): number[] => [...liveLeases(board)].flatMap(([id, until]) => (until <= board.now() ? id : []));
  if (expired().length === 0) return;
  board.store.transaction(() => {
    for (const runId of expired()) stopRun(board, runId, "stale", error);
  });
}
