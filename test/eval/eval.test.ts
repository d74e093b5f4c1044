import { expect, test } from "vitest";
import { call } from "../support/model-server.ts";
import { act, messageOf, step } from "../support/planner.ts";
import { startShell } from "../support/shell.ts";
import { tempFolder } from "../support/temp.ts";
import { CASES } from "./cases.ts";
import { tryAtFrontDesk } from "./front-desk.ts";
import { FRONT_DESK_CASES } from "./front-desk-cases.ts";
import { runEval } from "./run.ts";

test("the eval passes good work and fails a model that only says that it is done", async () => {
  const { env } = await startShell({
    config: { limits: { failed_runs: 1, run_steps: 2 } },
    script({ isReview, brief }) {
      if (isReview) return call("kanban_approve", { comment: "ok" });
      return brief.includes("停机维护")
        ? { text: "各位同事：报销系统将于本周五 18:00 至 20:00 停机维护，如有问题请联系财务部。" }
        : call("kanban_complete", { summary: "ok" });
    },
  });
  const { scores } = await runEval(CASES, env, tempFolder());
  expect(scores).toHaveLength(10);
  expect(scores.filter(({ missed }) => missed.length === 0).map(({ name }) => name)).toEqual(["notice"]);
});

test("the front desk passes the right act in each situation, and fails a planner that only chats", async () => {
  const right = {
    刚才定的组合价是多少: { text: "278 元" },
    按这个写一份给客户的报价函: call("propose_plan", {
      title: "函",
      tasks: [{ ...step("函", "writer"), inputs: ["报价.txt"] }],
    }),
    不用写了: act("/cancel T1"),
    暂停一下: act("/pause"),
    你看着办: act("/answer T1"),
    太像广告了: act("/reject T1 太像广告了"),
    再出一个英文版: call("propose_plan", { title: "英", tasks: [{ ...step("英", "writer"), inputs: ["T1"] }] }),
    "看着没问题，动手吧": act("/start P1"),
    我做不了: act("/comment T1 我做不了"),
    日报先停几天: act("/every S1 pause"),
  };
  const { env } = await startShell({ script: (asked) => right[messageOf(asked)] ?? { text: "好的，已经办好了" } });
  const tried = FRONT_DESK_CASES.filter(({ text }) => text in right || text === "18:00" || text === "记住以后都用简体");
  const results = await Promise.all(tried.map((one) => tryAtFrontDesk(one, env, tempFolder())));
  expect(tried.filter((_, at) => results[at].isRight).map(({ text }) => text)).toEqual(Object.keys(right));
  expect([tried.length, FRONT_DESK_CASES.length >= 80]).toEqual([12, true]);
});
