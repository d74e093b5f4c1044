import type { Call, Reply, Script } from "../support/model-server.ts";
import { act, isPlanner, messageOf } from "../support/planner.ts";
import { BRAND_COLOUR } from "./week-material.ts";

// A crew that does each job of the week in the fewest calls that its prompts allow. It proves that the jobs can be
// done and scored, and gives the benchmark their least cost. It says nothing of any real model.

interface Piece {
  /** Words of the request. */
  asked: string;
  assignee: string;
  inputs?: string[] | ((brief: string) => string[]);
  /** What the author calls at each step. The last step also hands in. */
  author: Call[][];
  /** What the reviewer calls before it approves. */
  review: Call[];
}

const read = (path: string): Call => ["read_file", { path }];
const write = (path: string, content: string): Call => ["write_file", { path, content }];
const taskCalled = (title: string) => (brief: string) => [new RegExp(`(T\\d+) [^\\n]*${title}`).exec(brief)?.[1] ?? ""];
const nextWeek = (weekday: number) => {
  const day = new Date(Date.now() + 8 * 3_600_000);
  day.setUTCDate(day.getUTCDate() - (day.getUTCDay() || 7) + 7 + weekday);
  return day.toISOString().slice(0, 10);
};

const tables = { sales: "上半年销售.csv" };
const sql = `SELECT 产品, sum(金额) FILTER (quarter(日期) = 1) AS 一季度, sum(金额) FILTER (quarter(日期) = 2) AS 二季度,
  二季度 / 一季度 - 1 AS 环比 FROM sales GROUP BY 1 ORDER BY 4`;
const minutes = () => `# 中秋礼盒讨论纪要

## 结论

定价 188 元，首批 2000 盒。

## 待办

| 负责人 | 事项 | 截止 |
| --- | --- | --- |
| 采购 | 问回包装报价 | ${nextWeek(3)} |
| 设计 | 出一版海报 | ${nextWeek(5)} |
`;
const slides = [
  { title: "经销商招募", subtitle: "手工糕点，区域独家" },
  {
    title: "顾客愿意再来",
    figures: [
      { value: "46%", label: "复购率" },
      { value: "12 家", label: "直营店" },
    ],
  },
  {
    title: "门店逐年增加",
    chart: { labels: ["2024", "2025", "2026"], series: [{ name: "门店数", values: [5, 8, 12] }] },
  },
  { title: "三项经销政策", bullets: ["首单五五折", "区域独家", "临期包退"] },
  { title: "四步加入", bullets: ["提交申请", "实地考察", "签约", "开业支持"] },
];

/** By the task's title. */
const pieces = (): Record<string, Piece> => ({
  二季度下滑产品: {
    asked: "哪些产品跌了",
    assignee: "analyst",
    inputs: [tables.sales],
    author: [
      [["query_data", { tables }]],
      [["query_data", { tables, sql, save_as: "环比" }]],
      [
        ["make_xlsx", { path: "季度对比.xlsx", sheets: [{ name: "环比", source: "环比", formats: { 环比: "0.0%" } }] }],
        ["make_docx", { path: "报告.docx", markdown: "# 两款产品二季度下滑\n\n桂花酥下降 40%，山楂条下降 10%。\n" }],
      ],
    ],
    review: [read("报告.md"), ["query_data", { tables, sql }]],
  },
  讨论纪要: {
    asked: "整理成纪要",
    assignee: "writer",
    inputs: ["chat"],
    author: [[["read_chat", {}]], [write("纪要.md", minutes())]],
    review: [read("纪要.md")],
  },
  修改付款期限: {
    asked: "付款期限",
    assignee: "writer",
    inputs: ["采购合同.docx"],
    author: [[read("采购合同.docx")], [["edit_file", { path: "采购合同.docx", old: "验收后 30", new: "验收后 45" }]]],
    review: [read("采购合同.docx")],
  },
  经销商演示稿: {
    asked: "给经销商看的",
    assignee: "designer",
    inputs: ["招募说明.md"],
    author: [[read("招募说明.md")], [["make_slides", { path: "经销商招募.pptx", slides }]], []],
    review: [read("经销商招募.slides.json")],
  },
  绿豆糕推文: {
    asked: "公众号文章",
    assignee: "writer",
    author: [[["make_html", { path: "正文.html", markdown: "# 低糖绿豆糕上新\n\n糖减了三成，一盒 39 元。\n" }]]],
    review: [read("正文.md")],
  },
  推文英文版: {
    asked: "再出一个英文版",
    assignee: "writer",
    inputs: taskCalled("绿豆糕推文"),
    author: [
      [read("正文.md")],
      [write("article.md", "# Mung bean cake\n\nIt has 30% less sugar, at 39 yuan a box.\n")],
    ],
    review: [read("article.md")],
  },
  导出PDF: {
    asked: "导成 PDF",
    assignee: "writer",
    inputs: taskCalled("推文英文版"),
    author: [[["make_pdf", { path: "article.pdf", source: "article.md" }]]],
    review: [read("article.pdf")],
  },
});

const AT_THE_DESK: Record<string, Reply> = {
  品牌色: act(`/brand #${BRAND_COLOUR} logo`),
  翻成英文: { text: "The warehouse takes stock on March 18, and nothing ships that day." },
  客户投诉: act("/every 每天 9:00 /research 汇总群里的客户投诉，没有就不发"),
};

export const weekCrew: Script = (asked) => {
  const { brief, isReview, step } = asked;
  const all = Object.entries(pieces());
  if (isPlanner(asked)) {
    const message = messageOf(asked);
    const [title, piece] = all.find(([, { asked: words }]) => message.includes(words)) ?? [];
    if (!piece) return Object.entries(AT_THE_DESK).find(([words]) => message.includes(words))?.[1];
    const inputs = typeof piece.inputs === "function" ? piece.inputs(brief) : piece.inputs;
    return { calls: [["propose_plan", { title, tasks: [{ key: "a", title, assignee: piece.assignee, inputs }] }]] };
  }
  const heading = /^# (?:Task|Review) T\d+.*/m.exec(brief)?.[0] ?? "";
  const piece = all.find(([title]) => heading.includes(title))?.[1];
  if (!piece)
    return { calls: [step ? ["kanban_complete", { summary: "没有新的投诉", nothing_new: true }] : ["read_chat", {}]] };
  if (isReview) return { calls: step ? [["kanban_approve", { comment: "已对照要求核对" }]] : piece.review };
  const handIn: Call[] = step >= piece.author.length - 1 ? [["kanban_complete", { summary: "做好了" }]] : [];
  return { calls: [...(piece.author[step] ?? []), ...handIn] };
};
