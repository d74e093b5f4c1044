import type { Board } from "../board.ts";
import { REVIEWER } from "../board.ts";
import type { Spend } from "../runs/budgets.ts";

// Figures over a period, for one chat or (`null`) for all. Each rests on a bounded number of rows, the newest first.

export const MOST_RUNS = 10_000;
export const MOST_ROUNDS = 1000;

export interface DaySpend extends Spend {
  day: string;
  role: string | null;
  /** Tokens of models that have no price. */
  unpriced: number;
}

export interface Spending {
  rows: DaySpend[];
  requests: number;
  isPartial: boolean;
}

export function spendingOn(board: Board, chatId: string | null, days: string[]): Spending {
  const used = `(SELECT * FROM usage WHERE day IN (SELECT value FROM json_each(?)) ${chatId === null ? "" : "AND chat_id = ?"}
                 ORDER BY day DESC LIMIT ${MOST_RUNS}) AS used`;
  const params = [JSON.stringify(days), ...(chatId === null ? [] : [chatId])];
  const rows = board.store.all<DaySpend>(
    `SELECT day, role, sum(input_tokens + output_tokens) AS tokens, sum(cost) AS cost,
     sum(iif(cost IS NULL, input_tokens + output_tokens, 0)) AS unpriced FROM ${used} GROUP BY day, role`,
    ...params,
  );
  const { runs, requests } = board.store.get(
    `SELECT count(*) AS runs, count(DISTINCT request_id) AS requests
     FROM ${used} CROSS JOIN runs ON runs.id = used.run_id CROSS JOIN tasks ON tasks.id = task_id`,
    ...params,
  ) as { runs: number; requests: number };
  return { rows, requests, isPartial: runs >= MOST_RUNS };
}

export interface Outcomes {
  /** Requests whose first review by people ended in the period, and those of them that it approved as drafted, for good. */
  reviewed: number;
  approved: number;
  /** From each request to its first delivery, shortest first. */
  deliveryMs: number[];
  isPartial: boolean;
}

const isRejected = (round: string): string =>
  `EXISTS (SELECT 1 FROM verdicts WHERE round_id = ${round}.id AND decision = 'reject')`;
/** A round that was withdrawn, or that needed nobody's approval, was not judged. */
const isJudged = (round: string): string =>
  `(${isRejected(round)} OR (EXISTS (SELECT 1 FROM verdicts WHERE round_id = ${round}.id)
    AND EXISTS (SELECT 1 FROM deliveries WHERE id = ${round}.id)))`;
/** A person put a version of their own in place of someone else's. It leaves no verdict, and may come before any round. */
const IS_REWRITTEN = `EXISTS (SELECT 1 FROM tasks CROSS JOIN versions AS own ON own.task_id = tasks.id
  WHERE tasks.request_id = closed.request_id AND own.is_verbatim AND EXISTS (SELECT 1 FROM versions AS draft
    WHERE draft.task_id = own.task_id AND draft.id < own.id AND draft.author NOT IN (own.author, '${REVIEWER}')))`;
const isSent = (round: string): string => `EXISTS (SELECT 1 FROM deliveries WHERE id = ${round}.id AND state = 'sent')`;
const isFirst = (test: (round: string) => string): string =>
  `${test("closed")} AND NOT EXISTS (SELECT 1 FROM rounds AS earlier WHERE earlier.request_id = closed.request_id
   AND earlier.id < closed.id AND earlier.task_id IS NULL AND ${test("earlier")})`;

/** Work that has no chat is neither reviewed by people nor sent, and so is left out. */
export function outcomesSince(board: Board, chatId: string | null, since: number): Outcomes {
  const rounds = board.store.all<{ isFirstReview: boolean; isChanged: boolean; took: number | null }>(
    `SELECT ${isFirst(isJudged)} AS is_first_review, ${isRejected("closed")} OR ${IS_REWRITTEN} AS is_changed,
       CASE WHEN ${isFirst(isSent)} THEN coalesce(
         (SELECT min(created_at) FROM events WHERE request_id = closed.request_id
          AND kind = 'delivery_changed' AND payload_json ->> 'state' = 'sent'), closed_at
       ) - (SELECT created_at FROM requests WHERE id = closed.request_id) END AS took
     FROM (SELECT id, request_id, closed_at FROM rounds INDEXED BY rounds_by_closing
           WHERE chat_id ${chatId === null ? "IN (SELECT id FROM chats)" : "= ?"} AND closed_at >= ? AND task_id IS NULL
           ORDER BY closed_at DESC LIMIT ${MOST_ROUNDS}) AS closed`,
    ...(chatId === null ? [] : [chatId]),
    since,
  );
  const reviewed = rounds.filter((round) => round.isFirstReview);
  return {
    reviewed: reviewed.length,
    approved: reviewed.filter((round) => !round.isChanged).length,
    deliveryMs: rounds.flatMap(({ took }) => took ?? []).sort((a, b) => a - b),
    isPartial: rounds.length >= MOST_ROUNDS,
  };
}
