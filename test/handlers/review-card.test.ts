import { expect, test } from "vitest";
import { readSteps } from "../../handlers/review/steps-named.ts";
import { WEB_ADMIN } from "../../src/board/board.ts";
import { addComment } from "../../src/board/tasks/comments.ts";
import { locate, openRuntime } from "../../src/runtime.ts";
import { call } from "../support/model-server.ts";
import { startWorld } from "../support/world.ts";

const STEPS = [
  { id: 1, names: ["探子", "researcher"] },
  { id: 2, names: ["墨客", "writer"] },
  { id: 3, names: ["画师", "设计", "设计师"] },
];

test.each([
  ["T2 T3 都不对", [2, 3], "都不对"],
  ["T2、T3：都不对", [2, 3], "都不对"],
  ["画师、墨客 重来", [3, 2], "重来"],
  ["画师和墨客都跑题了", [3, 2], "画师和墨客都跑题了"],
  ["Writer and T1 too long", [2, 1], "too long"],
  ["设计 太暗", [3], "太暗"],
  ["设计师 太暗", [3], "太暗"],
  ["画师的图不对", [3], "画师的图不对"],
  ["T3 画师 太暗", [3], "太暗"],
  ["画师 墨客的标题没放上去", [3], "墨客的标题没放上去"],
  ["画师 和上次一样暗", [3], "和上次一样暗"],
  ["T2 T9 重来", [2, 9], "重来"],
  ["T9的参数写错了", [], "T9的参数写错了"],
  ["writers would not say that", [], "writers would not say that"],
  ["图不像画师画的", [], "图不像画师画的"],
])("%s names the steps %j", (typed, taskIds, reason) => {
  expect(readSteps(STEPS, typed)).toEqual({ taskIds, reason });
});

test("a rejection redoes the steps that it names, and says which", async () => {
  const world = await startWorld({
    script: ({ isReview, task }) =>
      isReview
        ? call("kanban_approve", { comment: "可以" })
        : {
            calls: [
              ["write_file", { path: `${task}.md`, content: "正文" }],
              ["kanban_complete", { summary: "好了" }],
            ],
          },
  });
  const rejected = () => world.store.values("SELECT task_id FROM comments WHERE kind = 'rejection' ORDER BY id");
  await world.say("@bot /flow 公众号 短会");
  const first = await world.review("P1");
  expect(await world.ask("驳回 T1 T2 都重来", { quote: first })).toContain("退回的是：T1 墨客、T2 画师");
  await world.message("第 1 版 · 已驳回", "退回的是：T1 墨客、T2 画师");
  expect(await world.ask("驳回墨客的结尾不对", { quote: await world.review("P1", 2) })).toMatch(/退回的是：T1 墨客$/);
  await world.ask("驳回 画师、墨客", { quote: await world.review("P1", 3) });
  await world.ask("驳回 跑题了", { quote: await world.message("哪里要改？") });
  const { toast } = await world.click(await world.review("P1", 4), "驳回", { reason: "设计 太暗" });
  expect(toast?.content).toMatch(/退回的是：T2 画师$/);
  expect(rejected()).toEqual([1, 2, 1, 2, 1, 2]);
});

test("notes and comments reach the open card, and an old card says what became of its tweak", async () => {
  const world = await startWorld();
  const card = await world.write();
  await world.ask("@bot /comment T1 价格待核", { from: world.colleague });
  await world.message("待审核", "同事：价格待核");
  const { board } = await openRuntime(locate(world.env, world.home));
  addComment(board, WEB_ADMIN, 1, "法务没看过");
  board.store.close();
  await world.message("待审核", "价格待核", "管理员：法务没看过");

  for (const _tap of [1, 2]) await world.click(card, "通过", { reason: "标题再短一点" });
  await world.message("待审核", "发起人：标题再短一点");
  expect([world.status(), world.comments().filter((text) => text.includes("再短"))]).toEqual([
    "review",
    ["note: 标题再短一点"],
  ]);
  await world.click(await world.message("还没有通过"), "按这个修改");
  const second = await world.review("T1", 2);
  await world.message("第 1 版 · 已有第 2 版");

  await world.click(second, "通过", { reason: "下次加个例子" });
  await world.click(await world.message("还没有通过", "加个例子"), "就这样通过");
  await world.message("已交付");

  world.model.script = () => call("kanban_block", { reason: "多短？" });
  await world.say("@bot 改 T1 再短些");
  await world.message("第 2 版 · 修改中");
  expect(await world.ask("@bot /cancel T1")).toContain("回到已交付的第 2 版");
  await world.message("第 2 版 · 已通过", "通过了这一版");
  await world.settled();
  expect(world.fromBot().filter(({ text }) => text.includes("修改中"))).toEqual([]);
});

test("a refusal names the reviewer, though nobody has mentioned them", async () => {
  const world = await startWorld();
  const { toast } = await world.click(await world.write(), "通过", undefined, world.colleague);
  expect(toast?.content).toContain(`由 ${world.requester.name} 审核`);
});

test("a card whose tweak was cancelled before any delivery says so", async () => {
  const world = await startWorld();
  const card = await world.write();
  world.model.script = () => call("kanban_block", { reason: "多短？" });
  await world.click(card, "修改", { reason: "再短些" });
  await world.message("第 1 版 · 修改中");
  await world.ask("@bot /cancel T1");
  await world.message("第 1 版 · 修改已取消");
  expect(world.status()).toBe("cancelled");
});

test("a changed address, range or sign reads as itself between the colours", async () => {
  const [before, after] = [
    "见 https://example.com/a_b_c?x=1&y=2 3~5 天 20*30*5 <5kg <at id=all></at>",
    "见 https://example.com/a_b_d?x=1&y=2 2~4 天 20*40*5 >5kg <at id=all></at>",
  ];
  const world = await startWorld({
    script: ({ isReview, step, brief }) => {
      if (isReview) return call("kanban_approve", { comment: "看过了" });
      if (step > 0) return call("kanban_complete", { summary: "好了" });
      return call("write_file", { path: "说明.md", content: brief.includes("换一换") ? after : before });
    },
  });
  await world.write();
  await world.say("@bot 改 换一换");
  expect((await world.review("T1", 2)).text).toContain(`－ ${before}\n＋ ${after}`);
});

test("a change to a page made from Markdown is shown once, without tags", async () => {
  const world = await startWorld({
    script: ({ isReview, step, brief }) => {
      if (isReview) return call("kanban_approve", { comment: "看过了" });
      if (step > 0) return call("kanban_complete", { summary: "排好版了" });
      return call("make_html", {
        path: "正文.html",
        markdown: `# 上新\n\n一盒 ${brief.includes("降价") ? 29 : 39} 元。\n`,
      });
    },
  });
  await world.write();
  await world.say("@bot 改 降价");
  expect((await world.review("T1", 2)).text).toMatch(
    /降价\s+正文.md 有改动\s+－ 一盒 39 元。\s+＋ 一盒 29 元。\s+包拯的意见/,
  );
});
