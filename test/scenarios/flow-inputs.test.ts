import { expect, test } from "vitest";
import { relayCrew } from "../support/model-server.ts";
import { writeFiles } from "../support/shell.ts";
import { filesUnder, startWorld, type World } from "../support/world.ts";

const send = (world: World, name: string, text: string) =>
  world.feishu.attach({ from: world.colleague, name, bytes: Buffer.from(text) });
const inputsOf = (world: World, planId: number) =>
  world.store.values(
    "SELECT name FROM attachments WHERE request_id = (SELECT request_id FROM plans WHERE id = ?)",
    planId,
  );

test("数据周报 needs no goal, asks when there is no sheet, and takes the newest unless the request brings one", async () => {
  const world = await startWorld({ script: relayCrew });
  await world.say("@bot /flow 数据周报");
  const question = await world.message("没找到可用的表格");
  expect(world.model.requests).toEqual([]);

  const old = await send(world, "上周.csv", "日期,金额\n2026-12-21,5\n");
  await send(world, "本周.csv", "日期,金额\n2026-12-28,7\n");
  await send(world, "说明.txt", "不是表格");
  await world.say("@bot /answer 发了", { quote: question });
  expect((await world.review("P1")).text).toContain("本周数据周报");
  expect(inputsOf(world, 1)).toEqual(["本周.csv"]);
  expect(world.model.requests.map(({ brief }) => brief.includes("本周.csv"))).toEqual([true, true, true]);

  await world.say("@bot 流程 数据周报只看华东", { quote: old });
  expect((await world.review("P2")).text).toContain("只看华东");
  expect(inputsOf(world, 2)).toEqual(["上周.csv"]);
});

test("a user's flow keeps a name that a shipped one has, and steps that start together share one copy of the talk", async () => {
  const flow = `names: [数据周报]
goal: 我们的周报
inputs: [chat]
tasks: [{ key: a, assignee: writer, title: 甲 }, { key: b, assignee: writer, title: 乙 }]`;
  const world = await startWorld({
    script: relayCrew,
    prepare: (home) => writeFiles(home, { "flows/ours.yaml": flow }),
  });
  await world.say("周五上线", { from: world.colleague });
  await world.say("@bot /flow 数据周报");
  expect((await world.review("P1")).text).toContain("我们的周报");
  expect(inputsOf(world, 1)).toHaveLength(1);
  const { hash } = world.store.get<{ hash: string }>("SELECT hash FROM attachments") ?? { hash: "" };
  const stored = Object.entries(filesUnder(world.home)).find(([path]) => path.endsWith(hash.slice(2)));
  expect(stored?.[1]).toContain("周五上线");
  expect(await world.ask("@bot /flow")).toMatch(/^data-weekly: /m);
});
