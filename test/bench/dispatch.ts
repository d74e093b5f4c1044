import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Board } from "../../src/board/board.ts";
import { meetChat } from "../../src/board/chats.ts";
import { latestEventId } from "../../src/board/events.ts";
import { pausePlan } from "../../src/board/plans/plan-life.ts";
import { createPlan } from "../../src/board/plans/plans.ts";
import type { Plan } from "../../src/board/requests.ts";
import { createTask } from "../../src/board/tasks/create.ts";
import { APP_ID, HOST } from "../board/open-board.ts";
import { call, type Script } from "../support/model-server.ts";
import { type Benchmark, type Finding, ms } from "./benchmark.ts";
import { flood, sealed, usageOf } from "./load.ts";
import { until, withServer } from "./server.ts";

const MOST_RATIO = 1.5;
const WAITING = 2000;
const RUNS = { warmUp: 40, measured: 120 };
const WRITES = { warmUp: 5, measured: 20 };
/** Slow enough that Feishu's limit for one chat does not spare the four chats their card edits. */
const MODEL_MS = 400;

const work: Script = ({ task, step, isReview }) => {
  if (isReview) return call("kanban_approve", { comment: "通过" });
  if (step === 0) return call("write_file", { path: `${task}.md`, content: `${task} 的草稿。` });
  return call("kanban_complete", { summary: "写好了" });
};

function compared(what: string, cost: number, base: number): Finding {
  const figures = `${what}: ${ms(cost)} against ${ms(base)}, ${(cost / base).toFixed(2)} times`;
  return { figures, target: `at most ${MOST_RATIO}`, isMet: cost / base <= MOST_RATIO };
}

export const chats: Benchmark = {
  title: `the server's CPU for a run, with ${WAITING} tasks waiting`,
  async run(folder) {
    const slowly: Script = (request) => sleep(MODEL_MS).then(() => work(request));
    const costWith = (count: number) =>
      withServer(folder, slowly, async ({ board, playground, requester, pid }) => {
        board.store.transaction(() => {
          const ids = Array.from({ length: count }, () => meetChat(board, playground.feishu.addGroup().id, APP_ID).id);
          for (let n = 0; n < WAITING; n++)
            createTask(board, HOST, { title: "产品介绍", assignee: "writer" }, { chatId: ids[n % count], requester });
          // The backlog's own cards are not what is measured.
          board.store.saveSetting("cursor:notices", latestEventId(board));
        });
        const cpuAfter = async (runs: number) => {
          const ended = () => board.store.value<number>("SELECT count(*) FROM runs WHERE outcome = 'completed'") ?? 0;
          for (let seen = ended(); seen < runs; seen = ended()) await until(() => ended() > seen);
          return usageOf(pid).cpuMs;
        };
        const before = await cpuAfter(RUNS.warmUp);
        return ((await cpuAfter(RUNS.warmUp + RUNS.measured)) - before) / RUNS.measured;
      });
    const few = await costWith(4);
    return [compared(`in ${WAITING} chats against 4`, await costWith(WAITING), few)];
  },
};

const STEPS = Array.from({ length: 200 }, (_, n) => ({ key: `k${n}`, title: "一章", assignee: "writer", parents: [] }));
const PAUSES: Record<string, (board: Board, plan: Plan) => unknown> = {
  "by a person": (board, { id }) => pausePlan(board, HOST, id),
  "by a spent budget": ({ store, limits }, { requestId }) =>
    store.insert("budgets", { scope: `request:${requestId}`, tokens: limits.request_tokens }),
};

export const paused: Benchmark = {
  title: "the server's CPU for a /write up to its review card, beside three paused 200-task plans in the same chat",
  async run(folder) {
    const costWith = (pause?: (typeof PAUSES)[string]) =>
      withServer(folder, work, async ({ board, playground, url, chatId, requester, pid }) => {
        board.store.transaction(() => {
          for (let n = 0; pause && n < 3; n++)
            pause(board, createPlan(board, HOST, { goal: "一本书", steps: STEPS }, { chatId, requester }));
        });
        const rounds = () => board.store.value<number>("SELECT count(*) FROM rounds") ?? 0;
        const cpuAfter = async (writes: number) => {
          for (let seen = rounds(); seen < writes; seen++) {
            await flood(url, [sealed(playground, "@_user_1 /write 产品介绍", chatId)], 1, 10);
            await until(() => rounds() > seen && !board.store.value("SELECT 1 FROM outbox WHERE state = 'pending'"));
          }
          return usageOf(pid).cpuMs;
        };
        const before = await cpuAfter(WRITES.warmUp);
        const after = await cpuAfter(WRITES.warmUp + WRITES.measured);
        assert.equal(board.store.value("SELECT count(*) FROM runs"), 2 * rounds(), "a paused plan's task ran");
        return (after - before) / WRITES.measured;
      });
    const alone = await costWith();
    const findings: Finding[] = [];
    for (const [how, pause] of Object.entries(PAUSES))
      findings.push(compared(`paused ${how} against none`, await costWith(pause), alone));
    return findings;
  },
};
