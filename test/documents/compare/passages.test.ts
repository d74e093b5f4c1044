import { expect, test } from "vitest";
import { changedPassages } from "../../../src/documents/compare/passages.ts";
import { table } from "../../../src/documents/read/markdown.ts";

const sheet = (...rows: string[][]) =>
  `${table([["Row", "A", "B", "C"], ...[["预算", "[merged with A1]"], ["项目", "数量", "金额"], ...rows].map((row, at) => [`${at + 1}`, ...row])])}\n\n[Formulas: C${rows.length} =1]`;
const deck = (...slides: string[]) => slides.map((slide, at) => `## Slide ${at + 1}${slide}`).join("\n\n");
const prices = (...rows: string[][]) => table([["品名", "数量", "金额"], ...rows]);
const LONG = "甲乙双方经友好协商，就新媒体推广服务事宜达成如下约定";

test.each([
  [
    "a row put above a sheet's total",
    sheet(["场地", "1", "500"], ["合计", "1", "500"], ["制表：李雷"]),
    sheet(["场地", "1", "500"], ["茶歇", "", "30"], ["合计", "1", "530"], ["制表：李雷"]),
    [" → 茶歇 · 金额 30", "合计 · 金额 500 → 合计 · 金额 530"],
  ],
  [
    "a row put above a total in merged cells",
    prices(["合计", "[Same cell as left]", "18"]),
    prices(["直播", "1", "1"], ["合计", "[Same cell as left]", "19"]),
    [" → 直播 · 1 · 1", "合计 · 18 → 合计 · 19"],
  ],
  ["a tick in another column", prices(["茶", "√", ""]), prices(["茶", "", "√"]), ["茶 · √ · — → 茶 · — · √"]],
  [
    "a removed slide after a new title",
    deck(": 年度介绍", ": 团队\n\n王芳\n\n李雷", "\n\n谢谢"),
    deck(": 年度总介绍", "\n\n谢谢"),
    ["## Slide 1: 年度介绍 → ## Slide 1: 年度总介绍", "## Slide 2: 团队 → "],
  ],
  ["an added slide with no title", deck("\n\n谢谢"), deck("\n\n目标\n\n翻倍", "\n\n谢谢"), [" → ## Slide 1: 目标"]],
  [
    "two changes far apart in a paragraph",
    `30天${LONG}20%${LONG}`,
    `45天${LONG}10%${LONG}`,
    [
      `30天${LONG.slice(0, 23)}… → 45天${LONG.slice(0, 23)}…`,
      `…${LONG.slice(-24)}20%${LONG.slice(0, 24)}… → …${LONG.slice(-24)}10%${LONG.slice(0, 24)}…`,
    ],
  ],
])("%s", (_, before, after, expected) => {
  expect(changedPassages(before, after).map((each) => `${each.before} → ${each.after}`)).toEqual(expected);
});

test("a change is placed under its slide or section, and a chart's value under its category", () => {
  const chart = (value: string) =>
    `[Chart: 用途]\n${table([
      ["Series", "市场", "研发"],
      ["占比", "40", value],
    ])}`;
  const slides = (margin: string, value: string) => deck(`: 盈利\n\n${margin}`, `: 融资\n\n${chart(value)}`);
  expect(changedPassages(slides("58%", "20"), slides("56%", "25"))).toEqual([
    { place: "## Slide 1: 盈利", before: "58%", after: "56%" },
    { place: "## Slide 2: 融资", before: "占比 · 研发 20", after: "占比 · 研发 25" },
  ]);
  const contract = (days: number) => `前言${days}\n\n## 第二条\n\n不变\n\n## 第三条\n\n${days}天付款`;
  expect(changedPassages(contract(5), contract(15)).map(({ place }) => place)).toEqual([undefined, "## 第三条"]);
});
