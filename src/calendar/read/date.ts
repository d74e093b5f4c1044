import { DAY_MS } from "../../base/time.ts";
import { holidayFrom, isWorkingDay } from "../holidays.ts";
import type { Calendar } from "../recurrence.ts";
import { ENGLISH_DAY, WEEK, WORKDAY, weekdayFrom } from "./days.ts";
import { AMOUNT, amountFrom } from "./interval.ts";
import { NUMBER, numberFrom, type Scanner, Unusable } from "./scanner.ts";

// Days here are wall times: a zone's midnight, written as if it were UTC.

export interface Day {
  day: number;
  /** The day meant if the time has passed on `day`: 周五9点, said on Friday at noon. */
  otherwise?: number;
}

const NEAR_DAYS: [pattern: string, days: number][] = [
  ["大后天", 3],
  [String.raw`后天|(?:the\s+)?day\s+after\s+tomorrow\b`, 2],
  [String.raw`明[天日]|明儿个?|明(?=[早晚])|tomorrow\b|tmrw?\b`, 1],
  [String.raw`今[天日]|今儿个?|今(?=[早晚夜])|today\b|to(?=night\b)|this(?=\s+(?:morning|afternoon|evening))`, 0],
  [String.raw`昨[天日]|昨(?=晚)|yesterday\b`, -1],
  ["前天", -2],
];
const WHICH = String.raw`(下下|下|本|这|上|(?:next|this|last)\b)一?个?\s*`;
const STEPS: Record<string, number> = { 下下: 2, 下: 1, next: 1, 本: 0, 这: 0, this: 0, 上: -1, last: -1 };
const YEARS: Record<string, number> = { 去: -1, 今: 0, 明: 1, 后: 2 };
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const ENGLISH_MONTH = String.raw`(${MONTHS.join("|")})(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?\b\.?`;
const ENGLISH_DATE = String.raw`(\d\d?)(?:st|nd|rd|th)?\b(?!:|\s*[ap]m\b)`;
const WEEKDAY = String.raw`(?:${WEEK}([一二三四五六日天]|[1-7](?![:点]|\d[:点]))|${ENGLISH_DAY})`;
const END_OF = String.raw`(?:the\s+)?end\s+of\s+(?:the\s+)?`;
/** The holiday data has no names, so each festival is known by the earliest date on which its days off can begin. */
const FESTIVALS: Record<string, string> = {
  元旦: "01-01",
  春节: "01-18",
  清明: "04-01",
  五一: "05-01",
  端午: "05-25",
  中秋: "09-05",
  国庆: "10-01",
};
/** A date that went by this recently is more likely a slip than next year's. */
const RECENT_DAYS = 30;

export function readDate(scanner: Scanner, today: number, calendar: Calendar): Day | undefined {
  const read = (): Day | undefined =>
    scanner.attempt(() => readNear(scanner, today)) ??
    scanner.attempt(() => readCounted(scanner, today, calendar)) ??
    scanner.attempt(() => readAfterFestival(scanner, today, calendar)) ??
    scanner.attempt(() => readInMonth(scanner, today)) ??
    scanner.attempt(() => readInEnglish(scanner, today)) ??
    scanner.attempt(() => readInWeek(scanner, today));
  const first = read();
  // People name a day twice, as in 1月5日（周二）. Both must agree.
  const second = first && scanner.attempt(() => scanner.take("[(,]?") && read());
  if (!first || !second) return first;
  scanner.take(String.raw`\)`);
  const [loose, firm] = isWeekly(second) ? [second, first] : [first, second];
  const agrees = isWeekly(loose) ? weekdayOf(loose.day) === weekdayOf(firm.day) : loose.day === firm.day;
  if (!agrees) throw new Unusable("two_days");
  return { day: firm.day };
}

function isWeekly({ day, otherwise }: Day): boolean {
  return otherwise === day + 7 * DAY_MS;
}

function readNear(scanner: Scanner, today: number): Day | undefined {
  const days = NEAR_DAYS.find(([pattern]) => scanner.take(pattern))?.[1];
  return days === undefined ? undefined : { day: today + days * DAY_MS };
}

/** 三天后, 两周内, 3个工作日内, "in a month". */
function readCounted(scanner: Scanner, today: number, calendar: Calendar): Day | undefined {
  const units = String.raw`(工作日|${WORKDAY})|(天|days?\b)|(${WEEK}|weeks?\b)|((?<=个)月|months?\b)`;
  const count = String.raw`(${AMOUNT}|an?\b)\s*个?\s*(?:${units})`;
  const [amount, workdays, days, weeks] =
    scanner.take(String.raw`(?:(?:with)?in\b|过)\s*${count}(?:[之以]?后)?`) ??
    scanner.take(String.raw`${count}\s*(?:[之以]?[后内]|later\b|from\s+now\b)`) ??
    (scanner.take(String.raw`下一?个工作日|(?:the\s+)?next\s+${WORKDAY}`) ? ["1", "workdays"] : []);
  if (!amount) return undefined;
  const left = /^an?$/.test(amount) ? 1 : amountFrom(amount);
  if (!Number.isInteger(left)) throw new Unusable("unreadable");
  if (days || weeks) return { day: today + left * (weeks ? 7 : 1) * DAY_MS };
  if (!workdays) return { day: Math.min(inMonth(today, left, new Date(today).getUTCDate()), inMonth(today, left, -1)) };
  return { day: workingDaysOn(today, left, calendar) };
}

/** 春节后第一个工作日. */
function readAfterFestival(scanner: Scanner, today: number, calendar: Calendar): Day | undefined {
  const [name, nth = ""] =
    scanner.take(`(${Object.keys(FESTIVALS).join("|")})节?(?:假期)?[之以过]?后的?第(${NUMBER})个工作日`) ?? [];
  if (!name) return undefined;
  const thisYear = new Date(today).getUTCFullYear();
  for (const year of [thisYear, thisYear + 1]) {
    const holiday = holidayFrom(`${year}-${FESTIVALS[name]}`, calendar);
    const day = holiday && workingDaysOn(holiday, numberFrom(nth), calendar);
    if (!day) break;
    if (day >= today) return { day };
  }
  throw new Unusable("no_day");
}

function workingDaysOn(from: number, count: number, calendar: Calendar): number {
  let day = from;
  for (let left = count; left > 0; ) {
    day += DAY_MS;
    if (isWorkingDay(new Date(day).toISOString().slice(0, 10), calendar)) left--;
  }
  return day;
}

/** 2027-01-05, 明年1月5日, 下个月5号, 月底, 年底, 15号. */
function readInMonth(scanner: Scanner, today: number): Day | undefined {
  const digits = scanner.take(String.raw`(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)(?:t(?=\d))?`);
  if (digits) return dated(today, Number(digits[0]), Number(digits[1]), Number(digits[2]));
  const [inDigits, near] = scanner.take(String.raw`(?:(\d{4})\s*|([去今明后]))年`) ?? [];
  const thisYear = new Date(today).getUTCFullYear();
  const year = inDigits ? Number(inDigits) : near ? thisYear + (YEARS[near] as number) : undefined;
  if (scanner.take(year ? "年?[底末]" : "年[底末]")) return dated(today, year ?? thisYear, 12, -1);

  const [month, which] = scanner.take(String.raw`(?:(${NUMBER})\s*|${WHICH})月份?的?`) ?? [];
  const hasMonth = Boolean(month ?? which);
  if (year && !month) return undefined;
  const isLast = scanner.take(hasMonth ? "月?[底末]|最后一天" : "月[底末]");
  const suffix = hasMonth ? String.raw`(?:[日号]|(?=[前之以\s]|$))` : "[日号](?![楼线馆厅门店机位房院会文])";
  const [typed] = isLast ? [] : (scanner.take(String.raw`(${NUMBER})\s*${suffix}`) ?? []);
  if (!isLast && !typed) return undefined;
  const date = typed ? numberFrom(typed) : -1;
  if (month) return dated(today, year, numberFrom(month), date);
  return which || isLast ? monthsOn(today, STEPS[which ?? "本"] as number, date) : nextDated(today, date);
}

/** "Jan 5, 2027", "5th of January", "end of next month", "the 15th". */
function readInEnglish(scanner: Scanner, today: number): Day | undefined {
  const [which, unit] = scanner.take(String.raw`${END_OF}(?:${WHICH})?(month|year)\b`) ?? [];
  const steps = STEPS[which ?? "this"] as number;
  if (unit === "year") return dated(today, new Date(today).getUTCFullYear() + steps, 12, -1);
  if (unit || scanner.take(String.raw`eom\b|month[\s-]end\b`)) return monthsOn(today, steps, -1);
  const [month, date = "-1"] =
    scanner.take(String.raw`${ENGLISH_MONTH}\s*${ENGLISH_DATE}`) ??
    scanner.take(String.raw`(?:the\s+)?${ENGLISH_DATE}\s*(?:of\s+)?${ENGLISH_MONTH}`)?.reverse() ??
    scanner.take(END_OF + ENGLISH_MONTH) ??
    [];
  if (month) {
    const [year] = scanner.take(String.raw`,?\s*(20\d\d)\b`) ?? [];
    return dated(today, year ? Number(year) : undefined, MONTHS.indexOf(month) + 1, Number(date));
  }
  const [alone] = scanner.take(String.raw`the\s+(\d\d?)(?:st|nd|rd|th)\b(?!\s+of\b)`) ?? [];
  return alone ? nextDated(today, Number(alone)) : undefined;
}

/** Weeks begin on Monday, so on a Sunday 下周一 is tomorrow. */
function readInWeek(scanner: Scanner, today: number): Day | undefined {
  const inWeek = (which: string, weekday: number): number =>
    today + ((STEPS[which] as number) * 7 + weekday - weekdayOf(today)) * DAY_MS;
  const ending = scanner.take(`${WHICH}${WEEK}之?内`) ?? scanner.take(String.raw`${END_OF}(?:${WHICH})?week\b|eow\b`);
  if (ending) {
    const friday = inWeek(ending[0] ?? "this", 5);
    return { day: friday < today ? friday + 2 * DAY_MS : friday };
  }
  const [before, chinese, english, after] =
    scanner.take(
      String.raw`(?:${WHICH}(?:(?:${WEEK}的?|week\b)\s*)??)?${WEEKDAY}(?:\s+(?:of\s+)?(next|this)\s+week\b)?`,
    ) ?? [];
  const name = chinese ?? english;
  if (!name) return undefined;
  // "This Monday" is the coming one, while 本周一 may have gone by.
  const which = after ?? (before === "this" ? undefined : before);
  if (which) return { day: inWeek(which, weekdayFrom(name)) };
  const day = today + ((weekdayFrom(name) - weekdayOf(today) + 7) % 7) * DAY_MS;
  return { day, otherwise: day + 7 * DAY_MS };
}

function weekdayOf(day: number): number {
  return new Date(day).getUTCDay() || 7;
}

/** A date some months on, where -1 is the month's last. One that the month lacks runs over into the next. */
function inMonth(day: number, months: number, date: number): number {
  const [year, month] = [new Date(day).getUTCFullYear(), new Date(day).getUTCMonth() + months];
  return date === -1 ? Date.UTC(year, month + 1, 0) : Date.UTC(year, month, date);
}

function monthsOn(day: number, months: number, date: number): Day {
  if (date === 0 || inMonth(day, months, date) > inMonth(day, months, -1)) throw new Unusable("never");
  return { day: inMonth(day, months, date) };
}

function dated(today: number, year: number | undefined, month: number, date: number): Day {
  if (month < 1 || month > 12) throw new Unusable("never");
  const thisYear = new Date(today).getUTCFullYear();
  const isNear = (each: number): boolean => inMonth(Date.UTC(each, 0), month - 1, date) >= today - RECENT_DAYS * DAY_MS;
  return monthsOn(Date.UTC(year ?? [thisYear - 1, thisYear].find(isNear) ?? thisYear + 1, 0), month - 1, date);
}

function nextDated(today: number, date: number): Day {
  return monthsOn(today, date < new Date(today).getUTCDate() ? 1 : 0, date);
}
