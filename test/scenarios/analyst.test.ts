import { readFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { readDocument } from "../../src/documents/read/index.ts";
import { quotation, rowsOf } from "../documents/edit/workbooks.ts";
import { needsChineseFont, samplesFolder } from "../support/needs.ts";
import { writeFiles } from "../support/shell.ts";
import { startWorld } from "../support/world.ts";
import { enter, linkOfChat } from "../web/visit.ts";

const tables = { s: "sales.xlsx" };
const CHANGES = `SELECT 产品, sum(金额) FILTER (month(日期) <= 8) AS "6–8月", sum(金额) FILTER (month(日期) > 8) AS "9–11月",
  "9–11月" / "6–8月" - 1 AS 变化 FROM s GROUP BY 1 ORDER BY 变化`;
const MONTHS =
  "SELECT strftime(日期, '%Y-%m') AS 月份, sum(金额) AS 销售额, count(*) AS 订单数 FROM s GROUP BY 1 ORDER BY 1";
const SHEETS = [
  {
    name: "产品对比",
    source: "变化",
    computed: [{ name: "差额", formula: "C{row}-B{row}" }],
    total: ["6–8月", "9–11月", "差额"],
    formats: { 变化: "0.0%" },
    charts: [{ type: "bar", title: "各产品销售额变化", y: ["变化"] }],
  },
  { name: "月度", source: "月度", total: ["销售额", "订单数"], charts: [{ type: "line", y: ["销售额"] }] },
];
const INVENTED = "客单价降了 73.9%。";
const CONCLUSION = `# 冷泡乌龙跌得最多

9 至 11 月比 6 至 8 月，冷泡乌龙的销售额下降 57.1%，龙井明前下降 28.4%，云雾绿茶礼盒下降 14.1%。${INVENTED}

![](变化.png)

口径：3,000 笔订单，合计 608.4 万元，未剔除任何一行。
`;

test("sales.xlsx becomes a workbook and a conclusion with a chart, and a figure that no query gave is caught", async (context) => {
  await needsChineseFont(context);
  const bytes = readFileSync(join(samplesFolder(context, "office-samples"), "sales.xlsx"));
  const moves = {
    author: [
      [["read_file", { path: "sales.xlsx" }]],
      [["query_data", { tables, sql: CHANGES, save_as: "变化" }]],
      [
        ["query_data", { tables, sql: MONTHS, save_as: "月度" }],
        ["make_xlsx", { path: "销售分析.xlsx", sheets: SHEETS }],
      ],
      [
        [
          "make_chart",
          {
            path: "变化.png",
            source: "变化",
            type: "bar",
            y: ["变化"],
            percent: true,
            title: "冷泡乌龙跌得最多：9–11 月比 6–8 月的销售额变化",
          },
        ],
      ],
      [
        ["make_docx", { path: "结论.docx", markdown: CONCLUSION }],
        ["kanban_complete", { summary: "冷泡乌龙下降 57%，跌得最多。" }],
      ],
    ],
    reviewer: [
      [["kanban_show", {}]],
      [["query_data", { tables, sql: "SELECT sum(金额) AS 复核 FROM s" }]],
      [
        ["edit_file", { path: "结论.md", old: INVENTED, new: "" }],
        ["make_docx", { path: "结论.docx" }],
        ["kanban_approve", { comment: "删了一个没有依据的数" }],
      ],
    ],
  };
  const world = await startWorld({
    script: ({ isReview, step }) => ({ calls: moves[isReview ? "reviewer" : "author"][step] }),
  });
  await world.feishu.sayRich({
    from: world.requester,
    lines: [["@bot /分析 哪些产品在下滑"]],
    files: [{ name: "sales.xlsx", bytes }],
  });
  const card = await world.review();
  await world.say("通过", { quote: card });
  await world.message("已交付");

  const asked = (isReview: boolean, step: number) =>
    world.model.requests.find((one) => one.isReview === isReview && one.step === step);
  expect(asked(false, 1)?.lastResult).toMatch(/query_data[\s\S]*3000 rows[\s\S]*sum 6083996/);
  expect(asked(false, 2)?.lastResult).toMatch(
    /冷泡乌龙 .* -0\.57[01].*\n.*龙井明前 .* -0\.28[34].*\n.*云雾绿茶礼盒 .* -0\.14[01]/,
  );
  const untraced = /## Figures that are in no .*\n((?:- .*\n)+)/.exec(asked(true, 0)?.brief ?? "")?.[1];
  expect(untraced?.match(/^- \S+ in \S+/gm)).toEqual(["- 73.9% in 结论.md:"]);
  expect(asked(true, 1)?.lastResult).toContain("strftime(日期");
  expect(JSON.stringify(card.content)).toContain('"img_key":"img_');

  const files = Object.fromEntries(
    world.fromBot().flatMap(({ file }) => (file && !file.name.includes(".v1.") ? [[file.name, file.bytes]] : [])),
  );
  // For looking at them in an office suite.
  if (process.env.KEEP_DELIVERY_IN) writeFiles(process.env.KEEP_DELIVERY_IN, files);
  expect(Object.keys(files).sort()).toEqual(["变化.png", "结论.docx", "销售分析.xlsx"]);
  expect(await sharp(files["变化.png"]).metadata()).toMatchObject({ width: 1200 });
  expect(await readDocument("a.xlsx", files["销售分析.xlsx"])).toMatch(
    /冷泡乌龙 .* -57\.1% [\s\S]*合计 \| 6,083,996 \| 3,000/,
  );
  expect(await readDocument("a.docx", files["结论.docx"])).toMatch(/14\.1%。\s+\[Picture/);

  const page = await (await (await enter(linkOfChat(world)))("/board/task/T1")).text();
  for (const words of ["这些数怎么算的（3 条查询）", "sum(金额) FILTER (month(日期) &lt;= 8)", "6083996"])
    expect(page).toContain(words);
});

test("a person's workbook comes back edited, and the results that the edit replaced count as computed", async () => {
  const cells = (B3: number) => ["edit_cells", { path: "报价.xlsx", sheet: "报价", cells: { B3 } }];
  const summary = "乌龙订 4 件合计 480 元，订 5 件合计 530 元，毛利 77 元。";
  const world = await startWorld({
    script: ({ isReview }) => ({
      calls: isReview
        ? [["kanban_approve", { comment: "已核对" }]]
        : [cells(4), cells(5), ["kanban_complete", { summary }]],
    }),
  });
  await world.feishu.sayRich({
    from: world.requester,
    lines: [["@bot /分析 乌龙改成 5 件"]],
    files: [{ name: "报价.xlsx", bytes: quotation() }],
  });
  const card = await world.review();
  expect(card.text).toMatch(/相比原件的改动.*－ .*乌龙.*＋ .*乌龙 · 数量 5 .*＋ .*合计.*530/s);
  const page = await (await (await enter(linkOfChat(world)))("/board/task/T1")).text();
  expect(page).toContain("<ins>530</ins>");
  await world.say("通过", { quote: card });
  await world.message("已交付");
  const review = world.model.requests.find(({ isReview }) => isReview);
  expect(review?.brief.match(/^- \S+ in the summary/gm)).toEqual(["- 77 in the summary"]);
  const delivered = world.fromBot().find(({ file }) => file?.name === "报价.xlsx");
  expect(rowsOf(delivered?.file?.bytes).at(-1)).toBe("合计||||530");
});
