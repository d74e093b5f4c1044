import type { Arguments } from "../../base/arguments.ts";
import { Refusal } from "../../base/refusal.ts";
import { table } from "../../base/text/table.ts";
import { DAY_MS, formatDate } from "../../base/time.ts";
import { parseTokenCount, spendText, tokenCount } from "../../board/runs/amounts.ts";
import { type BudgetKind, budgetOf, raiseBudget, spendBy, spentBudget } from "../../board/runs/budgets.ts";
import { type Output, said, tasksCalled, type Verb, type VerbContext } from "../verb.ts";

const DAYS_REPORTED = 7;

export const budget: Verb = {
  name: "budget",
  operands: "[ID]",
  flags: { raise: "", tokens: "N", chat: "ID" },
  chatFlags: ["raise", "tokens"],
  run(context, args) {
    const { board, locale, config } = context;
    const [typed] = args.operands;
    const named = typed === undefined ? undefined : tasksCalled(context, typed);
    const chatId = context.chat?.id ?? args.text("chat");
    const spender = named?.tasks[0] ?? { requestId: 0, chatId: chatId ?? null };
    const kind: BudgetKind = named ? "request" : chatId ? "chat" : "all";
    if (args.has("raise") || args.has("tokens"))
      return raise(context, args, spentBudget(board, spender)?.kind ?? kind, spender);
    const { cap, ...spent } = budgetOf(board, kind, spender);
    const head = locale.text(`budget.used.${kind}`, {
      ref: named?.ref ?? "",
      spent: spendText(spent, locale, config.currency),
      cap: tokenCount(cap, locale),
    });
    return { text: named ? head : [head, spendReport(context, chatId).text].filter(Boolean).join("\n\n") };
  },
};

function raise(
  context: VerbContext,
  args: Arguments,
  kind: BudgetKind,
  spender: Parameters<typeof spentBudget>[1],
): Output {
  const typed = args.text("tokens");
  const tokens = typed === undefined ? undefined : parseTokenCount(typed);
  if (typed !== undefined && !tokens) throw new Refusal("usage_bad_number", { flag: "--tokens", value: typed });
  const { cap } = raiseBudget(context.board, context.actor, kind, spender, tokens);
  return said(context, `budget.raised.${kind}`, { cap: tokenCount(cap, context.locale) });
}

/** The last week's spend by day and by role. */
export function spendReport(
  { board, config, locale, roles }: VerbContext,
  chatId?: string,
): { text: string; json: object } {
  const since = formatDate(board.now() - (DAYS_REPORTED - 1) * DAY_MS, config.timezone);
  const [byDay, byRole] = [spendBy(board, "day", since, chatId), spendBy(board, "role", since, chatId)];
  const section = (key: "day" | "role", rows: typeof byDay): string => {
    const cells = rows.map((row) => [
      key === "role" ? roles.displayName(row.key, locale.language) : row.key,
      spendText(row, locale, config.currency),
    ]);
    return `${locale.text(`budget.by_${key}`, { days: DAYS_REPORTED })}\n${table(cells)}`;
  };
  const keyed = (rows: typeof byDay): object => Object.fromEntries(rows.map(({ key, ...spend }) => [key, spend]));
  return {
    text: byDay.length > 0 ? `${section("day", byDay)}\n\n${section("role", byRole)}` : "",
    json: { since, currency: config.currency, by_day: keyed(byDay), by_role: keyed(byRole) },
  };
}
