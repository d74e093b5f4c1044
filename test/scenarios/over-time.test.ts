import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, forever, relayCrew } from "../support/model-server.ts";
import { proposing, TWO_STEPS, withObligingPlanner } from "../support/planner.ts";
import { startWorld, until, type World } from "../support/world.ts";
import { worldAt } from "../support/world-at.ts";

const titles = (world: World) => world.store.values("SELECT title FROM tasks WHERE id > 0");

test("/every answers with the next three times, by China's holidays and 调休", async () => {
  // The National Day holiday of 2025 ran from 1 to 8 October, and Sunday 28 September was worked.
  const { world } = await worldAt("2025-09-27T12:00");
  expect(await world.ask("@bot /every 工作日 9:00 /research 竞品动态")).toMatch(
    /S1.*\n2025-09-28 09:00 周日（调休上班）\n2025-09-29 09:00 周一\n2025-09-30 09:00 周二\n/,
  );
  const refused = {
    "每天3点 /write 甲": "上午还是下午",
    "每分钟 /write 甲": "每 5 分钟",
    "每天 9:00": "要做的事",
    "每天 9:00 /cancel T1": "要做的事",
    "每天 9:00 /flow fanuot 甲": "是不是 fanout",
  };
  for (const [rest, words] of Object.entries(refused))
    expect(await world.ask(`@bot /every ${rest}`), rest).toContain(words);
  expect([titles(world), world.store.value("SELECT count(*) FROM schedules")]).toEqual([[], 1]);
});

test("past the end of the holiday data it warns, and the config can fill in", async () => {
  const { world } = await worldAt("2099-03-02T12:00");
  expect(await world.ask("@bot /every 工作日 9:00 /write 甲")).toContain("还没有 2099 年的节假日");
  const filled = await worldAt("2099-03-02T12:00", { config: { calendar: { holidays: ["2099-03-03"] } } });
  expect(await filled.world.ask("@bot /every 工作日 9:00 /write 甲")).toMatch(
    /：\n2099-03-04 09:00 周三\n.*\n.*09:00 周五\n/,
  );
});

test("each occurrence fires once, across restarts, sees the last result, and is skipped only while the last still runs", async () => {
  const { world, moveTo } = await worldAt("2025-03-03T08:00", { script: relayCrew });
  await world.ask("@bot 定时 每天 9:00 调研 竞品动态");
  await moveTo("2025-03-03T09:00");
  await world.review("T1");
  await moveTo("2025-03-03T09:01");
  expect(titles(world)).toEqual(["3月3日 · 竞品动态"]);

  world.model.script = forever;
  await moveTo("2025-03-07T15:00");
  expect((await until(() => world.model.requests.find(({ task }) => task === "T2"))).brief).toMatch(
    /out \(last time\).md[\s\S]*Last time's result.*\nT1 的摘要/,
  );
  await moveTo("2025-03-08T09:00");
  await world.message("S1 这次跳过了", "T2");
  expect(titles(world)).toHaveLength(2);
});

test("schedules are listed, paused and removed by their owners; review is switched off by whoever may", async () => {
  const { world, moveTo } = await worldAt("2025-03-03T08:00");
  const from = world.colleague;
  await world.ask("@bot /every 每天 9:00 /write 产品介绍", { from });
  expect(await world.ask("@bot /every S1 免审", { from })).toContain("只有群主或管理员");
  expect(await world.ask("@bot /every 暂停 S1")).toContain("S1 已暂停");
  expect(await world.ask("@bot /every S1 pause", { chat: world.feishu.addGroup() })).toContain("找不到定时任务");
  await world.ask("@bot /every S1 review off");
  await world.ask("@bot 暂停 S1", { from });
  expect(await world.ask("@bot /every")).toMatch(/S1 每天 9:00 \/write 产品介绍\s+已暂停，免人工审核/);
  await moveTo("2025-03-04T08:00");
  await world.ask("@bot /every S1 继续", { from });
  expect(titles(world)).toEqual([]);
  await moveTo("2025-03-04T09:00");
  await world.message("已交付");
  await world.write("另一篇");
  await world.ask("@bot /cancel S1", { from });
  await moveTo("2025-03-05T09:00");
  expect(titles(world)).toHaveLength(2);
});

test("a scheduled draft is reminded of and not repeated, and once revised it is reviewed whatever the schedule says", async () => {
  const { world, moveTo } = await worldAt("2025-03-03T08:00", { script: proposing(TWO_STEPS) });
  expect(await world.ask("@bot /every 每天九点 跟进 S24")).toContain("每次都要有人确认草稿");
  await world.ask("@bot /every S1 免审");
  await moveTo("2025-03-03T09:00");
  await world.message("计划草稿");
  await moveTo("2025-03-04T09:00");
  await world.message("S1 这次跳过了", "P1");
  await world.say("改成写涨价公告", { quote: await world.message("P1 的草稿还没开始") });
  await world.say("开始", { quote: await world.message("草稿已更新") });
  await world.review("P1");
  expect([world.store.value("SELECT count(*) FROM plans"), world.deliveries()]).toEqual([1, []]);
});

test("the planner's question is reminded of, until it is answered", async () => {
  const { world, moveTo } = await worldAt("2025-03-03T10:00", {
    script: () => call("kanban_block", { reason: "给谁看？" }),
  });
  await world.say("@bot 做个方案");
  await world.message("给谁看？");
  await moveTo("2025-03-04T10:00");
  world.model.script = forever;
  await world.ask("给客户", { quote: await world.message("还在等你回答") });
  await moveTo("2025-03-05T10:00");
  expect(world.fromBot().filter(({ text }) => text.includes("还在等你"))).toHaveLength(1);
});

test("a waiting review gets one reminder a working day, in working hours, three at most; silence approves nothing", async () => {
  const { world, moveTo } = await worldAt("2025-03-06T10:00");
  await world.write();
  const reminders = () => world.fromBot().filter(({ text }) => text.includes("还在等你审核"));
  const counts = [];
  for (const time of [
    "06T17:00",
    "07T08:00",
    "07T09:00",
    "07T17:00",
    "08T10:00",
    "10T19:00",
    "11T10:00",
    "12T10:00",
    "13T10:00",
  ]) {
    await moveTo(`2025-03-${time}`);
    counts.push(reminders().length);
  }
  expect(counts).toEqual([0, 0, 1, 1, 1, 1, 2, 3, 3]);
  expect([world.status(), reminders()[0]?.mentioned]).toEqual(["review", [world.requester.openId]]);
  await world.say("通过", { quote: reminders()[2] });
  await world.message("已交付");
});

test("a question is reminded of too, until it is answered", async () => {
  const { world, moveTo } = await worldAt("2025-03-03T10:00", {
    script: () => call("kanban_block", { reason: "给谁看？" }),
  });
  await world.say("@bot /write 甲");
  await world.message("墨客有个问题");
  await moveTo("2025-03-04T10:00");
  world.model.script = withObligingPlanner(forever);
  await world.say("给客户", { quote: await world.message("T1 还在等你处理") });
  await until(() => world.status() === "running");
  await moveTo("2025-03-05T10:00");
  expect(world.fromBot().filter(({ text }) => text.includes("还在等你"))).toHaveLength(1);
});

test("a rejection's reason is in the brief of a similar later request, and never in another chat's", async () => {
  const world = await startWorld();
  await world.say("驳回：要写上价格，而且是含税价", { quote: await world.write("云雀笔记的产品介绍") });
  await world.say("通过", { quote: await world.review("T1", 2) });
  await world.message("已交付");
  const chat = world.feishu.addGroup();
  await world.write("给新品写一份产品介绍");
  await world.write("给新品写一份产品介绍", { chat });
  await world.write("年会邀请函");
  const remembers = (task: string) =>
    world.model.requests.filter((one) => one.task === task).map(({ brief }) => brief.includes("含税价"))[0];
  expect(["T2", "T3", "T4"].map(remembers)).toEqual([true, false, false]);

  expect(await world.ask("@bot /recall 税")).toMatch(/T1 云雀笔记的产品介绍（已完成）\s+曾被要求改：.*含税价/);
  expect(await world.ask("@bot /recall 税", { chat })).toContain("没有找到");
  expect(await world.ask("@bot /forget T1", { chat })).toContain("没找到");
  expect(await world.ask("@bot /forget T1")).toContain("已忘记");
  expect(await world.ask("@bot /recall 税")).toContain("没有找到");
});

test("a standing rule is in every brief of its chat until forgotten, and agents can recall too", async () => {
  const world = await startWorld({
    script: (asked) => (asked.step === 0 ? call("recall", { query: "甲" }) : relayCrew(asked)),
  });
  const ref = /R\d+/.exec(await world.ask("@bot 记住 落款写云雀团队"))?.[0];
  await world.say("通过", { quote: await world.write("甲") });
  await world.message("已交付");
  await world.write("乙", { chat: world.feishu.addGroup() });
  expect(await world.ask("@bot /recall")).toBe(`${ref} 落款写云雀团队`);
  expect(await world.ask(`@bot /forget ${ref}`, { from: world.colleague })).toContain("只有发起人");
  await world.ask(`@bot /forget ${ref}`);
  await world.write("丙");
  const heard = (task: string) =>
    world.model.requests.filter((one) => one.task === task).map(({ brief }) => brief.includes("云雀团队"));
  expect(["T1", "T2", "T3"].map(heard)).toEqual([Array(4).fill(true), Array(4).fill(false), Array(4).fill(false)]);
  const recalled = (task: string) => world.model.requests.filter((one) => one.task === task)[1]?.lastResult;
  expect(["T2", "T3"].map(recalled)).toEqual(["Nothing was found.", expect.stringContaining("T1 甲")]);
});

test("/forget takes only what it names, with or without its slash, and /recall finds rules too", async () => {
  const world = await startWorld();
  await world.say("通过", { quote: await world.write() });
  await until(() => world.store.value("SELECT 1 FROM memories"));
  for (const rule of ["产品价格一律含税", "不用感叹号"]) await world.ask(`@bot /remember ${rule}`);
  for (const line of ["/forget R1", "/forget T1 的第二段"]) expect(await world.ask(`@bot ${line}`)).toContain("没找到");
  expect(await world.ask("@bot /recall 产品")).toMatch(/^R2 产品价格一律含税\s+T1 产品介绍/);
  expect(await world.ask("@bot 忘记 R2")).toContain("已忘记");
  expect(await world.ask("@bot /recall")).toBe("R3 不用感叹号");
});

test("a schedule said twice is one, and is managed in everyday words or by a reply that leaves plans alone", async () => {
  const world = await startWorld({ script: forever });
  await world.ask("@bot /flow serial 甲");
  for (const _ of [1, 2]) expect(await world.ask("@bot /every 每天9点 /write 日报")).toContain("已设定 S1");
  expect(await world.ask("@bot /every 每天9点 /write 周报")).toContain("已设定 S2");
  expect(await world.ask("暂停", { quote: await world.message("已设定 S1") })).toBe("S1 已暂停。");
  expect(await world.ask("继续", { quote: await world.message("S1 已暂停") })).toBe("S1 已恢复。");
  for (const line of ["/show S1", "/every 删除", "/every S1 怎么改"])
    expect(await world.ask(`@bot ${line}`), line).toMatch(/^S1 每天9点[\s\S]*管理/);
  expect(await world.ask("@bot 停止 S1")).toBe("S1 已暂停。");
  expect(await world.ask("@bot 取消定时任务 S2")).toBe("S2 已删除。");
  expect(world.store.value("SELECT status FROM plans")).toBe("active");
});

test("an occurrence that was cancelled is not the last result", async () => {
  const { world, moveTo } = await worldAt("2025-03-03T08:00", { script: relayCrew });
  await world.ask("@bot /every 每天 9:00 /write 日报");
  await moveTo("2025-03-03T09:00");
  await world.ask("通过", { quote: await world.review("T1") });
  await moveTo("2025-03-04T09:00");
  await world.review("T2");
  await world.ask("@bot /cancel T2");
  await moveTo("2025-03-05T09:00");
  expect((await until(() => world.model.requests.find(({ task }) => task === "T3"))).brief).toMatch(
    /Last time's result.*\nT1 的摘要/,
  );
});

test("a schedule does not ask the planner's question again while it is unanswered", async () => {
  const { world, moveTo } = await worldAt("2025-03-03T08:00", {
    script: () => call("kanban_block", { reason: "给谁看？" }),
  });
  await world.ask("@bot /every 每天 9:00 做个日报");
  await moveTo("2025-03-03T09:00");
  const question = await world.message("给谁看？");
  await moveTo("2025-03-04T09:00");
  await world.message("S1 这次跳过了");
  await world.ask("算了", { quote: question });
  await moveTo("2025-03-05T09:00");
  await world.settled();
  expect(world.model.requests).toHaveLength(2);
});

test("nobody is reminded of the blocker of a plan that they cancelled", async () => {
  const { world, moveTo } = await worldAt("2025-03-03T10:00", { script: forever });
  await world.ask("@bot /flow serial 甲");
  const name = await until(() => world.store.value<string>("SELECT name FROM plan_folders"));
  await world.bot().stop();
  appendFileSync(join(world.home, "workspace/.dwp/plans", name, "journal.ndjson"), '{"someone": "else"}\n');
  await world.start();
  await world.message("这个计划已停下");
  await moveTo("2025-03-04T10:00");
  await world.ask("@bot /cancel P1");
  await moveTo("2025-03-05T10:00");
  expect(world.fromBot().filter(({ text }) => text.includes("还在等你处理"))).toHaveLength(1);
});
