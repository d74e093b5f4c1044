import type { MessageKey, Params } from "../base/text/locale.ts";
import type { Actor, Board } from "../board/board.ts";
import type { Chat } from "../board/chats.ts";
import { type Card, card, markdown } from "./cards/elements.ts";
import type { Purpose } from "./cards/kinds.ts";
import { type ChatServices, ChatText } from "./chat-text.ts";
import { type Answers, type Fact, type Facts, factKey, MissingFact, type Need } from "./inbound/facts.ts";
import { withNames, withoutBot } from "./language/mentions.ts";
import type { Message } from "./message.ts";
import {
  type Address,
  enqueue,
  findSent,
  getOutgoing,
  hasUnconfirmed,
  type Outgoing,
  type OutgoingContent,
} from "./outbound/outbox.ts";

/** What an answer is about, so that a reply to it finds the same thing. */
export type About = Partial<
  Pick<Address, "purpose" | "view" | "addressee" | "memo" | "requestId" | "taskId" | "roundId">
>;

/** A person acting in a chat, by a message or by a click. */
export class ChatContext {
  readonly services: ChatServices;
  readonly board: Board;
  readonly chat: Chat;
  readonly actor: Actor;
  readonly chatText: ChatText;
  /** The plain answers so far, in words. */
  answers: string[] = [];
  /** An act's plain answers are shown on the planner's card, and need no message of their own. */
  protected isActing = false;
  readonly #messageId: string;

  constructor(services: ChatServices, chat: Chat, senderId: string, messageId: string, isInThread: boolean = false) {
    this.services = services;
    this.board = services.board;
    this.chat = chat;
    this.actor = { kind: "person", id: senderId };
    this.chatText = new ChatText(services, chat, isInThread);
    this.#messageId = messageId;
  }

  answer(key: MessageKey, params?: Params, about?: About): void {
    const text = this.chatText.text(key, params);
    // Only a card can show a person's name without notifying them.
    if (params?.people && !this.isActing)
      this.show(card({ summary: text }, [markdown(this.chatText.rich(key, params))]), about);
    else this.#reply({ type: "text", text }, about);
  }

  show(shown: Card, about?: About): void {
    this.#reply({ type: "card", card: shown }, about);
  }

  /** Plain text that is already in words. */
  tell(text: string, about?: About): void {
    this.#reply({ type: "text", text }, about);
  }

  #reply(content: OutgoingContent, about?: About): void {
    const isPlain = content.type === "text" && about?.purpose === undefined;
    if (content.type === "text" && (isPlain || !this.isActing)) this.answers.push(content.text);
    if (this.isActing && isPlain) return;
    enqueue(this.board, { chatId: this.chat.id, purpose: "answer", replyTo: this.#messageId, ...about }, content);
  }
}

/** One message being handled. */
export class MessageContext extends ChatContext {
  readonly message: Message;
  /** The message without the bot's mention. Other mentions are still placeholders. */
  readonly text: string;
  readonly isAddressed: boolean;
  /** Keeps it, and the answers to it, out of the conversation that the planner reads. */
  isOffTheRecord = false;
  readonly #facts: Facts;

  constructor(services: ChatServices, chat: Chat, message: Message, facts: Facts) {
    super(services, chat, message.senderId, message.id, message.threadId !== null);
    this.message = message;
    this.#facts = facts;
    this.isActing = message.act !== undefined;
    ({ text: this.text, isAddressed: this.isAddressed } = withoutBot(message, services.bot));
  }

  /** Does the work and undoes it, so that whatever would refuse it later does so now. Returns what it would answer. */
  dryRun(work: () => void): string[] {
    const undo = Symbol("undo");
    const answers = [...this.answers];
    let said: string[] = [];
    try {
      this.board.store.transaction(() => {
        work();
        throw undo;
      });
    } catch (error) {
      if (error !== undo) throw error;
      said = this.answers.slice(answers.length);
    } finally {
      this.answers = answers;
    }
    return said;
  }

  /** Part of the text as the person saw it, with names in place of placeholders. */
  spelled(text: string): string {
    return this.withEveryone(withNames(text, this.message.mentions));
  }

  /** Feishu gives @all a placeholder and no name. */
  withEveryone(text: string): string {
    return text.replaceAll("@_all", this.chatText.text("chat.everyone"));
  }

  /** Returns the fact, or abandons this handling until the inbox has fetched it. */
  know<Wanted extends Need>(need: Wanted): Fact<Answers[Wanted["kind"]]> {
    const fact = this.#facts[factKey(need)];
    if (!fact) throw new MissingFact(need);
    return fact as Fact<Answers[Wanted["kind"]]>;
  }

  /** People can answer a message before Feishu has told us its id. This waits for any such ids. */
  awaitConfirmations(of: Purpose[] | null = null): void {
    if (hasUnconfirmed(this.board, this.chat.id, this.board.now(), of)) this.know({ kind: "confirmations", of });
  }

  /** The message of ours that this one quotes, or whose thread it is in. */
  quoted(): Outgoing | undefined {
    const { quotedId } = this.message;
    if (quotedId === null) return undefined;
    const row = findSent(this.board, this.chat.id, quotedId);
    if (!row) this.awaitConfirmations();
    // Answering a reminder is answering what it reminds of.
    return row?.purpose === "reminder" ? getOutgoing(this.board, (row.memo as { of: number }).of) : row;
  }
}
