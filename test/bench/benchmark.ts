import assert from "node:assert/strict";
import { closeSync, fsyncSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";

export interface Benchmark {
  title: string;
  /** The folder is shared by the whole run, and removed after it. */
  run(folder: string): Promise<Finding[]>;
}

/** One line of the report. Without a target it only gives context. */
export interface Finding {
  figures: string;
  target?: string;
  isMet?: boolean;
}

/** By nearest rank, so the answer is always a real sample. */
export function percentile(samples: number[], rank: number): number {
  assert(samples.length > 0, "nothing was measured");
  return samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * rank) / 100) - 1] as number;
}

export function median(samples: number[]): number {
  return percentile(samples, 50);
}

export function ms(time: number): string {
  return `${time.toFixed(time < 10 ? 2 : time < 100 ? 1 : 0)} ms`;
}

export function spread(samples: number[]): string {
  const ranks = samples.length >= 100 ? [50, 90, 99] : [50, 90];
  const figures = ranks.map((rank) => `p${rank} ${ms(percentile(samples, rank))}`);
  return `${figures.join(", ")}, max ${ms(Math.max(...samples))} of ${samples.length}`;
}

export function timed(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** The floor under every synced commit, which tells a slow disk from slow code. */
export function diskSync(folder: string): Finding {
  const file = openSync(join(folder, "sync-probe"), "w");
  const samples = Array.from({ length: 200 }, () => {
    writeSync(file, Buffer.alloc(4096));
    return timed(() => fsyncSync(file));
  });
  closeSync(file);
  return { figures: `this disk's fsync: ${spread(samples)}` };
}
