import { expect, test } from "vitest";
import { call, FILE } from "../support/model-server.ts";
import { act, messageOf, planning } from "../support/planner.ts";
import { startWorld, until, type WorldOptions } from "../support/world.ts";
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
    "@赵敏 每周五交周报": "设成提醒",
    "@赵敏 周报每周五下午3点交": "设成提醒",
    "@赵敏 每天交日报": "设成提醒",
    "@赵敏 对账 --due 每月5号": "设成提醒",
    "@赵敏 农历3月5日交表": "「农历3月5日」",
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
  expect(
    calls()
      .slice(1)
      .map(({ mentioned }) => mentioned.toSorted()),
  ).toEqual([[zhao, fang, wang, world.requester].map(({ openId }) => openId).sort()]);

  expect((await world.ask("@bot /board")).match(/已逾期 · 2026-03-04/g)).toHaveLength(3);
  expect(await world.ask("@bot /mine", { from: fang })).toContain("T2 订会议室 · 已逾期 · 2026-03-04 15:00 周三 截止");
  const page = await (await (await enter(linkOfChat(world)))("/board")).text();
  expect(page).toContain("已逾期 · 2026-03-04 15:00 周三 截止");
  const column = (name: string) => new RegExp(`id="column-${name}".*?</section>`, "s").exec(page)?.[0];
  expect(["todos", "ready"].map((name) => column(name)?.match(/(?<="count">)\d+|(?<="card-)T\d/g))).toEqual([
    ["2", "T1", "T2"],
    ["1", "T3"],
  ]);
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

test("a to-do that is open already is not made again, and only work on the talk is shown the open ones", async () => {
  const rows = ["赵敏 | 交报价。 | 3月6日", "赵敏 | 交报价 | 3月13日", "王芳 | 交报价 | 3月6日"];
  const content = ["## 待办", "| 负责人 | 事项 | 截止 |", "|-|-|-|", ...rows.map((row) => `| ${row} |`)].join("\n");
  const { world, todos } = await office({
    script: ({ isReview, step }) => (isReview || step > 0 ? undefined : call("write_file", { path: FILE, content })),
  });
  await world.ask("@bot 待办 @赵敏 周五中午前交报价");
  expect(await world.ask("@bot 待办 @赵敏 交报价")).toBe("已经有了，不再重复建立：T1 交报价");
  await world.say("报价的事再对一下");
  await world.say("@bot 流程 纪要");
  await world.click(await world.review("P1"), "通过");
  await world.click(await world.message("不再重复建立：T1", "里的待办"), "全部建立（2 项）");
  await world.message("已建立：T3、T4", "不再重复建立：T1");
  expect(todos()).toEqual(["赵敏 交报价", "赵敏 交报价", "王芳 交报价"]);

  await world.say("@bot /write 通知");
  await world.review("T5");
  const told = world.model.requests.filter(({ brief }) => brief.includes("- 赵敏 | 交报价 | 2026-03-06 12:00"));
  expect([...new Set(told.map(({ task, isReview }) => `${task} ${isReview}`))]).toEqual(["T2 false", "T2 true"]);
});

test("cards too old to edit are not posted again when their to-do turns late", async () => {
  const { world, moveTo } = await office();
  await world.ask("@bot 待办 @赵敏 周五前交报价");
  await world.ask("@bot 待办 T1 改到下周一");
  await world.settled();
  const before = world.fromBot().length;
  await moveTo("03-24T10:00");
  await world.settled();
  expect(world.store.values("SELECT error FROM outbox WHERE error IS NOT NULL")).toEqual(
    Array(2).fill(expect.stringContaining("14 days")),
  );
  expect(world.fromBot().slice(before)).toMatchObject([{ text: expect.stringContaining("到期还没完成") }]);
});

test("a to-do whose words fit no one day asks for it, and the board lists every to-do under its owner", async () => {
  const { world } = await office();
  const vague = ["节后交方案", "下周整理名单", "预算月初给财务", "尽快回电话"];
  const plain = ["春节海报", "3月报表", "下周的排班", "写节后复工通知", "整理每日数据", "明天核对每周五的报表"];
  const lines = [...vague, ...plain].map((text, at) => `${at % 2 ? "@王芳" : "@赵敏"} ${text}`);
  await world.ask(`@bot /todo ${lines.join("\n")}`);
  const card = (await world.message("请跟进")).text;
  expect(card.match(/(?<=「).*(?=」具体是哪天)/g)).toEqual(["节后", "下周", "月初", "尽快"]);
  await world.ask("@bot 待办 T1 改到周五");
  expect((await world.message("截止日期改了")).text).not.toContain("具体是哪天");
  expect((await world.ask("@bot /board")).match(/王芳|赵敏|T\d+/g)?.join(" ")).toBe(
    "王芳 T10 T2 T4 T6 T8 赵敏 T1 T3 T5 T7 T9",
  );
});

test("an answer goes to the latest question, whoever asked it, and an earlier one waits to be quoted", async () => {
  let isSecondAsked = false;
  const { world } = await office({
    script: planning(async (asked) => {
      const words = messageOf(asked);
      if (asked.step > 0 || words === "你好") return { text: "好" };
      await until(() => isSecondAsked);
      if (words === "过几天提醒我看下预算") return call("kanban_block", { reason: "哪天看预算？" });
      return act(words === "下午5点吧" ? "/remind 今天下午5点 报销" : "/remind 周五9点 看预算");
    }),
  });
  const tell = async (...words: Parameters<typeof world.say>) => {
    await world.say(...words);
    await world.settled();
  };
  await world.ask("@bot 过几天提醒我看下预算");
  expect(await world.ask("@bot 今天提醒我报销")).toContain("是几点？");
  isSecondAsked = true;
  await world.message("哪天看预算？");
  await tell("@bot 下午5点吧");
  expect(world.model.requests.at(-1)?.brief).toContain("The last thing that you asked them: 「今天」是几点？");
  await tell("@bot 你好");
  await tell("周五", { quote: await world.message("哪天看预算？") });
  expect(
    world.model.requests
      .filter(({ step }) => step === 0)
      .map(messageOf)
      .slice(1),
  ).toEqual(["下午5点吧", "你好", "过几天提醒我看下预算\n\n[哪天看预算？] 周五"]);
  for (const words of ["报销", "看预算"]) expect((await world.message("✓ 好的", words)).text).not.toContain("/remind");
});
