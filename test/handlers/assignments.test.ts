import { expect, test } from "vitest";
import { relayCrew } from "../support/model-server.ts";
import { planning } from "../support/planner.ts";
import { startWorld } from "../support/world.ts";

test("a person's card follows edits and further tweaks, and putting the work off does not hand it in", async () => {
  const world = await startWorld({ script: planning(() => ({ text: "好" })) });
  const from = world.colleague;
  await world.say("@bot /create 报价 --assignee @同事");
  const card = await world.message("这个任务交给你");
  await world.say("@bot /kanban edit T1 --body 要含税");
  await world.message("这个任务交给你", "要含税");
  for (const words of ["稍等", "明天下午给你", "这个我做不了", "I'll do it tomorrow"])
    await world.ask(words, { quote: card, from });
  await world.settled();
  expect(world.status()).toBe("ready");

  await world.say("交稿 29 元", { quote: card, from });
  const review = await world.review();
  await world.say("改 写上币种", { quote: review });
  await world.message("被退回了", "写上币种");
  await world.say("改 加上年费", { quote: review });
  await world.message("被退回了", "写上币种", "加上年费");
});

test("a direct chat gives no task to someone who cannot see it", async () => {
  const world = await startWorld({ script: relayCrew });
  const chat = world.feishu.directChat(world.requester);
  expect(await world.ask("/create 报价 --assignee @同事", { chat })).toContain("对方看不到");
  await world.ask("/create 报价 --assignee @发起人", { chat });
  expect(await world.ask("/kanban assign T1 @同事", { chat })).toContain("对方看不到");
});
