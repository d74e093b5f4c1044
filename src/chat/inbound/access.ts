import { Refusal } from "../../base/refusal.ts";
import type { Board } from "../../board/board.ts";
import { findChat } from "../../board/chats.ts";
import { isAdmin } from "../../board/permissions.ts";
import { ROUND_CHAT } from "../../board/review/rounds.ts";
import { kindOf } from "../cards/kinds.ts";
import type { ChatServices } from "../chat-text.ts";
import { isForOthers, withoutBot } from "../language/mentions.ts";
import type { ChatEvent, Message } from "../message.ts";
import { findSent } from "../outbound/outbox.ts";

/** Why the `access` settings keep this event out, if they do. */
export function accessRefusal({ board, config }: ChatServices, event: ChatEvent): Refusal | undefined {
  const { chats, people, other_tenants } = config.access;
  const { chatId, senderId = "" } = event;
  const isChatOpen = admits(chats, chatId);
  const closedChat = (): Refusal => new Refusal("chat_not_allowed", { chat: chatId });
  // A welcome speaks to the whole group, so it is not enough that an admin brought the bot in.
  if (event.kind === "joined" && !isChatOpen) return closedChat();
  if (isAdmin(board, senderId)) return undefined;
  if (event.isOutsider && !other_tenants) return new Refusal("other_tenant");
  const isListed = people.includes(senderId);
  const isDirect = event.kind === "message" ? event.isDirect : findChat(board, chatId)?.isDirect;
  // Anyone can open a direct chat, so under a list of chats it takes a listed person.
  if (!isChatOpen && !(isDirect && (isListed || judgesPrivateCard(board, event)))) return closedChat();
  return admits(people, senderId) ? undefined : new Refusal("person_not_allowed", { person: senderId });
}

/** An empty list keeps nobody out. */
function admits(list: string[], id: string): boolean {
  return list.length === 0 || list.includes(id);
}

/** A reviewer outside an allowed group was sent its card, and must be able to answer it. */
function judgesPrivateCard(board: Board, event: ChatEvent): boolean {
  if (event.kind === "click")
    return kindOf(findSent(board, event.chatId, event.messageId)?.purpose ?? "answer").isOpenToGuests === true;
  const sql = `SELECT 1 FROM outbox INDEXED BY outbox_reviews
    WHERE chat_id = ? AND purpose = 'review' AND ${ROUND_CHAT} <> chat_id`;
  return event.kind === "message" && !event.scheduleId && board.store.value(sql, event.chatId) === 1;
}

/** Whether the writer is let in only to review. */
export function isGuest({ board, config }: ChatServices, { chatId, senderId }: Message): boolean {
  const { chats, people } = config.access;
  return !admits(chats, chatId) && !people.includes(senderId) && !isAdmin(board, senderId);
}

export function checkNotGuest(services: ChatServices, message: Message): void {
  if (isGuest(services, message)) throw new Refusal("chat_not_allowed", { chat: message.chatId });
}

/** By an @, in a direct chat, or by quoting one of its messages. */
export function speaksToBot({ board, bot }: ChatServices, message: Message): boolean {
  const { chatId, quotedId, threadId } = message;
  if (isForOthers(message, bot)) return false;
  const quotesBot = quotedId !== null && threadId === null && findSent(board, chatId, quotedId) !== undefined;
  return quotesBot || withoutBot(message, bot).isAddressed;
}
