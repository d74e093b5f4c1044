import { DAY_MS, MINUTE_MS } from "../../base/time.ts";
import { type Calendar, DAY_MINUTES } from "../recurrence.ts";
import { dayOf, timeOn } from "../zone.ts";
import { type Day, readDate } from "./date.ts";
import { WEEK } from "./days.ts";
import { AMOUNT, amountFrom, UNITS } from "./interval.ts";
import { NUMBER, type Scanner, THROUGH, Unusable } from "./scanner.ts";
import { LAST_AMBIGUOUS_HOUR, readPeriod, readTime, type Time } from "./times.ts";

export interface Moment {
  /** Unix milliseconds. With no time of day, the start of the day. */
  at: number;
  hasTime: boolean;
}

export interface Reading extends Moment {
  hasDay: boolean;
}

export const START_OF_WORK = 9 * 60;
export const END_OF_WORK = 18 * 60;

const NAMED_TIMES: [pattern: string, minutes: number][] = [
  [String.raw`(?:下午)?下班(?:时间?|的时候)?|(?:eod|cob|(?:the\s+)?end\s+of\s+(?:the\s+)?day)\b`, END_OF_WORK],
  ["(?:早上|上午)?一?上班(?:时间?|的时候)?|一早", START_OF_WORK],
  ["中午", 12 * 60],
];
const LEAD = String.raw`(?:最[晚迟]|截[止至](?:时间|日期)?[到于:]?|不晚于|[在于]|(?:due(?:\s+(?:by|on))?|by|before|on|no\s+later\s+than)\b)`;
const TAIL = "左右|准时|[之以]?前(?![往端台后])|[之以]后|后(?![台端续勤])|之?内(?![部容测审存])|为止|截止";
/** A stretch of days, or a day that no rule here can place. */
const SOME_DAY = [
  `(?:下下|[下本这])个?(?:${WEEK}末?|月[初中]?|季度)|周末|(?:${NUMBER})?月(?:[初中]|[上中下]旬)|年[初中]`,
  "[节年][前后]|改天|过几天|[等待]会儿?|一会儿?|稍后|晚点|尽快",
  String.raw`(?:next|this)\s+(?:week(?:end)?|month|quarter|year)\b|\d\d?/\d\d?(?:/\d+)?`,
].join("|");
/** With those that as often name the work: 3月报表, 春节海报. */
const VAGUE = `${SOME_DAY}|${NUMBER}月份?|[明今]年|(?:元旦|春节|除夕|清明|五一|端午|中秋|国庆)节?`;
const VAGUE_DEADLINE = new RegExp(`^(?:${SOME_DAY})(?!.?的)|(?:${VAGUE})(?=提?交|给|发(?!布会)|完成|做完)`, "i");
/** More about the time, in words that are not understood. To take it for the work would act at the wrong time. */
const UNREAD = [
  String.raw`(?:${THROUGH}|[或和、]者?|or\b|and\b)\s*(?:[上下]午|晚上)?(?:${NUMBER}\s*(?:[点号日月:]|[ap]m\b)|下?${WEEK}[一二三四五六日天]|[明后]天)`,
  String.raw`[:.]\d|${NUMBER}\s*(?:点|:\d|[ap]m\b)|前后|的?[前后](?:一|两|\d)天`,
  String.raw`[,(]?\s*(?:(?:北京|美[东西国]|纽约|伦敦|东京|当地)时间|(?:utc|gmt|[ecmp][sd]?t|[ap]m)\b)`,
].join("|");

/** Words that may say when, and fit no one day: the 节后 of 节后交方案. */
export function vagueDayIn(text: string): string | undefined {
  return VAGUE_DEADLINE.exec(text)?.[0];
}

/** Reads one moment from where the scanner stands. */
export function readOneMoment(scanner: Scanner, now: number, calendar: Calendar): Reading | undefined {
  return scanner.attempt(() => {
    while (scanner.take(LEAD));
    const reading = scanner.attempt(() => readDelay(scanner, now)) ?? readDayAndTime(scanner, now, calendar);
    if (!reading) return undefined;
    // Taken, so that the refusal quotes the words that are at fault.
    if (scanner.take(UNREAD)) throw new Unusable("unreadable");
    while (scanner.take(TAIL));
    return reading;
  });
}

/** Elapsed time: 一个半小时后, 1小时20分钟后, "in half an hour". */
export function readDelay(scanner: Scanner, now: number): Reading | undefined {
  const isAnnounced = scanner.take(String.raw`\+|再?过|(?:(?:with)?in|after)\b`) !== undefined;
  let minutes = 0;
  for (const [unit, size] of [[String.raw`天|d(?:ays?)?\b`, DAY_MINUTES], ...UNITS] as typeof UNITS) {
    const [amount, half, halfAfter] =
      scanner.take(
        String.raw`(?:and\b|零)?\s*(?=[^个\s])(${AMOUNT}|an?\b)?\s*个?(半个?|half\s+an?\b|and\s+a\s+half\b)?\s*(?<![a-z]{2}(?=[a-z]))(?:${unit})(半|\s+and\s+a\s+half\b)?`,
      ) ?? [];
    const whole = amount ? (/^an?$/.test(amount) ? 1 : amountFrom(amount)) : 0;
    minutes += (whole + (half || halfAfter ? 0.5 : 0)) * size;
  }
  const [ending] =
    scanner.take(String.raw`([之以]后|后(?![台端续勤])|[之以]?内(?![部容测审存])|later\b|from\s+now\b)`) ?? [];
  if (minutes === 0 || !(ending || isAnnounced)) return undefined;
  // 三天内 and 三天后下午3点 count days on the calendar.
  const isInDays = minutes % DAY_MINUTES === 0 && !scanner.sees("(?<=小时[之以]?[后内])");
  if (isInDays && (ending?.endsWith("内") || readTimeOfDay(scanner))) return undefined;
  return { at: now + Math.round(minutes * MINUTE_MS), hasTime: true, hasDay: true };
}

function readDayAndTime(scanner: Scanner, now: number, calendar: Calendar): Reading | undefined {
  const { timeZone } = calendar;
  const today = dayOf(now, timeZone);
  let date = readDate(scanner, today, calendar);
  if (!date && scanner.take(VAGUE)) {
    const isMeantAsTime = scanner.sees(String.raw`$|[之以]?[前后内]|[\s,]|再`) || readTimeOfDay(scanner);
    if (isMeantAsTime) throw new Unusable("no_day");
    return undefined;
  }
  let time = scanner.attempt(() => scanner.take(date ? String.raw`,|by\b|before\b|` : "") && readTimeOfDay(scanner));
  if (time && !date) {
    // English puts the day last: "3pm on Friday", "at 8 tonight".
    date = scanner.attempt(() => {
      const day = scanner.take(String.raw`on\b|(?=[a-z])`) && readDate(scanner, today, calendar);
      return scanner.sees("['’]s") ? undefined : day;
    });
    const period = date && readPeriod(scanner);
    if (period && period[0] >= 12 && time.minutes < 12 * 60) time = { minutes: time.minutes + 12 * 60, period };
    else if (period) time = { ...time, isBare: false };
  }
  if (time) return { at: placed(time, date, now, timeZone), hasTime: true, hasDay: date !== undefined };
  if (!date) return undefined;
  if (!scanner.sees("[早晚][会报餐饭宴]") && readPeriod(scanner)) throw new Unusable("no_time");
  return { at: timeOn(date.day, 0, timeZone), hasTime: false, hasDay: true };
}

function readTimeOfDay(scanner: Scanner): Time | undefined {
  if (scanner.sees(String.raw`每|every\b|each\b`)) return undefined;
  const time = readTime(scanner);
  if (time) return time;
  const minutes = NAMED_TIMES.find(([pattern]) => scanner.take(pattern))?.[1];
  return minutes === undefined ? undefined : { minutes, period: undefined };
}

function placed({ minutes, isBare }: Time, date: Day | undefined, now: number, timeZone: string): number {
  const today = dayOf(now, timeZone);
  const day = date?.day ?? today;
  const on = (each: number, later: number = 0): number => timeOn(each, minutes + later, timeZone);
  // At one in the morning, 今晚2点 is an hour away.
  if (day === today && minutes >= DAY_MINUTES && on(day - DAY_MS) > now) return on(day - DAY_MS);
  // Once the morning's has gone by, 8点 and 今天8点 can only be the evening's.
  if (isBare && day === today && !date?.otherwise && on(day) <= now && on(day, 12 * 60) > now) return on(day, 12 * 60);
  if (isBare && minutes < (LAST_AMBIGUOUS_HOUR + 1) * 60) throw new Unusable("ambiguous_hour");
  return on(day) > now ? on(day) : on(date ? (date.otherwise ?? day) : day + DAY_MS);
}
