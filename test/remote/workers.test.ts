import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { createTask } from "../../src/board/tasks/create.ts";
import { HOST, openBoard } from "../board/open-board.ts";
import { p, word } from "../documents/edit/support.ts";
import { brandedCrew, deliveredParts, LOGO } from "../support/brand.ts";
import { call, FILE, forever, MENDED, PRICE } from "../support/model-server.ts";
import { runProgram } from "../support/program.ts";
import { tempFolder } from "../support/temp.ts";
import { until } from "../support/world.ts";
import { startFarm } from "./farm.ts";

test("with no worker the card says so; then one does the work with the bot's files, skills and comments", async (context) => {
  let comment = async () => {};
  const { world, redis, model, startWorker } = await startFarm(context, async ({ step, brief }) => {
    if (brief.includes("要写上价格")) return undefined;
    if (step === 0) await comment();
    return [
      call("read_file", { path: "资料.txt" }),
      call("read_skill", { name: "tone" }),
      call("read_file", { path: "补充.txt" }),
      call("write_file", { path: FILE, content: MENDED }),
      call("kanban_complete", { summary: "好了" }),
    ][step];
  });
  const attach = (name: string, text: string) =>
    world.feishu.attach({ from: world.requester, name, bytes: Buffer.from(text) });
  comment = async () => void (await world.ask("补充 T1", { quote: await attach("补充.txt", "后来的材料") }));
  await world.say("@bot /write 产品介绍", { quote: await attach("资料.txt", "最初的材料") });
  await world.message("T1 产品介绍", "larkcrew worker --roles writer");
  const worker = await startWorker();
  await world.say("驳回 要写上价格", { quote: await world.review() });
  await world.say("通过", { quote: await world.review("T1", 2) });
  await world.message("已交付");

  expect(world.files()).toEqual([[FILE, MENDED + PRICE]]);
  expect(JSON.stringify(model.requests[4]?.messages)).toMatch(/最初的材料.*补充.txt.*多用短句.*后来的材料/s);
  expect(world.model.requests.every(({ isReview }) => isReview)).toBe(true);
  expect((await world.cli("kanban", "log", "T1")).stdout).toContain("→ read_skill");
  expect(world.store.value("SELECT sum(input_tokens) FROM usage WHERE role = 'writer'")).toBeGreaterThan(0);
  expect(await worker.signal("SIGTERM")).toBe(0);
  expect(readdirSync(join(worker.home, "workspace/remote"))).toEqual([]);
  expect(world.bot().log() + worker.output.stderr).not.toContain(redis.password);
});

test("a worker edits a person's file, and may not make it anew", async (context) => {
  const path = "通知.docx";
  const { world, model, startWorker } = await startFarm(
    context,
    ({ step }) =>
      [
        call("make_docx", { path, markdown: "周二开会" }),
        call("edit_file", { path, old: "周一", new: "周二" }),
        call("kanban_complete", { summary: "好了" }),
      ][step],
  );
  await startWorker();
  const quote = await world.feishu.attach({ from: world.requester, name: path, bytes: word(p("周一开会")) });
  expect((await world.write("改到周二", { quote })).text).toMatch(/－ 周一开会.*＋ 周二开会/s);
  expect(model.requests[1]?.lastResult).toContain("person's own file");
});

test("a worker's files wear the chat's brand", async (context) => {
  const { world, startWorker } = await startFarm(context, brandedCrew);
  const quote = await world.feishu.attach({ from: world.requester, name: "logo.png", bytes: LOGO });
  await world.ask("@bot /brand #1F6B4A", { quote });
  await startWorker();
  await world.say("@bot /write 介绍");
  const parts = await deliveredParts(world);
  expect(parts["word/styles.xml"]).toContain("1F6B4A");
  expect(parts["word/header1.xml"]).toContain("<w:drawing>");
});

test("a token opens one run's folder, and a stale run's result is refused", async (context) => {
  const { world, redis, outcomes } = await startFarm(context);
  const connection = new Redis(redis.url, { maxRetriesPerRequest: null });
  onTestFinished(() => connection.disconnect());
  const announce = setInterval(
    () => connection.publish("larkcrew:0:presence", '{"id":"a","roles":["writer"],"slots":1}'),
    200,
  );
  onTestFinished(() => clearInterval(announce));
  await world.say("@bot /write 产品介绍");
  const queue = new Queue("writer", { connection, prefix: "larkcrew" });
  const { token } = ((await until(() => queue.getJob("run-1") as never)) as { data: { token: string } }).data;
  const send = async (method: string, path: string, body?: string, bearer = token) =>
    (await fetch(`${world.bot().url}/worker${path}`, { method, body, headers: { authorization: `Bearer ${bearer}` } }))
      .status;
  const usage = { inputTokens: 0, outputTokens: 0, cachedTokens: 0, cost: null };
  const report = (number: number, name: string, input: object) =>
    send(
      "POST",
      "/report",
      JSON.stringify({ number, usage, steps: [], sources: [], renders: [], action: { kind: "call", name, input } }),
    );

  expect(await send("POST", "/start?taker=a", "", "guess")).toBe(401);
  expect([await send("POST", "/start?taker=a"), await send("POST", "/start?taker=b")]).toEqual([200, 409]);
  expect([await send("GET", "/file?name=../../../larkcrew.db"), await send("PUT", "/file?name=../x", "x")]).toEqual([
    400, 400,
  ]);
  await report(1, "kanban_comment", { body: "一次" });
  await report(1, "kanban_comment", { body: "一次" });
  await report(2, "kanban_approve", { comment: "自己通过" });
  expect([world.comments(), world.status()]).toEqual([["note: 一次"], "running"]);
  await until(() => outcomes().length === 2);
  expect([
    await send("PUT", "/file?name=late.md", "x"),
    await report(3, "kanban_complete", { summary: "迟到" }),
  ]).toEqual([401, 401]);
  expect([outcomes()[0], world.store.value("SELECT count(*) FROM versions")]).toEqual(["crashed", 0]);
});

test("a worker that is stopped hands its run back, and one whose key is refused says so on the card", async (context) => {
  const { world, model, startWorker, outcomes } = await startFarm(context, forever);
  const first = await startWorker();
  await world.say("@bot /write 产品介绍");
  await until(() => model.requests.length > 0);
  await first.signal("SIGTERM");
  expect(outcomes()[0]).toBe("interrupted");
  model.script = () => ({ status: 401, message: "bad key" });
  await startWorker();
  await world.message("T1 产品介绍", "bad key");
  model.script = undefined;
  await world.review();
});

test("a worker names what it lacks", async () => {
  const run = async (env: object, ...args: string[]) =>
    (await runProgram(["worker", "--roles", "coder", ...args], { LARKCREW_HOME: tempFolder(), ...env })).stderr;
  const queue = { LARKCREW_QUEUE_URL: "redis://127.0.0.1:1" };
  expect(await run({})).toContain("LARKCREW_QUEUE_URL");
  expect(await run({ LARKCREW_QUEUE_URL: "http://queue" })).toContain("redis://");
  expect(await run(queue)).toContain("LARKCREW_SERVER_URL");
  expect(await run(queue, "--server", "http://127.0.0.1:1")).toContain("DEEPSEEK_API_KEY");
});

test("three workers finish 100 tasks exactly once, while one is killed and Redis comes back empty", {
  timeout: 240_000,
}, async (context) => {
  const { world, redis, model, startWorker, outcomes } = await startFarm(context, ({ step, task }) =>
    step === 0 ? call("write_file", { path: `${task}.md`, content: `work of ${task}` }) : undefined,
  );
  world.model.script = () => call("kanban_approve", { comment: "好" });
  const workers = await Promise.all([1, 2, 3].map(() => startWorker()));
  const board = openBoard(join(world.home, "larkcrew.db"));
  board.store.transaction(() => {
    for (let n = 0; n < 100; n++) createTask(board, HOST, { title: `第 ${n} 件`, assignee: "writer" }, {});
  });
  board.store.close();
  const done = (least: number) =>
    expect
      .poll(() => world.store.value("SELECT count(*) FROM tasks WHERE status = 'done'"), { timeout: 180_000 })
      .toBeGreaterThanOrEqual(least);
  await done(10);
  // Every slot is held mid-run, so that the kill is sure to cut some off.
  const script = model.script;
  let [waiting, release] = [0, () => {}];
  const gate = new Promise<void>((resolve) => {
    release = resolve;
  });
  model.script = async (asked) => {
    waiting++;
    await gate;
    return script?.(asked);
  };
  await until(() => waiting >= 12);
  await workers[0]?.signal("SIGKILL");
  await redis.kill();
  release();
  await redis.start();
  await done(100);
  await world.settled();

  expect(outcomes().filter((outcome) => outcome === "completed")).toHaveLength(100);
  expect(outcomes()).toContain("crashed");
  const versions = world.store.all<{ taskId: number; files: { name: string }[] }>(
    "SELECT * FROM versions WHERE author = 'writer' ORDER BY task_id",
  );
  expect(versions.map(({ files }) => files.map(({ name }) => name))).toEqual(
    Array.from({ length: 100 }, (_, n) => [`T${n + 1}.md`]),
  );
  expect(Object.values(world.archived()).sort()).toEqual(versions.map(({ taskId }) => `work of T${taskId}`).sort());
});

test("a worker's queries are kept on the bot", async (context) => {
  const steps = [
    call("write_file", { path: "a.csv", content: "k,v\na,40\nb,2.5\n" }),
    call("query_data", { tables: { t: "a.csv" }, sql: "SELECT sum(v) FROM t" }),
    call("kanban_complete", { summary: "合计 42.5" }),
  ];
  const { world, startWorker } = await startFarm(context, ({ step }) => steps[step], { role: "analyst" });
  await startWorker();
  await world.say("@bot /analyze 求和");
  await until(() => world.store.value("SELECT 1 FROM versions"));
  expect(world.store.all("SELECT task_id, tables_json, sql, figures_json FROM queries")).toEqual([
    { taskId: 1, tables: { t: "a.csv" }, sql: "SELECT sum(v) FROM t", figures: expect.arrayContaining([42.5]) },
  ]);
});

test("a planner's run is marked as workers of the first release expect", async (context) => {
  const { world, redis } = await startFarm(context, undefined, { role: "planner" });
  const connection = new Redis(redis.url, { maxRetriesPerRequest: null });
  onTestFinished(() => connection.disconnect());
  const presence = '{"id":"a","roles":["planner"],"slots":1}';
  const announce = setInterval(() => connection.publish("larkcrew:0:presence", presence), 200);
  onTestFinished(() => clearInterval(announce));
  await world.say("@bot 现在有哪些任务");
  const queue = new Queue("planner", { connection, prefix: "larkcrew" });
  const { data } = await until(() => queue.getJob("run-1"));
  const headers = { authorization: `Bearer ${data.token}` };
  const start = await fetch(`${world.bot().url}/worker/start?taker=a`, { method: "POST", headers });
  expect(await start.json()).toMatchObject({ protocol: 1, task: { options: { isPlanning: true } } });
});
