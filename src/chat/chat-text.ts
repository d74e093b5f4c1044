import type { Locale, MessageKey, Params, Phrase } from "../base/text/locale.ts";
import type { Board } from "../board/board.ts";
import { WEB_ADMIN } from "../board/board.ts";
import { type Chat, nameOf } from "../board/chats.ts";
import type { Task } from "../board/tasks/tasks.ts";
import { waitPhrase } from "../board/tasks/wait-phrase.ts";
import { waitingFor } from "../board/tasks/waiting.ts";
import type { Runtime } from "../runtime.ts";
import { escapeMarkdown, mention, personTag } from "./cards/escape.ts";
import { firstArrival } from "./inbound/arrivals.ts";
import type { Bot } from "./message.ts";

/** What everything that speaks in a chat is given. */
export type ChatServices = Runtime & { bot: Bot };

/** Words for one chat: in its language, and safe for where they are shown. */
export class ChatText {
  readonly services: ChatServices;
  readonly locale: Locale;
  /** What must come before anything typed to the bot here: its @, or nothing in a direct chat. */
  readonly at: string;
  readonly hearsBareReplies: boolean;
  /** What must come before a free-form reply. In a thread nothing can be quoted, so only an @ tells it from talk. */
  readonly #replyAt: string;

  constructor(services: ChatServices, chat: Chat, isInThread: boolean = false) {
    this.services = services;
    this.locale = services.locales.get(chat.language);
    this.at = chat.isDirect ? "" : `@${services.bot.name} `;
    this.hearsBareReplies = chat.isDirect || firstArrival(services.board, services.bot.appId, "bare") !== undefined;
    this.#replyAt = this.hearsBareReplies && !isInThread ? "" : this.at;
  }

  get board(): Board {
    return this.services.board;
  }

  /** Plain text, for text messages, toasts and `plain_text` parts of cards. */
  text(key: MessageKey, params?: Params): string {
    const person = (id: string): string => nameOf(this.board, id) ?? this.locale.text("someone");
    return this.locale.say(this.#withAt(key, params), { escape: (text) => text, person });
  }

  /** Card Markdown, naming people without notifying them. */
  rich(key: MessageKey, params?: Params): string {
    return this.locale.say(this.#withAt(key, params), { escape: escapeMarkdown, person: personTag });
  }

  /** Card Markdown that notifies the people it names. */
  calling(key: MessageKey, params?: Params): string {
    return this.locale.say(this.#withAt(key, params), { escape: escapeMarkdown, person: mention });
  }

  role(id: string | null): string {
    return id === null ? this.locale.text("unassigned") : this.services.roles.displayName(id, this.locale.language);
  }

  /** A task's assignee or a comment's author, as card Markdown. */
  who(id: string | null): string {
    if (id === WEB_ADMIN.id) return this.rich("web.as_admin");
    const person = /^@?(ou_[\w-]+)$/.exec(id ?? "")?.[1];
    return person ? personTag(person) : escapeMarkdown(this.role(id));
  }

  /** What the task waits for, or how it ended. */
  stateOf(task: Task): Phrase {
    const wait = waitingFor(this.board, task);
    if (!wait) return { key: `status.${task.status}` };
    const { language } = this.locale;
    return waitPhrase(wait, { role: (id) => this.role(id), language, timeZone: this.services.config.timezone });
  }

  #withAt(key: MessageKey, params?: Params): Phrase {
    return { key, params: { at: this.at, reply_at: this.#replyAt, ...params } };
  }
}
