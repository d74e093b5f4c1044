import { setTimeout as sleep } from "node:timers/promises";
import { forever } from "../support/model-server.ts";
import { type Benchmark, percentile, spread } from "./benchmark.ts";
import { flood, sealed, withBareReceiver } from "./load.ts";
import { withServer } from "./server.ts";

const COMMANDS = 300;
const MOST_MS = 50;

export const reply: Benchmark = {
  title: "from posting a `/write` to its card reaching Feishu, one at a time",
  run: (folder) =>
    withServer(folder, forever, async ({ playground, url }) => {
      const { feishu, credentials } = playground;
      await playground.connect(`${url}/feishu/webhook`);
      const chats = Array.from({ length: 10 }, () => feishu.addGroup());
      let arrived = () => {};
      feishu.intercept(({ name }) => void (name === "reply" && arrived()));
      const times: number[] = [];
      for (let n = 0; n < COMMANDS; n++) {
        const card = new Promise<void>((resolve) => {
          arrived = resolve;
        });
        const posting = {
          from: feishu.addPerson(`第${n}位`),
          chat: chats[n % chats.length],
          text: "@bot /write 产品介绍",
        };
        const start = performance.now();
        await Promise.all([feishu.say(posting), card.then(() => times.push(performance.now() - start))]);
        await sleep(40);
      }
      const requests = Array.from({ length: COMMANDS }, () => sealed(playground, "早上好", feishu.group.id));
      const bare = await withBareReceiver(folder, credentials.encryptKey, (target) => flood(target, requests, 1, 10));
      return [
        { figures: `a bare receiver's acknowledgement alone: ${spread(bare.times)}` },
        { figures: spread(times), target: `p99 at most ${MOST_MS} ms`, isMet: percentile(times, 99) <= MOST_MS },
      ];
    }),
};
