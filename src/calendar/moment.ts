import { Refusal } from "../base/refusal.ts";
import type { Language } from "../base/text/locale.ts";
import { withWeekday } from "../base/time.ts";
import { END_OF_WORK, type Moment, type Reading, readOneMoment, START_OF_WORK } from "./read/moment.ts";
import { Scanner, Unusable } from "./read/scanner.ts";
import type { Calendar } from "./recurrence.ts";
import { parseMoment } from "./when.ts";
import { dayOf, timeOn } from "./zone.ts";

// chrono-node 2.10 reads 102 of the 140 moments in test/calendar/phrases.ts, misreads 15, and guesses at 明天3点.

/** `phrase` and `rest` are as typed. */
export interface FoundMoment extends Reading {
  phrase: string;
  rest: string;
}

interface Mention {
  start: number;
  end: number;
  reading: Reading | Unusable;
}

/** In a long text, a time is looked for this near to either end. */
const SEARCHED_CHARS = 200;
const SEPARATORS = /^[\s,，:：。;；、]+|[\s,，:：;；、]+$/g;
/** What makes the time after it mean something else: 每周五, 农历1月5日, 节后第一个周一. */
const QUALIFIER =
  /(?:每个?|(?:第.|最后一)个|[农阴]历|(?:北京|美[东西国]|纽约|伦敦|东京|当地)时间|\b(?:every|each|first|second|third|other))\s*$/i;
/** Words that are a time only where a time is expected: 三点建议, 5号电池, 今日头条, "sat". */
const DOUBTFUL =
  /^(?:[在于]?[\d０-９一二两三四五六七八九十.]+\s*[点时号日]|[今明]日|中午|一?[上下]班|一早|sat|sun|at \d+|the \w+|[\d.]+)$/i;

/** The moment that the whole text names. It may lie in the past. Refuses what it only half understands. */
export function readMoment(typed: string, now: number, calendar: Calendar): Moment {
  const text = typed.trim().replace(/[。.]$/, "");
  const exact = readExact(text, now, calendar);
  if (exact) return exact;
  const mention = mentionAt(text, 0, now, calendar);
  if (mention?.reading instanceof Unusable) throw refusalOf(mention.reading, text);
  if (mention?.end !== text.length) throw new Refusal("usage_bad_time", { value: text.slice(0, 60) });
  return { at: mention.reading.at, hasTime: mention.reading.hasTime };
}

/**
 * The moment that a sentence names, and the sentence without it. One at the very start wins, so that the rest may
 * speak of other times. Refuses what it only half understands, and a choice between several.
 */
export function findMoment(typed: string, now: number, calendar: Calendar): FoundMoment | undefined {
  const text = typed.trim();
  const [word = ""] = /^[+\d]\S*[a-z]\S*(?=\s|$)/i.exec(text) ?? [];
  const exact = readExact(word, now, calendar);
  if (exact) return { ...exact, hasDay: true, phrase: word, rest: without(text, [{ start: 0, end: word.length }]) };

  const all = mentionsIn(text, now, calendar);
  const phraseOf = ({ start, end }: Mention): string => text.slice(start, end).trim();
  // In 整理周五的纪要 the day describes the work.
  const free = all.filter(({ end }) => !/^(?:的|['’]s)/.test(text.slice(end)));
  const deadlines = free.filter((each) => /[前内止]$|^(?:截|最|by|due|before)/i.test(phraseOf(each)));
  const candidates = free.length > 0 ? free : all.filter(({ reading }) => "at" in reading && reading.hasTime);
  const chosen = candidates[0]?.start === 0 ? candidates.slice(0, 1) : deadlines.length === 1 ? deadlines : candidates;
  const [first] = chosen;
  if (!first) return undefined;
  if (first.reading instanceof Unusable) throw refusalOf(first.reading, phraseOf(first));

  // 明天开会，下午3点 names one moment in two places.
  const hour = free.find(({ reading }) =>
    reading instanceof Unusable ? reading.problem === "ambiguous_hour" : !reading.hasDay,
  );
  if (!first.reading.hasTime && hour && chosen.every((each) => each === first || each === hour)) {
    const phrase = `${phraseOf(first)} ${phraseOf(hour)}`;
    return { ...readMoment(phrase, now, calendar), hasDay: true, phrase, rest: without(text, [first, hour]) };
  }
  if (chosen.length > 1) throw new Refusal("moment_several", { phrases: chosen.slice(0, 3).map(phraseOf) });
  return { ...first.reading, phrase: phraseOf(first), rest: free.length > 0 ? without(text, [first]) : text };
}

/** When something that starts at the moment starts: on a day with no time, as work begins. */
export function startOf({ at, hasTime }: Moment, timeZone: string): number {
  return hasTime ? at : timeOn(dayOf(at, timeZone), START_OF_WORK, timeZone);
}

/** When something that is due at the moment is due: on a day with no time, as work ends. */
export function deadlineOf({ at, hasTime }: Moment, timeZone: string): number {
  return hasTime ? at : timeOn(dayOf(at, timeZone), END_OF_WORK, timeZone);
}

/** How people are shown a date: `2027-01-05 10:00 周二`, or `2027-01-05 Tue` for a day with no time. */
export function showMoment(moment: Moment | number, timeZone: string, language: Language): string {
  const { at, hasTime } = typeof moment === "number" ? { at: moment, hasTime: true } : moment;
  const shown = withWeekday(at, timeZone, language);
  return hasTime ? shown : shown.replace(/ \d\d:\d\d/, "");
}

function readExact(text: string, now: number, { timeZone }: Calendar): Moment | undefined {
  const at = parseMoment(text, now, timeZone);
  return at === undefined ? undefined : { at, hasTime: !/^\d{4}[-/]\d\d?[-/]\d\d?$/.test(text.normalize("NFKC")) };
}

function mentionsIn(text: string, now: number, calendar: Calendar): Mention[] {
  const mentions: Mention[] = [];
  for (let start = 0; start < text.length; start++) {
    if (start >= SEARCHED_CHARS) start = Math.max(start, text.length - SEARCHED_CHARS);
    const before = text.slice(Math.max(0, start - 12), start);
    const isMidWord =
      /^(?:[\w./:-]\w|[\d０-９十第][\d０-９一二三四五六七八九十])/.test(before.slice(-1) + text[start]) && start > 0;
    const mention = isMidWord || /\s/.test(text[start] as string) ? undefined : mentionAt(text, start, now, calendar);
    if (!mention) continue;
    const { end, reading } = mention;
    const standsApart = /[\s,，]$/.test(before) && /^(?:[\s,，。]|$)/.test(text.slice(end));
    const followsUnknownDay = /[日天节号周月年]的?$/.test(before) && "at" in reading && !reading.hasDay;
    const [qualifier = ""] = QUALIFIER.exec(before) ?? [];
    if (start === 0 || standsApart || !DOUBTFUL.test(text.slice(start, end).trim()))
      mentions.push(
        qualifier || followsUnknownDay
          ? { start: start - qualifier.length, end, reading: new Unusable("unreadable") }
          : mention,
      );
    start = Math.max(start, end - 1);
  }
  return mentions;
}

function mentionAt(text: string, start: number, now: number, calendar: Calendar): Mention | undefined {
  const scanner = new Scanner(text.slice(start, start + 100));
  try {
    const reading = readOneMoment(scanner, now, calendar);
    return reading && { start, end: start + scanner.position, reading };
  } catch (error) {
    if (error instanceof Unusable) return { start, end: start + scanner.position, reading: error };
    throw error;
  }
}

function without(text: string, spans: { start: number; end: number }[]): string {
  let rest = text;
  for (const { start, end } of [...spans].sort((a, b) => b.start - a.start)) {
    const [before, after] = [rest.slice(0, start), rest.slice(end)];
    rest = before + (/[\s,，]$/.test(before) ? after.replace(/^[ ,，]+/, "") : after);
  }
  return rest.replace(SEPARATORS, "");
}

function refusalOf({ problem }: Unusable, phrase: string): Refusal {
  const value = phrase.slice(0, 60);
  if (problem === "ambiguous_hour") return new Refusal("when_ambiguous_hour");
  if (problem === "never") return new Refusal("usage_no_such_day", { value });
  if (problem === "no_time" || problem === "no_day" || problem === "two_days")
    return new Refusal(`moment_${problem}`, { value });
  return new Refusal("usage_bad_time", { value });
}
