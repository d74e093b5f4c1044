import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { forever } from "../support/model-server.ts";
import { type Benchmark, median, ms, timed } from "./benchmark.ts";
import { homeWithBoard } from "./fixture.ts";
import { usageOf } from "./load.ts";
import { withServer } from "./server.ts";

const STARTS = 5;
const IDLE_SECONDS = 60;

export const idle: Benchmark = {
  title: `start to ready (medians of ${STARTS}), and ${IDLE_SECONDS} s with nothing to do`,
  async run(folder) {
    const startIn = async (home: string) => {
      const times: number[] = [];
      for (let n = 0; n < STARTS; n++)
        times.push(await withServer(folder, forever, async ({ startMs }) => startMs, { home, isIdle: true }));
      return median(times);
    };
    const small = await startIn(mkdtempSync(join(folder, "home-")));
    const large = await startIn(homeWithBoard(folder, 100_000));
    const bare = median(Array.from({ length: STARTS }, () => timed(() => execFileSync(process.execPath, ["-e", "0"]))));
    const rest: Parameters<typeof withServer<{ rss: number; share: number }>>[2] = async ({
      pid,
      playground,
      model,
    }) => {
      await sleep(10_000);
      const [before, calls] = [usageOf(pid), playground.feishu.calls.length];
      await sleep(IDLE_SECONDS * 1000);
      assert.deepEqual([playground.feishu.calls.length, model.requests.length], [calls, 0], "an idle bot made a call");
      const { rss, cpuMs } = usageOf(pid);
      return { rss, share: (cpuMs - before.cpuMs) / (IDLE_SECONDS * 10) };
    };
    const { rss, share } = await withServer(folder, forever, rest, { isIdle: true });
    return [
      { figures: `\`node -e 0\`: ${ms(bare)}` },
      { figures: `start: ${ms(small)}`, target: "at most 1 s", isMet: small <= 1000 },
      { figures: `start with 100,000 tasks, whose every page is checked: ${ms(large)}` },
      { figures: `idle: ${rss.toFixed(0)} MB`, target: "under 150 MB", isMet: rss < 150 },
      {
        figures: `idle: ${share.toFixed(2)}% of a core, and no call to Feishu or the model`,
        target: "under 1%",
        isMet: share < 1,
      },
    ];
  },
};
