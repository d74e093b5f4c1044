import { expect, test } from "vitest";
import { call, FILE, MENDED, PRICE } from "../support/model-server.ts";
import { obliging } from "../support/planner.ts";
import { startWorld, until } from "../support/world.ts";

test("a reply that overtakes the storing of its card's id still finds its round", async () => {
  const world = await startWorld();
  await world.write("另一篇");
  const stopIntercepting = world.feishu.intercept(({ name }) => {
    if (name !== "send") return undefined;
    stopIntercepting();
    return {
      async afterAccepting(card) {
        await world.say("通过", { quote: card });
        await until(() => world.store.value("SELECT 1 FROM inbox WHERE state = 'waiting'"));
      },
    };
  });
  await world.say("@bot /write 产品介绍");
  await world.message("T2", "已交付");
  expect([world.status(1), world.status(2)]).toEqual(["review", "done"]);
});

test("so does a click", async () => {
  const world = await startWorld();
  const toasts: unknown[] = [];
  world.feishu.intercept(({ name }) => {
    if (name !== "send" || toasts.length > 0) return undefined;
    return { afterAccepting: async (card) => void toasts.push((await world.click(card, "通过")).toast?.type) };
  });
  await world.say("@bot /write 产品介绍");
  await world.message("已交付");
  await world.settled();
  expect(toasts).toEqual(["success"]);
  expect(world.fromBot().flatMap(({ buttons }) => buttons)).toEqual([]);
});

test("with several reviews waiting and no quote, it asks which", async () => {
  const world = await startWorld();
  await world.write("甲");
  await world.write("乙");
  expect(await world.ask("@bot 通过")).toMatch(/有不止一个在等审核.*\nT1 甲\nT2 乙/);
  expect([world.status(1), world.status(2)]).toEqual(["review", "review"]);
  await world.ask("@bot t2");
  expect([world.status(1), world.status(2)]).toEqual(["review", "done"]);
});

test("in a thread a verdict means that thread's review, and everything stays in the thread", async () => {
  const world = await startWorld();
  const chat = world.feishu.addGroup({ threads: true });
  await world.write("甲", { chat });
  const card = await world.write("乙", { chat });
  expect(await world.ask("我下午再看", { inThread: card.rootId })).toBe("");
  await world.say("通过", { inThread: card.rootId });
  await world.messageIn(chat, "T2", "已交付");
  expect([world.status(1), world.status(2)]).toEqual(["review", "done"]);
  expect(
    world
      .fromBot(chat)
      .slice(2)
      .map(({ threadId }) => threadId),
  ).toEqual(Array(4).fill(card.threadId));
});

test.for(["@bot 通过", "@bot /approve T1"])(
  "%s, written about version 1 and arriving late, does not approve version 2",
  async (text) => {
    const world = await startWorld();
    const first = await world.write();
    const late = await world.say(text, { push: false });
    await world.say("驳回 要写上价格", { quote: first });
    await world.review("T1", 2);
    await world.feishu.redeliver(late.id);
    await world.message("这是 T1 的第 1 版，现在已经有第 2 版了");
    expect(world.status()).toBe("review");
  },
);

test("a verdict written before any card was shown changes nothing", async () => {
  const world = await startWorld();
  const early = await world.say("@bot 通过", { push: false });
  await world.write();
  await world.feishu.redeliver(early.id);
  await world.message("你发这条消息时，T1 第 1 版还没发出来");
  expect(world.status()).toBe("review");
});

test("a late verdict means the one review that was waiting when it was written", async () => {
  const world = await startWorld();
  await world.write("甲");
  const late = await world.say("@bot 通过", { push: false });
  await world.write("乙");
  await world.feishu.redeliver(late.id);
  await world.message("T1", "已交付");
  expect(world.status(2)).toBe("review");
});

test("a verdict on an older version is told why, by reply or by button", async () => {
  const world = await startWorld();
  const first = await world.write();
  await world.say("驳回：要写上价格", { quote: first });
  await world.review("T1", 2);
  expect(await world.ask("通过", { quote: first })).toContain("现在已经有第 2 版了");
  expect(await world.ask("/approve T1", { quote: first })).toContain("现在已经有第 2 版了");
  expect((await world.click(first, "通过")).toast).toMatchObject({
    type: "error",
    content: expect.stringContaining("第 2 版"),
  });
  expect(world.status()).toBe("review");
});

test("someone who may not judge changes nothing and is told who may, without calling them", async () => {
  const world = await startWorld();
  const card = await world.write();
  const from = world.colleague;
  for (const text of ["通过", "驳回 不好", "驳回", "@bot /approve T1"]) {
    expect(await world.ask(text, { quote: card, from })).toContain("T1 由 发起人 审核");
  }
  expect(world.fromBot().at(-1)?.mentioned).toEqual([]);
  expect((await world.click(card, "通过", undefined, from)).toast?.type).toBe("error");
  expect([world.status(), world.comments().length]).toEqual(["review", 2]);
});

test("of two verdicts at once the first wins, even when the second arrives after the delivery", async () => {
  const world = await startWorld();
  await world.ask("@bot /reviewers @发起人 @同事");
  const card = await world.write();
  const approval = await world.say("通过", { quote: card, push: false });
  const rejection = await world.say("驳回 再改改", { quote: card, from: world.colleague, push: false });
  await world.feishu.redeliver(approval.id);
  await world.message("已交付");
  await world.feishu.redeliver(rejection.id);
  await world.message("已经由 发起人 通过了");
  expect((await world.click(card, "驳回", { reason: "再改改" })).toast?.type).toBe("error");
  expect([world.status(), world.deliveries().length]).toEqual(["done", 1]);
});

test.for(["quoting the question", "addressing the bot"])(
  "驳回 with no reason asks for one, given by %s",
  async (how) => {
    const world = await startWorld({ script: obliging });
    const card = await world.write();
    expect(await world.ask("驳回", { quote: card })).toContain("T1 哪里要改？");
    expect(world.status()).toBe("review");
    if (how === "quoting the question") await world.say("要写上价格", { quote: await world.message("哪里要改？") });
    else await world.say("@bot 要写上价格");
    expect((await world.review("T1", 2)).text).toContain("29 元");
  },
);

test("someone asked for a reason can change their mind", async () => {
  const world = await startWorld();
  await world.ask("驳回", { quote: await world.write() });
  expect(await world.ask("@bot 点错了")).toBe("");
  await world.say("@bot 今天天气不错");
  await world.message("军师收到");
  expect(world.comments()).toHaveLength(2);
});

test("a reply that is more than an approving word is kept as a comment, and the bot asks", async () => {
  const world = await startWorld();
  const card = await world.write();
  const doubtful = ["通过，但是标题要改", "通过？", "可以，就是太长", "好的", "/approve 如果老板同意"];
  for (const text of doubtful) expect(await world.ask(text, { quote: card })).toContain("还不算审核结果");
  expect(world.comments().slice(2)).toEqual(doubtful.map((text) => `note: ${text}`));
  expect(world.status()).toBe("review");
  await world.say("通过。", { quote: world.fromBot().at(-1) });
  await world.message("已交付");
});

test("a 通过 that is not clearly about our card approves nothing", async () => {
  const world = await startWorld();
  await world.write();
  const leave = await world.say("我明天请假可以吗", { from: world.colleague });
  expect(await world.ask("通过", { quote: leave })).toBe("");
  expect(await world.ask("@bot 通过", { quote: leave })).toContain("请写上编号");
  expect(await world.ask("通过", { from: world.colleague })).toBe("");
  expect(await world.ask("通过")).toContain("是在说 T1 吗");
  expect(world.status()).toBe("review");
});

test("rejecting a finished delivery reopens it for a new version, and the archive keeps both", async () => {
  const world = await startWorld();
  await world.say("通过", { quote: await world.write() });
  const delivery = await world.message("交付 · 第 1 版");
  await world.settled();
  expect(await world.ask("谢谢！", { quote: delivery })).toBe("");
  await world.say("驳回：要写上价格", { quote: delivery });
  await world.say("通过", { quote: await world.review("T1", 2) });
  await world.message("交付 · 第 2 版");
  await world.settled();
  expect(world.files()).toEqual([
    [FILE, MENDED],
    [FILE, MENDED + PRICE],
  ]);
  expect(Object.values(world.archived()).sort()).toEqual([MENDED, MENDED + PRICE]);
});

test("a casual word approves only where it can mean nothing else", async () => {
  const world = await startWorld({
    script: ({ task, brief }) =>
      task === "T2" && !brief.includes("(answer)") ? call("kanban_block", { reason: "可以用英文吗？" }) : undefined,
  });
  const card = await world.write();
  await world.say("@bot /write 乙");
  await world.message("可以用英文吗");
  await world.say("@bot 可以");
  await world.message("军师收到");
  await world.ask("@bot /show T9");
  await world.ask("同意", { quote: await world.message("找不到任务") });
  expect(await world.ask("可以", { inThread: card.id })).toContain("还不算审核结果");
  expect([world.status(1), world.status(2)]).toEqual(["review", "blocked"]);
  await world.say("@bot 可以", { inThread: card.id });
  await world.message("T1", "已交付");
});

test("a rejection keeps its reason while the bot asks which, and never goes to a task that it only seems to name", async () => {
  const world = await startWorld();
  const first = await world.write("甲");
  await world.write("乙");
  expect(await world.ask("驳回 T2 太长", { quote: first })).toContain("你引用的是 T1，写的却是 T2");
  expect(await world.ask("@bot 驳回：#1 要写上价格")).toContain("你要驳回哪个");
  await world.say("T2", { quote: world.fromBot().at(-1) });
  await world.review("T2", 2);
  expect([world.comments(1).length, world.comments(2)[2]]).toEqual([2, "rejection: #1 要写上价格"]);
});

test("取消 cancels nothing when it answers the question for a reason, or starts a sentence", async () => {
  const world = await startWorld();
  await world.ask("驳回", { quote: await world.write() });
  expect(await world.ask("取消", { quote: world.fromBot().at(-1) })).toBe("");
  await world.ask("@bot 取消 T1 的第二段");
  expect(world.status()).toBe("review");
});

test("a click does not jump ahead of a typed verdict that is waiting for a card's id", async () => {
  const world = await startWorld();
  const card = await world.write("甲");
  const recover = world.feishu.intercept(({ name }) => (name === "send" ? { drop: true } : undefined));
  await world.say("@bot /write 乙");
  await until(() => world.store.value("SELECT 1 FROM outbox WHERE purpose = 'review' AND attempts > 0"));
  await world.say("@bot 驳回 T1 要写上价格");
  expect((await world.click(card, "通过")).toast?.type).toBe("warning");
  recover();
  await world.review("T1", 2);
});

test("a late note is shown on the card", async () => {
  const world = await startWorld();
  const chat = world.feishu.directChat(world.requester);
  world.model.script = async ({ isReview, step }) =>
    void (isReview && step === 2 && (await world.ask("/comment T1 别忘了价格", { chat })));
  expect((await world.write("甲", { chat })).text).toMatch(/作者还没看到）\s+发起人：别忘了价格/);
});
