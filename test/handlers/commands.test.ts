import { expect, test } from "vitest";
import { call, forever } from "../support/model-server.ts";
import { startWorld, until } from "../support/world.ts";

test("the bot greets a group that it joins, and /help lists the commands", async () => {
  const world = await startWorld();
  await world.feishu.inviteBot(world.feishu.group);
  expect((await world.message("AI 小队")).text).toContain("@Larkcrew 把刚才的讨论整理成纪要");
  const help = await world.ask("@bot /help");
  for (const name of ["写", "审核人", "管理员", "看板", "查看", "评论", "取消"]) expect(help).toContain(`/${name}`);
  const listed = [...help.matchAll(/^\/\S+/gm)].map(([name]) => name);
  expect(listed.length).toBeGreaterThan(30);
  for (const name of listed) expect(await world.ask(`@bot ${name}`)).not.toContain("这个命令");
});

test("chatter gets silence and is not kept; a slip gets a suggestion", async () => {
  const world = await startWorld();
  for (const text of ["午饭吃什么", "@同事 /write 周报", "/deploy prod", "写 周报"])
    expect(await world.ask(text)).toBe("");
  expect(world.store.values("SELECT DISTINCT event_json FROM inbox")).toEqual(["{}"]);
  expect(await world.ask("@bot /wirte 周报")).toContain("你是想用 /write 吗");
  expect(await world.ask("@bot /write")).toContain("要做什么");
  expect(world.status()).toBeUndefined();
});

test("a direct chat needs no @, and English is spoken when configured", async () => {
  const world = await startWorld({ config: { language: "en" } });
  const chat = world.feishu.directChat(world.requester);
  await world.say("/write a product introduction", { chat });
  const card = await world.messageIn(chat, "Version 1 · Please review");
  expect(card.buttons).toEqual(["Approve", "Tweak", "Reject"]);
  expect(card.text).toContain("Reviewer's opinion");
  await world.say("LGTM", { chat });
  await world.messageIn(chat, "Delivery · Version 1");
});

test("/board, /show and /comment, each within its own chat", async () => {
  const world = await startWorld();
  expect(await world.ask("@bot 看板")).toContain("还没有任务");
  const card = await world.write();
  expect(await world.ask("@bot /board")).toMatch(/审核中 · 1\s+🔍 T1 产品介绍 · 墨客\s+第 1 版等 发起人 审核/);
  expect(await world.ask("@bot /comment #1 请 @同事 也看看")).toContain("已记为 T1");
  expect(await world.ask("@bot /show", { quote: card })).toMatch(
    /包拯 通过.*\s+通读过[\s\S]*发起人 评论.*\s+请 @同事 也看看/,
  );

  const chat = world.feishu.addGroup();
  expect(await world.ask("@bot /board", { chat })).toContain("还没有任务");
  for (const command of ["show T1", "comment T1 x", "cancel T1", "approve T1", "reject T1 x", "retry T1"]) {
    expect(await world.ask(`@bot /${command}`, { chat })).toBe("找不到任务 T1。");
  }
  expect(world.status()).toBe("review");
});

test("/cancel is for the task's owners, stops its run and frees its slot", async () => {
  const world = await startWorld({
    config: { concurrency: 1 },
    script: ({ task }) => (task === "T1" ? forever() : undefined),
  });
  await world.ask("@bot /write 甲");
  expect(await world.ask("@bot /write 乙")).toContain("排队中");
  expect(await world.ask("@bot /cancel T1", { from: world.colleague })).toContain("只有发起人、审核人或管理员");
  expect(await world.ask("@bot 取消T1")).toBe("T1 已取消。");
  const card = await world.review("T2");
  await world.ask("@bot /cancel T2");
  expect(await world.ask("通过", { quote: card })).toContain("已取消或正在重做");
  expect([world.status(1), world.status(2)]).toEqual(["cancelled", "cancelled"]);
});

test("only the owner, as Feishu confirms it, or an admin chooses the reviewers", async () => {
  const world = await startWorld();
  const from = world.colleague;
  expect(await world.ask("@bot /reviewers @同事", { from })).toContain("只有群主或管理员");
  expect(await world.ask("@bot /reviewers off", { from })).toContain("只有群主或管理员");
  expect(await world.ask("@bot /reviewers @同事 @查无此人")).toContain("请从 @ 列表里选人");
  world.feishu.scopes.delete("im:chat:read");
  expect(await world.ask("@bot /reviewers @同事")).toContain("im:chat:read");
  world.feishu.scopes.add("im:chat:read");
  expect(await world.ask("@bot /reviewers @同事")).toContain("这里的审核人：同事");

  expect(await world.ask("@bot /write 甲 请 @发起人 审核")).toContain("只能从固定审核人中选");
  const card = await world.write();
  expect(card.mentioned).toEqual([from.openId]);
  expect(await world.ask("通过", { quote: card })).toContain("由 同事 审核");
  await world.say("通过", { quote: card, from });
  await world.message("已交付");
});

test("a request can name its reviewer", async () => {
  const world = await startWorld();
  const card = await world.write("产品介绍，请 @同事 审核");
  expect(card.mentioned).toEqual([world.colleague.openId]);
  expect(world.store.value("SELECT title FROM tasks")).toBe("产品介绍");
});

test("with review off, the agent's approval delivers, and the delivery shows the work", async () => {
  const world = await startWorld();
  expect(await world.ask("@bot /reviewers off")).toContain("已关闭人工审核");
  await world.say("@bot /write 产品介绍");
  expect((await world.message("交付 · 第 1 版")).text).toContain("轻快的团队笔记");
  expect(world.fromBot().flatMap(({ buttons }) => buttons)).toEqual([]);
});

test("the code printed on the host enrols one admin, whose overruling is recorded", async () => {
  const world = await startWorld({ built: true });
  const code = await until(() => /\/admin (\w{10})/.exec(world.bot().log())?.[1]);
  const from = world.colleague;
  const chat = world.feishu.directChat(from);
  expect(await world.ask("/admin 2222222222", { from, chat })).toContain("口令不对");
  expect(await world.ask(`/admin ${code.toLowerCase()}`, { from, chat })).toBe("你是管理员了。");
  expect(await world.ask(`@bot /admin ${code}`)).toContain("已经用过了");

  await world.say("通过", { quote: await world.write(), from });
  await world.message("同事 通过了这一版（管理员代审）");
  expect(world.store.values("SELECT is_overrule FROM verdicts WHERE round_id IS NOT NULL")).toEqual([1]);
  await world.restart();
  expect(world.bot().log()).not.toContain("/admin");
});

test("a quoted file or message becomes the task's input; one that cannot be had starts nothing", async () => {
  const world = await startWorld({
    script: ({ step, task, isReview }) =>
      task === "T1" && !isReview && step === 0 ? call("read_file", { path: "资料.txt" }) : forever(),
  });
  const gbk = Buffer.from("bcdbb8f1", "hex");
  const file = await world.feishu.attach({ from: world.colleague, name: "资料.txt", bytes: gbk });
  await world.say("@bot /write 产品介绍", { quote: file });
  expect((await until(() => world.model.requests[1])).lastResult).toBe("价格");

  await world.say("@bot /write 会议纪要", { quote: await world.say("周五发布", { from: world.colleague }) });
  expect((await until(() => world.model.requests[2])).brief).toContain("引用的消息：\n周五发布");

  world.feishu.scopes.delete("im:message:readonly");
  expect(await world.ask("@bot /write 再来一篇", { quote: file })).toContain("还没有开始");
  expect(world.status(3)).toBeUndefined();
});

test("limits are refused by name, and a long request keeps its text under a short title", async () => {
  const world = await startWorld({
    config: { limits: { title_chars: 5, body_chars: 12, file_bytes: 3, commands_per_minute: 3 } },
    script: forever,
  });
  await world.ask("@bot /write 一二三四五六七八九十😀😀");
  expect(world.store.get("SELECT title, body FROM tasks")).toEqual({
    title: "一二三四…",
    body: "一二三四五六七八九十😀😀",
  });
  expect(await world.ask("@bot /write 一二三四五六七八九十一二三")).toContain("最多 12 字");
  const file = await world.feishu.attach({ from: world.requester, name: "大.txt", bytes: Buffer.from("1234") });
  expect(await world.ask("@bot /write 甲", { quote: file })).toContain("大.txt 超过了");
  expect(await world.ask("@bot /board")).toContain("每分钟最多 3 条");
  expect(await world.ask("@bot /board")).toBe("");
  expect(await world.ask("@bot /board", { from: world.colleague })).toContain("T1");
});

test("an event whose handler throws is set aside with an answer, and holds up no other", async () => {
  const world = await startWorld({ script: forever });
  world.store.db.exec(
    "CREATE TRIGGER fault AFTER INSERT ON tasks WHEN NEW.title = '坏' BEGIN SELECT RAISE(ABORT, 'fault'); END",
  );
  expect(await world.ask("@bot /write 坏")).toContain("我出错了");
  expect(await world.ask("@bot /write 好")).toContain("T1 好");
  expect(world.store.values("SELECT state FROM inbox ORDER BY id")).toEqual(["failed", "done"]);
  expect(world.store.value("SELECT count(*) FROM requests")).toBe(1);
});

test("quoting a delivery works from its files", async () => {
  const world = await startWorld();
  await world.say("@bot 写 产品介绍");
  await world.say("通过", { quote: await world.review() });
  await world.say("@bot /write 翻译成英文", { quote: await world.message("交付 · 第 1 版") });
  expect((await until(() => world.model.requests.find(({ task }) => task === "T2"))).brief).toMatch(
    /产品介绍.md .*made by the crew for T1/,
  );
});

test("a direct message that comes again under a new message id makes no second task", async () => {
  const world = await startWorld({ script: forever });
  const asked = await world.say("/write 甲", { chat: world.feishu.directChat(world.requester) });
  expect(await world.feishu.redeliver(asked.id, { newMessageId: true })).toBe(200);
  await world.answered();
  expect([world.status(1), world.status(2)]).toEqual(["running", undefined]);
});

test("/lang changes one chat's language", async () => {
  const world = await startWorld();
  expect(await world.ask("@bot /lang 火星文")).toContain("/lang en");
  expect(await world.ask("@bot 语言 English")).toContain("English");
  expect(await world.ask("@bot /show T1")).toMatch(/^\w.* T1/);
  expect(await world.ask("@bot /show T1", { chat: world.feishu.addGroup() })).toBe("找不到任务 T1。");
});
