import { statfsSync } from "node:fs";
import { availableParallelism, constants, getPriority, setPriority } from "node:os";
import { defineConfig } from "vitest/config";
import { TEST_FILES } from "./test/support/sorting.ts";

/** Every commit of a test's database is an fsync, which costs nothing in memory. A container may have too little. */
function memoryFolder(): string | undefined {
  if (process.platform !== "linux" || process.env.TMPDIR) return undefined;
  const { bavail, bsize } = statfsSync("/dev/shm");
  return bavail * bsize > 2 ** 31 ? "/dev/shm" : undefined;
}

const TMPDIR = memoryFolder();

// The pool's processes give way to everything above them, so busy tests would starve a job past its time cap.
setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

const COMMON = {
  // These only bound a hang, with room for a core that three workers share. No test asserts on speed.
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 20_000, interval: 20 } },
  env: TMPDIR ? { TMPDIR } : {},
  experimental: { fsModuleCache: true, fsModuleCachePath: ".cache/vitest" },
};

export default defineConfig({
  test: {
    ...COMMON,
    // A world spends much of its time waiting out Feishu's pacing, so there are more workers than cores.
    maxWorkers: Math.min(availableParallelism() * 3, 8),
    // Loading the program and its SDKs takes seconds, so a worker does it once for all its files.
    projects: Object.entries(TEST_FILES).map(([name, include]) => ({
      test: { ...COMMON, name, include, isolate: name === "mocking" },
    })),
  },
});
