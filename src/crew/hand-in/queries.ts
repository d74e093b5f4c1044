import type { Board } from "../../board/board.ts";
import type { Version } from "../../board/review/versions.ts";
import type { Run } from "../../board/runs/runs.ts";
import { ancestorsOf } from "../../board/tasks/graph.ts";

// The queries that agents really ran. Code writes this record, so it can be held against what they claim.

export interface Query {
  /** The file that each name in the SQL stood for. */
  tables: Record<string, string>;
  sql: string | null;
  savedAs: string | null;
  /** What the agent was told. */
  answer: string;
  /** The numbers in the answer, and in the rest of a saved result. */
  figures: number[];
}

export function noteQuery(board: Board, run: Pick<Run, "id" | "taskId">, query: Query): void {
  const { tables, sql, savedAs, answer, figures } = query;
  board.store.run(
    "INSERT INTO queries (task_id, run_id, tables_json, sql, saved_as, answer, figures_json) VALUES (?, ?, ?, ?, ?, ?, ?)",
    run.taskId,
    run.id,
    JSON.stringify(tables),
    sql,
    savedAs,
    answer,
    JSON.stringify(figures),
  );
}

/** What a version's figures can rest on: the queries of its task and of those before it, up to its own run. Each once. */
export function queriesBehind(board: Board, { taskId, runId }: Pick<Version, "taskId" | "runId">): Query[] {
  const sql = "SELECT * FROM queries WHERE task_id = ? AND run_id <= ? ORDER BY id";
  const all = [...ancestorsOf(board, [taskId]).map(({ id }) => id), taskId].flatMap((id) =>
    board.store.all<Query>(sql, id, runId ?? 0),
  );
  return [...new Map(all.map((query) => [JSON.stringify([query.sql, query.answer]), query])).values()];
}
