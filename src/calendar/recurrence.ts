// Schedules and paced plans keep a Recurrence as JSON for good: add kinds, but never rename or reinterpret one.

export type Recurrence =
  /** `times` are `HH:MM` on the calendar's clock. From `24:00` on they fall in the night after the day. */
  | { kind: "times"; days: Days; times: string[] }
  /** Elapsed time, whatever the clocks do. `from` is Unix milliseconds. */
  | { kind: "interval"; minutes: number; from: number }
  | { kind: "cron"; line: string }
  | { kind: "once"; at: number };

export type Days =
  | { kind: "every_day" }
  | { kind: "working_days" }
  | { kind: "days_off" }
  /** 1 is Monday, 7 Sunday. */
  | { kind: "days_of_week"; days: number[] }
  /** -1 is the last. A month without such a day is skipped. */
  | { kind: "days_of_month"; days: number[] }
  | { kind: "working_day_of_month"; which: "first" | "last" }
  /** The `nth` such weekday of each month, where -1 is the last. */
  | { kind: "weekday_of_month"; nth: number; day: number }
  /** Every `length` days from the date `from`; with `weekdays`, on those of each cycle's first week. */
  | { kind: "cycle"; length: number; weekdays: number[]; from: string };

export interface Calendar {
  timeZone: string;
  /** Overrides from the config, as YYYY-MM-DD. */
  holidays: string[];
  workdays: string[];
}

export type Problem = "unreadable" | "no_time" | "ambiguous_hour" | "ambiguous_days" | "too_often" | "never";
export type Parsed = { recurrence: Recurrence; phrase: string; rest: string } | { problem: Problem };

export const DAY_MINUTES = 1440;

export function dependsOnHolidays(recurrence: Recurrence): boolean {
  return (
    recurrence.kind === "times" && ["working_days", "days_off", "working_day_of_month"].includes(recurrence.days.kind)
  );
}

/** `09:30` as minutes since midnight. */
export function minutesOf(time: string): number {
  return Number(time.slice(0, 2)) * 60 + Number(time.slice(3));
}

export function range(first: number, last: number, step: number = 1): number[] {
  return Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, index) => first + index * step);
}

export function sortedOnce(numbers: number[]): number[] {
  return [...new Set(numbers)].sort((a, b) => a - b);
}
