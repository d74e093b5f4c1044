import { Arguments, usageOf } from "../../base/arguments.ts";
import { Refusal } from "../../base/refusal.ts";
import { table } from "../../base/text/table.ts";
import { formatTime } from "../../base/time.ts";
import type { Board } from "../../board/board.ts";
import { headingOf } from "../../board/requests.ts";
import type { Outgoing } from "../../chat/outbound/outbox.ts";
import { describeUnsent, drop, findUnsent, resend, unsentMessages } from "../../chat/outbound/unsent.ts";
import { type Main, print, type Shell, unknownCommand } from "../command.ts";
import { sendAndReport, waitSecondsOf } from "../flush-outbox.ts";
import { SYNTAX } from "../syntax.ts";

const ACTIONS = ["list", "resend", "drop"];

export const main: Main = async (shell, argv) => {
  const args = new Arguments(SYNTAX.outbox, argv);
  const { board } = shell.runtime;
  const [action = "list", ...typedIds] = args.operands;
  if (!ACTIONS.includes(action)) throw unknownCommand(action, ACTIONS);
  if (action === "list") return void print(args.has("json") ? asJson(shell) : asTable(shell));
  if (typedIds.length === 0 && !args.has("all")) throw new Refusal("usage_too_few", { usage: usageOf(SYNTAX.outbox) });
  const seconds = waitSecondsOf(args);
  const ids = board.store.transaction(() => {
    const rows = choose(board, typedIds);
    (action === "drop" ? drop : resend)(board, rows);
    return rows.map(({ id }) => id);
  });
  if (ids.length > 0 && action === "resend") return sendAndReport(shell, ids, seconds);
  return void print(shell.locale.text(ids.length > 0 ? "outbox.dropped" : "outbox.empty", { count: ids.length }));
};

/** The messages named, else all failed ones. A message that is merely queued is chosen only by its id. */
function choose(board: Board, typedIds: string[]): Outgoing[] {
  if (typedIds.length === 0) return unsentMessages(board).filter(({ state }) => state === "failed");
  return typedIds.map((typed) => {
    const row = findUnsent(board, typed.normalize("NFKC").replace(/^#/, ""));
    if (!row) throw new Refusal("not_in_outbox", { id: typed });
    return row;
  });
}

function asTable({ runtime: { board, config }, locale }: Shell): string {
  const rows = unsentMessages(board).map((row) => [
    String(row.id),
    row.state,
    formatTime(row.createdAt, config.timezone),
    row.chatId,
    describeUnsent(board, locale, row),
    row.error ?? "",
  ]);
  return rows.length === 0 ? locale.text("outbox.empty") : `${table(rows)}\n\n${locale.text("outbox.hint")}`;
}

function asJson({ runtime: { board }, locale }: Shell): string {
  const rows = unsentMessages(board).map((row) => ({
    id: row.id,
    state: row.state,
    chat_id: row.chatId,
    request: row.requestId === null ? null : headingOf(board, row.requestId).ref,
    purpose: row.purpose,
    type: row.content.type,
    summary: describeUnsent(board, locale, row),
    attempts: row.attempts,
    error: row.error,
    created_at: Math.floor(row.createdAt / 1000),
  }));
  return JSON.stringify(rows, null, 2);
}
