import { Refusal } from "../../src/base/refusal.ts";
import { nameOf, rememberName } from "../../src/board/chats.ts";
import type { Deadline } from "../../src/board/tasks/tasks.ts";
import { findMoment, parseRecurrence } from "../../src/calendar/index.ts";
import type { Offered } from "../../src/chat/cards/todo-offer.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import { takeMentions } from "../../src/chat/language/mentions.ts";
import { trimSeparators } from "../../src/chat/language/parse.ts";
import type { Member } from "../../src/chat/messenger.ts";
import type { WrittenTodo } from "../../src/chat/todos/minutes.ts";
import { leadingName, membersCalled } from "../../src/chat/todos/names.ts";
import { checkAhead, deadlineFor } from "../../src/plans/due-dates.ts";
import { calendarOf } from "../../src/plans/pace.ts";
import { dueFrom } from "../../src/verbs/values.ts";
import { REPEATS } from "../schedules/timing.ts";

// From the words for a to-do, typed or in minutes, to its owner, its text and its date.

type Owner = Pick<Offered, "who" | "owner" | "choices">;

/** Phones turn two hyphens into a dash. */
const DUE_FLAG = /(?:[-－]{2}|[—–]{1,2})due(?![a-z])[\s=＝:：]*/i;
const BULLET = /^(?:[-*•·]\s+|\d{1,2}(?:[、)）]|[.．](?!\d))\s*)/;
const MENTIONS = /^(?:@_user_\d+(?:[\s,，、和&]*(?=@_user_))?)+/;
export const SPEAKER = /^[@＠]?(?:我(?:自己)?(?![们司方的])|(?:me|myself)\b)/i;
/** `老周是 @周建国`, `是我`, or the mention alone. */
export const WHO_IS = /^(.{0,20}?)\s*(?:就?是|is|=)?\s*(@_user_\d+|我|me)[\s。.]*$/i;

/** Asks Feishu for the group's members only when a name has to be matched. */
export class People {
  isUnlisted = false;
  readonly #ctx: MessageContext;

  constructor(ctx: MessageContext) {
    this.#ctx = ctx;
  }

  members(): Member[] {
    const { board, chat, actor } = this.#ctx;
    if (chat.isDirect) return [{ id: actor.id, name: nameOf(board, actor.id) ?? "" }];
    const fact = this.#ctx.know({ kind: "members", chatId: chat.id });
    this.isUnlisted = !("value" in fact);
    return "value" in fact ? fact.value : [];
  }

  called(who: string): Owner {
    const fitting = who === "" ? [] : membersCalled(who, this.members());
    for (const { id, name } of fitting) rememberName(this.#ctx.board, id, name);
    const choices = fitting.map(({ id }) => id);
    return { who, owner: choices.length === 1 ? choices[0] : undefined, choices };
  }

  mentionedIn(text: string): Owner[] {
    const { mentions } = this.#ctx.message;
    const { ids } = takeMentions(text, mentions);
    if (mentions.some(({ id, isBot }) => isBot && ids.includes(id))) throw new Refusal("todo_needs_person");
    return ids.map(known);
  }

  /** Whom the words start with, and what follows. */
  leading(words: string): { owners: Owner[]; rest: string } {
    const text = words.replace(/^[让请给叫由]\s*(?=[@＠])/, "");
    const after = (head: string, owners: Owner[]): { owners: Owner[]; rest: string } => ({
      owners,
      rest: trimSeparators(text.slice(head.length)),
    });
    const [mentions] = MENTIONS.exec(text) ?? [];
    // A placeholder may run straight into typed digits, as in `@_user_1` + `3点前`.
    const digits = mentions && /\d*$/.exec(takeMentions(mentions, this.#ctx.message.mentions).rest)?.[0];
    if (mentions) return after(mentions.slice(0, mentions.length - (digits?.length ?? 0)), this.mentionedIn(mentions));
    const [speaker] = SPEAKER.exec(text) ?? [];
    if (speaker) return after(speaker, [known(this.#ctx.actor.id)]);
    const [at = "", word] = /^[@＠]([^\s,，:：]*)/.exec(text) ?? [];
    if (word === "_all") return after(at, []);
    const name = leadingName(text.slice(at ? 1 : 0), this.members(), at !== "") ?? word;
    return name ? after(at.slice(0, 1) + name, [this.called(name)]) : { owners: [], rest: words };
  }
}

function known(owner: string): Owner {
  return { who: "", owner, choices: [] };
}

export function splitAtDue(line: string): [words: string, when?: string] {
  const found = DUE_FLAG.exec(line);
  return found ? [line.slice(0, found.index).trim(), line.slice(found.index + found[0].length).trim()] : [line];
}

/** One to-do a line where each line names its owner; otherwise the later lines go on describing the first. */
export function readTyped(ctx: MessageContext, args: string, people: People): Offered[] {
  const lines = args.split(/[\r\n]+|[;；]\s*(?=[@＠])/).filter((line) => line.trim() !== "");
  const entries: { owners: Owner[]; words: string }[] = [];
  for (const line of lines) {
    const words = line.trim().replace(BULLET, "");
    const { owners, rest } = people.leading(words);
    const last = entries.at(-1);
    const isNext = owners.length > 0 || (BULLET.test(line.trim()) && BULLET.test(lines[0] ?? ""));
    if (last && !isNext) last.words = `${last.words}\n${line}`.trim();
    else entries.push({ owners, words: rest });
  }
  return entries.flatMap(({ owners, words }) => {
    // In `周五前交报价 @小王` the owner comes last.
    const [closing] = (owners.length === 0 && /(?<=\s)(?:@_user_\d+\s*)+$/.exec(splitAtDue(words)[0])) || [];
    const named = closing ? people.mentionedIn(closing) : owners;
    const todo = withDeadline(ctx, ctx.spelled(closing ? words.replace(closing, "") : words));
    const unnamed = ctx.chat.isDirect ? known(ctx.actor.id) : people.called("");
    return (named.length > 0 ? named : [unnamed]).map((owner) => ({ ...owner, ...todo }));
  });
}

function withDeadline(ctx: MessageContext, words: string): Pick<Offered, "text" | "deadline"> {
  const { board, services, chatText } = ctx;
  const [text, when] = splitAtDue(words);
  if (isRepeating(ctx, when ?? text)) throw new Refusal("todo_repeats");
  if (when !== undefined) return { text, deadline: dueFrom({ ...services, locale: chatText.locale }, when) };
  const { timezone } = services.config;
  const found = findMoment(text, board.now(), calendarOf(services.config));
  if (!found) return { text, deadline: null };
  const deadline = deadlineFor(found, board.now(), timezone);
  return { text: found.rest, deadline: checkAhead(deadline, board.now(), timezone, chatText.locale) };
}

/** 每周五交周报 and 周报每周五交 repeat. In 整理每日数据 and 明天核对每周五的报表 the words describe the work. */
function isRepeating({ board, services }: MessageContext, text: string): boolean {
  const [start, calendar] = [text.search(REPEATS), calendarOf(services.config)];
  if (start === -1 || "problem" in parseRecurrence(text.slice(start), board.now(), calendar, { times: [0] }))
    return false;
  try {
    return !findMoment(text, board.now(), calendar) && start === 0;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return true;
  }
}

/** `writtenAt` is what 周五 is counted from. A date that cannot be read stays in the text, since nobody is there to ask. */
export function readWritten(ctx: MessageContext, written: WrittenTodo, writtenAt: number, people: People): Offered[] {
  const { config } = ctx.services;
  const { who, when } = written;
  let [text, deadline] = [written.text, null as Deadline | null];
  try {
    // Out of its brackets, a weekday is checked against the date before it.
    const words = (when ?? text).replace(/(?<=[\d日号])\s*[(（]((?:周|星期)[一二三四五六日天])[)）]/g, " $1 ");
    const found = findMoment(words, writtenAt, calendarOf(config));
    if (found && (when === undefined || found.rest === "")) deadline = deadlineFor(found, writtenAt, config.timezone);
    if (found && when === undefined) text = found.rest.replace(/\s*[(（]\s*[)）]/, "") || text;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  if (!deadline && when && /[\p{L}\d]/u.test(when)) text = ctx.chatText.text("todo.with_when", { text, when });
  const names = who.replace(/[(（].*?[)）]/g, "").split(/[、,，/&;；]|(?<=..)[和与及](?=..)|\band\b|(?<=\S\s*)[@＠]/);
  return names.map((name) => ({ ...people.called(name.replace(/[@＠]|^[\s—–-]+$/g, "").trim()), text, deadline }));
}
