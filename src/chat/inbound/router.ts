import { Refusal } from "../../base/refusal.ts";
import { phraseOf } from "../../base/text/locale.ts";
import { shorten } from "../../base/text/shorten.ts";
import { HOUR_MS, MINUTE_MS } from "../../base/time.ts";
import { type Chat, meetChat, rememberName } from "../../board/chats.ts";
import type { Act } from "../../board/planner/acts.ts";
import { findAct, settleAct } from "../../board/planner/acts.ts";
import { addLine } from "../../board/planner/conversation.ts";
import type { Request } from "../../board/requests.ts";
import { type ChatServices, ChatText } from "../chat-text.ts";
import { ChatContext, MessageContext } from "../context.ts";
import type { Command } from "../language/command.ts";
import { isForOthers, withoutBot } from "../language/mentions.ts";
import { parseCommand } from "../language/parse.ts";
import type { ChatEvent, Click, Message, Toast } from "../message.ts";
import { enqueue, findSent, findView } from "../outbound/outbox.ts";
import { Pacer } from "../outbound/pacer.ts";
import { retrySoon } from "../outbound/unsent.ts";
import { noteFiles } from "../planner/sent-files.ts";
import { exchangesInContext } from "../situation/subjects.ts";
import { followingSpeaker } from "../situation/threads.ts";
import { accessRefusal, speaksToBot } from "./access.ts";
import { noteArrival } from "./arrivals.ts";
import type { Facts } from "./facts.ts";
import type { EventHandler } from "./inbox.ts";

export interface Handlers {
  commands: Command[];
  /** How to act on the message, or `undefined` if it is none of the bot's business. */
  read(ctx: MessageContext): (() => void) | undefined;
  /** Runs a command that stands for what a person said in words, or only offers it. */
  act(ctx: MessageContext): "done" | "offered";
  onClick(ctx: ChatContext, click: Click): Toast;
  onJoin(chatText: ChatText, chat: Chat): void;
}

const LINE_CHARS = 2000;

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
    if (event.kind === "message" && event.act) return void this.#act(event, event.act, facts, refusal);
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
    if (event.kind !== "message") return undefined;
    const ctx = new MessageContext(this.#services, chat, event, {});
    ctx.answer("chat.fault");
    if (event.act) this.#settle(ctx, event.act, "refused");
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
    noteFiles(board, chat, message);
    // Stickers, polls, red packets and the like ask for nothing.
    const isMute = message.withheld !== undefined && !["folder", "merge_forward"].includes(message.withheld);
    if (isMute || isForOthers(message, bot)) return;
    const ctx = new MessageContext(this.#services, chat, message, facts);
    if (ctx.isAddressed) retrySoon(board, chat.id);
    this.#attempt(ctx, () => this.#dispatch(ctx, Object.keys(facts).length === 0));
    // The planner hears what code has answered too, since the next message may be a reply to that.
    if (ctx.answers.length === 0 || ctx.isOffTheRecord || message.scheduleId) return;
    const line = { chatId: chat.id, threadId: message.threadId, person: message.senderId };
    addLine(board, { ...line, kind: "said", text: shorten(ctx.spelled(ctx.text), LINE_CHARS) });
    addLine(board, { ...line, kind: "answer", text: shorten(ctx.answers.join("\n"), LINE_CHARS) });
  }

  #dispatch(ctx: MessageContext, isFirstPass: boolean): void {
    const perform = this.#handlers.read(ctx);
    if (!perform || (isFirstPass && !this.#isWithinRate(ctx))) return;
    // Taken for a file, a voice message would settle a question with an answer that no agent can hear.
    if (!ctx.message.isVoice) perform();
    else if (speaksToBot(this.#services, ctx.message)) ctx.answer("chat.no_voice");
  }

  /** An act passes the checks that its person's own typing would. */
  #act(message: Message, of: NonNullable<Message["act"]>, facts: Facts, refusal: Refusal | undefined): void {
    // Two taps may both be in the inbox before the first is handled.
    if (findAct(this.#services.board, of.id)?.state === "done") return;
    const ctx = new MessageContext(this.#services, this.#chatOf(message), message, facts);
    const state = this.#attempt(ctx, () => {
      if (refusal) throw refusal;
      return this.#handlers.act(ctx);
    });
    this.#settle(ctx, of, state ?? "refused");
  }

  /** A refused tap leaves the button and the line that says what it does, for whoever has the right. */
  #settle(ctx: MessageContext, { id, isTapped }: NonNullable<Message["act"]>, state: Act["state"]): void {
    const act = findAct(ctx.board, id);
    if (!act) return;
    const isLeft = isTapped && state === "refused";
    const foretold = isLeft && act.origin === "planner" ? act.result.split("\n", 1) : [];
    settleAct(ctx.board, ctx.actor, act, isLeft ? "offered" : state, [...foretold, ...ctx.answers].join("\n"));
  }

  /** All or nothing. A refusal becomes the answer. */
  #attempt<Result>(ctx: MessageContext, work: () => Result): Result | undefined {
    const { board, message } = ctx;
    const placeOf = ({ id }: Request): string | null =>
      message.threadId !== null && exchangesInContext(ctx).includes(id) ? message.id : null;
    try {
      return board.store.transaction(() => followingSpeaker(board, work, placeOf));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { key, params } = phraseOf(error);
      ctx.answers = [];
      ctx.answer(key, params);
      return undefined;
    }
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
