import { Refusal } from "../../base/refusal.ts";
import { phraseOf } from "../../base/text/locale.ts";
import { HOUR_MS, MINUTE_MS } from "../../base/time.ts";
import { type Chat, meetChat, rememberName } from "../../board/chats.ts";
import type { Request } from "../../board/requests.ts";
import { type ChatServices, Voice } from "../chat-text.ts";
import { Turn, Visit } from "../context.ts";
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
  onProse(turn: Turn): void;
  /** Whether the message comes as the answer to an agent's or the planner's question, or to a draft plan. */
  isAnswer(turn: Turn): boolean;
  onClick(visit: Visit, click: Click): Toast;
  onJoin(voice: Voice, chat: Chat): void;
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
      return this.#click(new Visit(this.#services, chat, event.senderId, event.messageId), event);
    if (event.kind === "joined") this.#handlers.onJoin(new Voice(this.#services, chat), chat);
    else this.#message(chat, event, facts);
    return undefined;
  }

  apologise(event: ChatEvent): Toast | undefined {
    const chat = this.#chatOf(event);
    if (event.kind === "click") return { type: "error", content: new Voice(this.#services, chat).text("chat.fault") };
    if (event.kind === "message") new Visit(this.#services, chat, event.senderId, event.id).answer("chat.fault");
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
    const text = new Voice(this.#services, this.#chatOf(event)).text(key, params);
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

  #click(visit: Visit, click: Click): Toast {
    const { board, chat } = visit;
    const placeOf = ({ id, chatId }: Request): string | null => {
      const card = findSent(board, chat.id, click.messageId);
      return card?.threadId && card.requestId === id && chatId === chat.id ? click.messageId : null;
    };
    try {
      return board.store.transaction(() =>
        followingSpeaker(board, () => this.#handlers.onClick(visit, click), placeOf),
      );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { key, params } = phraseOf(error);
      return { type: "error", content: visit.voice.text(key, params) };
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
    const turn = new Turn(this.#services, chat, message, facts);
    if (turn.isAddressed) retrySoon(board, chat.id);
    try {
      const isFirstPass = Object.keys(facts).length === 0;
      const placeOf = ({ id }: Request): string | null =>
        message.threadId !== null && requestsInContext(turn).includes(id) ? message.id : null;
      board.store.transaction(() => followingSpeaker(board, () => this.#dispatch(turn, isFirstPass), placeOf));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { key, params } = phraseOf(error);
      turn.answer(key, params);
    }
  }

  #dispatch(turn: Turn, isFirstPass: boolean): void {
    const { commands, isAnswer, onProse } = this.#handlers;
    // Between people, a leading 、 carries on a list.
    const isList = turn.text.startsWith("、") && !speaksToBot(this.#services, turn.message);
    const parsed = parseCommand(isList ? "" : turn.text, commands);
    const isCommand = parsed.kind === "command" && (parsed.hasSlash || takesWithoutSlash(turn, parsed, isAnswer));
    if ((isCommand || turn.isAddressed) && isFirstPass && !this.#isWithinRate(turn)) return;
    // Taken for a file, it would settle a question with an answer that no agent can hear.
    if (turn.message.isVoice) {
      if (speaksToBot(this.#services, turn.message)) turn.answer("chat.no_voice");
      return;
    }
    if (isCommand && !OPEN_TO_GUESTS.includes(parsed.command.name)) checkNotGuest(this.#services, turn.message);
    if (isCommand) parsed.command.run(turn, parsed.args);
    else if (parsed.kind === "unknown") {
      const meant = commandMeant(parsed.word, commands);
      // With no @, it is another bot's command unless it is a slip made in answer to us.
      if (!turn.isAddressed && !(meant && speaksToBot(this.#services, turn.message))) return;
      throw new Refusal(meant ? "mistyped_command" : "unknown_command", { word: parsed.word, meant: meant ?? "" });
    } else onProse(turn);
  }

  /** Goes by when messages were written, so that a backlog after downtime is not taken for a flood. */
  #isWithinRate(turn: Turn): boolean {
    const { senderId, writtenAt } = turn.message;
    const freeAt = this.#commands.freeAt(senderId);
    if (freeAt <= writtenAt || freeAt - writtenAt > 2 * MINUTE_MS) {
      this.#commands.use(senderId, writtenAt);
      return true;
    }
    if (this.#warnings.freeAt(senderId) <= writtenAt) {
      this.#warnings.use(senderId, writtenAt);
      turn.answer("refusal.too_many_commands", { limit: this.#perMinute });
    }
    return false;
  }
}
