import { randomUUID } from "node:crypto";
import type { Board } from "../board/board.ts";
import { getChat } from "../board/chats.ts";
import { findDelivery } from "../board/deliveries.ts";
import { headingOf } from "../board/requests.ts";
import type { StoredFile } from "../store/files.ts";
import { Refusal } from "../store/refusal.ts";
import { type Locale, phraseOf } from "../text/locale.ts";
import { withFootnote, wordsOf } from "./cards/elements.ts";
import { defuseText } from "./cards/escape.ts";
import { MessengerError, type Payload, type Receipt } from "./messenger.ts";
import { EDIT_DELAY_MS, enqueue, getOutgoing, type Outgoing, withdraw } from "./outbox.ts";
import { keyOf, picturesIn, uploadPictures, withPictureKeys } from "./pictures.ts";
import { updateDelivery } from "./resend.ts";
import type { SenderParts } from "./sender.ts";

/** Feishu drops a repeated `uuid` for this long. */
const UUID_WINDOW_MS = 60 * 60_000;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 5 * 60_000;
/** About a day of trying. */
const MAX_ATTEMPTS = 300;

/** One attempt at one outbox row, and the record of how it went. */
export async function transmit(parts: SenderParts, row: Outgoing): Promise<void> {
  const { board, log } = parts;
  const locale = parts.locales.get(getChat(board, row.chatId).language);
  try {
    if (row.state === "stale") await edit(parts, row);
    else await send(parts, row, locale);
  } catch (error) {
    const failure = error instanceof Refusal ? new MessengerError("permanent", locale.say(phraseOf(error))) : error;
    if (!(failure instanceof MessengerError)) throw error;
    const details = { outbox: row.id, trouble: failure.trouble, reason: failure.message };
    log[failure.isPassing ? "warn" : "error"](details, "Feishu did not take a message");
    board.store.transaction(() => recordFailure(board, row, failure, locale));
  }
}

async function edit(parts: SenderParts, row: Outgoing): Promise<void> {
  const { board, messenger } = parts;
  if (row.content.type === "card" && row.messageId)
    await messenger.editCard(row.messageId, withPictureKeys(parts, row.content.card));
  board.store.transaction(() => markShown(board, row.id, row.revision));
}

async function send(parts: SenderParts, queued: Outgoing, locale: Locale): Promise<void> {
  const { board, messenger, appId } = parts;
  if (queued.content.type === "card") await uploadPictures(parts, queued.content.card);
  if (queued.content.type === "file" && queued.uploadKey === null && isWanted(board, queued)) {
    const { file } = queued.content;
    const key = await messenger.upload(file.name, board.files.read(file));
    board.store.transaction(() => board.store.update("outbox", queued.id, { upload_key: key }));
  }
  // Committed before the call: after a crash, this is how we know that the chat may have seen it.
  const row = board.store.transaction(() => beginAttempt(board, queued.id));
  if (!row) return;
  const startedAt = board.now();
  const mayRepeat = startedAt - (row.unconfirmedSince ?? startedAt) >= UUID_WINDOW_MS;
  const receipt = await messenger.send(
    row,
    payloadOf(parts, row, mayRepeat ? locale.text("send.may_repeat") : undefined),
  );
  // On a first try, success without an id proves nothing. On a repeat it says that the earlier try arrived.
  if (receipt.messageId === null && queued.unconfirmedSince === null)
    throw new MessengerError("outage", "no message id");
  board.store.transaction(() => {
    const shownAt = receipt.shownAt ?? (receipt.messageId === null ? queued.unconfirmedSince : startedAt);
    recordReceipt(board, row, { ...receipt, shownAt });
    if (row.content.type === "card")
      sendAsFiles(
        board,
        row,
        picturesIn(row.content.card).filter((file) => !keyOf(board, appId, file)),
      );
    if (mayRepeat && row.content.type === "file") {
      tellAbout(board, row, locale.text("send.file_may_repeat", { name: row.content.file.name }));
    }
  });
}

function isWanted(board: Board, row: Outgoing): boolean {
  return (
    row.state === "pending" && (row.purpose !== "delivery" || findDelivery(board, row.roundId ?? 0)?.state !== "void")
  );
}

function beginAttempt(board: Board, id: number): Outgoing | undefined {
  const row = getOutgoing(board, id);
  if (!isWanted(board, row)) return void withdraw(board, [row]);
  board.store.update("outbox", id, {
    tried_revision: row.triedRevision ?? row.revision,
    unconfirmed_since: row.unconfirmedSince ?? board.now(),
  });
  return getOutgoing(board, id);
}

function payloadOf(parts: SenderParts, { content, uploadKey }: Outgoing, label: string | undefined): Payload {
  if (content.type === "file") return { type: "file", key: uploadKey as string };
  if (content.type === "card")
    return { type: "card", card: withPictureKeys(parts, label ? withFootnote(content.card, label) : content.card) };
  const calls = (content.mentions ?? []).map((id) => `<at user_id="${id}"></at> `).join("");
  return { type: "text", text: calls + defuseText(label ? `${content.text}\n${label}` : content.text) };
}

function recordReceipt(board: Board, row: Outgoing, receipt: Receipt): void {
  board.store.update("outbox", row.id, {
    message_id: receipt.messageId,
    thread_id: receipt.threadId,
    shown_at: receipt.shownAt,
    unconfirmed_since: null,
  });
  // A repeated uuid leaves the first try's content in the chat, whatever this try carried.
  markShown(board, row.id, row.triedRevision ?? row.revision);
  updateDelivery(board, row);
}

function markShown(board: Board, id: number, revision: number): void {
  const state = getOutgoing(board, id).revision === revision ? "sent" : "stale";
  board.store.update("outbox", id, { state, attempts: 0, error: null, due_at: board.now() + EDIT_DELAY_MS });
}

/** `before` is the row as it stood before the attempt. */
function recordFailure(board: Board, before: Outgoing, failure: MessengerError, locale: Locale): void {
  const row = getOutgoing(board, before.id);
  if (row.state === "void") return;
  const update = (columns: Record<string, unknown>): void => board.store.update("outbox", row.id, columns);
  update({ attempts: row.attempts + 1, error: failure.message });
  if (failure.trouble !== "outage") {
    update({ unconfirmed_since: before.unconfirmedSince, tried_revision: before.triedRevision });
  }

  // A missing upload scope must not hold up the chat's other messages, which can say what is wrong.
  const awaitsOperator = failure.trouble === "operator" && row.content.type !== "file";
  if ((failure.isPassing || awaitsOperator) && row.attempts + 1 < MAX_ATTEMPTS) {
    const backoff = Math.min(FIRST_RETRY_MS * 2 ** row.attempts, LONGEST_RETRY_MS);
    update({ due_at: board.now() + Math.max(backoff, failure.retryAfterMs ?? 0) });
  } else if (row.state === "stale" && failure.trouble === "target_gone" && row.purpose === "live") {
    update({
      state: "pending",
      uuid: randomUUID(),
      message_id: null,
      shown_at: null,
      tried_revision: null,
      attempts: 0,
    });
  } else if (row.state === "stale") {
    update({ state: "sent" });
  } else if (failure.trouble === "target_gone" && row.replyTo !== null) {
    update({ reply_to: null });
  } else if (failure.trouble === "too_rich" && row.content.type === "card") {
    sendAsFiles(board, row, picturesIn(row.content.card));
    update({ content_json: { type: "text", ...wordsOf(row.content.card) } });
  } else {
    update({ state: "failed" });
    updateDelivery(board, row, failure.message);
    if (failure.trouble !== "chat_closed") reportFailure(board, row, failure, locale);
  }
}

function reportFailure(board: Board, row: Outgoing, failure: MessengerError, locale: Locale): void {
  if (row.purpose === "answer" || row.requestId === null) return;
  const { content } = row;
  const at = getChat(board, row.chatId).isDirect ? "" : locale.text("send.at");
  const name = content.type === "file" ? content.file.name : "";
  const params = { ref: headingOf(board, row.requestId).ref, error: failure.message, name, at };
  const advice = failure.trouble === "censored" && row.roundId !== null ? "send.rewrite" : "send.retry";
  tellAbout(board, row, locale.text(name ? "send.file_failed" : "send.failed", params) + locale.text(advice, params));
}

/** A picture that a review card could not show must still be seen. A delivery carries its files anyway. */
function sendAsFiles(
  board: Board,
  { chatId, replyTo, requestId, roundId, purpose }: Outgoing,
  files: StoredFile[],
): void {
  if (purpose !== "review") return;
  for (const file of files)
    enqueue(board, { chatId, replyTo, requestId, roundId, purpose: "review_file" }, { type: "file", file });
}

function tellAbout(board: Board, { chatId, replyTo, requestId }: Outgoing, text: string): void {
  enqueue(board, { chatId, replyTo, requestId, purpose: "answer" }, { type: "text", text });
}
