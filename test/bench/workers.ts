import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createTask } from "../../src/board/tasks/create.ts";
import { HOST, openBoard } from "../board/open-board.ts";
import { call, startModelServer } from "../support/model-server.ts";
import { REDIS } from "../support/needs.ts";
import { launch, serve } from "../support/program.ts";
import { startRedis } from "../support/redis.ts";
import type { Benchmark } from "./benchmark.ts";
import { databaseIn } from "./fixture.ts";

const TASKS = 32;
const SLOTS = 2;
const MODEL_MS = 1000;
const LEAST_GAIN = 3.5;

export const workers: Benchmark = {
  title: `${TASKS} tasks of two ${MODEL_MS} ms model calls, on one worker and on four, each with ${SLOTS} slots`,
  async run(folder) {
    if (!REDIS) return [{ figures: "not run: neither redis-server nor valkey-server is installed" }];
    const [one, four] = [await secondsWith(folder, 1), await secondsWith(folder, 4)];
    const figures = `${one.toFixed(1)} s against ${four.toFixed(1)} s, ${(one / four).toFixed(2)} times as fast`;
    return [{ figures, target: `at least ${LEAST_GAIN}`, isMet: one / four >= LEAST_GAIN }];
  },
};

async function secondsWith(folder: string, count: number): Promise<number> {
  const redis = await startRedis();
  const model = await startModelServer(async ({ isReview }) => {
    if (isReview) return call("kanban_approve", { comment: "好" });
    return void (await sleep(MODEL_MS));
  });
  const envIn = (home: string) => ({
    LARKCREW_HOME: home,
    LARKCREW_QUEUE_URL: redis.url,
    LARKCREW_MODEL_URL: model.url,
    LARKCREW_MODEL: "scripted",
  });
  const home = mkdtempSync(join(folder, "bot-"));
  mkdirSync(join(home, "roles"));
  writeFileSync(join(home, "roles/writer.md"), "---\nremote: true\n---\n");
  const server = await serve(envIn(home));
  const args = ["worker", "--roles", "writer", "--server", server.url, "--concurrency", String(SLOTS)];
  const started = Array.from({ length: count }, () => launch(args, envIn(mkdtempSync(join(folder, "worker-")))));
  const board = openBoard(databaseIn(home));
  const finish = async (tasks: number): Promise<number> => {
    const start = performance.now();
    board.store.transaction(() => {
      for (let n = 0; n < tasks; n++) createTask(board, HOST, { title: "写", assignee: "writer" }, {});
    });
    while (board.store.value("SELECT 1 FROM tasks WHERE status <> 'done'")) {
      assert(performance.now() - start < 120_000, "the workers have stopped making progress");
      await sleep(20);
    }
    return (performance.now() - start) / 1000;
  };
  try {
    await Promise.all(started.map(({ child }) => once(child.stdout, "data")));
    await sleep(500);
    // One task for each slot first, so that every process has loaded its libraries.
    await finish(count * SLOTS);
    return await finish(TASKS);
  } finally {
    await Promise.all([server, ...started].map(({ signal }) => signal("SIGKILL")));
    board.store.close();
    model.close();
    await redis.kill();
  }
}
