import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Person } from "../../src/playground/index.ts";
import { call } from "../support/model-server.ts";
import { samplesFolder } from "../support/needs.ts";
import { startWorld, until } from "../support/world.ts";

// Model-written, for a talk held on Monday 28 December 2026.
const MINUTES = `# 年货节方案纪要

## 结论

礼盒搭姜枣茶，组合价 278 元，1 月 10 日上线。

## 待办

| 负责人 | 事项 | 截止 |
| --- | --- | --- |
| 老周 | 礼盒补货到仓 | 1月9日前 |
| 小王 | 公众号推文 | 周五下午3点前 |
| 赵敏 | 达人名单 | 2027-01-05 |
| 林岚 | 详情页定稿 | 周四前 |

## 未决

- 直播：下周一再议
`;

test("from a group's talk to minutes, four to-dos, one nudge and one late notice, though the bot is killed as it nudges", async (context) => {
  const talk = readFileSync(join(samplesFolder(context, "office-samples"), "discussion.txt"), "utf8");
  let read = "";
  const world = await startWorld({
    built: true,
    started: false,
    script({ isReview, step, lastResult }) {
      if (isReview) return call("kanban_approve", { comment: "与记录一致" });
      if (step === 0) return call("read_file", { path: "聊天记录.txt" });
      if (step > 1) return call("kanban_complete", { summary: "纪要写好了" });
      read = lastResult;
      return call("make_docx", { path: "纪要.docx", markdown: MINUTES });
    },
  });
  const { feishu } = world;
  const startAt = async (time: string) => {
    await world.bot()?.kill();
    world.clock.skew = Date.parse(`${time}+08:00`) - Date.now();
    const clock = `const now = Date.now; Date.now = () => now() + ${world.clock.skew};`;
    world.env.NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(clock)}`;
    await world.start();
  };
  const passTo = async (time: string) => {
    await world.settled();
    await startAt(time);
    await world.settled();
  };
  const calls = () => world.fromBot().filter(({ text }) => text.includes("到期提醒"));

  await startAt("2026-12-28T10:00");
  const people = ["林岚", "王小川", "赵敏", "老周", "陈总"].map((name) => feishu.addPerson(name));
  const [lin, wang, zhao, zhou] = people as [Person, Person, Person, Person];
  for (const line of talk.trim().split("\n")) {
    const [name = "", text = ""] = line.split("：");
    await world.say(text, { from: people.find((person) => person.name === name) });
  }
  await world.say("@bot 流程 纪要", { from: lin });
  await world.click(await world.review("P1"), "通过", undefined, lin);
  expect(read).toMatch(/老周.*我明天下单[\s\S]*林岚.*我周四前把详情页定稿/);

  const offer = await world.message("P1 第 1 版里的待办");
  expect(world.model.requests[0]?.brief).toContain("用 make_docx 做成 Word");
  expect(new Set(world.fromBot().flatMap(({ file }) => file?.name ?? []))).toEqual(
    new Set(["纪要.v1.docx", "纪要.docx"]),
  );
  expect(world.status(2)).toBeUndefined();
  await world.click(offer, "全部建立（4 项）", undefined, lin);
  const given = await world.message("请跟进");
  expect(given.mentioned).toEqual([zhou, wang, zhao, lin].map((person) => person.openId));
  const todos = JSON.parse((await world.cli("kanban", "list", "--status=ready", "--json")).stdout);
  const due = (time: string) => Date.parse(`${time}+08:00`) / 1000;
  expect(todos).toMatchObject([
    { id: "T2", title: "礼盒补货到仓", assignee: `@${zhou.openId}`, due_at: due("2027-01-09T18:00") },
    { id: "T3", title: "公众号推文", assignee: `@${wang.openId}`, due_at: due("2027-01-01T15:00") },
    { id: "T4", title: "达人名单", assignee: `@${zhao.openId}`, due_at: due("2027-01-05T18:00") },
    { id: "T5", title: "详情页定稿", assignee: `@${lin.openId}`, due_at: due("2026-12-31T18:00") },
  ]);
  const modelCalls = world.model.requests.length;

  await passTo("2026-12-30T16:00");
  await world.ask("搞定了", { from: lin, quote: given });
  await world.ask("@bot T3 做完了", { from: wang });
  await passTo("2027-01-05T08:58");
  expect(calls()).toEqual([]);

  let isUp = false;
  let restarted: Promise<unknown> | undefined;
  const stopKilling = feishu.intercept(({ name }) => {
    if (name !== "send") return undefined;
    stopKilling();
    const afterAccepting = async () => {
      await until(() => isUp);
      await world.bot().kill();
      restarted = startAt("2027-01-05T09:05");
    };
    return { afterAccepting, loseAnswer: true };
  });
  await startAt("2027-01-05T09:00");
  isUp = true;
  await until(() => restarted !== undefined);
  await restarted;
  await passTo("2027-01-05T23:00");
  expect(calls()).toMatchObject([{ text: expect.stringMatching(/快到期了.*T4/s), mentioned: [zhao.openId] }]);

  await passTo("2027-01-06T09:00");
  await feishu.click({ from: zhou, messageId: given.id, label: "完成" });
  await passTo("2027-01-11T10:00");
  expect(calls().slice(1)).toMatchObject([
    { text: expect.stringMatching(/到期还没完成.*T4.*已逾期/s), mentioned: [zhao.openId, lin.openId] },
  ]);
  expect([2, 3, 4, 5].map(world.status)).toEqual(["done", "done", "ready", "done"]);
  expect([world.deliveries().length, world.model.requests.length]).toEqual([1, modelCalls]);
}, 120_000);
