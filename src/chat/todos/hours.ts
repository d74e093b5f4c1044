import { DAY_MS, formatDate, HOUR_MS } from "../../base/time.ts";
import type { Chase } from "../../board/tasks/tasks.ts";
import { type Calendar, isWorkingDay } from "../../calendar/index.ts";
import { minutesOf } from "../../calendar/recurrence.ts";
import { dayOf, timeOn } from "../../calendar/zone.ts";

// When people hear of a deadline: only in working hours, and where it can be at the start or the end of a working
// day, so that what falls due together is said together.

/** The calendar, with the times of day between which people may be called, such as `09:00`. */
export interface Hours extends Calendar {
  from: string;
  until: string;
}

/** What to say now, if anything, and when to look again. */
export interface ChaseStep {
  say?: "soon" | "late";
  next: number;
}

/** A nudge comes at least this long before the deadline, and after the owner first heard of it. */
const MARGIN_MS = HOUR_MS;
/** Longer than any holiday. */
const DAYS_SEARCHED = 31;

export function chaseStep(due: number, { since, isNudged }: Omit<Chase, "at">, now: number, hours: Hours): ChaseStep {
  const [today, dueDay] = [dayOf(now, hours.timeZone), dayOf(due, hours.timeZone)];
  const isInHours = opening(today, hours) <= now && now < closing(today, hours);
  if (due <= now) {
    const next = opening(workingDay(now < opening(today, hours) ? today : today + DAY_MS, 1, hours), hours);
    return isInHours && (today === dueDay || isWorked(today, hours)) ? { say: "late", next } : { next };
  }
  const at = isNudged ? undefined : nudgeTime(due, since, hours);
  if (at === undefined || now < at) return { next: at ?? due };
  if (isInHours) return { say: "soon", next: due };
  // The bot was down at the time, and has come back at night.
  return { next: Math.min(due, opening(now < opening(today, hours) ? today : today + DAY_MS, hours)) };
}

/** The morning of the day; for an early hour or a day off, the end of the working day before; else a last call. */
function nudgeTime(due: number, since: number, hours: Hours): number | undefined {
  const day = dayOf(due, hours.timeZone);
  const morning = opening(day, hours);
  const eve = closing(workingDay(day - DAY_MS, -1, hours), hours) - MARGIN_MS;
  const lastCall = Math.min(due, closing(day, hours)) - MARGIN_MS;
  const onTheDay = lastCall >= morning ? [morning, lastCall] : [];
  const times = isWorked(day, hours) && onTheDay.length > 0 ? onTheDay : [eve, ...onTheDay];
  return times.find((time) => time >= since + MARGIN_MS);
}

function isWorked(day: number, hours: Hours): boolean {
  return isWorkingDay(formatDate(day, "UTC"), hours);
}

function workingDay(from: number, direction: 1 | -1, hours: Hours): number {
  for (let count = 0; count < DAYS_SEARCHED; count++)
    if (isWorked(from + count * direction * DAY_MS, hours)) return from + count * direction * DAY_MS;
  return from;
}

function opening(day: number, hours: Hours): number {
  return timeOn(day, minutesOf(hours.from), hours.timeZone);
}

function closing(day: number, hours: Hours): number {
  return timeOn(day, minutesOf(hours.until), hours.timeZone);
}
