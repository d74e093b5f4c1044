import type { Locale } from "../../base/text/locale.ts";
import type { Board } from "../../board/board.ts";
import { getChat, nameOf } from "../../board/chats.ts";
import { getRequest, headingOf } from "../../board/requests.ts";
import type { StoredFile } from "../../store/files.ts";
import { kindOf } from "../cards/kinds.ts";
import { liveView } from "../cards/live.ts";
import { controlsOf, wordsOf } from "../cards/simpler.ts";
import type { MessengerError } from "../messenger.ts";
import { alertOfRefusal, alertOfScope, alertOfUnsent } from "../notices/alerts.ts";
import { noteRefusedByChat } from "./closed-chats.ts";
import { tellOfDelay } from "./delays.ts";
import { masked } from "./masking.ts";
import { enqueue, findView, getOutgoing, type Outgoing, privateReaderOf, retireView } from "./outbox.ts";
import type { SenderParts } from "./parts.ts";
import { picturesIn } from "./pictures.ts";
import { updateDelivery } from "./unsent.ts";

const FIRST_RETRY_MS = 500;
export const LONGEST_RETRY_MS = 5 * 60_000;
/** About a day of trying. */
const MAX_ATTEMPTS = 300;
/** When a delay is reported. Nine tries take two minutes, unless they are hurried. */
const REPORT_AFTER = { attempts: 9, ms: 2 * 60_000 };

/** Marks a notice about a failed message. If the notice fails too, no further notice is sent. */
interface Notice {
  isAboutSending?: true;
}

/** Decides what becomes of a message that Feishu did not take. `before` is its row as it stood before the attempt. */
export function recordFailure(parts: SenderParts, before: Outgoing, failure: MessengerError, locale: Locale): void {
  const { board } = parts;
  const { trouble } = failure;
  const row = getOutgoing(board, before.id);
  if (row.state === "void" || row.state === "failed") return;
  const update = (columns: Record<string, unknown>): void => board.store.update("outbox", row.id, columns);
  update({ attempts: row.attempts + 1, error: failure.message, is_censored: row.isCensored || trouble === "censored" });
  if (trouble !== "outage")
    update({ unconfirmed_since: before.unconfirmedSince, tried_revision: before.triedRevision });
  if (trouble === "operator" || trouble === "quota") alertOfRefusal(parts, failure);
  if (trouble === "scope") alertOfScope(parts, row.content.type === "file" ? "files" : "messages", failure);
  if (trouble === "chat_closed") noteRefusedByChat(board, row);
  const maskedContent = trouble === "censored" && masked(board, row, locale.text("send.masked"));

  if (isWorthWaiting(row, failure)) {
    const backoff = Math.min(FIRST_RETRY_MS * 2 ** row.attempts, LONGEST_RETRY_MS);
    update({ due_at: board.now() + Math.max(backoff, failure.retryAfterMs ?? 0) });
    // The age is negative if the clock has been set back.
    const isLate =
      row.attempts + 1 >= REPORT_AFTER.attempts && Math.abs(board.now() - row.createdAt) >= REPORT_AFTER.ms;
    if (failure.isPassing && isLate) tellOfDelay(parts, getOutgoing(board, row.id));
  } else if (trouble === "too_rich" && simplify(board, row, failure, locale)) {
    update({ attempts: 0 });
  } else if (maskedContent) {
    update({ content_json: maskedContent, attempts: 0 });
  } else if (row.state === "stale") {
    update({ state: "sent" });
    if (trouble === "target_gone" || trouble === "too_rich") postAnew(board, row);
  } else if (trouble === "target_gone" && row.replyTo !== null) {
    update({ reply_to: otherWayIntoThread(board, row) });
  } else {
    update({ state: "failed" });
    updateDelivery(board, row);
    if (privateReaderOf(row) && row.requestId !== null) tellGroup(parts, row, failure);
    else if (trouble !== "chat_closed") tellChat(board, row, failure, locale);
    if (row.purpose !== "alert") alertOfUnsent(parts);
  }
}

function isWorthWaiting(row: Outgoing, { trouble, isPassing }: MessengerError): boolean {
  // No other message could go either, and a quota may be weeks from its reset.
  if (trouble === "operator" || trouble === "quota") return true;
  // A file that lacks the upload scope fails at once, so that its request's next message can say what is wrong.
  const awaitsScope = trouble === "scope" && row.content.type !== "file";
  return (isPassing || awaitsScope) && row.attempts + 1 < MAX_ATTEMPTS;
}

/** Rich card, plain card, text, file. False when there is nothing simpler. */
function simplify(board: Board, row: Outgoing, failure: MessengerError, locale: Locale): boolean {
  const { content, form, state } = row;
  const update = (columns: Record<string, unknown>): true => {
    board.store.update("outbox", row.id, columns);
    return true;
  };
  if (content.type === "file") return false;
  if (content.type === "text") {
    const file = board.files.put(locale.text("send.long_text_file"), Buffer.from(content.text));
    return update({ content_json: { type: "file", file } });
  }
  if (form === "rich" && state === "pending") sendAsFiles(board, row, picturesIn(content.card));
  if (form !== "plain_unmentioning" && failure.reason === "unknown_person")
    return update({ form: "plain_unmentioning" });
  if (form === "rich") return update({ form: "plain" });
  return state === "pending" && update({ content_json: { type: "text", ...wordsOf(content.card) } });
}

/**
 * For a card that can no longer be edited, if it waits for a person. One that only told of something, as a to-do's
 * does, would be old news. Its old row stays, so that a reply to the old card still counts.
 */
function postAnew(board: Board, row: Outgoing): void {
  const { content, view, purpose } = row;
  if (content.type !== "card" || view === null || !kindOf(purpose).awaits) return;
  if (purpose !== "live" && controlsOf(content.card).length === 0) return;
  retireView(board, view);
  enqueue(board, row, content);
}

/** The request's message was recalled, but its live card is in the same thread. */
function otherWayIntoThread(board: Board, { requestId, replyTo, chatId }: Outgoing): string | null {
  const live = requestId === null ? undefined : findView(board, liveView(requestId));
  return live?.threadId && live.chatId === chatId && live.messageId !== replyTo ? live.messageId : null;
}

/** Only the work's own chat can do anything about a card or file that did not reach its reviewer. */
function tellGroup({ board, locales }: SenderParts, row: Outgoing, failure: MessengerError): void {
  const request = getRequest(board, row.requestId ?? 0);
  const chat = getChat(board, request.chatId ?? "");
  const reader = privateReaderOf(row)?.personId ?? "";
  const view = `unreached:${row.roundId}:${reader}`;
  if (findView(board, view)) return;
  const locale = locales.get(chat.language);
  const text = locale.text("send.reviewer_unreached", {
    ref: headingOf(board, request.id).ref,
    name: nameOf(board, reader) ?? locale.text("someone"),
    error: failure.message,
    at: chat.isDirect ? "" : locale.text("send.at"),
  });
  const replyTo = request.threadId ? request.messageId : null;
  enqueue(
    board,
    { chatId: chat.id, replyTo, requestId: request.id, purpose: "answer", view },
    { type: "text", text, mentions: [request.requester ?? []].flat() },
  );
}

function tellChat(board: Board, row: Outgoing, failure: MessengerError, locale: Locale): void {
  if (row.purpose === "answer" || row.requestId === null) {
    // Only the code, since Feishu's words may quote what it refused.
    const text = locale.text("send.answer_failed", { error: failure.code ?? failure.message });
    if (row.replyTo !== null && !(row.memo as Notice | null)?.isAboutSending) tellAbout(board, row, text);
    return;
  }
  const { content } = row;
  const at = getChat(board, row.chatId).isDirect ? "" : locale.text("send.at");
  const name = content.type === "file" ? content.file.name : "";
  const params = { ref: headingOf(board, row.requestId).ref, error: failure.message, name, at };
  const advice = failure.trouble === "censored" && row.roundId !== null ? "send.rewrite" : "send.retry";
  tellAbout(board, row, locale.text(name ? "send.file_failed" : "send.failed", params) + locale.text(advice, params));
}

/** A picture that a review card could not show must still be seen. A delivery carries its files anyway. */
export function sendAsFiles(
  board: Board,
  { chatId, replyTo, requestId, roundId, purpose }: Outgoing,
  files: StoredFile[],
): void {
  if (purpose !== "review") return;
  for (const file of files)
    enqueue(board, { chatId, replyTo, requestId, roundId, purpose: "review_file" }, { type: "file", file });
}

export function tellAbout(board: Board, { chatId, replyTo, requestId }: Outgoing, text: string): void {
  const memo: Notice = { isAboutSending: true };
  enqueue(board, { chatId, replyTo, requestId, purpose: "answer", memo }, { type: "text", text });
}
