import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { type Benchmark, median } from "./benchmark.ts";
import { usageOf } from "./load.ts";
import { withServer } from "./server.ts";

const MINUTES = 10;
const CHATS = 10;
const EVERY_MS = 500;
/** The collector's own ups and downs are about this large. */
const MOST_GROWTH = 1.1;

export const soak: Benchmark = {
  title: `${MINUTES} minutes of requests, two a second, each written, reviewed, approved and delivered`,
  run: (folder) =>
    withServer(
      folder,
      () => undefined,
      async ({ playground, url, board, pid, model }) => {
        const { feishu } = playground;
        await playground.connect(`${url}/feishu/webhook`);
        const places = Array.from({ length: CHATS }, (_, n) => ({
          chat: feishu.addGroup(),
          from: feishu.addPerson(`第${n}位`),
        }));
        const samples: (ReturnType<typeof usageOf> & { minute: number })[] = [];
        const start = performance.now();
        for (let n = 0; performance.now() - start < MINUTES * 60_000; n++) {
          const place = places[n % CHATS] as (typeof places)[0];
          if (n >= CHATS) await feishu.say({ ...place, text: `@bot 通过 T${n - CHATS + 1}` });
          await feishu.say({ ...place, text: `@bot /write 第 ${n} 篇` });
          model.requests.length = 0;
          await sleep(EVERY_MS);
          samples.push({ ...usageOf(pid), minute: Math.floor((performance.now() - start) / 60_000) + 1 });
        }
        const delivered = board.store.value<number>("SELECT count(*) FROM deliveries WHERE state = 'sent'") ?? 0;
        assert(delivered > samples.length * 0.9, `only ${delivered} of ${samples.length} were delivered`);
        const byMinute = (key: "rss" | "handles") =>
          Array.from({ length: MINUTES }, (_, at) =>
            median(samples.filter(({ minute }) => minute === at + 1).map((sample) => sample[key])),
          );
        return [
          { figures: `${delivered} deliveries` },
          ...(["rss", "handles"] as const).map((key) => {
            const series = byMinute(key);
            return {
              figures: `${key === "rss" ? "MB" : "open handles"} by minute: ${series.map((value) => value.toFixed(0)).join(", ")}`,
              target: "the last minute within 10% of the third",
              isMet: (series.at(-1) as number) <= (series[2] as number) * MOST_GROWTH,
            };
          }),
        ];
      },
    ),
};
