import { DAY_MS, MINUTE_MS } from "../base/time.ts";
import { readCron } from "./cron.ts";
import { isWorkingDay } from "./holidays.ts";
import { type Calendar, type Days, minutesOf, type Recurrence, range } from "./recurrence.ts";
import { clockOn, dayOf } from "./zone.ts";

/** Two leap days can be eight years apart. */
const HORIZON_DAYS = 8 * 366;

interface Timetable {
  isOn: (day: Date) => boolean;
  /** Minutes since the day's midnight. */
  times: number[];
  /** What runs round the clock also runs in the hour that the clocks repeat. Anything else runs once. */
  isEveryHour: boolean;
}

/** The first occurrence later than `after`, if there is one. */
export function nextTime(recurrence: Recurrence, after: number, calendar: Calendar): number | undefined {
  if (recurrence.kind === "once") return recurrence.at > after ? recurrence.at : undefined;
  if (recurrence.kind === "interval") {
    const step = recurrence.minutes * MINUTE_MS;
    return recurrence.from + (Math.floor((after - recurrence.from) / step) + 1) * step;
  }
  const timetable = timetableOf(recurrence, calendar);
  if (!timetable) return undefined;
  const today = dayOf(after, calendar.timeZone);
  let next = Number.POSITIVE_INFINITY;
  // A day's times may run into the night after it, so the search starts a day early and ends a day late.
  for (let day = today - DAY_MS; day <= Math.min(today + HORIZON_DAYS * DAY_MS, next + DAY_MS); day += DAY_MS) {
    if (!timetable.isOn(new Date(day))) continue;
    const momentsOf = clockOn(day, calendar.timeZone);
    for (const time of timetable.times) {
      const moments = momentsOf(day + time * MINUTE_MS).slice(0, timetable.isEveryHour ? 2 : 1);
      next = Math.min(next, ...moments.filter((moment) => moment > after));
    }
  }
  return Number.isFinite(next) ? next : undefined;
}

function timetableOf(
  recurrence: Extract<Recurrence, { kind: "times" | "cron" }>,
  calendar: Calendar,
): Timetable | undefined {
  if (recurrence.kind === "times") {
    const times = recurrence.times.map(minutesOf);
    return { times, isEveryHour: false, isOn: (day) => isAmong(recurrence.days, day, calendar) };
  }
  const cron = readCron(recurrence.line);
  if (!cron) return undefined;
  const isOn = (day: Date): boolean =>
    cron.months.includes(day.getUTCMonth() + 1) &&
    cron.daysOfWeek.includes(day.getUTCDay()) &&
    isDayOfMonth(cron.daysOfMonth, day);
  return { times: cron.times, isEveryHour: cron.isEveryHour, isOn };
}

function isAmong(days: Days, day: Date, calendar: Calendar): boolean {
  const isWorked = (date: Date): boolean => isWorkingDay(date.toISOString().slice(0, 10), calendar);
  switch (days.kind) {
    case "every_day":
      return true;
    case "working_days":
      return isWorked(day);
    case "days_off":
      return !isWorked(day);
    case "days_of_week":
      return days.days.includes(day.getUTCDay() || 7);
    case "days_of_month":
      return isDayOfMonth(days.days, day);
    case "weekday_of_month": {
      const date = day.getUTCDate();
      const isNth = days.nth === -1 ? date + 7 > lastOfMonth(day) : Math.ceil(date / 7) === days.nth;
      return isNth && (day.getUTCDay() || 7) === days.day;
    }
    case "cycle": {
      const into = ((day.getTime() - Date.parse(days.from)) / DAY_MS) % days.length;
      return days.weekdays.length > 0 ? into >= 0 && days.weekdays.includes(into + 1) : into === 0;
    }
    case "working_day_of_month": {
      const dates = range(1, lastOfMonth(day));
      if (days.which === "last") dates.reverse();
      return day.getUTCDate() === dates.find((date) => isWorked(new Date(new Date(day).setUTCDate(date))));
    }
  }
}

function isDayOfMonth(days: number[], day: Date): boolean {
  return days.includes(day.getUTCDate()) || (days.includes(-1) && day.getUTCDate() === lastOfMonth(day));
}

function lastOfMonth(day: Date): number {
  return new Date(Date.UTC(day.getUTCFullYear(), day.getUTCMonth() + 1, 0)).getUTCDate();
}
