import { expect, test } from "vitest";
import { readDocument } from "../../src/documents/read/index.ts";
import { type Call, relayCrew } from "../support/model-server.ts";
import { needsChineseFont } from "../support/needs.ts";
import { writeFiles } from "../support/shell.ts";
import { filesUnder, startWorld, type World } from "../support/world.ts";
import { worldAt } from "../support/world-at.ts";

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

test("数据周报 delivers a workbook and a report, and on a schedule works from people's newest sheet, not its own last", async (context) => {
  await needsChineseFont(context);
  const { world, moveTo } = await worldAt("2025-03-03T08:00", {
    script(asked) {
      if (asked.isReview) return relayCrew(asked);
      const sheet = /^- (\S+\.csv) /m.exec(asked.brief)?.[1];
      const figures: Call[] = [
        [
          "query_data",
          { tables: { s: sheet }, sql: "SELECT 区域, sum(金额) AS 金额 FROM s GROUP BY 1", save_as: "汇总" },
        ],
        ["make_xlsx", { path: "周报.xlsx", sheets: [{ name: "汇总", source: "汇总" }] }],
        ["make_chart", { path: "图.png", source: "汇总", type: "bar", y: ["金额"] }],
      ];
      const report: Call[] = [["make_docx", { path: "周报.docx", markdown: "# 周报\n\n![](图.png)" }]];
      return {
        calls: [...(/^# Task.*算数/m.test(asked.brief) ? figures : report), ["kanban_complete", { summary: "好了" }]],
      };
    },
  });
  await world.ask("@bot /every 每周一 9:00 /flow 数据周报");
  for (const [ref, day, amount] of [
    ["P1", "03", 120],
    ["P2", "10", 340],
  ] as const) {
    await send(world, `${day}.csv`, `区域,金额\n华东,${amount}\n华东,1\n`);
    await moveTo(`2025-03-${day}T09:00`);
    const review = await world.review(ref);
    await world.answered();
    const before = world.fromBot().length;
    await world.say("通过", { quote: review });
    await world.message(ref, "已交付");
    const files = world
      .fromBot()
      .slice(before)
      .flatMap(({ file }) => file ?? []);
    expect(files.map(({ name }) => name)).toEqual(expect.arrayContaining(["周报.xlsx", "周报.docx"]));
    const workbook = files.find(({ name }) => name === "周报.xlsx");
    expect(await readDocument("周报.xlsx", workbook?.bytes as Buffer)).toContain(`华东 | ${amount + 1} |`);
  }
});
