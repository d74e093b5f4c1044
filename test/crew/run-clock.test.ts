import { expect, onTestFinished, test, vi } from "vitest";
import { startRunClock } from "../../src/crew/run-clock.ts";

test.each([
  ["work alone", [[undefined, 60]], undefined],
  [
    "work on both sides of a long outage",
    [
      [undefined, 20],
      ["outage", 55],
      [undefined, 40],
    ],
    undefined,
  ],
  [
    "an outage as long as the limit",
    [
      [undefined, 50],
      ["outage", 60],
    ],
    "outage",
  ],
] as const)("a run's minute ends after %s, and no sooner", (_case, spans, heldBy) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let hold: string | undefined;
  const clock = startRunClock(60_000, () => hold);
  for (const [reason, seconds] of spans) {
    hold = reason;
    vi.advanceTimersByTime((seconds - 1) * 1000);
    expect(clock.signal.aborted).toBe(false);
    vi.advanceTimersByTime(1000);
  }
  expect([clock.signal.aborted, clock.heldBy]).toEqual([true, heldBy]);
});
