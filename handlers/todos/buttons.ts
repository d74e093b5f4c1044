import { Refusal } from "../../src/base/refusal.ts";
import { taskRef } from "../../src/board/ids.ts";
import { checkMayManage, checkMayManageOwn } from "../../src/board/permissions.ts";
import { getRound } from "../../src/board/review/rounds.ts";
import { closeTodo } from "../../src/board/todos/todos.ts";
import { isWithdrawn, type Offer } from "../../src/chat/cards/todo-offer.ts";
import type { ChatContext } from "../../src/chat/context.ts";
import type { Click, Toast } from "../../src/chat/message.ts";
import type { Outgoing } from "../../src/chat/outbound/outbox.ts";
import { offerOn, type Place, updateOffer } from "../../src/chat/todos/offers.ts";
import { tasksShownOn } from "../../src/chat/todos/posting.ts";

export function doneClicked(
  { board, actor, chatText }: ChatContext,
  row: Outgoing,
  _text: string,
  click: Click,
): Toast {
  const task = tasksShownOn(board, row).find(({ id, isTodo }) => isTodo && id === Number(click.value.item));
  if (!task) throw new Refusal("unknown_card");
  closeTodo(board, actor, task.id, chatText.text("status.done"));
  return { type: "success", content: chatText.text("toast.todo_closed", { ref: taskRef(task.id) }) };
}

export function makeClicked(ctx: ChatContext, row: Outgoing, _text: string, click: Click): Toast {
  const offer = openOffer(ctx, row);
  if (offer.isAccepted) throw new Refusal("question_settled");
  updateOffer(ctx.chatText, row, { ...offer, isAccepted: true }, placeOf(row, click));
  return { type: "success", content: ctx.chatText.text("toast.todos_made") };
}

/** With no person, the to-dos under that name are left out. */
export function pickClicked(ctx: ChatContext, row: Outgoing, _text: string, click: Click): Toast {
  const { items, requester } = offerOn(row);
  const item = Number(click.value.item);
  const owner = [requester, ...(items[item]?.choices ?? [])].find((id) => id === click.value.person);
  nameOwner(ctx, row, item, owner ?? null, placeOf(row, click));
  return { type: "success", content: ctx.chatText.text("toast.noted") };
}

/** The answer holds for every to-do under the same name. */
export function nameOwner(ctx: ChatContext, row: Outgoing, at: number, owner: string | null, place: Place): void {
  const offer = openOffer(ctx, row);
  const asked = offer.items[at];
  if (!asked || asked.owner !== undefined) throw new Refusal("question_settled");
  const items = offer.items.map((item) =>
    item === asked || (item.who !== "" && item.who === asked.who) ? { ...item, owner } : item,
  );
  updateOffer(ctx.chatText, row, { ...offer, items }, place);
}

function openOffer({ board, actor, chatText }: ChatContext, row: Outgoing): Offer {
  const offer = offerOn(row);
  if (isWithdrawn(board, offer)) throw new Refusal("offer_withdrawn");
  if (offer.roundId) checkMayManage(board, actor, getRound(board, offer.roundId).requestId);
  else checkMayManageOwn(board, actor, row.chatId, offer.requester, chatText.text("todo.these"));
  return offer;
}

function placeOf({ chatId, threadId }: Outgoing, { messageId }: Click): Place {
  return { chatId, messageId, threadId };
}
