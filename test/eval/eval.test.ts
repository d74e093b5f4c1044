import { expect, test } from "vitest";
import { call } from "../support/model-server.ts";
import { startShell } from "../support/shell.ts";
import { tempFolder } from "../support/temp.ts";
import { CASES } from "./cases.ts";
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
