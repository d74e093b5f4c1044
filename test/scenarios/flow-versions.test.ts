import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectValidPlanFolder } from "../plans/folder/schemas.ts";
import { type Call, call, type Script } from "../support/model-server.ts";
import { startWorld, type World } from "../support/world.ts";

/** The writer adds what is asked to the end of the text; the designer only writes the cover. */
const crew: Script = ({ isReview, task, brief }) => {
  if (isReview) return call("kanban_approve", { comment: "可以" });
  const asked = /^## Changes requested.*\n.*: (.*)/.exec(brief)?.[1];
  const path = /^- (正文\S*\.\w+) /m.exec(brief)?.[1];
  let work: Call = ["write_file", { path: "封面.txt", content: asked ?? "红" }];
  if (task === "T1" && asked) work = ["edit_file", { path, old: "。", new: `，${asked}。` }];
  else if (task === "T1") work = ["write_file", { path: "正文.md", content: "原文。" }];
  return { calls: [work, ["kanban_complete", { summary: "好了" }]] };
};

async function afterRewrite() {
  const world = await startWorld({ script: crew });
  await world.say("@bot /flow 公众号 短会");
  await world.say("改 墨客 不要的话", { quote: await world.review("P1") });
  await world.say("用 v1", { quote: await world.review("P1", 2) });
  return { world, card: await world.review("P1", 3) };
}

function folderOf({ home }: World) {
  const plans = join(home, "workspace/.dwp/plans");
  const path = join(plans, readdirSync(plans).find((name) => name.startsWith("PLAN")) as string);
  return { path, read: (name: string) => readFileSync(join(path, name), "utf8") };
}

test.for([
  ["改 蓝", "原文。"],
  ["改 墨客 结尾", "原文，结尾。"],
])("%s goes on from the version that was brought back", async ([words, text]) => {
  const { world, card } = await afterRewrite();
  const asked = world.model.requests.length;
  await world.say(words, { quote: card });
  await world.click(await world.review("P1", 4), "通过");
  await world.message("P1", "已交付");
  await world.settled();
  expect(Object.fromEntries(world.files())["正文.md"]).toBe(text);
  const remembered = world.store.values("SELECT rejections_json AS text FROM memories").join();
  expect(remembered).toContain(words.split(" ").at(-1));
  expect(remembered).not.toContain("不要的话");
  expect(world.model.requests.slice(asked).filter(({ brief }) => /^- .*: 不要的话$/m.test(brief))).toEqual([]);
});

test("cancelling a change to a delivered plan puts every step back, in its folder too", async (context) => {
  const world = await startWorld({ script: crew });
  await world.say("@bot /flow 公众号 短会");
  await world.click(await world.review("P1"), "通过");
  await world.message("P1", "已交付");
  await world.say("@bot 改 P1 墨客 不要的话");
  await world.review("P1", 2);
  expect(await world.ask("@bot /cancel P1")).toContain("回到已交付的第 1 版");
  await world.message("第 1 版 · 已通过");
  await world.settled();
  expect([world.status(1), world.status(2), world.deliveries().length]).toEqual(["done", "done", 1]);
  await world.say("@bot 改 P1 蓝");
  await world.click(await world.review("P1", 3), "通过");
  await world.settled();
  expect(world.files().findLast(([name]) => name === "正文.md")).toEqual(["正文.md", "原文。"]);
  await expectValidPlanFolder(context, folderOf(world).path);
});

test.for([
  ["改 蓝", "正文.txt", "同事的。"],
  ["改 墨客 结尾", "正文.txt", "同事的，结尾。"],
  ["改 墨客 结尾", "正文-改.txt", "同事的，结尾。"],
])("%s goes on from a colleague's own %s", async ([words, name, text], context) => {
  const { world } = await afterRewrite();
  const file = await world.feishu.attach({ from: world.colleague, name, bytes: Buffer.from("同事的。") });
  await world.say("@bot 定稿 P1", { quote: file });
  await world.say(words, { quote: await world.review("P1", 4) });
  await world.click(await world.review("P1", 5), "通过");
  await world.message("P1", "已交付");
  await world.settled();
  expect(world.files().filter(([sent]) => sent.startsWith("正文"))).toEqual([[name, text]]);
  expectValidPlanFolder(context, folderOf(world).path);
});

test("the plan's folder closes on a restored version, with each stage's signature", async (context) => {
  const { world, card } = await afterRewrite();
  const [lead, boss] = ["组长", "老板"].map((name) => world.feishu.addPerson(name));
  await world.ask("@bot /reviewers @组长 然后 @老板");
  for (const person of [lead, boss]) await world.click(card, "通过", undefined, person);
  await world.message("P1", "已交付");
  await world.settled();
  const { path, read } = folderOf(world);
  expectValidPlanFolder(context, path);
  expect(JSON.parse(read("state.json")).tasks.map(({ status }) => status)).toEqual(Array(3).fill("completed"));
  expect(read("analysis_results/signoff-T-final-review-3.txt")).toMatch(
    new RegExp(`${lead.openId}.*${boss.openId}`, "s"),
  );
  expect(read("journal.ndjson")).toContain("SIGNED T-final-review v3: stage 1");
});
