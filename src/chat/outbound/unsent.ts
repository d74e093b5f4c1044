import type { Locale } from "../../base/text/locale.ts";
import { oneLine } from "../../base/text/shorten.ts";
import type { Board } from "../../board/board.ts";
import { CHAT_APP, getChat, inChat } from "../../board/chats.ts";
import { headingOf } from "../../board/requests.ts";
import { moveDelivery } from "../../board/review/deliveries.ts";
import { messagesOfRound, type Outgoing } from "./outbox.ts";

// A message that Feishu would not take is kept until it is sent again or given up.

const FAILED = "SELECT * FROM outbox INDEXED BY outbox_failed WHERE state = 'failed' AND NOT is_dropped";
/** A message that has been in line for less than this is simply on its way. */
const LATE_MS = 60_000;
const SHORT_WAIT_MS = 10_000;

export function failedMessages(board: Board, appId: string): Outgoing[] {
  return board.store.all(`${FAILED} AND ${CHAT_APP} = ? ORDER BY id`, appId);
}

/** Those that failed, and those still in line. */
export function unsentMessages(board: Board): Outgoing[] {
  return board.store.all(`${FAILED} UNION ALL SELECT * FROM outbox WHERE state = 'pending' ORDER BY id`);
}

/** Up to `limit` that failed, then as many that are held up, in one chat or (`null`) in all. */
export function troubledMessages(board: Board, chatId: string | null, limit: number): Outgoing[] {
  const oldest = `AND ${inChat(chatId)} ORDER BY id LIMIT ?`;
  const late =
    "SELECT * FROM outbox INDEXED BY outbox_unsent WHERE state = 'pending' AND (error IS NOT NULL OR created_at < ?)";
  return [
    ...board.store.all<Outgoing>(`${FAILED} ${oldest}`, chatId, limit),
    ...board.store.all<Outgoing>(`${late} ${oldest}`, board.now() - LATE_MS, chatId, limit),
  ];
}

/** For each request whose delivery failed and was not given up, the latest first: a message of it that failed. */
export function failedDeliveries(board: Board, chatId: string | null, limit: number): Outgoing[] {
  const sql = `${FAILED} AND purpose = 'delivery' AND ${inChat(chatId)} GROUP BY request_id ORDER BY min(id) DESC LIMIT ?`;
  return board.store.all(sql, chatId, limit);
}

/** Why sending the message again would change nothing, if so. */
export function obstacleToResending(
  board: Board,
  row: Outgoing,
): "dropped" | "censored" | "other_app" | "queued" | undefined {
  if (!findUnsent(board, String(row.id))) return "dropped";
  if (getChat(board, row.chatId).appId !== board.store.setting("app_id")) return "other_app";
  if (row.state === "pending") return row.error === null ? "queued" : undefined;
  return row.isCensored ? "censored" : undefined;
}

/** One of `unsentMessages`, by its id as typed. */
export function findUnsent(board: Board, id: string): Outgoing | undefined {
  const sql = "SELECT * FROM outbox WHERE id = ? AND (state = 'pending' OR (state = 'failed' AND NOT is_dropped))";
  const row = board.store.get<Outgoing>(sql, id);
  // SQLite would take "1.0" or " 1" for 1.
  return String(row?.id) === id ? row : undefined;
}

export function failedOfRequest(board: Board, requestId: number): Outgoing[] {
  const sql = "SELECT * FROM outbox WHERE request_id = ? AND state = 'failed' AND purpose <> 'answer' ORDER BY id";
  return board.store.all(sql, requestId);
}

export function describeUnsent(board: Board, locale: Locale, row: Outgoing): string {
  const { content, requestId, purpose } = row;
  const ref = requestId === null ? [] : [headingOf(board, requestId).ref];
  if (content.type === "file") return [...ref, content.file.name].join(" ");
  const key = `unsent.${purpose}`;
  const words = content.type === "text" ? content.text : content.card.config.summary.content;
  const excerpt = row.isCensored ? `#${row.id}` : oneLine(words, 40);
  return [...ref, locale.has(key) ? locale.text(key) : excerpt].join(" ");
}

/** Puts failed messages back in line, and has waiting ones tried at once. */
export function resend(board: Board, rows: Outgoing[]): void {
  for (const { id } of rows) {
    board.store.run(
      `UPDATE outbox SET state = 'pending', attempts = 0, due_at = 0, error = NULL, is_dropped = 0,
       upload_key = iif(state = 'failed', NULL, upload_key) WHERE id = ? AND state IN ('failed', 'pending')`,
      id,
    );
  }
  for (const row of rows) updateDelivery(board, row);
}

/** Whoever has just mended the app tries the bot, and should not sit out a long back-off. It costs no attempt. */
export function retrySoon(board: Board, chatId: string): void {
  board.store.run(
    `UPDATE outbox INDEXED BY outbox_unsent SET due_at = 0, attempts = max(attempts - 1, 1) WHERE error NOT NULL AND due_at > ?
     AND state = 'pending' AND chat_id = ?`,
    board.now() + SHORT_WAIT_MS,
    chatId,
  );
}

/** They stay failed, so that a delivery is not taken as made, nor unseen work as seen. */
export function drop(board: Board, rows: Outgoing[]): void {
  for (const row of rows) {
    board.store.run(
      "UPDATE outbox SET state = 'failed', is_dropped = 1 WHERE id = ? AND state IN ('failed', 'pending')",
      row.id,
    );
    updateDelivery(board, row);
  }
}

/** For a chat that the bot is back in. Answers to old questions would only puzzle it. */
export function resendToChat(board: Board, chatId: string): void {
  resend(board, board.store.all(`${FAILED} AND chat_id = ? AND purpose NOT IN ('answer', 'reminder')`, chatId));
}

/** A delivery is made only when Feishu has taken every message of it. */
export function updateDelivery(board: Board, { purpose, roundId }: Outgoing): void {
  if (purpose !== "delivery" || roundId === null) return;
  const rows = messagesOfRound(board, roundId, "delivery");
  const failed = rows.find((row) => row.state === "failed");
  const shown = rows.filter((row) => row.shownAt !== null).length;
  if (failed) moveDelivery(board, roundId, "failed", failed.error);
  else moveDelivery(board, roundId, shown === rows.length ? "sent" : shown > 0 ? "partial" : "pending");
}
