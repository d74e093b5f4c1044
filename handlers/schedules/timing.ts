import { Refusal } from "../../src/base/refusal.ts";
import { formatDate, formatTime } from "../../src/base/time.ts";
import { scheduleRef } from "../../src/board/ids.ts";
import {
  daysIn,
  type Fallback,
  type FoundMoment,
  findMoment,
  nextTime,
  parseRecurrence,
  type Recurrence,
  readMoment,
  showMoment,
  startOf,
} from "../../src/calendar/index.ts";
import { type Days, minutesOf } from "../../src/calendar/recurrence.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import type { ChatSchedule } from "../../src/chat/notices/recurring.ts";
import { calendarOf, checkAhead } from "../../src/plans/pace.ts";

// When a schedule fires, from the words that set it or change it.

export interface Timing {
  recurrence: Recurrence;
  phrase: string;
  nextAt: number;
  /** What was taken for granted, which the confirmation must say. */
  assumed?: "assumed_time" | "small_hours";
}

/** `rest` is the text without the time. */
export type Timed = Timing & { rest: string };

/** Words by which a time says that it repeats. */
export const REPEATS =
  /每|天天|隔[周天]|双周|(?<![个一])工作日|\b(?:every|each|daily|hourly|(?:bi)?weekly|monthly|(?:week|work)days|(?:mon|tues|wednes|thurs|fri|satur|sun)days)\b/i;
const RARER_THAN_WEEKLY: Days["kind"][] = ["cycle", "weekday_of_month", "days_of_month", "working_day_of_month"];
/** A clause that may be meant as a schedule's first or last day: 下周开始, 到月底为止, 连续3天. */
const BOUND =
  /(?<=[,，;；\s])(?:[^,，;；。\s]{0,8}[天周日号月底初一二三四五六](?:开始|起|为止|截止|结束)|(?:连续|持续|一?共)\s*[\d一两二三四五六七八九十]+\s*个?(?:天|周|星期|月|次)|(?:starting|until)\s[^,;.]{1,20}|for \w+ (?:days|weeks|months))(?=[,，;；。.]|$)/i;
const SMALL_HOURS_END = "05:00";

/** Words of a repeating schedule's text that sound like a start or an end, which it cannot have. */
export function boundIn(text: string): string | undefined {
  return BOUND.exec(text)?.[0];
}

/** For `/every`, where 周五下午3点 repeats, and only what cannot repeat is a single moment. */
export function leadingTiming(ctx: MessageContext, text: string): Timed {
  const repeating = repeatingIn(ctx, text);
  if (!(repeating instanceof Refusal)) return repeating;
  const mayBeOnce = ["when_unreadable", "when_too_often"].includes(repeating.code);
  const [head = ""] = text.split(/(?<!\d)[/／]/);
  const found = mayBeOnce && text.search(REPEATS) !== 0 ? momentIn(ctx, head) : undefined;
  if (!found || !text.startsWith(found.phrase) || REPEATS.exec(found.rest)?.index === 0) throw repeating;
  return { ...once(ctx, found), rest: text.slice(found.phrase.length) };
}

/** For a reminder, which comes once unless its words say otherwise. The time may stand anywhere. */
export function timingIn(ctx: MessageContext, text: string): Timed {
  const start = text.search(REPEATS);
  const before = start > 0 ? momentIn(ctx, text.slice(0, start)) : undefined;
  // In 明天10点 核对每周报表 the repeating word belongs to the text. In "9am every day" it does not.
  const isOnce = start === -1 || (before !== undefined && (before.hasDay || before.rest !== ""));
  if (!isOnce) {
    const from = before ? 0 : start;
    const exact = repeatingIn(ctx, text.slice(from));
    const read = exact instanceof Refusal ? repeatingIn(ctx, text.slice(from), { times: [9 * 60] }) : exact;
    if (!(read instanceof Refusal)) {
      const rest = [text.slice(0, from).trim(), read.rest].filter(Boolean).join(" ");
      if (read !== exact && momentIn(ctx, rest)?.hasDay === false) throw exact;
      return { ...read, rest, assumed: read === exact ? undefined : "assumed_time" };
    }
    if (/^(?:每[个隔]?[\d一两二三半天日周週星礼月年早晚小工]|every|each)/i.test(text.slice(start))) throw read;
  }
  const found = momentIn(ctx, text);
  if (!found) throw new Refusal("moment_missing");
  return { ...once(ctx, found), rest: found.rest };
}

/** A schedule's new time. What the words leave out, the day or the time of day, stays as it was. */
export function changedTiming(ctx: MessageContext, schedule: ChatSchedule, text: string): Timed | undefined {
  const { recurrence, phrase, id } = schedule;
  if (recurrence.kind === "once")
    return text.search(REPEATS) === 0 ? leadingTiming(ctx, text) : moved(ctx, recurrence.at, text);
  const old = recurrence.kind === "times" ? recurrence : undefined;
  const times = old?.times.map(minutesOf);
  const read = repeatingIn(ctx, text, { days: old?.days ?? null, times });
  if (read instanceof Refusal) {
    if (read.code !== "when_unreadable" || text.search(REPEATS) === 0) throw read;
    if (text.startsWith("/") || !momentIn(ctx, text)) return undefined;
    throw new Refusal("schedule_repeats", { ref: scheduleRef(id) });
  }
  if (!old || read.recurrence.kind !== "times") return read;
  // 改到周四 does not say that a fortnightly or monthly schedule is now weekly.
  const becomesWeekly = read.recurrence.days.kind === "days_of_week" && RARER_THAN_WEEKLY.includes(old.days.kind);
  if (becomesWeekly && !REPEATS.test(read.phrase))
    throw new Refusal("schedule_how_often", { ref: scheduleRef(id), phrase });
  if (read.recurrence.days === old.days) return { ...read, phrase: `${daysIn(phrase)} ${read.phrase}`.trim() };
  return daysIn(read.phrase) === read.phrase ? { ...read, phrase: `${read.phrase} ${old.times.join(", ")}` } : read;
}

function moved(ctx: MessageContext, was: number, text: string): Timed | undefined {
  const { config } = ctx.services;
  const found = text.startsWith("/") ? undefined : momentIn(ctx, text);
  if (!found) return undefined;
  const [day, time] = formatTime(was, config.timezone).split(" ");
  const keepsDay = !found.hasDay && day !== formatDate(ctx.board.now(), config.timezone) && was > ctx.board.now();
  const newDay = formatDate(found.at, config.timezone);
  const whole = keepsDay ? `${day} ${found.phrase}` : found.hasTime ? undefined : `${newDay} ${time}`;
  const moment = whole ? readMoment(whole, ctx.board.now(), calendarOf(config)) : found;
  return { ...once(ctx, { ...found, ...moment }), rest: found.rest };
}

export function onceAt({ services, chatText }: MessageContext, at: number): Timing {
  checkAhead(services, at);
  // 明天 would soon be untrue in a list, so the date itself is the phrase.
  const phrase = showMoment(at, services.config.timezone, chatText.locale.language);
  return { recurrence: { kind: "once", at }, phrase, nextAt: at };
}

function once(ctx: MessageContext, found: FoundMoment): Timing {
  const { timezone } = ctx.services.config;
  const [now, at] = [ctx.board.now(), startOf(found, timezone)];
  if (!found.hasTime && at <= now && formatDate(at, timezone) === formatDate(now, timezone))
    throw new Refusal("moment_no_time", { value: found.phrase });
  const isSmallHours = formatTime(now, timezone).slice(-5) < SMALL_HOURS_END && /明[天早]|tomorrow/i.test(found.phrase);
  return { ...onceAt(ctx, at), assumed: isSmallHours ? "small_hours" : found.hasTime ? undefined : "assumed_time" };
}

function momentIn({ board, services }: MessageContext, text: string): FoundMoment | undefined {
  return findMoment(text, board.now(), calendarOf(services.config));
}

function repeatingIn({ board, services }: MessageContext, text: string, fallback?: Fallback): Timed | Refusal {
  const calendar = calendarOf(services.config);
  const parsed = parseRecurrence(text, board.now(), calendar, fallback);
  if ("problem" in parsed) return new Refusal(`when_${parsed.problem}`);
  return { ...parsed, nextAt: nextTime(parsed.recurrence, board.now(), calendar) as number };
}
