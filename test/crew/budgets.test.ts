import { expect, test } from "vitest";
import { diligentCrew } from "../support/model-server.ts";
import { startWorld } from "../support/world.ts";

test("tokens and money are recorded for each run, and shown on the cards, in /budget and in stats", async () => {
  const usage = { prompt_tokens: 10_000, completion_tokens: 1000, prompt_cache_hit_tokens: 4000 };
  const prices = { scripted: { input: 2, output: 8, cached_input: 0.5 } };
  const world = await startWorld({
    config: { prices },
    script: async (asked) => ({ ...(await diligentCrew(asked)), usage }),
  });
  await world.say("通过", { quote: await world.write() });
  // Five steps, each 6,000 × 2 + 4,000 × 0.5 + 1,000 × 8 millionths.
  for (const card of [await world.message("已交付"), world.deliveries()[0]])
    expect(card?.text).toContain("已用 5.5万 tokens，约 ¥0.11");
  expect(await world.ask("@bot /budget")).toMatch(
    /今天已用 5.5万 tokens，约 ¥0.11，上限 2000万[\s\S]*\d{4}-\d\d-\d\d[\s\S]*包拯 +3.3万[\s\S]*墨客 +2.2万/,
  );
  expect(await world.ask("@bot /budget", { chat: world.feishu.addGroup() })).toBe(
    "本会话今天已用 0 tokens，上限 2000万。",
  );
  const json = async (...args: string[]) => JSON.parse((await world.cli("kanban", ...args, "--json")).stdout);
  expect((await json("stats")).spend.by_role.writer.tokens).toBe(22_000);
  expect((await json("runs", "T1"))[0]).toMatchObject({
    input_tokens: 20_000,
    output_tokens: 2000,
    cached_tokens: 8000,
    cost: 0.044,
  });
});

test("at a request's cap the work pauses whole, others go by, and a reviewer's one click resumes it", async () => {
  const world = await startWorld({
    config: { concurrency: 1, limits: { request_tokens: 1000 } },
    script: async (asked) => ({
      ...(await diligentCrew(asked)),
      ...(asked.task === "T1" &&
        !asked.isReview &&
        asked.step === 0 && { usage: { prompt_tokens: 5000, completion_tokens: 1 } }),
    }),
  });
  await world.say("@bot /write 甲");
  const call = await world.message("T1 预算用完");
  await world.write("乙");
  expect([call.mentioned, world.status(1)]).toEqual([[world.requester.openId], "ready"]);
  expect((await world.click(call, call.buttons[0], undefined, world.colleague)).toast?.type).toBe("error");
  expect((await world.click(call, call.buttons[0])).toast?.type).toBe("success");
  expect((await world.click(call, call.buttons[0])).toast?.type).toBe("error");
  await world.review("T1");
  expect(
    world.model.requests.filter(({ task, isReview }) => task === "T1" && !isReview).map(({ step }) => step),
  ).toEqual([0, 1]);
  await world.message("预算已恢复");
});

test("only an admin raises a chat's daily cap, and the next day lifts it by itself", async () => {
  const world = await startWorld({
    config: { limits: { chat_day_tokens: 200 }, plans: { resume_cron: "* * * * * *" } },
  });
  await world.say("@bot /write 甲");
  const call = await world.message("本会话今天已用到 200");
  expect(await world.ask("@bot /write 乙")).toContain("本会话今天的预算用完了");
  expect((await world.click(call, call.buttons[0])).toast?.content).toContain("只有管理员");
  expect(await world.ask("@bot /budget T1 追加")).toContain("只有管理员");
  expect(world.fromBot().filter(({ buttons }) => buttons.length > 0)).toHaveLength(1);

  world.store.run("INSERT INTO admins VALUES (?, '', 0)", world.colleague.openId);
  expect(await world.ask("@bot /预算 追加 100", { from: world.colleague })).toBe(
    "本会话今天的上限已提高到 340 tokens。",
  );
  await world.message("本会话今天已用到 340");
  await world.answered();
  const before = world.model.requests.length;
  world.clock.skew = 24 * 60 * 60_000;
  await expect.poll(() => world.model.requests.length).toBeGreaterThan(before);
});

test("a question to the planner that waits for the budget is offered no command with a made-up id", async () => {
  const world = await startWorld({ config: { limits: { chat_day_tokens: 600 } } });
  await world.write("甲");
  await world.say("@bot 帮我想想下周发什么");
  expect((await world.message("追加预算后我会接着回答")).text).not.toContain("/budget");
});

test("a provider that reports no usage still runs a budget down", async () => {
  const world = await startWorld({
    config: { limits: { request_tokens: 500 } },
    script: async (asked) => ({ ...(await diligentCrew(asked)), usage: null }),
  });
  await world.say("@bot /write 甲");
  await world.message("T1 预算用完");
  expect(world.model.requests).toHaveLength(1);
});
