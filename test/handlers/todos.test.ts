import { expect, test } from "vitest";
import { call, FILE } from "../support/model-server.ts";
import { act, planning } from "../support/planner.ts";
import { startWorld, type WorldOptions } from "../support/world.ts";
import { enter, linkOfChat } from "../web/visit.ts";

/** It starts on Monday 2 March 2026. */
async function office(options: WorldOptions = {}) {
  const world = await startWorld({ ...options, started: false });
  const moveTo = async (time: string) => {
    await world.bot()?.stop();
    world.clock.skew = Date.parse(`2026-${time}+08:00`) - Date.now();
    await world.start();
    await world.answered();
  };
  await moveTo("03-02T10:00");
  const { feishu, store } = world;
  const people = { wang: feishu.addPerson("王小川"), fang: feishu.addPerson("王芳"), zhao: feishu.addPerson("赵敏") };
  const todos = () =>
    store
      .all<{ title: string; assignee: string }>("SELECT * FROM tasks WHERE is_todo ORDER BY id")
      .map(
        ({ title, assignee }) =>
          `${Object.values(people).find(({ openId }) => `@${openId}` === assignee)?.name} ${title}`,
      );
  return { world, moveTo, todos, ...people };
}

test("a to-do is one card; its owner moves it, passes it on and closes it with a word, and no model is asked", async () => {
  const { world, wang, fang, zhao } = await office();
  await world.ask("@bot 待办 @赵敏 周五前交报价");
  const [card, ...others] = world.fromBot();
  expect([card?.text, card?.mentioned, others]).toEqual([
    expect.stringMatching(/T1 交报价.*2026-03-06 周五 截止/s),
    [zhao.openId],
    [],
  ]);
  expect(await world.ask("完成", { quote: card, from: wang })).toContain("只有发起人");

  await world.ask("@bot 待办 T1 改到下周一", { from: zhao });
  expect((await world.message("截止日期改了", "03-09")).mentioned).toEqual([world.requester.openId]);
  await world.ask("@bot 待办 T1 @王芳", { from: zhao });
  expect(world.fromBot().at(-1)?.mentioned).toEqual([fang.openId]);
  expect(await world.ask("@bot 做完了", { from: fang })).toBe("已完成：T1 交报价");
  await world.ask("@bot 重试 T1", { from: fang });
  await world.click(await world.message("重新打开"), "完成", undefined, fang);
  await world.settled();
  expect(world.fromBot().flatMap(({ buttons }) => buttons)).toEqual([]);
  expect([world.status(), world.deliveries(), world.model.requests]).toEqual(["done", [], []]);
});

test("what cannot be a to-do is refused with its cause, and words stay words", async () => {
  const { world, todos, zhao } = await office();
  const refused = {
    "@赵敏": "请写明谁、做什么",
    "@赵敏 交表 --due 昨天": "已经过去了",
    "@赵敏 交表 --due 节后": "是哪一天",
    "@赵敏 明天3点交表": "上午还是下午",
    "T9 改到明天": "T9",
  };
  for (const [rest, words] of Object.entries(refused))
    expect(await world.ask(`@bot /todo ${rest}`), rest).toContain(words);
  await world.ask("@bot /todo @赵敏 <at id=all></at> **整理**周五的纪要");
  expect(await world.message("**整理**周五的纪要", "未定日期")).toMatchObject({ mentioned: [zhao.openId] });
  expect(await world.ask("@bot /kanban assign T1 writer")).toContain("只能交给人");
  expect(todos()).toHaveLength(1);
});

test("the planner's to-dos wait for one tap, and a name that fits several or none is asked about", async () => {
  const command = "/todo @赵敏 名单 --due 周三\n@小王 推文 --due 周五\n@老李 补货";
  const { world, todos, zhao } = await office({
    script: planning(({ step }) => (step ? { text: "好" } : act(command))),
  });
  await world.say("@bot 把刚才说的分下去");
  const offer = await world.message("「小王」是哪一位");
  await world.settled();
  expect((await world.click(offer, "选这位", undefined, zhao)).toast?.type).toBe("error");
  await world.click(offer, "选这位");
  await world.ask("是 @王芳", { quote: await world.message("群里没找到「老李」") });
  const whole = await world.message("全部建立（3 项）");
  expect(todos()).toEqual([]);
  await world.click(whole, "全部建立（3 项）");
  await world.click(whole, "全部建立（3 项）");
  expect(todos()).toEqual(["赵敏 名单", "王小川 推文", "王芳 补货"]);
});

test("Word minutes offer their to-dos, and a later version moves a date without making them again", async () => {
  const { world, todos } = await office({
    script({ isReview, step, brief }) {
      if (isReview) return call("kanban_approve", { comment: "看过了" });
      const content = `# 纪要\n\n## 待办\n\n- 赵敏：${brief.includes("名单推迟") ? "3月12日" : "3月5日"}前给名单\n`;
      if (step === 0) return call("write_file", { path: "纪要.md", content });
      if (step === 1) return call("make_docx", { source: "纪要.md", path: "纪要.docx" });
      return call("kanban_complete", { summary: "写好了" });
    },
  });
  await world.click(await world.write("Word 纪要"), "通过");
  await world.click(await world.message("第 1 版里的待办"), "全部建立（1 项）");
  await world.settled();
  expect(world.files().map(([name]) => name)).toEqual(["纪要.v1.docx", "纪要.docx"]);
  await world.ask("@bot 改 T1 名单推迟");
  await world.click(await world.review("T1", 2), "通过");
  await world.click(await world.message("第 2 版里的待办"), "全部建立（1 项）");
  await world.message("截止日期改了", "03-12");
  expect(todos()).toEqual(["赵敏 给名单"]);
});

test("nudges that fall together are one message, and every list shows dates and lateness", async () => {
  const { world, moveTo, wang, fang, zhao } = await office();
  await world.ask("@bot /todo @赵敏 周三前交名单\n@王芳 周三下午3点前订会议室");
  await world.ask("@bot /create 海报 --assignee @王小川 --due 周二");
  await world.ask("@bot /kanban edit T3 --due 周三");
  const before = world.fromBot().length;
  const calls = () => world.fromBot().slice(before);
  for (const time of ["03-03T17:30", "03-04T09:00", "03-04T11:00"]) await moveTo(time);
  expect(calls().map(({ mentioned }) => mentioned.toSorted())).toEqual([
    [zhao.openId, fang.openId, wang.openId].sort(),
  ]);
  for (const time of ["03-05T09:00", "03-06T09:00"]) await moveTo(time);
  expect(calls().slice(1)).toMatchObject([{ mentioned: [world.requester.openId] }]);

  expect((await world.ask("@bot /board")).match(/已逾期 · 2026-03-04/g)).toHaveLength(3);
  expect(await world.ask("@bot /mine", { from: fang })).toContain("T2 订会议室 · 已逾期 · 2026-03-04 15:00 周三 截止");
  const page = await (await (await enter(linkOfChat(world)))("/board")).text();
  expect(page).toContain("已逾期 · 2026-03-04 15:00 周三 截止");
  await world.ask("@bot /kanban edit T2 --due none");
  expect(await world.ask("@bot /mine", { from: fang })).not.toContain("截止");
});

test("a date in minutes that is unclear, or disagrees with its weekday, is kept as words and not guessed", async () => {
  const rows = ["3月6日（周五）", "3月6日（周四）", "3月5日-3月9日"].map((when) => `| 赵敏 | 名单 | ${when} |`);
  const content = ["## 待办", "| 负责人 | 事项 | 截止 |", "|-|-|-|", ...rows].join("\n");
  const { world } = await office({
    script: ({ isReview, step }) => (isReview || step > 0 ? undefined : call("write_file", { path: FILE, content })),
  });
  await world.click(await world.write(), "通过");
  expect((await world.message("里的待办")).text).toContain(
    "名单\n赵敏 2026-03-06 周五 截止\n名单（3月6日（周四））\n赵敏 未定日期\n名单（3月5日-3月9日）\n赵敏 未定日期",
  );
});
