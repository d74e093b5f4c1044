import { setTimeout as sleep } from "node:timers/promises";
import { createTask } from "../../src/board/tasks/create.ts";
import { HOST } from "../board/open-board.ts";
import { call, type Script } from "../support/model-server.ts";
import { randomFrom } from "../support/random.ts";
import { MOST_ACK_MS } from "./ack.ts";
import { type Benchmark, percentile, spread } from "./benchmark.ts";
import { flood, sealed, usageOf } from "./load.ts";
import { until, withServer } from "./server.ts";

const RUNS = 200;
const SECONDS = 30;
const MOST_MB = 400;

export const crowd: Benchmark = {
  title: `${RUNS} agent runs at once for ${SECONDS} s, each writing 6 KB after every 3 to 7 s of model time`,
  run(folder) {
    const random = randomFrom(1);
    const script: Script = async ({ step }) => {
      await sleep(3000 + random() * 4000, undefined, { ref: false });
      return call("write_file", { path: `第${step}章.md`, content: `第 ${step} 章的正文。`.repeat(300) });
    };
    const measure: Parameters<typeof withServer>[2] = async ({ playground, url, board, pid, chatId, requester }) => {
      const acknowledge = async (seconds: number) => {
        const times: number[] = [];
        for (const end = performance.now() + seconds * 1000; performance.now() < end; await sleep(20))
          times.push(...(await flood(url, [sealed(playground, "早上好", chatId)], 1, 10)).times);
        return times;
      };
      const quiet = { times: await acknowledge(3), ...usageOf(pid) };
      board.store.transaction(() => {
        for (let n = 0; n < RUNS; n++)
          createTask(board, HOST, { title: "写一本书", assignee: "writer" }, { chatId, requester });
      });
      const times = await acknowledge(SECONDS);
      await until(() => board.store.value("SELECT count(*) FROM runs WHERE ended_at IS NULL") === RUNS);
      const { peakRss } = usageOf(pid);
      return [
        { figures: `with no runs: ${quiet.rss.toFixed(0)} MB; acknowledgements ${spread(quiet.times)}` },
        {
          figures: `peak ${peakRss.toFixed(0)} MB over ${board.store.value("SELECT count(*) FROM steps")} steps`,
          target: `under ${MOST_MB} MB`,
          isMet: peakRss < MOST_MB,
        },
        {
          figures: `acknowledgements ${spread(times)}`,
          target: `p99 under ${MOST_ACK_MS} ms`,
          isMet: percentile(times, 99) < MOST_ACK_MS,
        },
      ];
    };
    return withServer(folder, script, measure, { config: { concurrency: RUNS } }) as never;
  },
};
