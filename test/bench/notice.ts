import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { runsOf } from "../../src/board/runs/runs.ts";
import { findTaskCalled } from "../../src/board/tasks/tasks.ts";
import { runProgram } from "../support/program.ts";
import { type Benchmark, spread } from "./benchmark.ts";
import { until, withServer } from "./server.ts";

const WRITES = 40;
const MOST_MS = 250;

export const notice: Benchmark = {
  title: "from `kanban create` writing a task to an idle server claiming it",
  async run(folder) {
    const samples: number[] = [];
    await withServer(
      folder,
      () => undefined,
      async ({ env, board, chatId }) => {
        for (let count = 0; count < WRITES; count++) {
          // A different pause each time, so that the writes do not fall in step with the server's poll.
          await sleep(100 + ((count * 37) % 100));
          const args = ["kanban", "create", "产品介绍", "--assignee", "writer", "--chat", chatId, "--json"];
          const { code, stdout, stderr } = await runProgram(args, env);
          assert.equal(code, 0, stderr);
          const task = findTaskCalled(board, JSON.parse(stdout).id);
          assert(task);
          await until(() => board.store.value("SELECT 1 FROM rounds WHERE request_id = ?", task.requestId));
          samples.push(Number(runsOf(board, task.id)[0]?.startedAt) - task.createdAt);
        }
      },
    );
    const isMet = Math.max(...samples) <= MOST_MS;
    return [{ figures: spread(samples), target: `every one within ${MOST_MS} ms`, isMet }];
  },
};
