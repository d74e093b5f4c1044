import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, forever, relayCrew } from "../support/model-server.ts";
import { act, planning, proposing, step, TWO_STEPS, workers } from "../support/planner.ts";
import type { World } from "../support/world.ts";
import { worldAt } from "../support/world-at.ts";

const WEDNESDAY = "2026-12-30T14:20";
const pings = (world: World) => world.fromBot().filter(({ text }) => /提醒：.*（S\d+）/.test(text));

test("a reminder pings once, at its time, across restarts, with no model and no task", async () => {
  const { world, moveTo } = await worldAt(WEDNESDAY);
  const { requester, colleague } = world;
  expect(await world.ask("@bot 明天上午十点提醒我开会")).toBe("好的，2026-12-31 10:00 周四 提醒：开会。编号是 S1。");
  await world.ask(`@bot /remind @${colleague.name} 周五下午3点 交周报`);
  await moveTo("2026-12-31T09:58");
  expect(pings(world)).toEqual([]);
  for (const time of ["2026-12-31T10:00", "2026-12-31T10:01", "2027-01-04T08:00", "2027-01-09T08:00"])
    await moveTo(time);
  expect(pings(world).map(({ text, mentioned }) => [text, mentioned])).toEqual([
    [expect.stringMatching(/开会（S1）$/), [requester.openId]],
    [expect.stringMatching(/交周报（S2）\n这条提醒本该在 2027-01-01 15:00 周五/), [colleague.openId]],
  ]);
  expect(await world.ask("@bot /remind")).toContain("还没有提醒");
  expect([world.model.requests, world.store.value("SELECT count(*) FROM tasks")]).toEqual([[], 0]);
});

test("reminders are listed, moved, snoozed and cancelled, in their own chat, and unclear times set nothing", async () => {
  const { world, moveTo } = await worldAt(WEDNESDAY);
  const refused = {
    "明天3点 开会": "上午还是下午",
    "下周 开会": "哪一天",
    开会: "什么时候",
    "昨天9点 开会": "已经过去",
  };
  for (const [rest, words] of Object.entries(refused))
    expect(await world.ask(`@bot /remind ${rest}`), rest).toContain(words);
  for (const words of ["开会", "订票"]) await world.ask(`@bot /remind 明天10点 ${words}`);
  expect(await world.ask("@bot S1 改成 11:00")).toContain("2026-12-31 11:00 周四");
  expect(await world.ask("@bot S1 改成 12:00", { from: world.colleague })).toContain("S1 是别人设的");
  expect(await world.ask("@bot S1 改成 12:00", { chat: world.feishu.addGroup() })).toContain("找不到");
  await world.ask("@bot 取消 S2");
  expect(await world.ask("@bot /remind")).toMatch(/^S1 提醒：开会\s+2026-12-31 11:00 周四，仅一次\n改时间/);
  await moveTo("2026-12-31T11:00");
  expect(await world.ask("两小时后再提醒我", { quote: pings(world)[0] })).toMatch(
    /^好的，2026-12-31 13:00 周四 提醒：开会。编号是 S3/,
  );
  await moveTo("2026-12-31T13:01");
  expect(pings(world).map(({ text }) => text.slice(-6))).toEqual(["开会（S1）", "开会（S3）"]);
});

test("the planner sets and moves a reminder, and only offers to remove it", async () => {
  const { world, moveTo } = await worldAt(WEDNESDAY);
  const asking = async (words: string, command: string, ...shown: string[]) => {
    world.model.script = planning(() => act(command));
    await world.say(`@bot ${words}`);
    await world.message(...shown);
    await world.settled();
  };
  const { name, openId } = world.colleague;
  await asking(`别让 @${name} 忘了明早交表`, `/remind @${name} 明早9点 交表`, "好的，", "09:00 周四");
  await asking("晚一个钟头吧", "/remind S1 change to 10:00", "改好了", "10:00 周四");
  await asking("那个不用了", "/remind S1 remove", `确认后的结果是：S1 已删除。 S1 提醒 ${name}：交表`);
  await moveTo("2026-12-31T10:00");
  expect(pings(world).map(({ mentioned }) => mentioned)).toEqual([[openId]]);
});

test("a schedule is changed, resumed by saying it again, and removed with others or not at all", async () => {
  const { world } = await worldAt(WEDNESDAY);
  await world.ask("@bot /every 工作日 9:00 /research 动态");
  await world.ask("@bot /every 每月第一个周一 10:00 /write 月报");
  expect(await world.ask("@bot /every S1 改成 10:00")).toMatch(
    /工作日 10:00.*\n2026-12-31 10:00 周四\n2027-01-04 10:00/,
  );
  expect(await world.ask("@bot /every S1 改成 每周二")).toMatch(/每周二 10:00 \/research 动态.*\n2027-01-05 10:00/);
  await world.ask("@bot S1 暂停");
  expect(await world.ask("@bot /every 每周二 10:00 /research 动态")).toContain("S1 原先已暂停，现已恢复");
  expect(await world.ask("@bot /every 删除 S1 S9")).toContain("找不到定时任务 S9");
  expect(await world.ask("@bot /every 删除 S1、S2")).toBe("S1、S2 已删除。");
  expect(await world.ask("@bot /every")).toContain("还没有定时任务");
});

test("the group's owner manages anyone's schedule, a reminder's recipient moves it, and a refused batch says that all stay", async () => {
  const { world } = await worldAt(WEDNESDAY);
  const from = world.colleague;
  await world.ask(`@bot /remind @${from.name} 明天10点 寄合同`);
  await world.ask("@bot /remind @所有人 明天10点 开会");
  await world.ask("@bot /every 每天 9:00 /write 日报", { from });
  expect(await world.ask("@bot S1 改成 11点", { from })).toMatch(/改好了，2026-12-31 11:00/);
  expect(await world.ask("@bot /every 删除 S3 S2", { from })).toMatch(/S2 是别人设的.*\n所以 S3、S2 都没有动/);
  expect(await world.ask("@bot /every 删除 S2 S3")).toBe("S2、S3 已删除。");
});

test("a confirmation says what a schedule will lack or wait for, and marks a worked Sunday", async () => {
  const { world } = await worldAt("2027-01-29T14:00");
  expect(await world.ask("@bot /every 工作日 9:00 /research 动态")).toMatch(
    /01-31 09:00 周日（调休上班）\n2027-02-01 09:00 周一\n[\s\S]*没有配置联网搜索[\s\S]*S1 免审/,
  );
  await world.ask("@bot S1 免审");
  expect(await world.ask("@bot S1 改成 10:00")).not.toContain("免审");
  expect(await world.ask("@bot /every 每天 9:00 /write 日报")).not.toMatch(/联网搜索/);
  expect(await world.ask("@bot /remind 春节后第一个工作日上午9点 发红包")).toBe(
    "好的，2027-02-14 09:00 周日（调休上班） 提醒：发红包。编号是 S3。",
  );
});

test("a new weekday never makes a rarer schedule weekly in silence", async () => {
  const { world } = await worldAt(WEDNESDAY);
  for (const [at, days] of ["每两周的周五", "每月第一个周一", "每月15号"].entries()) {
    await world.ask(`@bot /remind ${days}下午3点 写总结`);
    expect(await world.ask(`@bot S${at + 1} 改到周四`)).toContain(`原来是「${days}下午3点」，改了以后多久一次`);
  }
  expect(await world.ask("@bot S1 改到周四")).toMatch(/「@\S+ S1 改到每周四」/);
  expect(await world.ask("@bot S1 改到每两周的周四")).toMatch(/2026-12-31 15:00 周四\n2027-01-14 15:00/);
  expect(await world.ask("@bot S1 改到下午4点")).toMatch(/2026-12-31 16:00 周四\n2027-01-14 16:00/);
  expect(await world.ask("@bot S2 改到每周四")).toMatch(/2026-12-31 15:00 周四\n2027-01-07 15:00/);
  expect(await world.ask("@bot S3 change to every other Thursday")).toMatch(/12-31 15:00 周四\n2027-01-14 15:00/);
  expect([await world.ask("@bot pause S3"), await world.ask("@bot remove S3")].join()).toMatch(/已暂停.*已删除/s);
});

test("words about a time that were not obeyed are quoted back", async () => {
  const { world } = await worldAt(WEDNESDAY);
  for (const words of ["下周开始", "从1月5日起", "到1月10日为止", "连续3天", "until Friday"])
    expect(await world.ask(`@bot 每天9点提醒我看库存，${words}`)).toContain(`「${words}」只当作了内容`);
  expect(await world.ask("@bot /every 工作日 9:00 /research 动态，到月底为止")).toContain("「到月底为止」只当作了内容");
  expect(await world.ask("@bot 每天9点提醒我浇花，连续3天")).toMatch(/「@\S+ 暂停 S\d」/);
  for (const text of ["每天9点提醒我开会，准时开始", "明天9点提醒我订票，下周开始"])
    expect(await world.ask(`@bot ${text}`)).toMatch(/^[^⚠]*2026-12-31 09:00[^⚠]*$/);
  expect(await world.ask("@bot /remind 明天10点和下午4点 喝水")).toContain("「明天10点和下午4点」");
});

test("a skipped run is noted once, and 定时 1小时后 runs once", async () => {
  const { world, moveTo } = await worldAt(WEDNESDAY, { script: forever });
  await world.ask("@bot /every 每天 9:00 /write 日报");
  expect(await world.ask("@bot 定时 1小时后 /research 竞品")).toMatch(
    /2026-12-30 15:20 周三 \/research 竞品。编号是 S2/,
  );
  for (const day of ["2026-12-31", "2027-01-01", "2027-01-02"]) await moveTo(`${day}T09:00`);
  expect(world.store.values("SELECT title FROM tasks ORDER BY title")).toEqual(["12月31日 · 日报", "12月31日 · 竞品"]);
  expect(world.fromBot().filter(({ text }) => text.includes("跳过了"))).toHaveLength(1);
});

test("work put off by --at, by 再写 or by the planner shows its start, and waits for it", async () => {
  const script = proposing({ title: "丁", start_at: "明早9点", tasks: [step("丁", "writer")] }, relayCrew);
  const { world, moveTo } = await worldAt(WEDNESDAY, { script });
  expect(await world.ask("@bot /write 甲 --at 明天3点")).toContain("上午还是下午");
  const lines = ["/write 甲 --at 明早9点", "/write 乙，明早9点再写", "/write --at 明天 丙", "丁明早9点再写"];
  for (const [index, line] of lines.entries()) {
    await world.say(`@bot ${line}`);
    await world.message(`T${index + 1} ${"甲乙丙丁"[index]}\n`, "2026-12-31 09:00 周四 开始");
  }
  await world.say("@bot /flow serial 戊 --at 周五下午3点");
  await world.message("P1", "已排期", "2027-01-01 15:00 周五 开始");
  await moveTo("2026-12-31T08:58");
  await world.settled();
  expect(workers(world)).toEqual([]);
  await moveTo("2026-12-31T09:00");
  await world.settled();
  expect([...new Set(workers(world))].sort()).toEqual(["T1", "T2", "T3", "T4"]);
});

test("a draft keeps its later start through a revision, and waits for it once confirmed", async () => {
  const script = proposing({ ...TWO_STEPS, start_at: "下周三" }, relayCrew);
  const { world, moveTo } = await worldAt(WEDNESDAY, { script });
  await world.say("@bot 下周三再做发布会方案");
  const draft = await world.message("计划草稿", "2027-01-06 09:00 周三 开始");
  world.model.script = planning(() => call("propose_plan", TWO_STEPS));
  await world.say("写短一点", { quote: draft });
  await world.message("草稿已更新");
  expect(await world.ask("@bot /start P1")).toBe("P1 已确认，2027-01-06 09:00 周三 开始。");
  await world.settled();
  expect(workers(world)).toEqual([]);
  await moveTo("2027-01-06T09:00");
  await world.review("P1");
});

test("an owner's holidays.yaml adds a year, and a date that is none is named", async () => {
  const write = (home: string, off: string) =>
    writeFileSync(join(home, "holidays.yaml"), `2099:\n  off: [${off}]\n  worked: [03-08]\n`);
  const { world } = await worldAt("2099-03-02T12:00", { prepare: (home) => write(home, "03-03..03-06") });
  expect(await world.ask("@bot /every 工作日 9:00 /write 甲")).toMatch(
    /：\n2099-03-08 09:00 周日（调休上班）\n.*\n.*周二\n/,
  );
  for (const entry of ["02-30", "03-06..03-03", "3月3日"]) {
    write(world.home, entry);
    expect((await world.cli("kanban", "list")).stderr).toMatch(new RegExp(`holidays.yaml.*${entry}`));
  }
});
