import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { forever } from "../support/model-server.ts";
import type { Benchmark } from "./benchmark.ts";
import { usageOf } from "./load.ts";
import { withServer } from "./server.ts";

const IDLE_SECONDS = 60;

export const idle: Benchmark = {
  title: `${IDLE_SECONDS} s with nothing to do`,
  async run(folder) {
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
      { figures: `idle: ${rss.toFixed(0)} MB`, target: "under 150 MB", isMet: rss < 150 },
      {
        figures: `idle: ${share.toFixed(2)}% of a core, and no call to Feishu or the model`,
        target: "under 1%",
        isMet: share < 1,
      },
    ];
  },
};
