import { expect, test } from "vitest";
import { MINIMUM_SCOPES } from "../../src/playground/tenant/settings.ts";
import { failOnce } from "../support/faults.ts";
import { call, forever } from "../support/model-server.ts";
import { startWorld, until, type World } from "../support/world.ts";

const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
const tasks = (world: World) => world.store.all<{ body: string }>("SELECT title, body FROM tasks WHERE id > 0");
const attached = (world: World) => world.store.values("SELECT name FROM attachments ORDER BY id");

/** Its agents never finish, so that only the reading is under test. */
async function idleWorld() {
  const world = await startWorld({ script: forever, config: { limits: { commands_per_minute: 100 } } });
  world.feishu.limits.chatMessagesPerSecond = 1000;
  return world;
}

test("one request, however and wherever it is typed, makes the same task", async () => {
  const world = await idleWorld();
  const { feishu, requester: from } = world;
  const [first, second] = ["“云雀” Ａ１ 周报", "- 銷量  — 3."];
  const body = `${first}\n${second}`;
  const typings = [
    `@bot /write ${body}`,
    `/Write ${body} @bot`,
    `/write @bot ${body}`,
    `@bot，、ＷＲＩＴＥ：${body}`,
    `\u200b@bot\u00a0／wri\u200bte\u3000${body}`,
    `@同事 @bot /寫${body}`,
    `@bot\n/write. ${body}`,
    `麻烦 @bot 帮我 /write ${body}`,
  ];
  for (const text of typings) await world.say(text, { chat: feishu.addGroup() });
  await world.say(`、写 ${body}`, { chat: feishu.directChat(from) });
  await world.say(`@bot /write ${body}`, { chat: feishu.addGroup({ threads: true }) });
  await feishu.sayRich({ from, lines: [[`@bot /write ${first}`], [second], [PNG]] });
  await world.answered();
  const [plain] = tasks(world);
  expect(JSON.stringify(plain)).toContain(second);
  expect(tasks(world)).toEqual(Array(typings.length + 3).fill(plain));
  expect(attached(world)).toEqual(["image.png"]);
});

test("a thread's first message is the input of a request made in it", async () => {
  const world = await idleWorld();
  const chat = world.feishu.addGroup({ threads: true });
  const file = await world.feishu.attach({ from: world.colleague, chat, name: "需求.txt", bytes: Buffer.from("蓝色") });
  await world.ask("@bot /write 摘要", { inThread: file.id });
  expect(attached(world)).toEqual(["需求.txt"]);
  const words = await world.say("下周三发布", { chat });
  await world.ask("@bot /write 通知", { inThread: words.id });
  expect(tasks(world)[1]?.body).toContain("下周三发布");

  world.feishu.scopes.delete("im:message:readonly");
  expect(await world.ask("@bot /write 总结这份文件", { inThread: file.id })).toContain("im:message:readonly");
  expect(tasks(world)).toHaveLength(2);
  await world.ask("@bot /write 招聘启事", { inThread: file.id });
  expect(tasks(world)).toHaveLength(3);
});

test("a recalled request is still answered, and one recalled before it arrived starts nothing", async () => {
  const world = await startWorld();
  const early = await world.say("@bot /write 发错了", { push: false });
  await world.feishu.recall(early.id);
  await world.feishu.redeliver(early.id);
  await world.answered();
  expect([tasks(world), world.fromBot()]).toEqual([[], []]);

  await world.write();
  await world.feishu.recall(world.store.value<string>("SELECT message_id FROM requests") ?? "");
  await world.say("@bot 通过");
  expect((await until(() => world.deliveries()[0])).parentId).toBeUndefined();
});

test("a quote that cannot be had is reported with its cause, and nothing starts", async () => {
  const world = await idleWorld();
  const { feishu, colleague: from } = world;
  const file = await feishu.attach({ from, name: "a.txt", bytes: Buffer.from("a") });
  const recalled = await world.say("发错了", { from });
  await feishu.recall(recalled.id);
  const causes = [
    [recalled, "撤回"],
    [await feishu.sendSealed({ from, type: "folder" }), "飞书不让机器人读取"],
    [await feishu.sendSealed({ from, type: "sticker" }), "飞书不让机器人读取"],
    [await feishu.forward({ from, messageIds: [] }), "飞书不让机器人读取"],
  ] as const;
  for (const [quote, cause] of causes) expect(await world.ask("@bot /write 摘要", { quote })).toContain(cause);
  feishu.scopes.delete("im:message:readonly");
  expect(await world.ask("@bot /write 摘要", { quote: file })).toContain("请管理员开通权限");
  expect(tasks(world)).toEqual([]);
});

test.for([true, false])("what is for others gets silence, with every open point set to %s", async (isOn) => {
  const world = await startWorld();
  const { feishu } = world;
  Object.assign(feishu.switches, { atAllReachesBot: isOn, atAllInMentions: isOn, quoteAddsMention: isOn });
  feishu.scopes.add("im:message.group_at_msg.include_bot:readonly");
  const other = feishu.addPerson("Jenkins", isOn ? "bot" : "unlabelledBot");
  const card = await world.write();
  for (const text of [
    "@all 下午评审",
    "/board @all",
    "@Jenkins /help",
    "/help @Jenkins",
    "/code/main.ts 坏了",
    "、设计也要改",
  ])
    expect(await world.ask(text), text).toBe("");
  for (const text of ["@Jenkins 通过", "@Jenkins /cancel", ...(isOn ? [] : ["@all 看看", "@同事 你看看", "/deploy"])])
    expect(await world.ask(text, { quote: card }), text).toBe("");
  expect(await world.ask("@bot /write 周报", { from: other })).toBe("");
  expect([tasks(world).length, world.status()]).toEqual([1, "review"]);
  expect(await world.ask("/aprove", { quote: card })).toContain("/approve");
  expect(await world.ask("@bot /通过。。。", { quote: card })).toContain("还不算审核结果");
  const theirs = await world.say("这是素材", { from: world.colleague });
  expect(await world.ask("@bot 看板", { quote: theirs })).toContain("T1");
});

test.for([true, false])("the main job needs only the minimum scopes (a quote adds the @: %s)", async (isOn) => {
  const world = await startWorld();
  const { feishu } = world;
  feishu.scopes.clear();
  for (const scope of MINIMUM_SCOPES) feishu.scopes.add(scope);
  Object.assign(feishu.switches, { atAllReachesBot: true, atAllInMentions: isOn, quoteAddsMention: isOn });
  await world.ask("@all 开工");
  const first = await world.write();
  expect(first.text).toContain("@Larkcrew 通过 T1");
  await world.say(`${isOn ? "" : "@bot "}駁回：要写上价格`, { quote: first });
  expect((await world.review("T1", 2)).text).toContain("@Larkcrew 通过 T1");
  await world.say("@bot Approve T1.");
  await until(() => world.deliveries().length === 1);
  await world.settled();
  const hints = world.fromBot().flatMap(({ text }) => text.match(/(?:@Larkcrew )?(?:\/\p{L}+|通过|驳回) T1/gu) ?? []);
  expect(hints.length).toBeGreaterThan(0);
  expect(hints.filter((hint) => !hint.startsWith("@"))).toEqual([]);
});

test("a refused download never passes for the file, whatever the HTTP status", async () => {
  const world = await idleWorld();
  world.feishu.switches.errorsAsHttp200 = true;
  const bytes = Buffer.from('{"code":404,"msg":"a file of their own"}');
  const quote = await world.feishu.attach({ from: world.colleague, name: "错误.json", bytes });
  failOnce(world, (name) => name === "download", { code: 234038 }, { code: 99991663 });
  expect(await world.ask("@bot /write 总结", { quote })).toMatch(/234038.*还没有开始/);
  await world.ask("@bot /write 总结", { quote });
  expect(world.store.values("SELECT size FROM attachments")).toEqual([bytes.length]);
});

test("a copied hint is its command, and talk about a command is not", async () => {
  const world = await idleWorld();
  await world.ask("@bot /write 周报");
  await world.say("@bot 不要 /cancel T1");
  await world.ask("「/cancel T1」");
  expect(world.status()).not.toBe("cancelled");
  await world.ask("@bot 「/cancel T1」");
  expect(world.status()).toBe("cancelled");
});

test("@all in a request or a quote reads as it was typed", async () => {
  const world = await idleWorld();
  await world.ask("@bot /write 通知 @所有人", { quote: await world.say("@所有人 周五放假") });
  expect(JSON.stringify(tasks(world))).toMatch(/通知 @所有人.*@所有人 周五放假/);
});

test("a voice message answers no question, and its sender is told", async () => {
  const world = await startWorld({ script: () => call("kanban_block", { reason: "写给谁看？" }) });
  await world.say("@bot /write 周报");
  const question = await world.message("写给谁看？", "需要你处理");
  await world.feishu.sendSealed({ from: world.requester, type: "audio" });
  await world.feishu.sendSealed({ from: world.requester, type: "audio", quote: question.id });
  await world.settled();
  expect(world.fromBot().filter(({ text }) => text.includes("听不了语音"))).toHaveLength(1);
  expect(world.comments()).toEqual(["question: 写给谁看？"]);
});

test("a verdict under a colleague's remark is not told that nothing waits", async () => {
  const world = await startWorld();
  const remark = await world.say("我觉得不错", { from: world.colleague, quote: await world.write() });
  expect(await world.ask("@bot 通过", { quote: remark })).toMatch(/没有生效.*通过 T1/);
  expect(world.status()).toBe("review");
});

test("settings take what a phone types, and no bot as a reviewer", async () => {
  const world = await idleWorld();
  world.feishu.addPerson("打卡助手", "bot");
  expect(await world.ask("@bot /reviewers @打卡助手")).toContain("打卡助手 是机器人");
  expect(await world.ask("@bot /審核人 關閉")).toContain("已关闭人工审核");
  expect(await world.ask("@bot /lang English!")).toContain("now speaks English");
});

test("a request that means the file just sent never starts without it unawares", async () => {
  const world = await idleWorld();
  const chat = world.feishu.directChat(world.requester);
  await world.feishu.attach({ from: world.requester, chat, name: "合同.txt", bytes: Buffer.from("甲方") });
  const hint = await world.messageIn(chat, "收到文件");
  await world.ask("/write 总结这个文件", { quote: hint });
  expect([tasks(world), attached(world)]).toEqual([[{ title: "总结这个文件", body: "" }], ["合同.txt"]]);
  await world.ask("/write 再总结一遍", { chat });
  expect((await until(() => world.model.requests[1])).brief).toMatch(/take_input.*\n- 合同.txt: sent by/);
});

test("a rejection that waits for its picture is not overtaken by a later approval", async () => {
  const world = await startWorld();
  const card = await world.write();
  let resolve = () => {};
  const approved = new Promise<void>((done) => {
    resolve = done;
  });
  failOnce(world, (name) => name === "download", { afterAccepting: () => approved });
  await world.feishu.sayRich({ from: world.requester, quote: card.id, lines: [["驳回：要写上价格"], [PNG]] });
  await world.say("通过", { quote: card });
  await until(() => !world.store.value("SELECT 1 FROM inbox WHERE state = 'pending'"));
  resolve();
  await world.review("T1", 2);
  await world.message("没有生效");
  expect(world.deliveries()).toEqual([]);
});
