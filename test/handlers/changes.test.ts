import sharp from "sharp";
import { expect, test } from "vitest";
import { call, forever, relayCrew, type Script } from "../support/model-server.ts";
import { planning } from "../support/planner.ts";
import { startWorld, until, type World } from "../support/world.ts";

// Requests for changes reach the right author with all that came with them, and nobody else's work.

const start = (script: Script = relayCrew) => startWorld({ script });
const post = (world: World, name: string, text = "内容", more = {}) =>
  world.feishu.attach({ from: world.requester, name, bytes: Buffer.from(text), ...more });
const lastBrief = (world: World, id = "T1") =>
  world.model.requests.findLast(({ isReview, task }) => !isReview && task === id)?.brief;

const shot = await sharp({ create: { width: 2, height: 2, channels: 3, background: "red" } })
  .png()
  .toBuffer();

async function withColleaguesChild() {
  const world = await start();
  await world.say("改 第二版", { quote: await world.write() });
  await world.click(await world.review("T1", 2), "通过");
  await world.ask("@bot /create 翻译 --assignee 墨客 --parent T1", { from: world.colleague });
  return { world, child: await world.review("T2") };
}

test("building on someone's delivery gives no say over it", async () => {
  const { world, child } = await withColleaguesChild();
  for (const words of ["改 T1 全删了", "驳回 T1 全删了"])
    expect(await world.ask(words, { quote: child, from: world.colleague })).toMatch(/只有发起人.*T1/);
  expect(world.status()).toBe("done");
});

test("a delivery's versions stay its own when someone has built on it", async () => {
  const { world } = await withColleaguesChild();
  expect(await world.ask("@bot 用 T1 v1")).toBe("");
  expect((await world.review("T1", 3)).text).toContain("恢复自第 1 版");
});

test("a delivery can be rejected while someone else's work on it is in review", async () => {
  const { world } = await withColleaguesChild();
  await world.say("@bot 驳回 T1 价格错了");
  await world.review("T1", 3);
  expect(lastBrief(world)).toContain("价格错了");
});

test.for([
  ["requester", 2],
  ["colleague", 1],
] as const)("a review that the %s asks for leaves a delivery with %i versions", async ([who, versions]) => {
  const world = await start((asked) =>
    asked.task === "T2" && world.store.value("SELECT rejections FROM tasks WHERE id = 2") === 0
      ? call("kanban_request_changes", { reason: "数字不对" })
      : relayCrew(asked),
  );
  await world.click(await world.write(), "通过");
  await world.ask("@bot /create 复查 --assignee 包拯 --parent T1", { from: world[who] });
  await world.review(versions === 1 ? "T2" : "T1", versions);
  expect(world.store.value("SELECT count(*) FROM runs WHERE task_id = 1 AND NOT is_review")).toBe(versions);
});

test("an id that is not the quoted work's changes nothing, and past a colon it is a word", async () => {
  const world = await start();
  await world.say("@bot /flow 并联 发布会");
  await world.review("P1");
  const deck = await world.write("幻灯片");
  expect(await world.ask("改 P1 的图换掉", { quote: deck })).toContain("你引用的是 T4，写的却是 P1");
  await world.say("改：P1 的图换掉", { quote: deck });
  await world.review("T4", 2);
  expect(world.store.values("SELECT task_id || body FROM comments WHERE kind = 'tweak'")).toEqual(["4P1 的图换掉"]);
});

test("a file, a screenshot, a document or a remark that comes with a request for changes reaches the author", async () => {
  const world = await start();
  const { feishu, requester: from } = world;
  await world.write();
  await world.say("改 T1 按这个改", { quote: await post(world, "意见.txt") });
  const second = await world.review("T1", 2);
  expect(lastBrief(world)).toMatch(/^- 意见\.txt/m);

  await feishu.sayRich({ from, quote: second.id, lines: [["驳回 红框里不对"], [shot]] });
  const third = await world.review("T1", 3);
  expect(lastBrief(world)).toMatch(/^- \S+\.png/m);

  const { url } = feishu.addDocument({ title: "批注", markdown: "短一点", owner: from });
  expect((await world.click(third, "修改", { reason: url })).toast?.content).toContain("请引用这张卡片");
  await world.say(`改 见 ${url}`, { quote: third });
  await world.review("T1", 4);
  expect(lastBrief(world)).toMatch(/^- 批注\.md/m);

  await world.say("改 T1", { quote: await world.say("结尾太突然", { from: world.colleague }) });
  await world.review("T1", 5);
  expect(lastBrief(world)).toContain("结尾太突然");
});

test("通过 with a picture approves nothing until it is said alone", async () => {
  const world = await start();
  const card = await world.write();
  await world.feishu.sayRich({ from: world.requester, quote: card.id, lines: [["通过"], [shot]] });
  await world.settled();
  expect(world.status()).toBe("review");
  expect(world.fromBot().at(-1)?.text).toContain("T1");
  await world.say("通过", { quote: card });
  await world.message("已交付");
});

test("a picture pasted into a comment reaches the author", async () => {
  const world = await start();
  const card = await world.write();
  await world.feishu.sayRich({ from: world.requester, quote: card.id, lines: [["/comment T1 看图"], [shot]] });
  await world.say("驳回 照评论改", { quote: card });
  await world.review("T1", 2);
  expect(lastBrief(world)).toMatch(/^- \S+\.png/m);
  expect(lastBrief(world)).toContain("看图");
});

test.for(["a reply", "a thread"])("a file sent in %s becomes the next version with one tap", async (place) => {
  const world = await start();
  const root = place === "a thread" ? await world.say("话题") : undefined;
  const card = await world.write("介绍", { inThread: root?.id });
  await post(world, "out.md", "我的", root ? { inThread: root.id } : { quote: card.id });
  await world.click(await world.message("要据此出一个新版本吗"), "用这个文件定稿");
  expect((await world.review("T1", 2)).text).toMatch(/发起人 的定稿.*我的/s);
});

test("a requester who is no reviewer is offered the tweak, and can follow the delivery's hint", async () => {
  const world = await start(planning(() => ({ text: "军师收到" })));
  await world.ask("@bot /reviewers @同事");
  await world.ask("标题太长了", { quote: await world.write() });
  await world.click(await world.message("军师收到"), "按这个修改 T1");
  await world.click(await world.review("T1", 2), "通过", undefined, world.colleague);
  const [, hint] = /「@\S+ (.+)」/.exec((await world.message("交付 · 第 2 版")).text) ?? [];
  await world.say(`@bot ${hint}`);
  await world.review("T1", 3);
});

test.for(["改 T1 加上价格", "改 P1 墨客 加上价格", "补充 T1 加上价格"])(
  "%s reaches a step that has handed on before there is any version",
  async (words) => {
    const world = await start((asked) => (asked.task === "T2" ? forever() : relayCrew(asked)));
    await world.say("@bot /flow 公众号 短会");
    await until(() => lastBrief(world, "T2"));
    world.model.script = relayCrew;
    await world.ask(`@bot ${words}`);
    if (words.startsWith("补充")) await world.click(await world.message("已经写完了"), "按这个修改");
    await world.review("P1");
    expect(lastBrief(world)).toMatch(/^## Changes requested.*加上价格/s);
  },
);

test("补充 answers the agent's question, and a tweak says when the task still waits", async () => {
  const world = await start();
  const card = await world.write();
  world.model.script = () => call("kanban_block", { reason: "请给我价格表" });
  await world.say("改 加上价格", { quote: card });
  await world.message("请给我价格表");
  expect(await world.ask("@bot 改 T1 标题短一点")).toContain("还在等人处理");
  world.model.script = relayCrew;
  await world.say("补充 T1", { quote: await post(world, "价格表.csv") });
  await world.review("T1", 2);
  expect(lastBrief(world)).toMatch(/^- 价格表\.csv/m);
});

test("with review off, a bystander's file is not delivered in the crew's place", async () => {
  const world = await start((asked) => (asked.isReview ? relayCrew(asked) : forever()));
  await world.ask("@bot /reviewers off");
  await world.ask("@bot /write 介绍");
  const quote = await post(world, "稿.md", "旁人的", { from: world.colleague });
  expect(await world.ask("定稿 T1", { quote, from: world.colleague })).toContain("只有发起人");
  expect(await world.ask("定稿 T1", { quote })).toContain("不用人工审核");
  await world.message("已交付");
});

test("a renamed copy replaces only its own piece, is credited to its sender, and counts once", async () => {
  const world = await start(({ isReview }) =>
    isReview
      ? call("kanban_approve", { comment: "可以" })
      : {
          calls: [
            ["write_file", { path: "正文.md", content: "原文" }],
            ["write_file", { path: "摘要.md", content: "摘要" }],
            ["kanban_complete", { summary: "好了" }],
          ],
        },
  );
  await world.write();
  const { url } = world.feishu.addDocument({ title: "正文(1)-改", markdown: "我的", owner: world.requester });
  await world.say(`定稿 T1 ${url}`, { quote: await world.say("你改好了吗", { from: world.colleague }) });
  const second = await world.review("T1", 2);
  expect(second.text).toContain("发起人 的定稿");
  expect(await world.ask(`@bot 定稿 T1 ${url}`)).toContain("就是这个文件");
  await world.click(second, "通过");
  await world.message("已交付");
  expect(world.files().map(([name]) => name)).toEqual(["正文(1)-改.md", "摘要.md"]);
});

test("a person's version of a middle step is not said to go to the reviewers as it is", async () => {
  const world = await start();
  await world.say("@bot /flow 公众号 短会");
  await world.review("P1");
  expect(await world.ask("定稿 T1", { quote: await post(world, "out.md") })).toContain("后面的步骤");
});

test("with several questions waiting, an answer goes only to the one that it names", async () => {
  const world = await start(({ task }) => call("kanban_block", { reason: `${task} 用什么颜色？` }));
  await world.say("@bot /flow 并联 发布会");
  await world.message("T1 用什么颜色");
  await world.settled();
  world.model.script = forever;
  expect(await world.ask("@bot 回答 蓝色")).toMatch(/哪一个？\nT\d .*\nT\d .*\nT\d /);
  expect(await world.ask("@bot 回答 T2 红色")).toContain("T2 那个问题");
  expect(world.store.values("SELECT task_id || ' ' || body FROM comments WHERE kind = 'answer'")).toEqual(["2 红色"]);
});
