/** `2026-12-25 17:30` in the given zone. Swedish is the locale that writes dates this way. */
export function formatTime(time: number, timeZone: string): string {
  return new Date(time).toLocaleString("sv-SE", { timeZone }).slice(0, 16);
}

export function formatDate(time: number, timeZone: string): string {
  return formatTime(time, timeZone).slice(0, 10);
}
