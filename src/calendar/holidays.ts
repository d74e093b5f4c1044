import { createRequire } from "node:module";
import type { Calendar } from "./recurrence.ts";

/** Names by date. `workdays` are the weekend days worked in exchange (调休). */
type Published = Record<"holidays" | "workdays", Record<string, string>>;

let published: Published | undefined;

// Only the package's data: its functions read a date in the host's zone, and are a day out west of Greenwich.
function data(): Published {
  published ??= createRequire(import.meta.url)("chinese-days/dist/chinese-days.json") as Published;
  return published;
}

/** `date` is YYYY-MM-DD. In a year without data, Monday to Friday are the working days. */
export function isWorkingDay(date: string, calendar: Calendar): boolean {
  if (calendar.workdays.includes(date)) return true;
  if (calendar.holidays.includes(date)) return false;
  if (Object.hasOwn(data().workdays, date)) return true;
  return !Object.hasOwn(data().holidays, date) && ![0, 6].includes(new Date(date).getUTCDay());
}

/** By National Day, since a New Year's break can spill into a year that has not been published. */
export function hasHolidayData(year: number): boolean {
  return Object.hasOwn(data().holidays, `${year}-10-01`);
}
