import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { shipped } from "../../src/base/paths.ts";
import { call, forever, relayCrew } from "../support/model-server.ts";
import { startWorld } from "../support/world.ts";

test("the defaults are those that the manual gives", () => {
  expect(parse(readFileSync(shipped("default.yaml"), "utf8")).limits).toMatchObject({
    webhook_bytes: 2 ** 20,
    title_chars: 200,
    body_chars: 100_000,
    file_bytes: 30 * 2 ** 20,
    plan_tasks: 200,
    commands_per_minute: 60,
    run_minutes: 30,
    run_steps: 60,
    failed_runs: 3,
    agent_rejections: 3,
    subtasks: 10,
    request_tokens: 2e6,
    chat_day_tokens: 2e7,
    day_tokens: 1e8,
  });
});

test("the webhook looks at a body of 1 MB, and not at one byte more", async () => {
  const world = await startWorld();
  const post = async (size: number) =>
    (await fetch(`${world.bot().url}/feishu/webhook`, { method: "POST", body: "{}".padEnd(size) })).status;
  expect(await post(2 ** 20)).toBe(await post(2));
  expect(await post(2 ** 20 + 1)).toBe(413);
});

test("over the long connection, a person's commands stop at the limit and work again a minute later", async () => {
  const world = await startWorld({
    transport: "websocket",
    script: forever,
    config: { limits: { commands_per_minute: 2 } },
  });
  for (const title of ["甲", "乙"]) await world.ask(`@bot /write ${title}`);
  expect(await world.ask("@bot /write 丙")).toContain("每分钟最多 2 条");
  world.clock.skew = 61_000;
  await world.ask("@bot /write 丁");
  expect(world.store.values("SELECT title FROM tasks ORDER BY id")).toEqual(["甲", "乙", "丁"]);
});

test.for([
  [60, "待审核"],
  [61, "用完了 60 步"],
] as const)("a run that needs %i steps", async ([steps, outcome]) => {
  const world = await startWorld({
    config: { limits: { failed_runs: 1 } },
    script: (asked) =>
      asked.isReview || asked.step === steps - 1
        ? relayCrew(asked)
        : call("write_file", { path: "a.md", content: `${asked.step}` }),
  });
  await world.say("@bot /write 甲");
  await world.message(outcome);
  expect(world.model.requests.filter(({ isReview }) => !isReview)).toHaveLength(60);
});

test.for([
  [2, "review"],
  [3, "blocked"],
] as const)("after %i failed runs a task ends in %s", async ([failures, status]) => {
  const world = await startWorld({
    config: { limits: { run_steps: 1 } },
    script: (asked) => (world.model.requests.length <= failures ? call("list_files", {}) : relayCrew(asked)),
  });
  await world.say("@bot /write 甲");
  await world.settled();
  expect(world.status()).toBe(status);
});

const CAPS = { request_tokens: 2e6, chat_day_tokens: 2e7, day_tokens: 1e8 };

test.for(Object.keys(CAPS).flatMap((key) => [0, 1].map((left) => [key, left] as const)))(
  "with %s down to %i, the work takes that many more steps and pauses",
  async ([key, left]) => {
    const world = await startWorld({
      config: { limits: { request_tokens: 1e9, chat_day_tokens: 1e9, day_tokens: 1e9, [key]: CAPS[key] } },
      script: () => ({
        ...call("list_files", {}),
        usage: { prompt_tokens: CAPS[key] - left - 1, completion_tokens: 1 },
      }),
    });
    await world.say("@bot /write 甲");
    await world.message("预算用完");
    await expect.poll(() => world.status()).toBe("ready");
    expect(world.model.requests).toHaveLength(1 + left);
  },
);
