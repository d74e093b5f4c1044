import type { Locale, MessageKey, Params } from "../base/text/locale.ts";
import { DAY_MS, formatTime, HOUR_MS, MINUTE_MS } from "../base/time.ts";
import { findChat, nameOf } from "../board/chats.ts";
import { parsePlanRef, parseTaskRef, planRef, taskRef } from "../board/ids.ts";
import { findPlan, getRequest, type Plan } from "../board/requests.ts";
import { findTask, type Task } from "../board/tasks/tasks.ts";
import { waitPhrase } from "../board/tasks/wait-phrase.ts";
import { waitingFor } from "../board/tasks/waiting.ts";
import { BOARD_PATH, sign } from "../chat/web-links.ts";
import type { Runtime } from "../runtime.ts";
import type { Access } from "./grants.ts";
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
  readonly access: Access;
  readonly locale: Locale;
  readonly url: URL;
  #hide: Redaction | undefined;

  constructor(runtime: Runtime, access: Access, locale: Locale, url: URL) {
    this.runtime = runtime;
    this.access = access;
    this.locale = locale;
    this.url = url;
  }

  get isAdmin(): boolean {
    return this.access.grant.chatId === null;
  }

  get chatId(): string | null {
    return this.access.chatId;
  }

  /** Goes in every form. Another site cannot know it. */
  get formKey(): string {
    return sign(this.runtime.board, `form ${this.access.token}`);
  }

  /** The address of a page that is about no task or plan, for the chat in view. */
  inChat(path: string): string {
    return this.chatId === null ? path : `${path}?chat=${encodeURIComponent(this.chatId)}`;
  }

  /** Where Feishu has not told us its name, the end of its id stands in. */
  chatName(id: string): string {
    const { board } = this.runtime;
    const key = findChat(board, id)?.isDirect ? "board_page.direct" : "board_page.group";
    return nameOf(board, id) ?? this.text(key, { id: id.slice(-6) });
  }

  /** For a page that is about no task in particular. */
  get hide(): Redaction {
    this.#hide ??= redactionFor(this, []);
    return this.#hide;
  }

  maySee(chatId: string | null): boolean {
    return this.isAdmin || chatId === this.chatId;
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

  /** `3 分钟`, `1 天 23 小时`: in days or hours alone, a span could be out by half. */
  span(ms: number): string {
    const part = (unit: "day" | "hour" | "minute" | "second", count: number): string =>
      this.text(`web.span.${unit}`, { count: Math.max(0, Math.floor(count)) });
    if (ms < HOUR_MS) return ms < MINUTE_MS ? part("second", ms / 1000) : part("minute", ms / MINUTE_MS);
    const [first, unit, rest] =
      ms < DAY_MS
        ? ([part("hour", ms / HOUR_MS), "minute", (ms % HOUR_MS) / MINUTE_MS] as const)
        : ([part("day", ms / DAY_MS), "hour", (ms % DAY_MS) / HOUR_MS] as const);
    return rest < 1 ? first : `${first} ${part(unit, rest)}`;
  }

  /** What an open task waits for. */
  waiting(task: Task): string | undefined {
    const wait = waitingFor(this.runtime.board, task);
    if (!wait) return undefined;
    const { key, params } = waitPhrase(wait, {
      role: (id) => this.who(id),
      language: this.locale.language,
      timeZone: this.runtime.config.timezone,
    });
    return this.text(key, params);
  }
}
