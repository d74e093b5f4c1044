import assert from "node:assert/strict";
import { forever } from "../support/model-server.ts";
import { type Benchmark, type Finding, percentile, spread } from "./benchmark.ts";
import { flood, sealed, withBareReceiver } from "./load.ts";
import { withServer } from "./server.ts";

const CONNECTIONS = 50;
const SECONDS = 10;
const WARM_UP_SECONDS = 2;
const MOST_PER_SECOND = 13_000;
const CHATS = 20;
export const MOST_ACK_MS = 250;

export const ack: Benchmark = {
  title: `durable acknowledgements over ${CONNECTIONS} connections for ${SECONDS} s, every event a \`/write\``,
  run: (folder) =>
    withServer(folder, forever, async ({ playground, url, board }): Promise<Finding[]> => {
      const chats = Array.from({ length: CHATS }, () => playground.feishu.addGroup().id);
      const requests = Array.from({ length: MOST_PER_SECOND * (SECONDS + WARM_UP_SECONDS) }, (_, n) =>
        sealed(playground, "@_user_1 /write 一篇面向小团队的产品介绍", chats[n % CHATS] as string),
      );
      const tasks = () => board.store.value<number>("SELECT count(*) FROM tasks") ?? 0;
      const measure = async (target: string) => {
        const left = [...requests];
        const warm = await flood(target, left, CONNECTIONS, WARM_UP_SECONDS);
        const before = tasks();
        const result = await flood(target, left, CONNECTIONS, SECONDS);
        return { ...result, handled: tasks() - before, acknowledged: warm.times.length + result.times.length };
      };
      const bare = await withBareReceiver(folder, playground.credentials.encryptKey, measure);
      const ours = await measure(url);
      assert.equal(board.store.value("SELECT count(*) FROM inbox"), ours.acknowledged);
      assert(ours.handled > 0, "no command was handled meanwhile");
      const ratio = ours.perSecond / bare.perSecond;
      return [
        { figures: `bare receiver: ${bare.perSecond.toFixed(0)}/s, ${spread(bare.times)}` },
        {
          figures: `Larkcrew: ${ours.perSecond.toFixed(0)}/s, ${ratio.toFixed(2)} of that, handling ${(ours.handled / SECONDS).toFixed(0)} commands/s meanwhile`,
          target: "at least 0.5",
          isMet: ratio >= 0.5,
        },
        {
          figures: spread(ours.times),
          target: `p99 under ${MOST_ACK_MS} ms`,
          isMet: percentile(ours.times, 99) < MOST_ACK_MS,
        },
      ];
    }),
};
