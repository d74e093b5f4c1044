import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isPlanner } from "../support/planner.ts";
import { startWorld, until } from "../support/world.ts";

async function withOutsideBoss() {
  const world = await startWorld({ started: false });
  const [lead, boss] = ["组长", "老板"].map((name) => world.feishu.addPerson(name));
  return { world, lead, boss, chat: world.feishu.directChat(boss) };
}

async function reachBoss({ world, lead, boss }) {
  await world.start();
  await world.ask("@bot /reviewers @组长 然后 @老板");
  world.feishu.leave(world.feishu.group, boss);
  const card = await world.write();
  await world.click(card, "通过", undefined, lead);
  return card;
}

test("the group is told when a reviewer's private card cannot be sent, and can send it again", async () => {
  const cast = await withOutsideBoss();
  const { world, boss, chat } = cast;
  let isAway = true;
  world.feishu.intercept((call) =>
    isAway && call.name === "send" && JSON.stringify(call).includes(`"receive_id":"${boss.openId}"`)
      ? { code: 230013, status: 400 }
      : undefined,
  );
  await reachBoss(cast);
  await world.message("没能私信", "老板", "重试 T1");
  isAway = false;
  await world.ask("@bot 重试 T1");
  await world.click(await world.review("T1", 1, chat), "通过", undefined, boss);
  await world.message("已交付");
});

test("quoting the bot's answers gives a private reviewer no version that was not sent to them", async () => {
  const cast = await withOutsideBoss();
  const { world, boss, chat } = cast;
  await reachBoss(cast);
  await world.review("T1", 1, chat);
  await world.ask("改 要写上价格", { chat, from: boss });
  const answer = world.fromBot(chat).at(-1);
  await world.review("T1", 2);
  await world.ask("/write 照抄", { chat, from: boss, quote: answer });
  const unseen = world.store.value("SELECT files_json ->> '$[0].hash' FROM rounds WHERE number = 2");
  expect(world.store.values("SELECT hash FROM attachments")).not.toContain(unseen);
});

test("under a list of allowed chats a private reviewer can give a reason and tweak, and start nothing", async () => {
  const cast = await withOutsideBoss();
  const { world, lead, boss, chat } = cast;
  writeFileSync(join(world.home, "config.yaml"), `access: { chats: [${world.feishu.group.id}] }`);
  await reachBoss(cast);
  await world.review("T1", 1, chat);
  await world.ask("驳回", { chat, from: boss });
  await world.ask("要写上价格", { chat, from: boss });
  await world.click(await world.messageIn(chat, "只处理发给你的审核"), "以此为由驳回 T1", undefined, boss);
  await until(() => world.comments().includes("rejection: 要写上价格"));
  await world.click(await world.review("T1", 2), "通过", undefined, lead);
  const card = await world.review("T1", 2, chat);
  await world.ask("语气轻松点", { chat, from: boss, quote: card });
  await world.click(await world.messageIn(chat, "已记为 T1 的评论"), "按这个修改", undefined, boss);
  await world.ask("改 标题短一点", { chat, from: boss });
  expect(world.comments()).toEqual(expect.arrayContaining(["tweak: 语气轻松点", "tweak: 标题短一点"]));
  for (const words of ["/write 私活", "写一篇私活", "create a plan for 私活", "/plan 私活"])
    for (const quote of [undefined, card]) await world.ask(words, { chat, from: boss, quote });
  expect(world.store.value("SELECT count(*) FROM tasks WHERE kind = 'work'")).toBe(1);
  expect(world.model.requests.filter(isPlanner)).toEqual([]);
});
