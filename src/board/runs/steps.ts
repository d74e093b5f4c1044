import type { Board } from "../board.ts";
import { asRun } from "./runs.ts";

/** One step of a run's model loop. The board keeps it without reading it. */
export interface SavedStep<Message, State> {
  messages: Message[];
  state: State;
}

export function saveStep(board: Board, runId: number, { messages, state }: SavedStep<unknown, object>): void {
  asRun(board, runId, () =>
    board.store.insert("steps", { run_id: runId, messages_json: messages, state_json: state, created_at: board.now() }),
  );
}

export function stepsOf<Message, State = unknown>(
  board: Board,
  runId: number,
  afterId: number = 0,
): (SavedStep<Message, State> & { id: number })[] {
  return board.store.all("SELECT * FROM steps WHERE run_id = ? AND id > ? ORDER BY id", runId, afterId);
}

/** Oldest first. */
export function latestSteps<Message>(board: Board, runId: number, limit: number): { messages: Message[] }[] {
  const sql = "SELECT messages_json FROM steps WHERE run_id = ? ORDER BY id DESC LIMIT ?";
  return board.store.all<{ messages: Message[] }>(sql, runId, limit).reverse();
}

export function latestStepId(board: Board): number {
  return board.store.value<number>("SELECT max(id) FROM steps") ?? 0;
}

export const STEP_RETENTION_DAYS = 30;

/** Holds for a step whose task was closed by the given time. */
const OF_CLOSED_TASK = `EXISTS (SELECT 1 FROM runs JOIN tasks ON tasks.id = task_id
  WHERE runs.id = steps.run_id AND status IN ('done', 'cancelled', 'archived') AND updated_at <= ?)`;

/** For pruning in batches: the table, the statement and its condition. */
export const OLD_STEPS = ["steps", "DELETE FROM steps", OF_CLOSED_TASK] as const;

/** Forgets the steps of tasks closed before the given time, and returns how many there were. */
export function pruneSteps(board: Board, closedBefore: number, isDryRun: boolean): number {
  const old = `FROM steps WHERE ${OF_CLOSED_TASK}`;
  if (isDryRun) return board.store.value<number>(`SELECT count(*) ${old}`, closedBefore) ?? 0;
  return board.store.run(`DELETE ${old}`, closedBefore);
}
