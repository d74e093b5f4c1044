import { DAY_MINUTES } from "../recurrence.ts";
import { AND, NUMBER, numberFrom, type Scanner, THROUGH, Unusable } from "./scanner.ts";

/** The hours that a word for part of the day can mean, from the first up to the last. 24 is the midnight after. */
export type Period = readonly [first: number, last: number];

const PERIODS: [pattern: string, period: Period][] = [
  ["凌晨", [0, 7]],
  [String.raw`早上|早晨|清晨|上午|早|mornings?\b`, [1, 12]],
  ["中午", [10, 14]],
  [String.raw`下午|午后|afternoons?\b`, [12, 20]],
  [String.raw`傍晚|evenings?\b`, [16, 23]],
  [String.raw`晚上|晚间|夜里|夜间|夜晚|深夜|半夜|午夜|晚|夜|night(?:s|ly)?\b`, [17, 28]],
];
const AM: Period = [0, 11];
const PM: Period = [12, 23];
/** A bare 9点 is the morning's, as on a timetable. A bare 3点 is more likely the afternoon's, but not surely. */
export const LAST_AMBIGUOUS_HOUR = 6;

const MERIDIEM = String.raw`(?:\s*([ap])\.?m\b\.?)`;
// What follows may begin like minutes: 9点半导体, 9点10条, 9点30分析.
const CHINESE_MINUTES = String.raw`半(?!导体|年)钟?|\s半(?=\s|$)|[一三]刻|${NUMBER}\s?分钟|\s?${NUMBER}\s?分(?![析享类钟])|(?:\d\d(?!\d)|[二三四五]?十[一二三四五六七八九]?|零[一二三四五六七八九])(?![一二三四五六七八九个条篇份张大])|${NUMBER}(?=\s|$)`;

/** Times are minutes since the day's midnight. */
export type Clock = { times: number[] } | { from: number; to: number };

export interface Time {
  minutes: number;
  period: Period | undefined;
  /** Nothing says which half of the day is meant, as in 9点. */
  isBare?: boolean;
}

/** A list of times, or the two ends of a stretch of the day. */
export function readClock(scanner: Scanner): Clock | undefined {
  const isBetween = scanner.take(String.raw`between\b`) !== undefined;
  const first = readSureTime(
    scanner,
    undefined,
    isBetween || scanner.sees(String.raw`\d\d?\s*${THROUGH}\s*\d\d?\s*点`),
  );
  if (!first) return undefined;
  const end = scanner.attempt(() => scanner.take(isBetween ? AND : THROUGH) && readSureTime(scanner, first, true));
  if (end) {
    scanner.take("之间|期间");
    return { from: first.minutes, to: end.minutes + (end.minutes <= first.minutes ? DAY_MINUTES : 0) };
  }
  const times = [first];
  for (;;) {
    const next = scanner.attempt(() => scanner.take(`${AND}?`) && readSureTime(scanner, times.at(-1)));
    if (!next) return { times: times.map(({ minutes }) => minutes) };
    times.push(next);
  }
}

/** True for 每晚 or "every morning" with no hour after it. */
export function skipPeriod(scanner: Scanner): boolean {
  return readPeriod(scanner) !== undefined;
}

export function readPeriod(scanner: Scanner): Period | undefined {
  const lead = String.raw`(?:[每的从]|(?:every|each|in\s+the|at)\s+)?`;
  return PERIODS.find(([pattern]) => scanner.take(`${lead}(?:${pattern})`))?.[1];
}

function readSureTime(scanner: Scanner, previous: Time | undefined, isExpected: boolean = false): Time | undefined {
  const time = readTime(scanner, previous, isExpected);
  if (time?.isBare && time.minutes < (LAST_AMBIGUOUS_HOUR + 1) * 60) throw new Unusable("ambiguous_hour");
  return time;
}

export function readTime(scanner: Scanner, previous?: Time, isExpected: boolean = false): Time | undefined {
  return scanner.attempt(() => {
    const before = readPeriod(scanner);
    const isAnnounced = scanner.take(String.raw`at\b|from\b|@`) !== undefined || isExpected;
    scanner.take(String.raw`[的从在每]|every\b`);
    const [word] = scanner.take(String.raw`(noon|midday|midnight)\b`) ?? [];
    if (word) return { minutes: word === "midnight" ? (before ? DAY_MINUTES : 0) : 720, period: undefined };

    const digital = scanner.take(
      String.raw`(\d\d?)\s?(?::\s?|\.)(\d\d)(?::00)?(?![\d:])(?:分(?![析享类]))?${MERIDIEM}?`,
    );
    const groups =
      digital ??
      scanner.take(String.raw`(${NUMBER})\s*[点时]钟?(?:整(?!理)|(${CHINESE_MINUTES}))?${MERIDIEM}?`) ??
      scanner.take(String.raw`(\d\d?)()(?:${MERIDIEM}|\s*o['’]?clock\b)`) ??
      (isAnnounced ? scanner.take(String.raw`(\d\d?)(?![\d:.])`) : undefined);
    if (!groups) return undefined;
    const [hourTyped = "", minuteTyped, meridiem] = groups;
    const [hour, minute] = [numberFrom(hourTyped), minutesFrom(minuteTyped)];
    if (hour > 24 || minute > 59) throw new Unusable("unreadable");

    const after = scanner.sees(String.raw`in\s+the\b|at\s+night\b|(?:every|each)\b`) ? readPeriod(scanner) : undefined;
    const period = meridiem ? (meridiem === "a" ? AM : PM) : (before ?? after);
    if (period) {
      const within = hourWithin(period, hour);
      if (within === undefined) throw new Unusable("unreadable");
      return { minutes: within * 60 + minute, period };
    }
    // In 下午2点和4点 the 下午 serves both.
    const carried = previous?.period && hourWithin(previous.period, hour);
    if (previous && carried !== undefined && carried * 60 + minute > previous.minutes) {
      return { minutes: carried * 60 + minute, period: previous.period };
    }
    const isBare = !digital && !hourTyped.startsWith("0") && hour > 0 && hour < 12;
    return { minutes: hour * 60 + minute, period: undefined, isBare };
  });
}

function hourWithin([first, last]: Period, hour: number): number | undefined {
  const meanings = hour > 12 ? [hour] : hour === 0 ? [0, 24] : [hour % 12, (hour % 12) + 12, (hour % 12) + 24];
  return meanings.find((meaning) => meaning >= first && meaning <= last);
}

function minutesFrom(typed: string = ""): number {
  const number = typed.replace(/[分钟\s]/g, "");
  return { 半: 30, 一刻: 15, 三刻: 45 }[number] ?? numberFrom(number);
}
