import { range, sortedOnce } from "./recurrence.ts";

// Read here because node-cron tells the next run only from the present moment, and skips times in a DST gap.

export interface Cron {
  /** Minutes since midnight, in order. */
  times: number[];
  daysOfMonth: number[];
  months: number[];
  /** 0 is Sunday. */
  daysOfWeek: number[];
  isEveryHour: boolean;
}

const MONTHS = "january february march april may june july august september october november december".split(" ");
const WEEKDAYS = "sunday monday tuesday wednesday thursday friday saturday".split(" ");

/** Five fields of lists, ranges, steps and names. `L` is the month's last day, given as -1. */
export function readCron(line: string): Cron | undefined {
  const fields = line.split(" ");
  if (fields.length !== 5) return undefined;
  const [minute = "", hour = "", day = "", month = "", weekday = ""] = fields;
  const minutes = readField(minute, 0, 59);
  const hours = readField(hour, 0, 23);
  const daysOfMonth = day === "l" ? [-1] : readField(day === "?" ? "*" : day, 1, 31);
  const months = readField(month, 1, 12, MONTHS);
  const daysOfWeek = readField(weekday === "?" ? "*" : weekday.replace(/(?<!sun)-sun(?:day)?/, "-7"), 0, 7, WEEKDAYS);
  if (!minutes || !hours || !daysOfMonth || !months || !daysOfWeek) return undefined;
  return {
    times: hours.flatMap((each) => minutes.map((past) => each * 60 + past)),
    daysOfMonth,
    months,
    daysOfWeek: sortedOnce(daysOfWeek.map((each) => each % 7)),
    isEveryHour: hours.length === 24,
  };
}

/** Classic cron runs such a line on either kind of day, node-cron only when both match. */
export function setsBothDays({ daysOfMonth, daysOfWeek }: Cron): boolean {
  return daysOfMonth.length < 31 && daysOfWeek.length < 7;
}

function readField(field: string, least: number, most: number, names: string[] = []): number[] | undefined {
  const numberOf = (word: string): number => {
    if (/^\d+$/.test(word)) return Number(word);
    const index = names.findIndex((name) => name === word || name.slice(0, 3) === word);
    return index < 0 ? Number.NaN : least + index;
  };
  const values: number[] = [];
  for (const item of field.split(",")) {
    const [isRead, from, to, step] = /^(?:\*|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(item) ?? [];
    const first = from ? numberOf(from) : least;
    const last = to ? numberOf(to) : from && !step ? first : most;
    const stride = Number(step ?? 1);
    // A step wider than its field, as in */90, does not do what its writer thinks.
    const isInRange = least <= first && first <= last && last <= most && stride >= 1 && stride <= most - least + 1;
    if (!isRead || !isInRange) return undefined;
    values.push(...range(first, last, stride));
  }
  return sortedOnce(values);
}
