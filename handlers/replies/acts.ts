import { Refusal } from "../../src/base/refusal.ts";
import { oneLine } from "../../src/base/text/shorten.ts";
import { findAct } from "../../src/board/planner/acts.ts";
import { getTask } from "../../src/board/tasks/tasks.ts";
import type { ChatContext, MessageContext } from "../../src/chat/context.ts";
import { checkNotGuest } from "../../src/chat/inbound/access.ts";
import { storeEvent } from "../../src/chat/inbound/inbox.ts";
import type { Command } from "../../src/chat/language/command.ts";
import type { ChatEvent, Click, Message, Toast } from "../../src/chat/message.ts";
import type { Outgoing } from "../../src/chat/outbound/outbox.ts";
import { commandIn } from "./rules.ts";

const FORETOLD_CHARS = 200;

/**
 * Runs a command that the planner asked for, or whose button was tapped, as if the person had typed it.
 * One that the planner may only offer is tried and undone, so that no button is offered that would be refused,
 * and so that the offer can say what the tap will do.
 */
export function runAct(ctx: MessageContext, commands: Command[]): "done" | "offered" {
  const parsed = commandIn(ctx.text, commands);
  if (parsed.kind !== "command" || !parsed.hasSlash) {
    const word = parsed.kind === "unknown" ? parsed.word : oneLine(ctx.text, 20);
    throw new Refusal("unknown_command", { word });
  }
  const { command, args } = parsed;
  const inWords = typeof command.inWords === "function" ? command.inWords(args) : command.inWords;
  if (inWords === "never") throw new Refusal("typed_only", { command: command.name });
  if (!command.isOpenToGuests) checkNotGuest(ctx.services, ctx.message);
  if (inWords === "run" || ctx.message.act?.isTapped) {
    command.run(ctx, args);
    return "done";
  }
  const result = oneLine(ctx.dryRun(() => command.run(ctx, args)).join(" "), FORETOLD_CHARS);
  ctx.answer(result ? "planner.if_tapped" : "planner.until_tapped", { result });
  return "offered";
}

/** The command goes through the inbox like a message, since it may need something from Feishu first. */
export function tapAct(
  { board, actor, chat, chatText }: ChatContext,
  row: Outgoing,
  _text: string,
  click: Click,
): Toast {
  const act = findAct<Message>(board, Number(click.value.act));
  if (!act || getTask(board, act.taskId).requestId !== row.requestId) throw new Refusal("unknown_card");
  if (act.state !== "offered") throw new Refusal("question_settled");
  const { isOutsider } = click as ChatEvent;
  // It keeps the time at which the words were written, so it can approve or start only what could be seen then.
  const message: ChatEvent = { ...act.message, senderId: actor.id, isOutsider, act: { id: act.id, isTapped: true } };
  storeEvent(board, chat.appId, message, `tap:${click.id}`, null);
  return { type: "info", content: chatText.text("toast.on_it") };
}

/** Who owns the group must be asked of Feishu, which a click cannot wait for. */
export function allowHistory(
  { board, actor, chat, chatText }: ChatContext,
  row: Outgoing,
  _text: string,
  click: Click,
): Toast {
  const { isOutsider } = click as ChatEvent;
  const place = {
    id: click.messageId,
    chatId: chat.id,
    isDirect: chat.isDirect,
    quotedId: null,
    threadId: row.threadId,
  };
  const { openId, name } = chatText.services.bot;
  const content = { text: "@_user_1 /history on", mentions: [{ key: "@_user_1", id: openId, name }], resources: [] };
  const message: ChatEvent = {
    kind: "message",
    ...place,
    ...content,
    senderId: actor.id,
    isOutsider,
    writtenAt: board.now(),
  };
  storeEvent(board, chat.appId, message, `tap:${click.id}`, null);
  return { type: "info", content: chatText.text("toast.on_it") };
}
