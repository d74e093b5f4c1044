import { createRequire } from "node:module";
import type * as CronParser from "cron-parser";
import { sortedOnce } from "./recurrence.ts";

export interface Cron {
  /** Minutes since midnight, in order. */
  times: number[];
  daysOfMonth: number[];
  months: number[];
  /** 0 is Sunday. */
  daysOfWeek: number[];
  isEveryHour: boolean;
}

const FIELDS = ["minute", "hour", "dayOfMonth", "month", "dayOfWeek"] as const;
/** What follows the three letters by which cron-parser knows a day or a month. */
const NAME_ENDING = /(?<=\b[a-z]{3})(?:(?:s|nes|rs|ur)?day|r?uary|ch|il|e|y|ust|t?ember|ober)\b/g;

/** Five fields of lists, ranges, steps and names. `L` is the month's last day, given as -1. */
export function readCron(line: string): Cron | undefined {
  const fields = line
    .replace(NAME_ENDING, "")
    .replace(/(?<!sun)-sun/, "-7")
    .split(" ");
  const [minutes, hours, daysOfMonth, months, daysOfWeek] =
    fields.length === FIELDS.length ? fields.map(readField) : [];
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

/** Item by item, because cron-parser refuses a list whose items overlap. */
function readField(field: string, at: number): number[] | undefined {
  if (at === 2 && field === "l") return [-1];
  const { CronExpressionParser } = createRequire(import.meta.url)("cron-parser") as typeof CronParser;
  const readItem = (item: string): number[] => {
    const parsed = CronExpressionParser.parse(FIELDS.map((_, place) => (place === at ? item : "*")).join(" "));
    const { values, min, max } = parsed.fields[FIELDS[at] ?? "minute"];
    // A step wider than its field, as in */90, does not do what its writer thinks.
    if (item === "" || Number(item.split("/")[1]) > max - min + 1) throw new RangeError(item);
    return values as number[];
  };
  try {
    return sortedOnce(field.split(",").flatMap(readItem));
  } catch {
    return undefined;
  }
}
