import { expect, test } from "vitest";
import { call, forever } from "../support/model-server.ts";
import { act, isPlanner, messageOf, planning, proposing, step, TWO_STEPS } from "../support/planner.ts";
import { startWorld, until, type World } from "../support/world.ts";

const ONE_STEP = { title: "方案", tasks: [step("方案", "writer")] };
const asksFirst = planning(({ brief }) =>
  brief.includes("[给谁看的？]") ? call("propose_plan", ONE_STEP) : call("kanban_block", { reason: "给谁看的？" }),
);
const count = (world: World, rows: string) => world.store.value(`SELECT count(*) FROM ${rows}`);
const planStatus = (world: World) => world.store.value("SELECT status FROM plans");

test("a draft that was looked at and commented on can be revised by its id, and keeps the comments", async () => {
  const world = await startWorld({ script: proposing(TWO_STEPS) });
  await world.say("@bot /plan 发布会");
  await world.message("计划草稿");
  for (const line of ["/show T2", "/comment P1 预算不超过五万", "/comment T2 要有流程表"])
    await world.ask(`@bot ${line}`);
  await world.say("@bot 改 P1 再细一点");
  await world.message("草稿已更新");
  await world.say("@bot 开始 P1 吧");
  await world.review("P1");
  const [, revising, working] = world.model.requests;
  for (const words of ["预算不超过五万", "[方案] 要有流程表"])
    expect([revising?.brief, working?.brief]).toEqual(Array(2).fill(expect.stringContaining(words)));
  expect(count(world, "plans")).toBe(1);
});

test("anyone may answer the planner's question, once; the request stays its requester's", async () => {
  const world = await startWorld({ script: asksFirst });
  await world.say("@bot 做个方案");
  const question = await world.message("给谁看的？");
  await world.say("给客户", { quote: question, from: world.colleague });
  const review = await world.review("T1");
  await world.ask("收到", { quote: question });
  expect(count(world, "requests")).toBe(1);
  await world.say("通过", { quote: review });
  await world.message("已交付");
});

test("an afterthought joins a request that is still being planned, and 取消 drops one", async () => {
  const world = await startWorld({ script: forever });
  await world.say("@bot 写一篇介绍");
  const thinking = await world.message("正在想");
  await world.ask("对了，要写上价格", { quote: thinking });
  await until(() => world.model.requests.find(({ brief }) => brief.includes("写一篇介绍\n\n对了，要写上价格")));
  expect(await world.ask("取消", { quote: thinking, from: world.colleague })).toContain("只有发起人");
  await world.say("取消", { quote: thinking });
  await world.message("这件事不做了");
  expect([count(world, "requests"), count(world, "runs WHERE ended_at IS NULL")]).toEqual([1, 0]);
});

test("开始 said of something else starts no draft", async () => {
  const world = await startWorld({ script: proposing(TWO_STEPS) });
  await world.say("@bot /plan 发布会");
  await world.message("计划草稿");
  world.model.script = asksFirst;
  await world.say("@bot 写季度总结");
  await world.say("开始", { quote: await world.message("给谁看的？") });
  expect(await world.ask("@bot /start", { quote: await world.review("T3") })).toContain("不是一个计划");
  expect(planStatus(world)).toBe("draft");
});

test("thanks revise nothing, and a yes to the question starts the draft", async () => {
  const world = await startWorld({ script: proposing(TWO_STEPS) });
  await world.say("@bot /plan --pace 每天凌晨2点 发布会");
  const draft = await world.message("计划草稿", "每天凌晨2点");
  for (const thanks of ["收到了", "谢谢你"]) expect(await world.ask(thanks, { quote: draft })).toBe("");
  await world.ask("好", { quote: draft });
  expect(await world.ask("是的", { quote: await world.message("现在开始 P1 吗") })).toContain("02:00");
  expect([planStatus(world), world.model.requests.filter(isPlanner).length]).toEqual(["active", 1]);
});

test("cancelling a draft stops its revision", async () => {
  const world = await startWorld({ script: proposing(TWO_STEPS) });
  await world.say("@bot /plan 发布会");
  const quote = await world.message("计划草稿");
  world.model.script = forever;
  await world.ask("再细一点", { quote });
  await world.ask("@bot /cancel P1");
  expect(world.store.values("SELECT status FROM tasks WHERE kind = 'planner' ORDER BY id")).toEqual([
    "done",
    "cancelled",
  ]);
});

test("改 revises the draft that it names, or whose step it names, and makes no second plan", async () => {
  const world = await startWorld({ script: proposing(TWO_STEPS) });
  await world.say("@bot /plan 发布会");
  await world.message("计划草稿");
  expect(await world.ask("@bot 改 P1")).toContain("P1 哪里要改");
  const lastStep = () => world.store.value("SELECT max(id) FROM tasks");
  for (const line of [() => "改 P1 再加海报", () => `/revise T${lastStep()} 短一点`, () => "/revise 用英文"]) {
    await world.ask(`@bot ${line()}`);
    await world.settled();
  }
  expect(world.store.values("SELECT goal FROM plans")).toEqual(["发布会\n\n再加海报\n\n[方案] 短一点\n\n用英文"]);
});

test("a draft that cannot be rewritten says so at once, without asking the model", async () => {
  const world = await startWorld({ script: proposing(TWO_STEPS) });
  await world.say("@bot /plan 发布会");
  const draft = await world.message("计划草稿");
  await world.ask("@bot /cancel T2");
  expect(await world.ask("再加一张海报", { quote: draft })).toContain("草稿 P1 里已有");
  expect(world.model.requests).toHaveLength(1);
});

test("words after the planner's question answer it, unless the planner starts a request of them", async () => {
  const world = await startWorld({
    script: planning((asked) => {
      const words = messageOf(asked);
      if (words === "做个方案") return call("kanban_block", { reason: "给谁看的？" });
      return words.endsWith("] 写个通知") ? act("/plan 写个通知") : call("propose_plan", ONE_STEP);
    }),
  });
  await world.say("@bot 做个方案");
  const question = await world.message("给谁看的？");
  await world.say("@bot 写个通知");
  await world.review("T1");
  await world.say("给客户", { quote: question });
  await world.review("T2");
  expect(world.store.values("SELECT body FROM tasks WHERE kind = 'work' ORDER BY id")).toEqual([
    "写个通知",
    "做个方案\n\n[给谁看的？] 给客户",
  ]);
});
