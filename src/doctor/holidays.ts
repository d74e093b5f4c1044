import { join } from "node:path";
import { type Home, shipped } from "../base/paths.ts";
import { DAY_MS, formatDate } from "../base/time.ts";
import { type Calendar, hasHolidayData } from "../calendar/index.ts";
import { type Finding, note, ok } from "./finding.ts";

/** Next year's notice usually comes out in November. */
const WARNING_DAYS = 45;

export function checkHolidays(home: Home, calendar: Calendar, now: number): Finding {
  const yearOf = (time: number): number => Number(formatDate(time, calendar.timeZone).slice(0, 4));
  let year = yearOf(now);
  while (hasHolidayData(year, calendar)) year++;
  if (year > yearOf(now + WARNING_DAYS * DAY_MS)) return ok("holidays", "holidays", { year: String(year - 1) });
  const files = { path: join(home.root, "holidays.yaml"), example: shipped("holidays.yaml") };
  return note("holidays", "no_holidays", "holidays", { year: String(year), ...files });
}
