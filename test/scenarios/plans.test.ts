import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectValidPlanFolder } from "../plans/folder/schemas.ts";
import { type Asked, call, forever, relayCrew } from "../support/model-server.ts";
import { needs, samplesFolder } from "../support/needs.ts";
import { act, isPlanner, planning, proposing, step, TWO_STEPS, workers } from "../support/planner.ts";
import { runProgram } from "../support/program.ts";
import { startShell } from "../support/shell.ts";
import { tempFolder } from "../support/temp.ts";
import { startWorld, until, type World } from "../support/world.ts";

const EVERY_SECOND = { plans: { resume_cron: "* * * * * *" } };
const HOUR_MS = 60 * 60_000;
const folderOf = async (world: World) => JSON.parse((await world.cli("plan", "show", "P1", "--json")).stdout).folder;

test("plan, confirm, kill in mid-task, restart, deliver once", async (context) => {
  const world = await startWorld({
    built: true,
    script: proposing(TWO_STEPS, (asked) => (asked.task === "T2" ? forever() : relayCrew(asked))),
  });
  await world.say("@bot create a plan for 秋季发布会");
  const draft = await world.message("P1 发布会", "计划草稿");
  expect(draft.text).toMatch(/T1 调研 · 探子 · 先开始\s+调研要完整\s+T2 方案 · 墨客 · 在 T1 之后/);
  expect(await world.ask("收到", { quote: draft })).toBe("");
  expect(await world.ask("好的", { quote: draft })).toContain("现在开始 P1 吗");
  expect(await world.ask("开始", { quote: draft, from: world.colleague })).toContain("只有发起人");
  expect(workers(world)).toEqual([]);

  await world.say("开始", { quote: draft });
  await until(() => workers(world).includes("T2"));
  await world.bot().kill();
  world.model.script = relayCrew;
  await world.start();
  await world.say("通过", { quote: await world.review("P1") });
  await world.message("P1", "已交付");
  await world.settled();
  expect([world.deliveries().length, world.files(), workers(world)]).toEqual([
    1,
    [["out.md", "T2 [out.md]"]],
    ["T1", "T2", "T2"],
  ]);
  expect(world.model.requests.at(-1)?.brief).toContain("秋季发布会");

  const folder = await folderOf(world);
  await expectValidPlanFolder(context, folder);
  expect((await world.cli("plan", "project", "P1")).stdout).toBe(readFileSync(join(folder, "state.json"), "utf8"));
  const receipts = [await world.cli("plan", "receipt", "P1"), await world.cli("plan", "receipt", "P1")];
  expect([receipts[0]?.code, receipts[0]?.stdout]).toEqual([0, receipts[1]?.stdout]);
});

test("a wrong proposal goes back to the model, and a plan of one task starts at once", async () => {
  const proposals = [
    { title: "x", tasks: [step("a", "poet")] },
    { title: "x", tasks: [step("a", "writer", ["b"]), step("b", "writer", ["a"])] },
    { title: "x", tasks: [step("a", "writer"), step("b", "writer"), step("c", "writer")] },
    { title: "x", tasks: [step("产品介绍", "writer")] },
  ];
  const world = await startWorld({
    config: { limits: { plan_tasks: 2 } },
    script: planning(({ step }) => call("propose_plan", proposals[step])),
  });
  await world.say("@bot 写一篇产品介绍，要提到 29 元");
  await world.review("T1");
  expect(world.model.requests.slice(1, 4).map(({ lastResult }) => lastResult)).toEqual(
    ["no role “poet”", "a → b → a", "at most 2 tasks"].map((words) => expect.stringContaining(words)),
  );
  expect(world.model.requests[4]?.brief).toContain("要提到 29 元");
  expect([world.fromBot().length, world.store.value("SELECT count(*) FROM plans")]).toEqual([2, 0]);
});

test("the planner answers about this chat's work however busy the crew is, and asks one question back", async () => {
  const world = await startWorld({
    config: { concurrency: 1 },
    script: planning(({ brief }) => {
      if (/^# The message\n\nT1 怎么样了/.test(brief)) return { text: "T1 还在写。" };
      return brief.includes("给客户")
        ? call("propose_plan", TWO_STEPS)
        : call("kanban_block", { reason: "给谁看的？" });
    }, forever),
  });
  await world.ask("@bot /write 周报");
  await world.ask("@bot /write 别处的机密", { chat: world.feishu.addGroup() });
  await world.say("@bot T1 怎么样了？");
  await world.message("T1 还在写。");
  const { brief } = world.model.requests.find(isPlanner) as Asked;
  expect([brief.includes("T1 周报 (writer)"), brief.includes("机密")]).toEqual([true, false]);

  await world.say("@bot 做个方案");
  await world.say("给客户", { quote: await world.message("给谁看的？") });
  await world.message("P1 发布会");
  expect(world.store.value("SELECT goal FROM plans")).toBe("做个方案\n\n[给谁看的？] 给客户");
  expect((await world.cli("kanban", "list")).stdout).not.toMatch(/planner|怎么样/);
});

test("a reply revises the draft, and a start given on the old draft starts nothing", async () => {
  const revised = { title: "发布会", tasks: [...TWO_STEPS.tasks, step("海报", "designer", ["调研"])] };
  const world = await startWorld({
    script: planning(({ brief }) => call("propose_plan", brief.includes("The draft that") ? revised : TWO_STEPS)),
  });
  await world.say("@bot /plan 发布会");
  const first = await world.message("计划草稿");
  const late = await world.say("@bot /start P1", { push: false });
  await world.say("再加一张海报", { quote: first });
  const second = await world.message("计划草稿", "海报 · 画师");
  expect([second.id, world.store.values("SELECT title FROM tasks WHERE id > 0")]).toEqual([
    first.id,
    ["调研", "方案", "海报"],
  ]);
  expect((await world.click(first, "开始")).toast?.content).toContain("草稿已经更新");
  await world.feishu.redeliver(late.id);
  await world.message("请看过最新的");
  expect((await world.click(second, "开始")).toast?.type).toBe("success");
  await world.review("P1");
});

test("a planner that fails says so, and with no model the bot says what to set", async () => {
  const world = await startWorld({
    config: { limits: { failed_runs: 1 } },
    script: () => ({ status: 400, message: "oops" }),
  });
  await world.say("@bot 帮个忙");
  await world.message("这次没能处理", "oops");
  Object.assign(world.env, { LARKCREW_MODEL_URL: "", LARKCREW_MODEL_KEY: "", LARKCREW_MODEL: "" });
  await world.restart();
  expect(await world.ask("@bot 再帮个忙")).toContain("DEEPSEEK_API_KEY");
});

test("pausing stops a plan whole, and with several open plans `resume the open plan` asks which", async () => {
  const world = await startWorld({ script: forever });
  await world.ask("@bot /flow serial 甲");
  await world.ask("@bot /flow serial 乙");
  expect(await world.ask("@bot 暂停 P1")).toContain("P1 已暂停");
  expect([world.status(1), world.status(4)]).toEqual(["ready", "running"]);
  expect(await world.ask("@bot resume the open plan")).toMatch(/哪个计划？\nP1 甲\nP2 乙/);
  await world.ask("@bot /cancel P2");
  world.model.script = relayCrew;
  await world.say("@bot Resume the open plan.");
  await world.review("P1");
});

test("a paced plan takes exactly one task a turn, and turns missed during downtime make one", async (context) => {
  const world = await startWorld({ config: EVERY_SECOND, script: relayCrew });
  const turnsLater = async (count: number, task: string) => {
    world.clock.skew += count * 24 * HOUR_MS;
    await until(() => workers(world).includes(task));
    await world.settled();
  };
  expect(await world.ask("@bot /flow parallel 发布会 --pace 每天凌晨2点")).toMatch(/等计划的下一轮（.* 02:00）/);
  await world.restart();
  await world.settled();
  expect(workers(world)).toEqual([]);
  await turnsLater(1, "T1");
  expect(world.store.values("SELECT status FROM tasks")).toEqual(["review", "scheduled", "scheduled"]);

  await world.bot().stop();
  world.clock.skew += 5 * 24 * HOUR_MS;
  await world.start();
  await turnsLater(0, "T2");
  await world.restart();
  await world.settled();
  expect(workers(world)).toEqual(["T1", "T2"]);
  expect(await world.ask("@bot /resume")).toContain("开始 T3");
  await world.review("P1");
  await expectValidPlanFolder(context, await folderOf(world));
});

test("two turns without progress raise a blocker, told once; a reply resolves it", async (context) => {
  const world = await startWorld({ script: () => ({ status: 400, message: "oops" }) });
  await world.ask("@bot /flow serial 甲 --pace 每天凌晨2点");
  await world.ask("@bot /resume");
  await world.settled();
  expect([world.status(1), workers(world)]).toEqual(["scheduled", ["T1"]]);
  await world.ask("@bot /resume");
  const blocker = await world.message("连续 2 次执行失败，已暂停");
  expect(await world.ask("@bot /resume")).toContain("P1 卡住了");
  const folder = await folderOf(world);
  expect(JSON.parse(readFileSync(join(folder, "state.json"), "utf8")).blocker).toMatchObject({ class: "C4" });

  world.model.script = planning(() => act("/retry T1 换个办法再试"));
  await world.say("换个办法再试", { quote: blocker });
  await world.message("T1 继续");
  expect(await world.ask("@bot /resume")).toContain("开始 T1");
  await until(() => world.status(1) === "done");
  await world.settled();
  expect(world.fromBot().filter(({ mentioned }) => mentioned.length > 0).length).toBeLessThanOrEqual(1);
  await expectValidPlanFolder(context, folder);
});

test("a turn picks up what was dropped, and a damaged folder stops the plan until someone replies", async (context) => {
  const world = await startWorld({
    config: EVERY_SECOND,
    script: (asked) => (asked.task === "T2" ? forever() : relayCrew(asked)),
  });
  await world.say("@bot /flow serial 甲");
  await until(() => world.status(2) === "running");
  const folder = await folderOf(world);
  appendFileSync(join(folder, "journal.ndjson"), '{"someone": "else"}\n');
  const blocker = await world.message("这个计划已停下");
  expect(world.status(2)).toBe("ready");

  await world.ask("多谢", { quote: blocker });
  expect(world.store.value("SELECT count(blocker_json) FROM plans")).toBe(1);
  world.store.run("UPDATE tasks SET status = 'todo' WHERE id = 2");
  world.model.script = relayCrew;
  await world.say("继续", { quote: blocker });
  await world.review("P1");
  await world.settled();
  await expectValidPlanFolder(context, folder);
});

test("from a shell: create, list, start, pause and resume", async () => {
  const { env, kanban, statuses } = await startShell({ script: proposing(TWO_STEPS) });
  const plan = (...args: string[]) => runProgram(["plan", ...args], env);
  await kanban("create", "别的", "--assignee", "writer");
  expect((await plan("create", "秋季", "发布会")).stdout).toMatch(/^P1 {2}draft {2}发布会\nT2 .*\nT3 .*\nTo start it/);
  expect(await statuses()).toEqual(["ready", "triage", "triage"]);
  expect(
    JSON.parse((await plan("create", "乙", "--flow", "serial", "--pace", "0 2 * * *", "--json")).stdout),
  ).toMatchObject({ id: "P2", status: "draft", pace: "0 2 * * *" });
  expect(await plan("start")).toMatchObject({ code: 1, stderr: expect.stringContaining("Which plan?") });
  expect((await runProgram(["kanban", "promote", "T2"], env)).stderr).toContain(
    "still a draft. To start it: larkcrew plan start P1",
  );
  for (const verb of ["start", "pause"]) expect((await plan(verb, "P1")).code).toBe(0);
  await kanban("dispatch");
  expect((await plan("list")).stdout).toMatch(/P1 {2}paused .*\nP2 {2}draft/);
  await plan("resume", "P1");
  await kanban("dispatch");
  expect((await statuses()).slice(0, 3)).toEqual(["done", "done", "done"]);
});

test("an adopted plan can go on in its own project", async (context) => {
  const source = join(samplesFolder(context, "dwp-samples"), "blocked/PLAN_001_welcome_note");
  const [{ env }, project] = [await startShell(), tempFolder()];
  const { stdout } = await runProgram(["plan", "adopt", source, "--workspace", `dir:${project}`, "--json"], env);
  const { tasks, notes } = JSON.parse(stdout);
  expect(tasks.slice(1)).toMatchObject(Array(2).fill({ workspace_kind: "dir", workspace_path: project }));
  expect(notes.join()).not.toContain("--workspace");
});

test("a sample plan is adopted as a draft that shows its commands, and finished", async (context) => {
  const source = join(samplesFolder(context, "dwp-samples"), "blocked/PLAN_001_welcome_note");
  needs(context, "bubblewrap");
  const note = {
    calls: [
      ["write_file", { path: "notes/welcome.txt", content: "Welcome\n" }],
      ["kanban_complete", { summary: "写好了" }],
    ],
  };
  const world = await startWorld({
    script: ({ isReview }) => (isReview ? call("kanban_approve", { comment: "好" }) : note),
  });
  expect((await world.cli("plan", "adopt", source, "--chat", world.feishu.group.id)).stdout).toContain(
    "T3  $ test -s notes/welcome.txt",
  );
  const draft = await world.message("计划草稿", "test -s notes/welcome.txt");
  expect(workers(world)).toEqual([]);
  await world.click(draft, "开始");
  // The source asked for its owner's sign-off at this step.
  await world.say("通过", { quote: await world.review("T2") });
  await world.say("通过", { quote: await world.review("P1") });
  await world.message("已交付");
  await world.settled();
  expect(world.files()).toEqual([["welcome.txt", "Welcome\n"]]);
  await expectValidPlanFolder(context, await folderOf(world));
});

test("a plan that closed while paused works again when it is retried or sent back", async () => {
  const world = await startWorld({ script: forever });
  for (const line of ["/flow serial 甲", "/pause P1", "/cancel P1"]) await world.ask(`@bot ${line}`);
  world.model.script = relayCrew;
  await world.ask("@bot /retry P1");
  const review = await world.review("P1");
  await world.ask("@bot /pause P1");
  await world.say("通过", { quote: review });
  await world.say("驳回 太短", { quote: await until(() => world.deliveries()[0]) });
  await world.review("P1", 2);
});

test("neither a retry nor a set time starts a draft's work", async (context) => {
  const world = await startWorld({ script: proposing(TWO_STEPS) });
  await world.say("@bot /plan 发布会");
  await world.message("计划草稿");
  for (const line of ["/resume", "/kanban schedule T1 --at +1s"])
    expect(await world.ask(`@bot ${line}`), line).toContain("P1 还是草稿");
  for (const ref of ["T1", "P1"]) {
    await world.ask(`@bot /cancel ${ref}`);
    expect(await world.ask(`@bot /retry ${ref}`)).toContain("P1 还是草稿");
    await world.settled();
    expect([world.status(1), world.status(2), workers(world)]).toEqual(["triage", "triage", []]);
  }
  await world.say("再细一点", { quote: await world.message("计划草稿") });
  await world.say("开始", { quote: await world.message("草稿已更新") });
  await world.review("P1");
  await world.settled();
  await expectValidPlanFolder(context, await folderOf(world));
});

test("resuming a paced plan is one turn, however many passed during the pause", async () => {
  const world = await startWorld({ script: relayCrew });
  for (const line of ["/flow parallel 发布会 --pace 每天凌晨2点", "/pause P1"]) await world.ask(`@bot ${line}`);
  world.clock.skew += 48 * HOUR_MS;
  expect(await world.ask("@bot /resume")).toContain("开始 T1");
  await world.settled();
  await world.restart();
  await world.settled();
  expect(workers(world)).toEqual(["T1"]);
});

test("an answer given with /resume resolves the question that stopped the plan", async () => {
  const world = await startWorld({
    script: (asked) =>
      asked.task === "T1" && !asked.brief.includes("给客户")
        ? call("kanban_block", { reason: "给谁看？" })
        : relayCrew(asked),
  });
  await world.say("@bot /flow serial 甲");
  await until(() => world.status(1) === "blocked");
  expect(await world.ask("@bot /resume T1")).toContain("请写上计划编号");
  expect(await world.ask("@bot /resume P1")).toContain("卡住了");
  await world.say("@bot /resume P1 --answer 给客户");
  await world.review("P1");
});

test("a paced plan keeps the reviewers named in words, before or after its pace", async () => {
  const world = await startWorld({ script: forever });
  const named = `请 @${world.colleague.name} 审核`;
  for (const line of [`甲 ${named} --pace 每天2:00`, `甲 --pace 每天2:00 ${named}`, `--pace 每天2:00 甲 ${named}`])
    await world.ask(`@bot /plan ${line}`);
  const asked = world.store.all("SELECT title, reviewers_json FROM requests JOIN tasks ON request_id = requests.id");
  expect(asked).toEqual(Array(3).fill({ title: "甲", reviewers: [world.colleague.openId] }));
});
