import { getChat } from "../../board/chats.ts";
import { type BoardEvent, lastEventId } from "../../board/events.ts";
import { personAssigned } from "../../board/ids.ts";
import type { Request } from "../../board/requests.ts";
import { getRound, type Round } from "../../board/review/rounds.ts";
import { findTask, isOpen } from "../../board/tasks/tasks.ts";
import { offerCard } from "../cards/todo-offer.ts";
import type { ChatText } from "../chat-text.ts";
import { storeEvent } from "../inbound/inbox.ts";
import type { Message } from "../message.ts";
import { type Address, findView, redraw } from "../outbound/outbox.ts";
import { todosInRound } from "../todos/minutes.ts";
import { offerOn, roundOfferView } from "../todos/offers.ts";
import { postTodos, redrawTodos } from "../todos/posting.ts";

type To = Pick<Address, "chatId" | "replyTo">;

/** Keeps the cards of to-dos true. An edit notifies nobody, so a new date or owner gets a new card. */
export function postTodoNotice(chatText: ChatText, request: Request, to: To, event: BoardEvent): void {
  const { board } = chatText;
  if (event.kind === "delivery_created") askForOffer(chatText, request, getRound(board, event.payload.round_id));
  const offer = event.kind === "round_closed" && findView(board, roundOfferView(event.payload.round_id));
  if (offer) redraw(board, offer, offerCard(chatText, offerOn(offer), offer.view as string));

  const task = findTask(board, event.taskId ?? 0);
  if (task?.requestId !== request.id || !(task.isTodo || task.deadline)) return;
  redrawTodos(chatText, task.id);
  const owner = personAssigned(task.assignee);
  // A new owner's card shows the new date anyway.
  const isMoved =
    event.kind === "edited" && "due" in event.payload && (lastEventId(board, task.id, "assigned") ?? 0) < event.id;
  const isGiven = task.isTodo && (event.kind === "assigned" || event.kind === "reopened");
  if (!owner || !isOpen(task) || !(isGiven || (isMoved && task.status === "ready"))) return;
  const person = (event.actor === owner && request.requester) || owner;
  const reason = isMoved ? "moved" : event.kind === "reopened" ? "reopened" : "given";
  const { chatId, replyTo } = to;
  postTodos(chatText, { chatId, replyTo }, [{ taskId: task.id, reason, person: reason === "given" ? owner : person }]);
}

/** Matching names takes a call to Feishu, so the offer is made from the inbox, as the requester's own `/todo`. */
function askForOffer({ board, services: { bot } }: ChatText, request: Request, round: Round): void {
  const { chatId, requester, messageId, threadId } = request;
  if (!chatId || !requester || !messageId || todosInRound(board, round).length === 0) return;
  const message: Message = {
    kind: "message",
    id: messageId,
    chatId,
    isDirect: getChat(board, chatId).isDirect,
    senderId: requester,
    writtenAt: board.now(),
    quotedId: null,
    threadId,
    text: "@_user_1 /todo",
    mentions: [{ key: "@_user_1", id: bot.openId, name: bot.name }],
    resources: [],
    roundId: round.id,
  };
  storeEvent(board, bot.appId, message, roundOfferView(round.id), null);
}
