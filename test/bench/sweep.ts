import assert from "node:assert/strict";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { meetChat } from "../../src/board/chats.ts";
import { latestEventId } from "../../src/board/events.ts";
import { createPlan } from "../../src/board/plans/plans.ts";
import { writePlanFolders } from "../../src/plans/folder/index.ts";
import { sweepPlans } from "../../src/plans/turns.ts";
import { locate, openRuntime } from "../../src/runtime.ts";
import { CHAT, IN_CHAT, REQUESTER } from "../board/open-board.ts";
import { type Benchmark, ms, spread, timed } from "./benchmark.ts";

const PLANS = 1000;
const SWEEPS = 50;
const MOST_MS = 50;
const STEPS = [
  { key: "a", title: "调研", assignee: "researcher", parents: [] },
  { key: "b", title: "撰写", assignee: "writer", parents: ["a"] },
  { key: "c", title: "配图", assignee: "designer", parents: ["b"] },
];

export const sweep: Benchmark = {
  title: "a turn for each of 1,000 open plans that have nothing to do",
  async run(folder) {
    const home = mkdtempSync(join(folder, "plans-"));
    const open = () => openRuntime(locate({ LARKCREW_HOME: home }, home));
    const builder = await open();
    builder.board.store.transaction(() => {
      meetChat(builder.board, CHAT, "cli_bench");
      for (let index = 0; index < PLANS; index++)
        createPlan(builder.board, REQUESTER, { goal: `第 ${index} 个计划`, steps: STEPS }, IN_CHAT);
    });
    writePlanFolders(builder, assert.ifError);
    builder.board.store.close();

    // Opened anew, so that the first sweep is the one after a restart.
    const runtime = await open();
    const before = latestEventId(runtime.board);
    const [first = 0, ...later] = Array.from({ length: SWEEPS + 1 }, () =>
      timed(() => sweepPlans(runtime, assert.ifError)),
    );
    assert.equal(runtime.board.store.value("SELECT count(*) FROM plan_folders"), PLANS);
    assert.equal(latestEventId(runtime.board), before, "a sweep found something to do");
    runtime.board.store.close();
    return [
      { figures: `first sweep after opening the board: ${ms(first)}` },
      { figures: spread(later), target: `max ${MOST_MS} ms`, isMet: Math.max(...later) <= MOST_MS },
    ];
  },
};
