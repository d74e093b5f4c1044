import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { forever } from "../support/model-server.ts";
import { type Benchmark, median, ms, timed } from "./benchmark.ts";
import { homeWithBoard } from "./fixture.ts";
import { withServer } from "./server.ts";

const STARTS = 5;
const MOST_RATIO = 2;

export const start: Benchmark = {
  title: `from launching \`serve\` to its saying that it is ready, medians of ${STARTS}`,
  async run(folder) {
    const homes = [mkdtempSync(join(folder, "home-")), homeWithBoard(folder, 100_000)];
    const times = homes.map((): number[] => []);
    // Alternating, so that a noisy moment falls on both homes alike.
    for (let n = 0; n < STARTS; n++) {
      for (const [at, home] of homes.entries())
        times[at]?.push(await withServer(folder, forever, async ({ startMs }) => startMs, { home, isIdle: true }));
    }
    const [empty = 0, large = 0] = times.map(median);
    const bare = median(Array.from({ length: STARTS }, () => timed(() => execFileSync(process.execPath, ["-e", "0"]))));
    return [
      { figures: `\`node -e 0\`: ${ms(bare)}` },
      { figures: `an empty home: ${ms(empty)}`, target: "at most 1 s", isMet: empty <= 1000 },
      {
        figures: `100,000 tasks: ${ms(large)}, ${(large / empty).toFixed(2)} times`,
        target: `at most ${MOST_RATIO}`,
        isMet: large / empty <= MOST_RATIO,
      },
    ];
  },
};
