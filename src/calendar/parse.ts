import { DAY_MS, MINUTE_MS, offsetAt } from "../base/time.ts";
import { readCron, setsBothDays } from "./cron.ts";
import { nextTime } from "./next.ts";
import { ENGLISH_DAY, readDays } from "./read/days.ts";
import { readInterval } from "./read/interval.ts";
import { readDelay } from "./read/moment.ts";
import { NUMBER, Scanner, THROUGH, Unusable } from "./read/scanner.ts";
import { type Clock, readClock, skipPeriod } from "./read/times.ts";
import {
  type Calendar,
  DAY_MINUTES,
  type Days,
  type Parsed,
  type Problem,
  type Recurrence,
  range,
  sortedOnce,
} from "./recurrence.ts";
import { dayOf } from "./zone.ts";

const LEAST_MINUTES = 5;
const QUOTE = "[\"'`“”‘’「」]";
const CRON_FIELD = String.raw`[\w*?,/-]+`;
/** More of the schedule, in words that are not understood. To take it for the work would run that at the wrong times. */
const UNREAD = [
  String.raw`${THROUGH}\s*${NUMBER}|[:.]\d|${NUMBER}\s*(?:分(?![析享类钟])|[点时]|:\d|[ap]m\b)`,
  String.raw`[,(]?\s*(?:除了|除周|节假日(?:除外|不)|北京时间|(?:except|until|utc|gmt|[ecmp][sd]t|[ap]m)\b)`,
  String.raw`(?:[,、和]|and\b)\s*(?:每|周[一二三四五六日末]|every\b|\d)|(?:every|each)\b|on\s+(?:the\s+\d|\w+days?\b)`,
  String.raw`\(?(?:工作日|周末|(?:周|星期)[一二三四五六日][周一二三四五六日到至、]*)(?:[\s)]|$)`,
  String.raw`[之以]?[前后](?:[\s/,]|$)`,
].join("|");

/** After a time of day with no days, these make it a single moment. */
const ONE_DAY = String.raw`(?:tomorrow|today|tonight)\b(?!['’])|(?:next|this)\s+${ENGLISH_DAY}`;
const FIRST_DAY = String.raw`,?\s*(?:[从自].{2,12}(?:开始|起)|starting\b|from\b)`;

/** What stands in for a part that a phrase leaves out. `days` is null where no days can be assumed. */
export interface Fallback {
  days?: Days | null;
  /** Minutes since midnight. */
  times?: number[];
}

/** Reads the recurrence that `text` begins with. `phrase` and `rest` are as typed. */
export function parseRecurrence(text: string, now: number, calendar: Calendar, fallback: Fallback = {}): Parsed {
  const typed = text.trim();
  const isQuoted = new RegExp(`^${QUOTE}`).test(typed);
  const [, inside = typed, outside = ""] = (isQuoted && new RegExp(`^.(.*?)${QUOTE}(.*)$`, "s").exec(typed)) || [];
  const scanner = new Scanner(inside);
  try {
    const recurrence = readCronLine(scanner) ?? readPhrase(scanner, now, calendar, fallback);
    const [phrase, unread] = [inside.slice(0, scanner.position).trim(), inside.slice(scanner.position)];
    if (isQuoted && unread.trim() !== "") return { problem: "unreadable" };
    if (nextTime(recurrence, now, calendar) === undefined) return { problem: "never" };
    return { recurrence, phrase, rest: (unread + outside).replace(/^[\s,，:：。;；、]+/, "") };
  } catch (error) {
    if (error instanceof Unusable) return { problem: error.problem as Problem };
    throw error;
  }
}

function readCronLine(scanner: Scanner): Recurrence | undefined {
  const [fields] = scanner.take(String.raw`((?:[\d*][\d*,/-]*\s+){2}(?:${CRON_FIELD}\s+){2}${CRON_FIELD})`) ?? [];
  if (!fields) return undefined;
  const line = fields.replace(/\s+/g, " ");
  const cron = readCron(line);
  // With a sixth field the first is seconds, and every other would be misread.
  if (!cron || scanner.sees(String.raw`(?:[\d*?,/-]|mon|tue|wed|thu|fri|sat|sun)+(?:\s|$)`))
    throw new Unusable("unreadable");
  if (setsBothDays(cron)) throw new Unusable("ambiguous_days");
  checkGaps(cron.times);
  return { kind: "cron", line };
}

/** Days, times and an interval, each at most once and in any order. */
function readPhrase(scanner: Scanner, now: number, calendar: Calendar, fallback: Fallback): Recurrence {
  // 1小时后 begins like an interval, and is one moment.
  if (scanner.attempt(() => readDelay(scanner, now))) throw new Unusable("unreadable");
  let days: Days | undefined;
  let clock: Clock | undefined;
  let interval: number | undefined;
  const readPart = (): object | number | undefined => {
    if (scanner.position > 0) scanner.take(",");
    const newInterval = interval === undefined ? readInterval(scanner) : undefined;
    interval ??= newInterval;
    const newDays = days ? undefined : scanner.attempt(() => readWholeDays(scanner));
    days ??= newDays;
    const newClock = clock ? undefined : scanner.attempt(() => readClock(scanner));
    clock ??= newClock;
    return newInterval ?? newDays ?? newClock;
  };
  while (scanner.attempt(readPart) !== undefined);
  if (scanner.position === 0) throw new Unusable(skipPeriod(scanner) ? "no_time" : "unreadable");
  scanner.take("左右|准时|各?一次(?!性)");
  const unread = days?.kind === "cycle" ? FIRST_DAY : days ? undefined : ONE_DAY;
  if (scanner.sees(UNREAD) || (unread && scanner.sees(unread))) throw new Unusable("unreadable");

  if (interval === undefined) {
    const times = clock
      ? "times" in clock && clock.times
      : !scanner.sees("[上中下]午|[早晚]上|in\\s+the|(?:morning|afternoon|evening)") && fallback.times;
    if (!times) throw new Unusable("no_time");
    if (!days && fallback.days === null) throw new Unusable("ambiguous_days");
    return atTimes(
      days?.kind === "cycle" ? started(days, times, now, calendar) : (days ?? fallback.days ?? undefined),
      times,
    );
  }
  if (days?.kind === "cycle") throw new Unusable("unreadable");
  if (interval < LEAST_MINUTES) throw new Unusable("too_often");
  if (!Number.isInteger(interval) || (clock && "times" in clock)) throw new Unusable("unreadable");
  if (clock) return atTimes(days, range(clock.from, clock.to, interval));
  const fitsTheDay = DAY_MINUTES % interval === 0;
  if (days && days.kind !== "every_day") {
    if (!fitsTheDay) throw new Unusable("no_time");
    return atTimes(days, range(0, DAY_MINUTES - 1, interval));
  }
  // 每小时 means on the hour. What does not divide the day, or is a whole day, counts from now.
  const midnight = dayOf(now, calendar.timeZone) - offsetAt(now, calendar.timeZone);
  const from = fitsTheDay && interval < DAY_MINUTES ? midnight : now - (now % MINUTE_MS);
  return { kind: "interval", minutes: interval, from };
}

/** A cycle begins with the first of its days whose time is still to come. */
function started(cycle: Extract<Days, { kind: "cycle" }>, times: number[], now: number, calendar: Calendar): Days {
  const weekly: Days | undefined =
    cycle.weekdays.length > 0 ? { kind: "days_of_week", days: cycle.weekdays } : undefined;
  const next = nextTime(atTimes(weekly, times), now, calendar) as number;
  const first = dayOf(next, calendar.timeZone) - (times.every((time) => time >= DAY_MINUTES) ? DAY_MS : 0);
  const sinceMonday = weekly ? (new Date(first).getUTCDay() + 6) % 7 : 0;
  return { ...cycle, from: new Date(first - sinceMonday * DAY_MS).toISOString().slice(0, 10) };
}

/** The words of a recurrence's phrase that name its days. Empty if it names none, or begins with an interval. */
export function daysIn(phrase: string): string {
  const scanner = new Scanner(phrase);
  readClock(scanner);
  const start = scanner.position;
  readDays(scanner);
  return phrase.slice(start, scanner.position).trim();
}

/** After an hour or an interval the days must stand alone: in 每2小时 周末活动汇总 they begin the work. */
function readWholeDays(scanner: Scanner): Days | undefined {
  const isFirst = scanner.position === 0;
  const days = readDays(scanner);
  return isFirst || scanner.sees(String.raw`(?<=\s)|$|[,/\d]`) ? days : undefined;
}

function atTimes(days: Days | undefined, minutes: number[]): Recurrence {
  checkGaps(sortedOnce(minutes.map((time) => time % DAY_MINUTES)));
  const twoDigits = (value: number): string => String(value).padStart(2, "0");
  const times = sortedOnce(minutes).map((time) => `${twoDigits(Math.floor(time / 60))}:${twoDigits(time % 60)}`);
  return { kind: "times", days: days ?? { kind: "every_day" }, times };
}

/** The day's last time is followed by the next day's first. */
function checkGaps(times: number[]): void {
  const following = [...times.slice(1), (times[0] as number) + DAY_MINUTES];
  if (times.some((time, index) => (following[index] as number) - time < LEAST_MINUTES)) throw new Unusable("too_often");
}
