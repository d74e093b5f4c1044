import { join } from "node:path";
import { expect, test } from "vitest";
import { meetChat } from "../../src/board/chats.ts";
import { changeReviewSettings } from "../../src/board/permissions.ts";
import { approveRun, completeRun } from "../../src/board/runs/complete.ts";
import { claimTask } from "../../src/board/runs/runs.ts";
import { createTask } from "../../src/board/tasks/create.ts";
import { AGENT, CLAIM, HOST, openBoard, workOf } from "../board/open-board.ts";
import { call } from "../support/model-server.ts";
import { APP_ID, startWorld } from "../support/world.ts";

async function withStages(options = {}) {
  const world = await startWorld(options);
  const [lead, boss, deputy] = ["组长", "老板", "副总"].map((name) => world.feishu.addPerson(name));
  expect(await world.ask("@bot /reviewers @组长 然后 @老板")).toMatch(/第 1 级.*组长.*第 2 级.*老板/s);
  return { ...world, lead, boss, deputy };
}

test("stages sign in order, the next is called, and a new version starts them again", async () => {
  const { lead, boss, ...world } = await withStages();
  const card = await world.write();
  expect(card.mentioned).toEqual([lead.openId]);
  expect(await world.ask("通过", { quote: card, from: boss })).toMatch(/轮到.*组长/);
  await world.click(card, "通过", undefined, lead);
  const call = await world.message("轮到你了");
  expect(call.mentioned).toEqual([boss.openId]);
  await world.message("✅", "组长", "👉", "老板");
  await world.say("改 要写上价格", { quote: call, from: boss });
  const second = await world.review("T1", 2);
  expect(await world.ask("通过", { quote: second, from: boss })).toMatch(/轮到.*组长/);
  await world.ask("@bot 通过 T1", { from: lead });
  expect(world.deliveries()).toEqual([]);
  await world.say("通过", { quote: await world.message("第 2 版已通过上一级"), from: boss });
  await world.message("已交付");
  await world.settled();
  expect([world.deliveries().length, world.fromBot(world.feishu.directChat(boss))]).toEqual([1, []]);
});

test("an admin's second tap, a request's own reviewer, and a change of stages skip nobody", async () => {
  const { lead, boss, ...world } = await withStages();
  world.store.run("INSERT INTO admins VALUES (?, ?, 0)", lead.openId, APP_ID);
  const card = await world.write("产品介绍 请 @组长 审核");
  await world.click(card, "通过", undefined, lead);
  expect((await world.click(card, "通过", undefined, lead)).toast?.content).toContain("你已经通过了");
  expect(await world.ask("@bot /reviewers @组长 然后 @组长")).toContain("不止一级");
  expect(await world.ask("@bot /reviewers @组长 然后 老板")).toContain("从 @ 列表里选人");
  await world.ask("@bot /reviewers @组长");
  expect(world.status()).toBe("review");
});

test("a reviewer outside the group gets that round's card, and nothing else of the chat", async () => {
  const { lead, boss, ...world } = await withStages();
  world.feishu.leave(world.feishu.group, boss);
  const chat = world.feishu.directChat(boss);
  const card = await world.write();
  await world.write("机密");
  expect(world.fromBot(chat)).toEqual([]);
  await world.click(card, "通过", undefined, lead);
  const own = await world.review("T1", 1, chat);
  for (const words of ["/show T1", "/show T2", "通过 T2", "/cancel T1"])
    expect(await world.ask(words, { chat, from: boss })).toContain("找不到任务");
  expect(await world.ask("/show", { quote: own, from: boss })).not.toContain("产品介绍");
  await world.say("通过", { chat, from: boss });
  await world.messageIn(chat, "第 1 版 · 已通过");
  await world.message("已交付");
  expect([world.deliveries(chat), world.files(chat)]).toEqual([[], []]);
});

test("转审 hands on one's own turn, on the record, also for later versions", async () => {
  const { lead, deputy, ...world } = await withStages();
  const card = await world.write();
  expect(await world.ask("@bot 转审 T1 @副总")).toContain("只能转交自己的审核");
  expect(await world.ask("@bot 转审 T1 副总", { from: lead })).toContain("从 @ 列表里选");
  await world.say("转审 @副总", { quote: card, from: lead });
  expect((await world.message("转给你审核")).mentioned).toEqual([deputy.openId]);
  expect((await world.click(card, "通过", undefined, lead)).toast?.type).toBe("error");
  await world.say("驳回 要写上价格", { quote: card, from: deputy });
  expect((await world.review("T1", 2)).mentioned).toEqual([deputy.openId]);
  expect(world.store.all("SELECT actor, payload_json FROM events WHERE kind = 'delegated'")).toEqual([
    { actor: lead.openId, payload: { to: deputy.openId } },
  ]);
});

test("待我审 lists this group's in a group, and all in a direct chat, where a card can be fetched", async () => {
  const { lead, boss, ...world } = await withStages();
  await world.write("甲");
  await world.write("乙", { chat: world.feishu.addGroup(), from: lead });
  expect(await world.ask("@bot 待我审", { from: boss })).toContain("没有等你审核");
  expect(await world.ask("@bot 待我审", { from: lead })).toMatch(/^(?!.*T2).*T1 甲/s);
  const chat = world.feishu.directChat(lead);
  expect(await world.ask("待我审", { chat, from: lead })).toMatch(/T1 甲.*T2 乙/s);
  await world.click(await world.messageIn(chat, "待我审核"), "在这里审 T1", undefined, lead);
  await world.click(await world.review("T1", 1, chat), "通过", undefined, lead);
  expect(await world.ask("@bot 待我审", { from: boss })).toContain("T1 甲");
});

test("a change of reviewers reaches every open review, however many there are", async () => {
  const world = await startWorld();
  const board = openBoard(join(world.home, "larkcrew.db"));
  meetChat(board, world.feishu.group.id, APP_ID);
  const origin = { chatId: world.feishu.group.id, requester: world.requester.openId };
  board.store.transaction(() => {
    for (let n = 0; n < 60; n++) {
      const { id } = createTask(board, HOST, { title: "写", assignee: "writer" }, origin);
      completeRun(board, AGENT, claimTask(board, AGENT, id, CLAIM).id, workOf(id, "好了"));
      approveRun(board, AGENT, claimTask(board, AGENT, id, CLAIM).id, "好", workOf(id, "好了"));
    }
    changeReviewSettings(board, HOST, origin.chatId, { stages: [["ou_new"]], isReviewOff: false }, () => undefined);
  });
  board.store.close();
  await expect.poll(() => world.store.values("SELECT person FROM awaited")).toEqual(Array(60).fill("ou_new"));
});

test("a hiccup in listing the group's members sends no private copy to one of them", async () => {
  const { lead, ...world } = await withStages();
  const before = world.feishu.calls.length;
  const stop = world.feishu.intercept(({ path }) => {
    if (!path.endsWith("/members")) return undefined;
    stop();
    return { code: 1500, status: 500 };
  });
  await world.write();
  await world.settled();
  const lookups = world.feishu.calls.slice(before).filter(({ path }) => path.endsWith("/members"));
  expect([lookups.map(({ code }) => code), world.fromBot(world.feishu.directChat(lead))]).toEqual([[1500, 0], []]);
});

test.for(["转审给@副总", "转审@副总", "转审给 @副总"])("%s calls only the one who takes over", async (words) => {
  const world = await startWorld();
  const [lead, , deputy] = ["组长", "老板", "副总"].map((name) => world.feishu.addPerson(name));
  await world.ask("@bot /reviewers @组长 @老板");
  await world.say(words, { quote: await world.write(), from: lead });
  expect((await world.message("转给你审核了")).mentioned).toEqual([deputy.openId]);
});

test("the reviewer agent's last objection also calls the requester, since the reviewer may be outside", async () => {
  const { lead, ...world } = await withStages({
    script: ({ isReview }) => (isReview ? call("kanban_request_changes", { reason: "不行" }) : undefined),
  });
  await world.say("@bot /write 介绍");
  expect((await world.message("请你决定怎么办")).mentioned).toEqual([lead.openId, world.requester.openId]);
});

test("a reviewer outside the group can send their own version, for as long as they review", async () => {
  const { lead, boss, ...world } = await withStages();
  const { feishu } = world;
  feishu.leave(feishu.group, boss);
  await world.click(await world.write(), "通过", undefined, lead);
  const chat = feishu.directChat(boss);
  await world.review("T1", 1, chat);
  const send = async (text: string) => {
    const quote = await feishu.attach({ from: boss, chat, name: "产品介绍.md", bytes: Buffer.from(text) });
    return world.ask("定稿 T1", { from: boss, chat, quote });
  };
  await send("老板写的");
  expect((await world.review("T1", 2)).text).toMatch(/老板 的定稿.*老板写的/s);
  await world.ask("@bot /reviewers @组长");
  expect(await send("再改")).toContain("只有发起人");
});
