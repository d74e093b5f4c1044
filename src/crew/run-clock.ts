const LONGEST_TICK_MS = 1000;
const TICKS_AT_LEAST = 10;

export interface RunClock<Reason> {
  /** Aborts once the run has worked for its limit, or has been held for as long. */
  signal: AbortSignal;
  /** What held the run, if it was being held that took too long. */
  heldBy?: Reason;
  stop(): void;
}

/** Times a run by a monotonic clock. Time for which `hold` gives a reason is counted apart from time at work. */
export function startRunClock<Reason>(limitMs: number, hold: () => Reason | undefined): RunClock<Reason> {
  const expiry = new AbortController();
  const spent = { working: 0, held: 0 };
  let last = performance.now();
  const tick = (): void => {
    const [now, reason] = [performance.now(), hold()];
    spent[reason ? "held" : "working"] += now - last;
    last = now;
    if (Math.max(spent.working, spent.held) < limitMs) return;
    clock.heldBy = reason;
    clock.stop();
    expiry.abort();
  };
  const timer = setInterval(tick, Math.min(limitMs / TICKS_AT_LEAST, LONGEST_TICK_MS));
  const clock: RunClock<Reason> = { signal: expiry.signal, stop: () => clearInterval(timer) };
  return clock;
}
