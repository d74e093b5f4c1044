import { type Days, range, sortedOnce } from "../recurrence.ts";
import { AMOUNT, amountFrom } from "./interval.ts";
import { AND, NUMBER, numberFrom, type Scanner, THROUGH, Unusable } from "./scanner.ts";

const EVERY = String.raw`(?:(?:每[个逢]?|(?:on\s+)?(?:every|each)\b|on\b)\s*)?`;
const DAILY = String.raw`每一?[天日]|天天|^天|daily\b|(?:(?:every|each)\s*)?day\b(?!\s+off)`;
export const WEEK = "(?:周|星期|礼拜)";
const MONTH = String.raw`(?:每个?)?月的?|(?:(?:every|each)\s+)?month(?:ly)?\b`;
const OF_MONTH = String.raw`\s*of\s+(?:(?:the|every|each)\s+)?month\b`;
const THE = String.raw`(?:(?:on|every)\s+)?(?:the\s+)?`;
export const WORKDAY = String.raw`(?:work(?:ing)?|business)\s*days?\b`;
export const ENGLISH_DAY = String.raw`(mon|tue|wed|thu|fri|sat|sun)(?:day|sday|nesday|rsday|urday|rs?)?s?\b`;
const ENGLISH_DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

const ORDINALS = ["first", "second", "third", "fourth", "fifth"];

const NAMED: [pattern: string, days: Days][] = [
  // 工作日报 and 工作日志 are things to write.
  [`(?:法定)?工作日(?![报志])|${WORKDAY}`, { kind: "working_days" }],
  [String.raw`非工作日|休息日|days?\s+off\b`, { kind: "days_off" }],
  [String.raw`weekdays?\b`, { kind: "days_of_week", days: [1, 2, 3, 4, 5] }],
  [String.raw`周末|weekends?\b`, { kind: "days_of_week", days: [6, 7] }],
];

export function readDays(scanner: Scanner): Days | undefined {
  const rarer = scanner.attempt(() => readCycle(scanner)) ?? scanner.attempt(() => readNthWeekday(scanner));
  if (rarer) return rarer;
  // 工作日每天 and "daily on weekdays" mean the narrower of the two.
  const isDaily = scanner.take(DAILY);
  const days =
    readNamed(scanner) ?? scanner.attempt(() => readWeek(scanner)) ?? scanner.attempt(() => readMonth(scanner));
  if (days) scanner.take("每天");
  if (days || isDaily) return days ?? { kind: "every_day" };
  if (scanner.sees(String.raw`每个?(?:${WEEK}|月)|(?:(?:every|each)\s+)?(?:week|month)(?:ly)?\b`)) {
    throw new Unusable("ambiguous_days");
  }
  return undefined;
}

/** 每两周的周五, 隔周一, 每3天, "every other Monday". Its `from` is left for whoever knows the time of day. */
function readCycle(scanner: Scanner): Days | undefined {
  const [amount, isDays] = scanner.take(
    String.raw`(?:(?:每隔一个?|每?隔|每?双|(?:every|each)\s+other\s+)|(?:每隔?|(?:every|each)\b)\s*(${AMOUNT})\s*个?)(?:(天|日|days?\b)|weeks?\b|(?=${WEEK}|${ENGLISH_DAY}))|(?:biweekly|fortnightly)\b`,
  ) ?? [null];
  const count = amount ? amountFrom(amount) : 2;
  if (amount === null || count === 1) return undefined;
  if (!Number.isInteger(count) || count < 1 || count > 366) throw new Unusable("unreadable");
  if (isDays) return { kind: "cycle", length: count, weekdays: [], from: "" };
  // One 周 may serve twice, as in 每两周五, but 每两周一次 names no day and 每两周9点 only an hour.
  if (!scanner.sees(`${WEEK}(?:[一二三四五六日天](?![次点]))`)) scanner.take(`${WEEK}的?(?:一次)?[,的]?`);
  const week = scanner.attempt(() => readWeek(scanner));
  return { kind: "cycle", length: count * 7, weekdays: week?.days ?? [], from: "" };
}

/** 每月第一个周一, "the last Friday of each month". */
function readNthWeekday(scanner: Scanner): Days | undefined {
  const isMonthFirst = scanner.take(MONTH) !== undefined;
  const [number, word] = scanner.take(`${THE}(?:(?:第(${NUMBER})|(首|最后一))个)`) ?? [];
  const [english] =
    (number ?? word) ? [] : (scanner.take(String.raw`${THE}(${ORDINALS.join("|")}|[1-5](?:st|nd|rd|th)|last)\b`) ?? []);
  const name =
    (number ?? word ?? english) && scanner.take(`${WEEK}([一二三四五六日天1-7])|${ENGLISH_DAY}`)?.find(Boolean);
  if (!name || !(scanner.take(OF_MONTH) || isMonthFirst)) return undefined;
  const typed = (number ?? word ?? english) as string;
  const nth = /最后|last/.test(typed)
    ? -1
    : typed === "首"
      ? 1
      : ORDINALS.indexOf(typed) + 1 || numberFrom(typed.replace(/[a-z]+/, ""));
  return { kind: "weekday_of_month", nth, day: weekdayFrom(name) };
}

function readNamed(scanner: Scanner): Days | undefined {
  return NAMED.find(([pattern]) => scanner.take(`${EVERY}(?:${pattern})`))?.[1];
}

function readWeek(scanner: Scanner): Extract<Days, { kind: "days_of_week" }> | undefined {
  scanner.take(String.raw`每个?${WEEK}的?(?=\s*${WEEK})|(?:(?:every|each)\s+)?week(?:ly)?\b`);
  const [first] = scanner.take(String.raw`${EVERY}${WEEK}\s*([一二三四五六日天]|[1-7](?![:点]|\d[:点]))`) ?? [];
  const [english] = (first ? undefined : scanner.take(EVERY + ENGLISH_DAY)) ?? [];
  if (!first && !english) return undefined;
  // In 周一三点 and 周一 9:00 the number is the hour's.
  const further = first
    ? String.raw`(?:每?${WEEK}([一二三四五六日天1-7])|([一二三四五六日天]|[1-7](?!\d?\s*(?:[:.]\d|[点时]|[ap]m)))(?![点时]))`
    : ENGLISH_DAY;
  const days = [weekdayFrom((first ?? english) as string)];
  for (;;) {
    const [through, ...names] = scanner.take(String.raw`(?:(${THROUGH})|${AND})?\s*${further}`) ?? [];
    const name = names.find(Boolean);
    if (!name) return { kind: "days_of_week", days: sortedOnce(days) };
    const [from, to] = [days.at(-1) as number, weekdayFrom(name)];
    days.push(...(through ? range(from, to < from ? to + 7 : to).map((day) => ((day - 1) % 7) + 1) : [to]));
  }
}

export function weekdayFrom(name: string): number {
  return ENGLISH_DAYS.indexOf(name) + 1 || numberFrom(name) || 7;
}

function readMonth(scanner: Scanner): Days | undefined {
  if (scanner.take("(?:每个?月?)?月[底末]")) return { kind: "days_of_month", days: [-1] };
  const isMonthFirst = scanner.take(MONTH) !== undefined;
  const [which] = scanner.take(String.raw`${THE}(第一|首|最后一|first|last)个?\s*(?:工作日|${WORKDAY})`) ?? [];
  const dates = which ? [] : readDates(scanner);
  if (!which && dates.length === 0) return undefined;
  // "每1号" and "every 15th" can only be monthly; "every 2nd day" and "every 1st Monday" are something else.
  if (!scanner.take(OF_MONTH) && !isMonthFirst && (which || scanner.sees(String.raw`day\b`))) return undefined;
  if (scanner.sees(ENGLISH_DAY)) throw new Unusable("unreadable");
  if (which) return { kind: "working_day_of_month", which: /最后|last/.test(which) ? "last" : "first" };
  if (dates.some((date) => date === 0 || date > 31)) throw new Unusable("never");
  return { kind: "days_of_month", days: sortedOnce(dates) };
}

function readDates(scanner: Scanner): number[] {
  // In "1、15号" the last number's 号 serves them all.
  const chinese = String.raw`(${NUMBER})\s*(?:号|(?<!每\s*${NUMBER}\s*)日|(?=(?:(?:${AND}|${THROUGH})\s*${NUMBER}\s*)+[号日]))`;
  const english = String.raw`(\d\d?)(?:st|nd|rd|th)\b(?:\s+day(?=${OF_MONTH}))?`;
  const date = String.raw`每?${THE}(?:${chinese}|${english}|(第一天|first(?:\s+day)?\b)|(最后一[天日]|月[底末]|last\s+day\b))`;
  const dates: number[] = [];
  for (;;) {
    const groups = scanner.take(String.raw`${dates.length > 0 ? `(?:(${THROUGH})|${AND})?` : "()"}\s*${date}`);
    if (!groups) return dates;
    const [through, inChinese, inEnglish, first] = groups;
    const typed = inChinese ?? inEnglish;
    const next = typed ? numberFrom(typed) : first ? 1 : -1;
    const from = dates.at(-1) ?? 0;
    if (through && next < from && next !== -1) throw new Unusable("unreadable");
    dates.push(...(through ? range(from, next === -1 ? 31 : next) : [next]));
  }
}
