import type { MessageKey } from "../../base/text/locale.ts";
import { getChat } from "../../board/chats.ts";
import type { BoardEvent } from "../../board/events.ts";
import { getRequest } from "../../board/requests.ts";
import { type Round, roundHeading, roundsOf } from "../../board/review/rounds.ts";
import { peopleDue } from "../../board/review/stages.ts";
import { reviewCard } from "../cards/review.ts";
import { type ChatServices, ChatText } from "../chat-text.ts";
import {
  type Address,
  enqueue,
  findView,
  isUnshown,
  messagesOfRound,
  type Outgoing,
  privately,
  QUIET_MS,
  redraw,
  withdraw,
} from "../outbound/outbox.ts";
import { postReviewMaterial } from "./review-material.ts";

// A round's card goes to its chat, and to each reviewer outside that chat when their turn comes.

type To = Pick<Address, "chatId" | "replyTo" | "requestId" | "unlessIn">;

function viewOf(round: Round, reader?: string): string {
  return ["review", round.id, reader ?? []].flat().join(":");
}

/** The person whose private copy of a card this is. */
export function readerOf({ view }: Outgoing): string | undefined {
  return view?.split(":")[2] || undefined;
}

export function postReview(chatText: ChatText, round: Round, to: To): void {
  if (round.state !== "open") return;
  post(chatText, round, to);
  postToOutsiders(chatText.services, round);
}

/** `unlessIn` is left out for someone who has asked for it. */
export function postPrivately(services: ChatServices, round: Round, reader: string, unlessIn?: string): void {
  const chatId = privately(services.board, services.bot.appId, reader);
  post(privateText(services, round), round, { chatId, requestId: round.requestId, unlessIn }, reader);
}

export function privateCardOf({ board }: ChatServices, round: Round, reader: string): Outgoing | undefined {
  return findView(board, viewOf(round, reader));
}

/** One more copy of a card, in answer to a message. The first copy goes on working, and alone brings reminders. */
export function postAgain(chatText: ChatText, round: Round, first: Outgoing, replyTo: string): void {
  const { board, services } = chatText;
  const reader = readerOf(first);
  const to = reader
    ? { chatId: privately(board, services.bot.appId, reader), requestId: round.requestId }
    : { chatId: first.chatId, requestId: round.requestId, replyTo };
  const view = `${viewOf(round, reader ?? "")}:${replyTo}`;
  const id = post(reader ? privateText(services, round) : chatText, round, to, reader, view);
  board.store.update("outbox", id, { remind_at: null });
}

function post(chatText: ChatText, round: Round, to: To, reader?: string, view: string = viewOf(round, reader)): number {
  const { card, unshown } = reviewCard(chatText, round, view, reader !== undefined);
  const address = { ...to, roundId: round.id };
  postReviewMaterial(chatText, round, address, unshown);
  return enqueue(chatText.board, { ...address, purpose: "review", view }, { type: "card", card });
}

function postToOutsiders(services: ChatServices, round: Round): void {
  const { board } = services;
  const chat = getChat(board, round.chatId ?? "");
  const { requester } = getRequest(board, round.requestId);
  for (const person of peopleDue(board, round)) {
    if (person !== requester && !privateCardOf(services, round, person))
      postPrivately(services, round, person, chat.isDirect ? undefined : chat.id);
  }
}

/** In the language of the work's chat, and with no @ to type. */
function privateText(services: ChatServices, round: Round): ChatText {
  return new ChatText(services, { ...getChat(services.board, round.chatId ?? ""), isDirect: true });
}

export function redrawReview(chatText: ChatText, round: Round): void {
  const { board, services } = chatText;
  const isOpen = round.state === "open";
  if (!isOpen) withdraw(board, messagesOfRound(board, round.id, "review_file"));
  for (const row of messagesOfRound(board, round.id, "review")) {
    if (row.view === null) continue;
    if (!isOpen && isUnshown(row)) withdraw(board, [row]);
    else
      redraw(
        board,
        row,
        reviewCard(
          readerOf(row) ? privateText(services, round) : chatText,
          round,
          row.view,
          readerOf(row) !== undefined,
        ).card,
      );
  }
  if (isOpen && findView(board, viewOf(round))) postToOutsiders(services, round);
}

/** Keeps true the cards that an event bears on though their own round has not changed. */
export function refreshReviews(chatText: ChatText, { kind, requestId }: BoardEvent): void {
  const isEnd = ["round_opened", "cancelled", "archived", "restored"].includes(kind);
  if (requestId === null || (kind !== "commented" && !isEnd)) return;
  const rounds = roundsOf(chatText.board, requestId);
  // Of the rounds that were sent back, the older ones already name the version that followed.
  const shown = isEnd
    ? rounds.filter(({ state }) => state === "rejected" || state === "reopened").slice(-2)
    : rounds.filter(({ state }) => state === "open");
  for (const round of shown) redrawReview(chatText, round);
}

/** An edit notifies nobody, so whoever is next gets a message. Answering it is answering the card. */
export function notifyNext(chatText: ChatText, round: Round, to: To, key: MessageKey, mentions: string[]): void {
  const { board } = chatText;
  const row = findView(board, viewOf(round));
  if (!row || round.state !== "open") return;
  const text = chatText.text(key, { ref: roundHeading(board, round).ref, version: round.number });
  const address = { ...to, replyTo: row.messageId ?? to.replyTo, purpose: "reminder", memo: { of: row.id } } as const;
  enqueue(board, address, { type: "text", text, mentions });
  // Each stage gets its own reminders.
  board.store.update("outbox", row.id, { reminders: 0, remind_at: board.now() + QUIET_MS });
}
