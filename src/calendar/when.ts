import { DAY_MS, formatDate, offsetAt } from "../base/time.ts";

const UNIT_SECONDS: Record<string, number> = {
  s: 1,
  秒: 1,
  m: 60,
  min: 60,
  分钟: 60,
  h: 3600,
  小时: 3600,
  d: 86_400,
  天: 86_400,
};
const DAYS_AHEAD: Record<string, number> = { 今天: 0, today: 0, 明天: 1, tomorrow: 1, 后天: 2 };

/** Seconds, from `300`, `90s`, `30m`, `2h` or `1d`. */
export function parseDuration(typed: string): number | undefined {
  const [, amount, unit] = /^(\d{1,9}(?:\.\d+)?)\s*(\D*)$/.exec(typed.normalize("NFKC").trim().toLowerCase()) ?? [];
  const factor = Object.hasOwn(UNIT_SECONDS, unit || "s") ? UNIT_SECONDS[unit || "s"] : undefined;
  return amount && factor ? Math.round(Number(amount) * factor) : undefined;
}

/**
 * A moment, from a date and time (in `timeZone` unless it has an offset), `明天 9:00`, a time of day (the next one),
 * a delay such as `+2h` or `30分钟后`, or Unix seconds.
 */
export function parseMoment(typed: string, now: number, timeZone: string): number | undefined {
  const text = typed.normalize("NFKC").trim().toLowerCase();
  if (/^\d{10}$/.test(text)) return Number(text) * 1000;
  const delay = /^(?:\+|in )?(\d+\s*\D+?)后?$/.exec(text)?.[1];
  const delaySeconds = delay && parseDuration(delay);
  if (delaySeconds) return now + delaySeconds * 1000;

  const pattern =
    /^(?:(\d{4})[-/](\d\d?)[-/](\d\d?)|(今天|明天|后天|today|tomorrow))?[\st]*(?:(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?)?\s*(z|[+-]\d\d:?\d\d)?$/;
  const [, year, month, day, dayWord, hour, minute = "0", second = "0", offset] = pattern.exec(text) ?? [];
  if (!year && !hour) return undefined;
  const today = Date.parse(formatDate(now, timeZone));
  const date = year
    ? Date.UTC(Number(year), Number(month) - 1, Number(day))
    : today + (DAYS_AHEAD[dayWord ?? ""] ?? 0) * DAY_MS;
  const isRealDate =
    !year || (new Date(date).getUTCMonth() === Number(month) - 1 && new Date(date).getUTCDate() === Number(day));
  if (!isRealDate || Number(hour ?? 0) > 23 || Number(minute) > 59 || Number(second) > 59) return undefined;
  const wall = date + ((Number(hour ?? 0) * 60 + Number(minute)) * 60 + Number(second)) * 1000;
  if (offset) return Date.parse(new Date(wall).toISOString().replace("Z", offset.toUpperCase())) || undefined;
  const moment = fromWallClock(wall, timeZone);
  return !year && !dayWord && moment <= now ? fromWallClock(wall + DAY_MS, timeZone) : moment;
}

/** `wall` is a zone's local time, written as if it were UTC. The second pass settles a change of offset in between. */
export function fromWallClock(wall: number, timeZone: string): number {
  return wall - offsetAt(wall - offsetAt(wall, timeZone), timeZone);
}

/** Today in the zone, and when it ends. */
export function budgetDay(now: number, timeZone: string): { day: string; endsAt: number } {
  const day = formatDate(now, timeZone);
  return { day, endsAt: fromWallClock(Date.parse(day) + DAY_MS, timeZone) };
}
