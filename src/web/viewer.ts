import type { Locale, MessageKey, Params } from "../base/text/locale.ts";
import { DAY_MS, formatTime, HOUR_MS, MINUTE_MS } from "../base/time.ts";
import { nameOf } from "../board/chats.ts";
import { parsePlanRef, parseTaskRef, planRef, taskRef } from "../board/ids.ts";
import { findPlan, getRequest, type Plan } from "../board/requests.ts";
import { findTask, type Task } from "../board/tasks/tasks.ts";
import { waitPhrase } from "../board/tasks/wait-phrase.ts";
import { waitingFor } from "../board/tasks/waiting.ts";
import { BOARD_PATH, type Grant } from "../chat/web-links.ts";
import type { Runtime } from "../runtime.ts";
import { type Redaction, redactionFor } from "./task/redaction.ts";

export type WebEnv = { Variables: { viewer: Viewer } };

/** Brings the names of a chat and its people up to date, or those of every chat for `null`. */
export type LearnNames = (chatId: string | null) => Promise<void>;

/** Also for what belongs to another chat, which must look the same as what does not exist. */
export class NotFound extends Error {}

export const taskPath = (id: number): string => `${BOARD_PATH}/task/${taskRef(id)}`;
export const planPath = (id: number): string => `${BOARD_PATH}/plan/${planRef(id)}`;

/** Whoever has opened a link: what they may see, and words for them. Pages reach tasks and plans only through this. */
export class Viewer {
  readonly runtime: Runtime;
  readonly grant: Grant;
  readonly locale: Locale;
  /** Goes in every form. Another site cannot know it. */
  readonly formKey: string;
  readonly url: URL;
  #hide: Redaction | undefined;

  constructor(runtime: Runtime, grant: Grant, locale: Locale, formKey: string, url: URL) {
    this.runtime = runtime;
    this.grant = grant;
    this.locale = locale;
    this.formKey = formKey;
    this.url = url;
  }

  get isAdmin(): boolean {
    return this.grant.chatId === null;
  }

  /** For a page that is about no task in particular. */
  get hide(): Redaction {
    this.#hide ??= redactionFor(this, []);
    return this.#hide;
  }

  maySee(chatId: string | null): boolean {
    return this.isAdmin || chatId === this.grant.chatId;
  }

  task(ref: string): Task {
    const task = findTask(this.runtime.board, parseTaskRef(ref) ?? 0);
    if (!task || !this.maySee(task.chatId)) throw new NotFound();
    return task;
  }

  plan(ref: string): Plan {
    const { board } = this.runtime;
    const plan = findPlan(board, parsePlanRef(ref) ?? 0);
    if (!plan || !this.maySee(getRequest(board, plan.requestId).chatId)) throw new NotFound();
    return plan;
  }

  text(key: MessageKey, params?: Params): string {
    return this.locale.say({ key, params }, { escape: (text) => text, person: (id) => this.who(id) });
  }

  /** A role, a person, or a name given in a shell. */
  who(id: string | null): string {
    const { board, roles } = this.runtime;
    if (id === null) return this.locale.text("unassigned");
    const person = /^@?(ou_[\w-]+)$/.exec(id)?.[1];
    return person
      ? (nameOf(board, person) ?? this.locale.text("someone"))
      : roles.displayName(id, this.locale.language);
  }

  time(time: number): string {
    return formatTime(time, this.runtime.config.timezone);
  }

  /** `3 分钟`, `2 h`: in its largest unit. */
  span(ms: number): string {
    const units = [
      ["day", DAY_MS],
      ["hour", HOUR_MS],
      ["minute", MINUTE_MS],
    ] as const;
    const [unit, size] = units.find(([, length]) => ms >= length) ?? (["second", 1000] as const);
    return this.text(`web.span.${unit}`, { count: Math.max(0, Math.floor(ms / size)) });
  }

  /** What an open task waits for. */
  waiting(task: Task): string | undefined {
    const wait = waitingFor(this.runtime.board, task);
    if (!wait) return undefined;
    const { key, params } = waitPhrase(wait, { role: (id) => this.who(id), timeZone: this.runtime.config.timezone });
    return this.text(key, params);
  }
}
