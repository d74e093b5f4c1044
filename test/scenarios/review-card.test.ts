import { expect, test } from "vitest";
import { type Call, call } from "../support/model-server.ts";
import { startWorld, type World } from "../support/world.ts";

const sent = (world: World) => world.fromBot().map(({ file }) => file?.name ?? "card");
const done: Call = ["kanban_complete", { summary: "格式丢了，抱歉" }];

async function deliver(world: World, words: string) {
  const before = sent(world).length;
  const card = await world.write(words);
  await world.click(card, "通过");
  await world.settled();
  return { card, messages: sent(world).slice(before) };
}

test("a piece that fits takes three cards and its file, and no piece is sent in two forms", async () => {
  const LONG = "很长的一段话。\n\n".repeat(900);
  const world = await startWorld({
    script: ({ isReview, brief }) => {
      const title = /^# Task T\d+: (.*)/m.exec(brief)?.[1] ?? "";
      const work: Call =
        title === "清单"
          ? ["write_file", { path: "清单.txt", content: "1. 甲\n3. 乙\n7. 30*40*50" }]
          : ["make_docx", { path: "报告.docx", markdown: title === "长报告" ? LONG : "交期 3~5 天，单价 100~200 元" }];
      return isReview ? call("kanban_approve", { comment: "可以" }) : { calls: [work, done] };
    },
  });
  world.feishu.scopes.delete("docs:document:import");
  const list = await deliver(world, "清单");
  expect(list.card.text).toContain("1. 甲\n3. 乙\n7. 30*40*50");
  expect(list.messages).toEqual(["card", "card", "card", "清单.txt"]);

  const short = await deliver(world, "短报告");
  expect(short.card.text).toMatch(/交期 3~5 天，单价 100~200 元\n排版效果见/);
  const once = ["card", "报告.v1.docx", "card", "card", "报告.docx"];
  expect(short.messages).toEqual(once);

  const long = await deliver(world, "长报告");
  expect(long.card.text).toContain("报告.md（未显示完整）");
  expect(long.messages).toEqual(once);

  expect((await deliver(world, "报告，Markdown 也要")).messages.slice(-2).sort()).toEqual(["报告.docx", "报告.md"]);
});

test("the reviewer replaces a summary that is no longer true, and names what the tools cannot do", async () => {
  const approval = { comment: "恢复了格式", summary: "格式完好", unmet: ["加水印"] };
  const staged: Call = ["send_message", { text: "格式丢了，请见谅" }];
  const world = await startWorld({
    script: ({ isReview }) =>
      isReview
        ? call("kanban_approve", approval)
        : { calls: [["write_file", { path: "a.md", content: "正文" }], staged, done] },
  });
  const { card } = await deliver(world, "通知");
  for (const { text } of [card, ...world.deliveries()]) {
    expect(text).toMatch(/现有工具做不到：加水印\s+格式完好/);
    expect(text).not.toContain("格式丢了");
  }
  expect(world.deliveries()).toHaveLength(1);
});

test("a figure that the reviewer corrects cannot stay in the summary", async () => {
  const written = (content: string): Call => ["write_file", { path: "a.md", content }];
  const reviewing = [
    { calls: [written("下降 71,390 元，共 25 家店"), ["kanban_approve", { comment: "改了数" }]] },
    call("kanban_approve", { comment: "改了数", summary: "25 家店下降 71,390 元" }),
  ];
  const world = await startWorld({
    script: ({ isReview, step }) =>
      isReview
        ? reviewing[step]
        : { calls: [written("下降 71,930 元，共 25 家店"), ["kanban_complete", { summary: "25 家店下降 71930 元" }]] },
  });
  const { text } = await world.write();
  expect(world.model.requests.at(-1)?.lastResult).toContain("still says 71,930, which you changed");
  expect(text).toContain("25 家店下降 71,390 元");
});

test("a paced plan that has stopped on a question names no turn, and promises nothing sooner than its next", async () => {
  const world = await startWorld({ script: () => call("kanban_block", { reason: "写给谁看？" }) });
  for (const line of ["/flow parallel 发布会 --pace 每天凌晨2点", "/resume P1"]) await world.ask(`@bot ${line}`);
  const question = await world.message("写给谁看", "也可以引用");
  expect(question.text).toContain("回答后，任务在计划的下一轮（每天凌晨2点）继续");
  const live = await world.message("计划停在 T1，等人处理后，到下一轮再继续");
  expect(live.text).not.toContain("02:00");
  await world.click(question, "回答", { reason: "客户" });
  await world.message("等计划的下一轮（", "02:00");
});
