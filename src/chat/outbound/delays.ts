import type { Board } from "../../board/board.ts";
import { getChat } from "../../board/chats.ts";
import { alertOfDelay } from "../notices/alerts.ts";
import { enqueue, findView, type Outgoing, withdraw } from "./outbox.ts";
import type { SenderParts } from "./parts.ts";
import { describeUnsent } from "./unsent.ts";

// A message that keeps failing is tried for a day. Its chat and the admins hear of it long before that, once.

function viewOf({ chatId, requestId, roundId, purpose }: Outgoing): string {
  return `delay:${chatId}:${requestId}:${roundId}:${purpose}`;
}

export function tellOfDelay(parts: SenderParts, row: Outgoing): void {
  const { board, locales } = parts;
  const { chatId, replyTo, requestId, purpose } = row;
  if (row.state !== "pending" || purpose === "alert" || row.view?.startsWith("delay:")) return;
  alertOfDelay(parts, row);
  // When all of Feishu is down, the first notice is held up too, and the chat needs no second one.
  const heldNotice =
    "SELECT 1 FROM outbox INDEXED BY outbox_unsent WHERE state = 'pending' AND chat_id = ? AND view GLOB 'delay:*'";
  if (
    requestId === null ||
    purpose === "answer" ||
    findView(board, viewOf(row)) ||
    board.store.value(heldNotice, chatId)
  )
    return;
  const locale = locales.get(getChat(board, chatId).language);
  const text = locale.text("send.delayed", {
    what: describeUnsent(board, locale, row),
    error: row.error ?? locale.text("send.no_answer"),
  });
  enqueue(board, { chatId, replyTo, requestId, purpose: "answer", view: viewOf(row) }, { type: "text", text });
}

/** For a message that has arrived after all, before the notice of its delay could. */
export function withdrawDelayNotice(board: Board, row: Outgoing): void {
  const notice = findView(board, viewOf(row));
  if (notice) withdraw(board, [notice]);
}
