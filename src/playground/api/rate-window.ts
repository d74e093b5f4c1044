/** Counts what happened to each key within a sliding window. */
export class RateWindow {
  readonly #times = new Map<string, number[]>();

  constructor(
    readonly windowMs: number,
    readonly now: () => number,
  ) {}

  /** Takes a place and returns 0, or returns the milliseconds until one is free. */
  take(key: string, limit: number): number {
    const now = this.now();
    const recent = (this.#times.get(key) ?? []).filter((time) => time <= now && now - time < this.windowMs);
    if (recent.length >= limit) return (recent[0] ?? now) + this.windowMs - now;
    this.#times.set(key, [...recent, now]);
    return 0;
  }
}
