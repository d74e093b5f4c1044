import { Refusal } from "../../base/refusal.ts";
import { type Locale, phraseOf } from "../../base/text/locale.ts";
import type { Board } from "../../board/board.ts";
import { getChat, meetChat } from "../../board/chats.ts";
import { taskRef } from "../../board/ids.ts";
import { findDelivery } from "../../board/review/deliveries.ts";
import { commitSoon } from "../../store/group-commit.ts";
import { type Card, withFootnote } from "../cards/elements.ts";
import { defuseText } from "../cards/escape.ts";
import { inForm } from "../cards/simpler.ts";
import { offerCopy } from "../cloud-docs/copy-making.ts";
import { copyUrlFor, withCopyButton } from "../cloud-docs/reading-copies.ts";
import { MessengerError, type Payload, type Receipt } from "../messenger.ts";
import { alertIfNearQuota } from "../notices/alerts.ts";
import { countCalls } from "./api-quota.ts";
import { catchUpChat } from "./closed-chats.ts";
import { withdrawDelayNotice } from "./delays.ts";
import { isSeenInGroup, learnReviewerNames } from "./members.ts";
import { EDIT_DELAY_MS, getOutgoing, isPerson, type Outgoing, withdraw } from "./outbox.ts";
import type { SenderParts } from "./parts.ts";
import { keyOf, picturesIn, uploadPictures, withPictureKeys } from "./pictures.ts";
import { recordFailure, sendAsFiles, tellAbout } from "./send-failures.ts";
import { confirmUnnamed, isPastUuidWindow, lookInHistory } from "./unconfirmed-sends.ts";
import { updateDelivery } from "./unsent.ts";
import { bytesToUpload } from "./zips.ts";

/** One attempt at one outbox row, and the record of how it went. Returns the failure, if it was one. */
export async function transmit(parts: SenderParts, row: Outgoing): Promise<MessengerError | undefined> {
  const { board, log } = parts;
  const locale = parts.locales.get(getChat(board, row.chatId).language);
  try {
    if (row.state === "stale") await edit(parts, row);
    else await send(parts, row, locale);
    return undefined;
  } catch (error) {
    const failure = error instanceof Refusal ? new MessengerError("permanent", locale.say(phraseOf(error))) : error;
    if (!(failure instanceof MessengerError)) throw error;
    const details = {
      outbox: row.id,
      task: row.taskId === null ? undefined : taskRef(row.taskId),
      request: row.requestId ?? undefined,
      ...(error instanceof Refusal ? { err: error } : failure.forLog),
    };
    log[failure.isPassing ? "warn" : "error"](details, "Feishu did not take a message");
    board.store.transaction(() => recordFailure(parts, row, failure, locale));
    return failure;
  }
}

async function edit(parts: SenderParts, row: Outgoing): Promise<void> {
  const { board, messenger } = parts;
  if (row.content.type === "card" && row.messageId)
    await messenger.editCard(row.messageId, asSent(parts, row, row.content.card));
  await commitSoon(board.store, () => markShown(parts, row.id, row.revision));
}

async function send(parts: SenderParts, queued: Outgoing, locale: Locale): Promise<void> {
  const { board, messenger } = parts;
  if (await isSeenInGroup(parts, queued)) return board.store.transaction(() => withdraw(board, [queued]));
  if (await offerCopy(parts, queued)) return;
  const earlier = isPastUuidWindow(queued, board.now()) ? await lookInHistory(parts, queued) : undefined;
  if (typeof earlier === "object") return board.store.transaction(() => recordReceipt(parts, queued, earlier));
  await upload(parts, queued);
  // Committed before the call: after a crash, this is how we know that the chat may have seen it.
  const row = await commitSoon(board.store, () => beginAttempt(board, queued.id, earlier === "absent"));
  if (!row) return;
  const startedAt = board.now();
  const mayRepeat = isPastUuidWindow(row, startedAt);
  const given = await messenger.send(
    row,
    payloadOf(parts, row, mayRepeat ? locale.text("send.may_repeat") : undefined),
  );
  const receipt = given.messageId === null ? await confirmUnnamed(parts, queued, row) : given;
  await commitSoon(board.store, () => {
    recordReceipt(parts, row, { ...receipt, shownAt: receipt.shownAt ?? startedAt });
    if (mayRepeat && row.content.type === "file")
      tellAbout(board, row, locale.text("send.file_may_repeat", { name: row.content.file.name }));
  });
}

async function upload(parts: SenderParts, row: Outgoing): Promise<void> {
  const { board, messenger } = parts;
  const { content } = row;
  await learnReviewerNames(parts, row);
  if (content.type === "card") await uploadPictures(parts, inForm(content.card, row.form));
  if (content.type !== "file" || row.uploadKey !== null || !isWanted(board, row)) return;
  const key = await messenger.upload(content.file.name, await bytesToUpload(board, row, content.file));
  board.store.transaction(() => board.store.update("outbox", row.id, { upload_key: key }));
}

function isWanted(board: Board, row: Outgoing): boolean {
  return (
    row.state === "pending" && (row.purpose !== "delivery" || findDelivery(board, row.roundId ?? 0)?.state !== "void")
  );
}

function beginAttempt(board: Board, id: number, isKnownUnsent: boolean): Outgoing | undefined {
  const row = getOutgoing(board, id);
  if (!isWanted(board, row)) return void withdraw(board, row.state === "pending" ? [row] : []);
  if (isKnownUnsent || row.unconfirmedSince === null)
    board.store.update("outbox", id, { tried_revision: row.revision, unconfirmed_since: board.now() });
  return getOutgoing(board, id);
}

function payloadOf(parts: SenderParts, row: Outgoing, label: string | undefined): Payload {
  const { content, uploadKey } = row;
  if (content.type === "file") return { type: "file", key: uploadKey as string };
  if (content.type === "card") {
    const card = asSent(parts, row, content.card);
    return { type: "card", card: label ? withFootnote(card, label) : card };
  }
  const calls = (content.mentions ?? []).map((id) => `<at user_id="${id}"></at> `).join("");
  // A review card that had to go as text has lost its button.
  const url = row.purpose === "review" ? copyUrlFor(parts.board, row) : undefined;
  return { type: "text", text: calls + defuseText([content.text, url, label].filter(Boolean).join("\n")) };
}

function asSent(parts: SenderParts, row: Outgoing, card: Card): Card {
  return withPictureKeys(parts, inForm(withCopyButton(parts.board, row, card), row.form));
}

function recordReceipt(parts: SenderParts, row: Outgoing, receipt: Receipt): void {
  const { board, appId } = parts;
  board.store.update("outbox", row.id, {
    chat_id: isPerson(row.chatId) && receipt.chatId ? meetChat(board, receipt.chatId, appId, true).id : undefined,
    message_id: receipt.messageId,
    thread_id: receipt.threadId,
    shown_at: receipt.shownAt,
    unconfirmed_since: null,
  });
  // A repeated uuid leaves the first try's content in the chat, whatever this try carried.
  markShown(parts, row.id, row.triedRevision ?? row.revision);
  updateDelivery(board, row);
  withdrawDelayNotice(board, row);
  catchUpChat(board, row.chatId);
  const pictures = row.content.type === "card" ? picturesIn(inForm(row.content.card, row.form)) : [];
  sendAsFiles(
    board,
    row,
    pictures.filter((file) => !keyOf(board, appId, file)),
  );
}

function markShown(parts: SenderParts, id: number, revision: number): void {
  const { board, messenger, appId } = parts;
  const state = getOutgoing(board, id).revision === revision ? "sent" : "stale";
  board.store.update("outbox", id, { state, attempts: 0, error: null, due_at: board.now() + EDIT_DELAY_MS });
  // Counted here, where there is a commit anyway. Any other call is followed by a message.
  countCalls(board, appId, messenger.takeCallCount());
  alertIfNearQuota(parts);
}
