import { Refusal } from "../../base/refusal.ts";
import type { Actor, Board } from "../board.ts";
import { logEvent } from "../events.ts";
import { checkMayJudge, isAdmin } from "../permissions.ts";
import { getTask, type Task } from "../tasks/tasks.ts";
import type { Run } from "./runs.ts";

export interface Usage {
  /** Cached ones included. */
  inputTokens: number;
  outputTokens: number;
  cachedTokens: number;
  /** `null` where the model has no configured price. */
  cost: number | null;
}

/** One request in all; one chat in a day; every chat in a day. */
export type BudgetKind = "request" | "chat" | "all";

export interface Budget {
  kind: BudgetKind;
  scope: string;
  tokens: number;
  cost: number | null;
  cap: number;
  /** When a day's budget starts afresh. */
  endsAt: number | null;
}

type Spender = Pick<Task, "requestId" | "chatId">;

function scopeOf(kind: BudgetKind, { requestId, chatId }: Spender): string {
  return { request: `request:${requestId}`, chat: `chat:${chatId}`, all: "all" }[kind];
}

function kindsFor({ chatId }: Spender): BudgetKind[] {
  return chatId === null ? ["all", "request"] : ["all", "chat", "request"];
}

export function allowanceOf({ limits }: Board, kind: BudgetKind): number {
  return { request: limits.request_tokens, chat: limits.chat_day_tokens, all: limits.day_tokens }[kind];
}

export function budgetOf(board: Board, kind: BudgetKind, spender: Spender): Budget {
  const scope = scopeOf(kind, spender);
  const sql = "SELECT * FROM budgets WHERE scope = ? AND (ends_at IS NULL OR ends_at > ?)";
  const row = board.store.get<Budget & { raised: number }>(sql, scope, board.now());
  const cap = allowanceOf(board, kind) + (row?.raised ?? 0);
  return { kind, scope, tokens: row?.tokens ?? 0, cost: row?.cost ?? null, cap, endsAt: row?.endsAt ?? null };
}

/** The widest budget that this work has used up, if any. */
export function spentBudget(board: Board, spender: Spender): Budget | undefined {
  return kindsFor(spender)
    .map((kind) => budgetOf(board, kind, spender))
    .find(({ tokens, cap }) => tokens >= cap);
}

/** SQL for whether a task's request has spent its budget. Its parameter is the allowance of a request. */
export const REQUEST_IS_SPENT =
  "EXISTS (SELECT 1 FROM budgets WHERE scope = 'request:' || request_id AND tokens >= raised + ?)";

/** Not fenced: a superseded run's tokens were paid for all the same. */
export function recordUsage(board: Board, run: Run, usage: Usage, today: { day: string; endsAt: number }): void {
  const task = getTask(board, run.taskId);
  const { inputTokens, outputTokens, cachedTokens, cost } = usage;
  const agent: Actor = { kind: "agent", id: run.role ?? "" };
  const subject = { requestId: task.requestId, taskId: task.id };
  const addCost = "cost = CASE WHEN excluded.cost IS NULL THEN cost ELSE coalesce(cost, 0) + excluded.cost END";
  board.store.transaction(() => {
    board.store.run(
      `INSERT INTO usage (run_id, day, chat_id, role, input_tokens, output_tokens, cached_tokens, cost) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET input_tokens = input_tokens + excluded.input_tokens,
         output_tokens = output_tokens + excluded.output_tokens, cached_tokens = cached_tokens + excluded.cached_tokens, ${addCost}`,
      ...[run.id, today.day, task.chatId, run.role, inputTokens, outputTokens, cachedTokens, cost],
    );
    for (const kind of kindsFor(task)) {
      const before = budgetOf(board, kind, task);
      board.store.run("DELETE FROM budgets WHERE scope = ? AND ends_at <= ?", before.scope, board.now());
      board.store.run(
        `INSERT INTO budgets (scope, tokens, cost, ends_at) VALUES (?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET tokens = tokens + excluded.tokens, ${addCost}`,
        ...[before.scope, inputTokens + outputTokens, cost, kind === "request" ? null : today.endsAt],
      );
      const isNowSpent = before.tokens < before.cap && before.tokens + inputTokens + outputTokens >= before.cap;
      if (isNowSpent) logEvent(board, agent, "budget_changed", subject, { scope: before.scope });
    }
  });
}

/** Raises the cap, by default by one more allowance. A day's budget is raised for that day only. */
export function raiseBudget(board: Board, actor: Actor, kind: BudgetKind, spender: Spender, tokens?: number): Budget {
  return board.store.transaction(() => {
    if (kind === "request") checkMayJudge(board, actor, spender.requestId);
    else if (actor.kind !== "host" && !isAdmin(board, actor.id)) throw new Refusal("admin_only");
    const budget = budgetOf(board, kind, spender);
    if (kind !== "request" && budget.endsAt === null) throw new Refusal("nothing_to_raise");
    // The step that crossed the cap went past it, and the new room starts from there.
    const by = (tokens ?? allowanceOf(board, kind)) + Math.max(0, budget.tokens - budget.cap);
    board.store.run(
      "INSERT INTO budgets (scope, raised) VALUES (?, ?) ON CONFLICT DO UPDATE SET raised = raised + excluded.raised",
      budget.scope,
      by,
    );
    logEvent(board, actor, "budget_changed", kind === "request" ? { requestId: spender.requestId } : {}, {
      scope: budget.scope,
      raised_by: by,
    });
    return budgetOf(board, kind, spender);
  });
}

export interface Spend {
  tokens: number;
  cost: number | null;
}

export function spendOfRun(board: Board, runId: number): Usage {
  const sql = `SELECT total(input_tokens) AS input_tokens, total(output_tokens) AS output_tokens,
               total(cached_tokens) AS cached_tokens, sum(cost) AS cost FROM usage WHERE run_id = ?`;
  return board.store.get<Usage>(sql, runId) as Usage;
}

/** Spending from the given day on, in one chat or on the whole board. */
export function spendBy(
  board: Board,
  key: "day" | "role",
  since: string,
  chatId?: string,
): (Spend & { key: string })[] {
  return board.store.all(
    `SELECT ${key} AS key, sum(input_tokens + output_tokens) AS tokens, sum(cost) AS cost FROM usage
     WHERE day >= ? ${chatId ? "AND chat_id = ?" : ""} GROUP BY ${key} ORDER BY ${key === "day" ? "day DESC" : "tokens DESC"}`,
    ...[since, ...(chatId ? [chatId] : [])],
  );
}

export function spendOfTask(board: Board, taskId: number): Spend {
  const sql = `SELECT total(input_tokens + output_tokens) AS tokens, sum(cost) AS cost
               FROM runs JOIN usage ON run_id = runs.id WHERE task_id = ?`;
  return board.store.get<Spend>(sql, taskId) as Spend;
}
