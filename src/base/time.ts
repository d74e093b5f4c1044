export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

const formats = new Map<string, Intl.DateTimeFormat>();

/** `2026-12-25 17:30` in the given zone. Swedish is the locale that writes dates this way. */
export function formatTime(time: number, timeZone: string): string {
  const format =
    formats.get(timeZone) ?? new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short", timeStyle: "short" });
  formats.set(timeZone, format);
  return format.format(time);
}

export function formatDate(time: number, timeZone: string): string {
  return formatTime(time, timeZone).slice(0, 10);
}

const offsetFormats = new Map<string, Intl.DateTimeFormat>();

/** How far the zone's clocks are ahead of UTC at that time. */
export function offsetAt(time: number, timeZone: string): number {
  const format = offsetFormats.get(timeZone) ?? new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  offsetFormats.set(timeZone, format);
  const [, sign, hours = 0, minutes = 0] = /GMT([+−-])(\d\d):(\d\d)/.exec(format.format(time)) ?? [];
  return (sign === "+" ? 1 : -1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

/** `2026-12-25 17:30 Friday`, for a model, which cannot be trusted to work out a weekday. */
export function formatMoment(time: number, timeZone: string): string {
  const moment = formatTime(time, timeZone);
  return `${moment} ${WEEKDAYS[new Date(moment.slice(0, 10)).getUTCDay()]}`;
}

/** `2027-01-05 10:00 周二`, for people. */
export function withWeekday(time: number, timeZone: string, language: string): string {
  return `${formatTime(time, timeZone)} ${new Date(time).toLocaleDateString(language, { timeZone, weekday: "short" })}`;
}
