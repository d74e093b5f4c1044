import { DAY_MS, MINUTE_MS, offsetAt } from "../base/time.ts";

// A "wall" time is a zone's local time, written as if it were UTC.

/** The wall time at which the day of `time` began. */
export function dayOf(time: number, timeZone: string): number {
  return Math.floor((time + offsetAt(time, timeZone)) / DAY_MS) * DAY_MS;
}

/**
 * For wall times on `day` and in the night after it: when the clocks show them. That is twice in the hour that they
 * repeat. A time that they skip comes as much later, so that 02:30 becomes 03:30 and the day's run is not lost.
 */
export function clockOn(day: number, timeZone: string): (wall: number) => number[] {
  const before = offsetAt(day - DAY_MS, timeZone);
  const after = offsetAt(day + 2 * DAY_MS, timeZone);
  if (before === after) return (wall) => [wall - before];
  return (wall) => {
    const offsets = [before, after].filter((offset) => offsetAt(wall - offset, timeZone) === offset);
    return (offsets.length > 0 ? offsets : [before]).map((offset) => wall - offset);
  };
}

/** When the clocks first show `minutes` past the start of the wall day. */
export function timeOn(day: number, minutes: number, timeZone: string): number {
  return clockOn(day, timeZone)(day + minutes * MINUTE_MS)[0] as number;
}
