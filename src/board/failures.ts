import { type Board, SYSTEM } from "./board.ts";
import { resumedStatus } from "./graph.ts";
import { asRun, endRun, LOCAL_OWNER, liveRuns, type RunOutcome, runsOf } from "./runs.ts";
import { type Block, changeTask, type Task } from "./tasks.ts";

export type Stop = Extract<
  RunOutcome,
  "failed" | "timed_out" | "stale" | "outage" | "over_budget" | "interrupted" | "crashed"
>;

const TASKS_FAULT: readonly Stop[] = ["failed", "timed_out", "stale"];
const RETRY_DELAY_MS = 1000;
/** Rarely the task's doing, and no failure of its own. Still, no loop may run for ever without a person hearing of it. */
const BLAMELESS_CAPS: Partial<Record<Stop, number>> = { crashed: 10, outage: 4 };

/** Ends a run that produced no result, and puts its task back in line or before a person. */
export function stopRun(board: Board, runId: number, outcome: Stop, error: string): Task {
  return asRun(board, runId, (_run, task) => {
    endRun(board, task, outcome, { error });
    const isFault = TASKS_FAULT.includes(outcome);
    const failures = task.failures + Number(isFault);
    const isOutOfTries = isFault && failures >= (task.options.maxRetries ?? board.limits.failed_runs);
    const cap = BLAMELESS_CAPS[outcome];
    if (isOutOfTries || (cap && timesInARow(board, task, outcome) % cap === 0)) {
      const block: Block = { kind: "failures", text: error, count: cap ?? failures };
      const columns = { status: "blocked", block_json: block, failures };
      return changeTask(board, SYSTEM, task, columns, "blocked", { reason: error, kind: block.kind });
    }
    const dueAt = isFault ? board.now() + failures * RETRY_DELAY_MS : null;
    const columns = { status: resumedStatus(board, task), failures, due_at: dueAt };
    return changeTask(board, SYSTEM, task, columns, "run_stopped", { outcome, error });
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
  const expired = (): number[] => liveRuns(board).flatMap((run) => (run.leaseUntil <= board.now() ? run.id : []));
  if (expired().length === 0) return;
  board.store.transaction(() => {
    for (const runId of expired()) stopRun(board, runId, "stale", error);
  });
}
