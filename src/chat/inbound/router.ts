import { Refusal } from "../../base/refusal.ts";
import { phraseOf } from "../../base/text/locale.ts";
import { HOUR_MS, MINUTE_MS } from "../../base/time.ts";
import { type Chat, meetChat, rememberName } from "../../board/chats.ts";
import type { Request } from "../../board/requests.ts";
import { type ChatServices, ChatText } from "../chat-text.ts";
import { ChatContext, MessageContext } from "../context.ts";
import { type Command, takesWithoutSlash } from "../language/command.ts";
import { isForOthers, withoutBot } from "../language/mentions.ts";
import { commandMeant, parseCommand } from "../language/parse.ts";
import type { ChatEvent, Click, Message, Toast } from "../message.ts";
import { enqueue, findSent, findView } from "../outbound/outbox.ts";
import { Pacer } from "../outbound/pacer.ts";
import { retrySoon } from "../outbound/unsent.ts";
import { requestsInContext } from "../situation/subjects.ts";
import { followingSpeaker } from "../situation/threads.ts";
import { accessRefusal, checkNotGuest, speaksToBot } from "./access.ts";
import { noteArrival } from "./arrivals.ts";
import type { Facts } from "./facts.ts";
import type { EventHandler } from "./inbox.ts";

export interface Handlers {
  commands: Command[];
  /** Gets every message that is no command, chatter included, and decides whether to answer. */
  onProse(ctx: MessageContext): void;
  /** Whether the message comes as the answer to an agent's or the planner's question, or to a draft plan. */
  isAnswer(ctx: MessageContext): boolean;
  onClick(ctx: ChatContext, click: Click): Toast;
  onJoin(chatText: ChatText, chat: Chat): void;
}

const OPEN_TO_GUESTS = ["approve", "reject", "revise", "restore", "delegate", "mine", "admin"];

/** Picks the handler for an event, and turns its refusals into answers. */
export class Router implements EventHandler {
  readonly #services: ChatServices;
  readonly #handlers: Handlers;
  readonly #perMinute: number;
  readonly #commands: Pacer;
  readonly #warnings = new Pacer(1, MINUTE_MS);
  readonly #refusals = new Pacer(1, HOUR_MS);

  constructor(services: ChatServices, handlers: Handlers, commandsPerMinute: number) {
    this.#services = services;
    this.#handlers = handlers;
    this.#perMinute = commandsPerMinute;
    this.#commands = new Pacer(commandsPerMinute, MINUTE_MS);
  }

  isUnwanted(event: ChatEvent): boolean {
    return accessRefusal(this.#services, event) !== undefined && this.#isChatter(event);
  }

  handle(event: ChatEvent, facts: Facts): Toast | undefined {
    const refusal = accessRefusal(this.#services, event);
    if (refusal && this.#isChatter(event)) return undefined;
    if (refusal && !this.#isEnrolment(event)) return this.#turnAway(event, refusal);
    const chat = this.#chatOf(event);
    if (event.kind === "click")
      return this.#click(new ChatContext(this.#services, chat, event.senderId, event.messageId), event);
    if (event.kind === "joined") this.#handlers.onJoin(new ChatText(this.#services, chat), chat);
    else this.#message(chat, event, facts);
    return undefined;
  }

  apologise(event: ChatEvent): Toast | undefined {
    const chat = this.#chatOf(event);
    if (event.kind === "click")
      return { type: "error", content: new ChatText(this.#services, chat).text("chat.fault") };
    if (event.kind === "message") new ChatContext(this.#services, chat, event.senderId, event.id).answer("chat.fault");
    return undefined;
  }

  #isChatter(event: ChatEvent): boolean {
    return event.kind === "message" && !event.scheduleId && !speaksToBot(this.#services, event);
  }

  /** The code is its own proof, and the first admin may be on no list yet. */
  #isEnrolment(event: ChatEvent): boolean {
    if (event.kind !== "message") return false;
    const parsed = parseCommand(withoutBot(event, this.#services.bot).text, this.#handlers.commands);
    return parsed.kind === "command" && parsed.command.name === "admin" && parsed.hasSlash && parsed.args !== "";
  }

  /** Says why once an hour, and for a schedule once. A toast is seen by one person only, so each click gets one. */
  #turnAway(event: ChatEvent, refusal: Refusal): Toast | undefined {
    const { board } = this.#services;
    const isAboutChat = refusal.code === "chat_not_allowed";
    if (event.kind === "joined" && !isAboutChat) return undefined;
    const { key, params } = phraseOf(refusal);
    const text = new ChatText(this.#services, this.#chatOf(event)).text(key, params);
    if (event.kind === "click") return { type: "error", content: text };
    const message = event.kind === "message" ? event : undefined;
    const view = message?.scheduleId ? `refused:${message.scheduleId}:${refusal.code}` : undefined;
    const listener = view ?? `${event.chatId}:${isAboutChat ? "" : event.senderId}`;
    if (view ? findView(board, view) : this.#refusals.freeAt(listener) > board.now()) return undefined;
    this.#refusals.use(listener, board.now());
    enqueue(board, { chatId: event.chatId, purpose: "answer", replyTo: message?.id, view }, { type: "text", text });
    return undefined;
  }

  #chatOf(event: ChatEvent): Chat {
    const { board, bot } = this.#services;
    return meetChat(board, event.chatId, bot.appId, event.kind === "message" ? event.isDirect : undefined);
  }

  #click(ctx: ChatContext, click: Click): Toast {
    const { board, chat } = ctx;
    const placeOf = ({ id, chatId }: Request): string | null => {
      const card = findSent(board, chat.id, click.messageId);
      return card?.threadId && card.requestId === id && chatId === chat.id ? click.messageId : null;
    };
    try {
      return board.store.transaction(() => followingSpeaker(board, () => this.#handlers.onClick(ctx, click), placeOf));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { key, params } = phraseOf(error);
      return { type: "error", content: ctx.chatText.text(key, params) };
    }
  }

  #message(chat: Chat, message: Message, facts: Facts): void {
    const { board, bot } = this.#services;
    const others = message.mentions.filter(({ id }) => id !== bot.openId);
    for (const { id, name } of others) rememberName(board, id, name);
    // Whether @all reaches a bot that hears only mentions is not documented, so it proves nothing.
    const isBare = !message.isDirect && others.length === message.mentions.length && !message.text.includes("@_all");
    // Nor does a recalled message, which may have lost its @ with its words.
    if (isBare && !message.scheduleId && message.withheld !== "recalled") noteArrival(board, bot.appId, "bare");
    // Stickers, polls, red packets and the like ask for nothing.
    const isMute = message.withheld !== undefined && !["folder", "merge_forward"].includes(message.withheld);
    if (isMute || isForOthers(message, bot)) return;
    const ctx = new MessageContext(this.#services, chat, message, facts);
    if (ctx.isAddressed) retrySoon(board, chat.id);
    try {
      const isFirstPass = Object.keys(facts).length === 0;
      const placeOf = ({ id }: Request): string | null =>
        message.threadId !== null && requestsInContext(ctx).includes(id) ? message.id : null;
      board.store.transaction(() => followingSpeaker(board, () => this.#dispatch(ctx, isFirstPass), placeOf));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { key, params } = phraseOf(error);
      ctx.answer(key, params);
    }
  }

  #dispatch(ctx: MessageContext, isFirstPass: boolean): void {
    const { commands, isAnswer, onProse } = this.#handlers;
    // Between people, a leading 、 carries on a list.
    const isList = ctx.text.startsWith("、") && !speaksToBot(this.#services, ctx.message);
    const parsed = parseCommand(isList ? "" : ctx.text, commands);
    const isCommand = parsed.kind === "command" && (parsed.hasSlash || takesWithoutSlash(ctx, parsed, isAnswer));
    if ((isCommand || ctx.isAddressed) && isFirstPass && !this.#isWithinRate(ctx)) return;
    // Taken for a file, it would settle a question with an answer that no agent can hear.
    if (ctx.message.isVoice) {
      if (speaksToBot(this.#services, ctx.message)) ctx.answer("chat.no_voice");
      return;
    }
    if (isCommand && !OPEN_TO_GUESTS.includes(parsed.command.name)) checkNotGuest(this.#services, ctx.message);
    if (isCommand) parsed.command.run(ctx, parsed.args);
    else if (parsed.kind === "unknown") {
      const meant = commandMeant(parsed.word, commands);
      // With no @, it is another bot's command unless it is a slip made in answer to us.
      if (!ctx.isAddressed && !(meant && speaksToBot(this.#services, ctx.message))) return;
      throw new Refusal(meant ? "mistyped_command" : "unknown_command", { word: parsed.word, meant: meant ?? "" });
    } else onProse(ctx);
  }

  /** Goes by when messages were written, so that a backlog after downtime is not taken for a flood. */
  #isWithinRate(ctx: MessageContext): boolean {
    const { senderId, writtenAt } = ctx.message;
    const freeAt = this.#commands.freeAt(senderId);
    if (freeAt <= writtenAt || freeAt - writtenAt > 2 * MINUTE_MS) {
      this.#commands.use(senderId, writtenAt);
      return true;
    }
    if (this.#warnings.freeAt(senderId) <= writtenAt) {
      this.#warnings.use(senderId, writtenAt);
      ctx.answer("refusal.too_many_commands", { limit: this.#perMinute });
    }
    return false;
  }
}
