import { isWork, type Span } from "../../board/reports/timeline.ts";

export interface TimeScale {
  from: number;
  to: number;
  /** From 0 to 100. */
  at: (time: number) => number;
  /** The stretches that are drawn shorter than they were. */
  folds: { from: number; to: number }[];
}

const FOLDED_SHARE = 0.2;

/** True to scale while anyone works. A stretch in which nobody does is cut down, so that a night leaves room for the work. */
export function timeScale(spans: Span[]): TimeScale {
  const from = spans.reduce((least, span) => Math.min(least, span.from), Number.POSITIVE_INFINITY);
  const to = spans.reduce((most, span) => Math.max(most, span.to), from + 1);
  const gaps: TimeScale["folds"] = [];
  let reached = from;
  for (const span of [...spans.filter(isWork).sort((a, b) => a.from - b.from), { from: to, to }]) {
    if (span.from > reached) gaps.push({ from: reached, to: span.from });
    reached = Math.max(reached, span.to);
  }
  const worked = gaps.reduce((rest, gap) => rest - (gap.to - gap.from), to - from);
  const long = gaps.filter((gap) => gap.to - gap.from > worked * FOLDED_SHARE).length;
  const longest = worked * Math.min(FOLDED_SHARE, 1 / Math.max(1, long));
  const folds = worked > 0 ? gaps.filter((gap) => gap.to - gap.from > longest) : [];
  const drawn = (time: number): number =>
    folds.reduce((length, fold) => {
      const passed = Math.max(0, Math.min(time, fold.to) - fold.from);
      return length - passed * (1 - longest / (fold.to - fold.from));
    }, time - from);
  const whole = drawn(to);
  return { from, to, folds, at: (time) => (100 * drawn(time)) / whole };
}
