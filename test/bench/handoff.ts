import assert from "node:assert/strict";
import { taskRef } from "../../src/board/ids.ts";
import { createPlan } from "../../src/board/plans/plans.ts";
import { tasksOf } from "../../src/board/tasks/tasks.ts";
import { HOST } from "../board/open-board.ts";
import { call, type Script } from "../support/model-server.ts";
import { type Benchmark, diskSync, percentile, spread } from "./benchmark.ts";
import { until, withServer } from "./server.ts";

const PLANS = 100;
const STEPS = ["researcher", "writer", "designer", "coder", "writer", "coder"].map((assignee, index) => ({
  key: `step${index}`,
  title: `第 ${index + 1} 步`,
  assignee,
  parents: index === 0 ? [] : [`step${index - 1}`],
}));
const MOST_P99_MS = 50;

export const handoff: Benchmark = {
  title: "from the model sending a parent's kanban_complete to its child's first request",
  async run(folder) {
    const askedAt = new Map<string, number>();
    const completedAt = new Map<string, number>();
    const script: Script = ({ task, step, isReview }) => {
      if (isReview) return call("kanban_approve", { comment: "通过" });
      if (step === 0) {
        assert(!askedAt.has(task), `${task} was started twice`);
        askedAt.set(task, performance.now());
        // New bytes each time, so that the hand-off has a file to store and sync.
        return call("write_file", { path: `${task}.md`, content: `${task} 的草稿。\n`.repeat(200) });
      }
      completedAt.set(task, performance.now());
      return call("kanban_complete", { summary: "写好了" });
    };

    const samples: number[] = [];
    await withServer(folder, script, async ({ board, chatId, requester }) => {
      for (let count = 0; count < PLANS; count++) {
        const { requestId } = createPlan(board, HOST, { goal: "产品介绍", steps: STEPS }, { chatId, requester });
        const refs = tasksOf(board, requestId).map(({ id }) => taskRef(id));
        await until(() => board.store.value("SELECT 1 FROM rounds WHERE request_id = ?", requestId));
        for (const [index, child] of refs.slice(1).entries()) {
          samples.push(Number(askedAt.get(child)) - Number(completedAt.get(refs[index] as string)));
        }
      }
    });
    assert(samples.every((time) => time > 0));
    const isMet = percentile(samples, 99) <= MOST_P99_MS;
    return [diskSync(folder), { figures: spread(samples), target: `p99 at most ${MOST_P99_MS} ms`, isMet }];
  },
};
