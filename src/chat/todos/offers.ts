import { formatDate, formatTime } from "../../base/time.ts";
import type { Actor, Board } from "../../board/board.ts";
import { personAssigned } from "../../board/ids.ts";
import { getRequest } from "../../board/requests.ts";
import { getRound } from "../../board/review/rounds.ts";
import { isOpen, type Task } from "../../board/tasks/tasks.ts";
import { setDeadline } from "../../board/todos/deadlines.ts";
import { createTodo, waitingTodos } from "../../board/todos/todos.ts";
import { isWithdrawn, type Offer, type Offered, offerCard } from "../cards/todo-offer.ts";
import type { Call } from "../cards/todos.ts";
import type { ChatText } from "../chat-text.ts";
import { normalise, withoutFullStop } from "../language/normalise.ts";
import { type Outgoing, redraw } from "../outbound/outbox.ts";
import { postTodos } from "./posting.ts";

// An offer is a list of to-dos that waits for a tap, or for the answer to "who is that?". It lives in its card's memo.

const TODOS_COMPARED = 200;

export interface Place {
  chatId: string;
  messageId: string;
  threadId: string | null;
}

export function offerOn({ memo }: Outgoing): Offer {
  return memo as Offer;
}

export function roundOfferView(roundId: number): string {
  return `todo_offer:round:${roundId}`;
}

/** Makes the to-dos of an accepted offer that have an owner and are not yet made, and calls their owners in one card. */
export function makeTodos(chatText: ChatText, offer: Offer, place: Place): Offer {
  const { board } = chatText;
  const actor: Actor = { kind: "person", id: offer.requester };
  const calls: Call[] = [];
  const checked = offer.items.map((item): Offered => {
    const same = item.taskId ? undefined : sameTodo(chatText, place.chatId, offer, item);
    return same ? { ...item, taskId: same.id, isRepeat: true } : item;
  });
  const items = checked.map((item): Offered => {
    const { owner, text, deadline } = item;
    if (!offer.isAccepted || !owner || item.taskId) return item;
    const todo = {
      owner,
      text,
      body: offer.body,
      deadline,
      idempotencyKey: keyOf(board, { ...offer, items: checked }, item),
    };
    const task = createTodo(board, actor, todo, { ...place, requester: offer.requester });
    const isNew = getRequest(board, task.requestId).messageId === place.messageId;
    if (isNew) calls.push({ taskId: task.id, reason: "given", person: personAssigned(task.assignee) });
    else if (isOpen(task) && deadline) setDeadline(board, actor, task.id, deadline);
    return { ...item, taskId: task.id };
  });
  postTodos(chatText, { chatId: place.chatId, replyTo: place.threadId && place.messageId }, calls);
  return { ...offer, items };
}

/** The owner's open to-do with the same words, whose date agrees with as much of one as is given. */
function sameTodo({ board, services }: ChatText, chatId: string, offer: Offer, item: Offered): Task | undefined {
  const { owner, text, deadline } = item;
  const shown = (at: number): string => (deadline?.hasTime ? formatTime : formatDate)(at, services.config.timezone);
  const words = (title: string): string => withoutFullStop(normalise(title));
  // 跟进一下 under two quoted messages is two to-dos.
  const quoted = offer.roundId === undefined && offer.body;
  return (owner ? waitingTodos(board, chatId, TODOS_COMPARED, owner) : []).find(
    (task) =>
      words(task.title) === words(text) &&
      (!deadline || (task.deadline && shown(task.deadline.at) === shown(deadline.at))) &&
      (!quoted || task.body === quoted),
  );
}

/** A later version of the same minutes brings an earlier one's to-dos up to date, and does not make them again. */
function keyOf(board: Board, { roundId, items }: Offer, item: Offered): string | undefined {
  if (roundId === undefined) return undefined;
  const twins = items.filter(({ who, text }) => who === item.who && text === item.text);
  return JSON.stringify(["todo", getRound(board, roundId).requestId, item.owner, item.text, twins.indexOf(item)]);
}

/** Stores what has been decided about the offer, and acts on it. */
export function updateOffer(chatText: ChatText, row: Outgoing, decided: Offer, place: Place): void {
  const offer = makeTodos(chatText, decided, place);
  chatText.board.store.update("outbox", row.id, { memo_json: offer });
  redraw(chatText.board, row, offerCard(chatText, offer, row.view as string));
}

/** The to-do whose owner the card asks for. */
export function unownedOn(board: Board, row: Outgoing): Offered | undefined {
  const offer = offerOn(row);
  return isWithdrawn(board, offer) ? undefined : offer.items.find(({ owner }) => owner === undefined);
}
