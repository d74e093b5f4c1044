import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startWorld, type World } from "../support/world.ts";

async function restrict(world: World, access: object) {
  writeFileSync(join(world.home, "config.yaml"), JSON.stringify({ access }));
  await world.restart();
}

test("an unlisted chat is told once, keeps nothing, and can still enrol an admin", async () => {
  const world = await startWorld();
  const { feishu, store } = world;
  await restrict(world, { chats: [feishu.group.id] });
  const chat = feishu.addGroup();
  for (const text of ["@同事 机密", "/write 周报"]) expect(await world.ask(text, { chat })).toBe("");
  for (const table of ["inbox", "chats", "people"]) expect(store.value(`SELECT count(*) FROM ${table}`)).toBe(0);
  expect(await world.ask("@bot /write 周报", { chat })).toContain(chat.id);
  expect(await world.ask("@bot /write 周报", { chat, from: world.colleague })).toBe("");
  expect(await world.ask("@bot /board")).toContain("还没有任务");

  const joined = feishu.addGroup();
  await feishu.inviteBot(joined);
  await world.messageIn(joined, "access.chats");
  expect(world.fromBot(joined)).toHaveLength(1);

  const direct = feishu.directChat(world.requester);
  expect(await world.ask("/board", { chat: direct })).toContain("access.chats");
  const code = /[2-9A-Z]{10}/.exec((await world.cli("admin-code")).stdout)?.[0] ?? "";
  expect(await world.ask(`/Admin ${code.toLowerCase()}.`, { chat: direct })).toContain("你是管理员了");
  expect(await world.ask("@bot /board", { chat })).toContain("还没有任务");
});

test("an unlisted person can neither ask, judge, click nor keep a schedule running", async () => {
  const world = await startWorld();
  const { feishu, requester, colleague } = world;
  const card = await world.write();
  await world.ask("@bot /every 每天 9:00 /write 日报");
  await restrict(world, { chats: [feishu.group.id], people: [colleague.openId] });
  expect(await world.ask("通过", { quote: card })).toContain(requester.openId);
  expect(await world.ask("@bot 通过")).toBe("");
  expect(JSON.stringify(await world.click(card, "通过"))).toContain("access.people");
  expect(await world.ask("/board", { from: colleague, chat: feishu.directChat(colleague) })).toContain("还没有任务");
  for (const _day of [1, 2]) {
    world.clock.skew += 86_400_000;
    await world.restart();
    await world.answered();
  }
  expect(world.store.value("SELECT count(*) FROM inbox WHERE key LIKE 'schedule:%'")).toBe(2);
  expect(world.fromBot().filter(({ text }) => text.includes("access.people"))).toHaveLength(2);
  expect(world.store.values("SELECT status FROM tasks")).toEqual(["review"]);
});

test("another tenant's people are refused until they are let in", async () => {
  const world = await startWorld();
  const from = world.feishu.addPerson("客户", "outsider");
  const card = await world.write();
  expect(await world.ask("大家好", { from })).toBe("");
  expect(await world.ask("@bot /board", { from })).toContain("本组织");
  expect(JSON.stringify(await world.click(card, "通过", undefined, from))).toContain("本组织");
  const theirs = world.feishu.addGroup({ ownerId: from.openId });
  await world.feishu.inviteBot(theirs);
  await world.answered();
  expect(world.fromBot(theirs)).toEqual([]);
  await restrict(world, { other_tenants: true });
  expect(await world.ask("@bot /board", { from })).toContain("T1");
});
