import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type * as Yaml from "yaml";
import { shipped } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { DAY_MS } from "../base/time.ts";
import { type Calendar, range } from "./recurrence.ts";

/** What a holidays.yaml holds. Each entry is a day of its year, `06-09`, or a stretch, `10-01..10-07`. */
export type Years = Record<string, { off: string[]; worked: string[] }>;
type Dates = Pick<Calendar, "holidays" | "workdays">;

let published: Dates | undefined;

// Most commands never ask, and should not wait for the YAML parser to load.
function shippedDates(): Dates {
  if (published) return published;
  const { parse } = createRequire(import.meta.url)("yaml") as typeof Yaml;
  published = datesIn(parse(readFileSync(shipped("holidays.yaml"), "utf8")));
  return published;
}

export function datesIn(years: Years): Dates {
  const listed = (list: "off" | "worked"): string[] =>
    Object.entries(years).flatMap(([year, days]) => days[list].flatMap((entry) => datesOf(year, entry)));
  return { holidays: listed("off"), workdays: listed("worked") };
}

function datesOf(year: string, entry: string): string[] {
  const [from, to = from, more] = entry.split("..").map((day) => `${year}-${day.trim()}`);
  const dates = range(Date.parse(from ?? ""), Date.parse(to ?? ""), DAY_MS).map((time) =>
    new Date(time).toISOString().slice(0, 10),
  );
  // Date.parse takes 02-30 for a day in March.
  if (more || dates[0] !== from || dates.at(-1) !== to) throw new Refusal("bad_holiday", { year, entry });
  return dates;
}

/** `date` is YYYY-MM-DD. In a year without data, Monday to Friday are the working days. */
export function isWorkingDay(date: string, calendar: Calendar): boolean {
  for (const { workdays, holidays } of [calendar, shippedDates()]) {
    if (workdays.includes(date)) return true;
    if (holidays.includes(date)) return false;
  }
  return !isWeekend(date);
}

/** A day worked in exchange for a holiday (调休). */
export function isWorkedWeekend(date: string, calendar: Calendar): boolean {
  return isWeekend(date) && isWorkingDay(date, calendar);
}

function isWeekend(date: string): boolean {
  return [0, 6].includes(new Date(date).getUTCDay());
}

/** The first listed day off in the five weeks from `date`. */
export function holidayFrom(date: string, calendar: Calendar): number | undefined {
  const listed = [...calendar.holidays, ...shippedDates().holidays].map(Date.parse);
  return range(Date.parse(date), Date.parse(date) + 35 * DAY_MS, DAY_MS).find((day) => listed.includes(day));
}

export function hasHolidayData(year: number, calendar: Calendar): boolean {
  return [calendar, shippedDates()].some(({ holidays }) => holidays.some((date) => date.startsWith(`${year}-`)));
}
