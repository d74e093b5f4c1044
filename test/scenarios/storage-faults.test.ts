import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { isSend } from "../support/faults.ts";
import { FILE, forever, MENDED } from "../support/model-server.ts";
import { needs } from "../support/needs.ts";
import { PROGRAM } from "../support/program.ts";
import { startWorld, until, type World } from "../support/world.ts";

const FEISHU_WAITS_MS = 3000;

/** With a limit of 0, the kernel refuses the process's every write to a file. */
const limitFiles = (pid: number, bytes: 0 | "unlimited") =>
  execFileSync("prlimit", [`--pid=${pid}`, `--fsize=${bytes}:`]);

/** Each returns what ends it. */
const OUTAGES = {
  "a locked database"({ store }: World) {
    store.db.exec("BEGIN IMMEDIATE");
    return () => store.db.exec("ROLLBACK");
  },
  "a disk that takes no more"(world: World) {
    limitFiles(world.bot().pid, 0);
    return () => limitFiles(world.bot().pid, "unlimited");
  },
};

test.for(Object.entries(OUTAGES))("%s gets Feishu a 503 in time, and costs no work", async ([name, begin], context) => {
  if (name.includes("disk")) needs(context, "prlimit");
  let isOut = false;
  const world = await startWorld({
    built: true,
    config: { limits: { failed_runs: 1 }, plans: { resume_cron: "* * * * * *" } },
    script: async ({ step }) => void (step === 1 && (await until(() => isOut))),
  });
  for (const title of ["甲", "乙", "丙", "丁"]) await world.say(`@bot /write ${title}`);
  await until(() => world.model.requests.length === 8);
  const end = begin(world);
  isOut = true;
  world.feishu.limits.answerMs = FEISHU_WAITS_MS;
  const late = await world.say("@bot /write 戊", { push: false });
  for (let tries = 0; tries < 3; tries++) {
    expect(await world.feishu.redeliver(late.id)).toBe(503);
    await sleep(700);
  }
  expect(world.model.requests).toHaveLength(8);

  end();
  await world.say("通过", { quote: await world.review("T1") });
  await world.review("T5");
  await world.settled();
  expect(world.files()).toEqual([[FILE, MENDED]]);
  expect(world.store.values("SELECT status FROM tasks")).toEqual(["done", ...Array(4).fill("review")]);
  expect(world.store.values("SELECT DISTINCT outcome FROM runs ORDER BY 1")).toEqual(["completed", "crashed"]);
  expect(world.model.requests.filter(({ isReview, step }) => !isReview && step === 0)).toHaveLength(5);
  expect(await world.bot().stop()).toBe(0);
});

test("a retry that falls due under a lock starts when the lock goes, with no event or sweep to wake it", async () => {
  const world = await startWorld({
    built: true,
    config: { plans: { resume_cron: "0 0 1 1 *" } },
    script: () => ({ status: 400, message: "oops" }),
  });
  await world.cli("kanban", "create", "产品介绍", "--assignee", "writer");
  await until(() => world.store.value("SELECT failures FROM tasks") === 2);
  await sleep(300);
  const end = OUTAGES["a locked database"](world);
  world.model.script = undefined;
  await until(() => world.bot().log().includes("SQLITE_BUSY"));
  end();
  await until(() => world.status() === "done");
});

test("a log on the full disk does not end the process, and catches up", async (context) => {
  needs(context, "prlimit");
  const world = await startWorld({ started: false });
  const path = join(world.home, "bot.log");
  const file = openSync(path, "a");
  const bot = spawn(process.execPath, [PROGRAM, "serve"], {
    env: world.env,
    cwd: world.home,
    stdio: ["ignore", "pipe", file],
  });
  closeSync(file);
  onTestFinished(() => void bot.kill("SIGKILL"));
  const greeting = String(await once(bot.stdout as NodeJS.ReadableStream, "data"));
  await world.playground.connect(`${/http:\/\/[\d.:]+/.exec(greeting)?.[0]}/feishu/webhook`);
  limitFiles(bot.pid as number, 0);
  const command = await world.say("@bot /write 产品介绍", { push: false });
  expect([await world.feishu.redeliver(command.id), await world.feishu.redeliver(command.id)]).toEqual([503, 503]);
  limitFiles(bot.pid as number, "unlimited");
  await world.review();
  expect(readFileSync(path, "utf8")).toContain("SQLITE_IOERR");
});

test("a storage fault that nothing catches leaves the bot running, and any other error ends it", async () => {
  const thrower = `const codes = ["SQLITE_IOERR", "OTHER"];
    process.on("SIGUSR2", () => { throw Object.assign(new Error("thrown " + codes[0]), { code: codes.shift() }); });`;
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(thrower)}` };
  const world = await startWorld({ built: true, env });
  process.kill(world.bot().pid, "SIGUSR2");
  await world.write();
  expect(world.bot().log()).toContain('"code":"SQLITE_IOERR"');
  process.kill(world.bot().pid, "SIGUSR2");
  await until(() => world.bot().log().includes('"code":"OTHER"'));
  expect(await world.bot().stop()).toBe(1);
});

test("SIGTERM ends it within 10 s although Feishu and the model hang, and the next start loses nothing", async () => {
  const world = await startWorld({ built: true, config: { feishu: { timeout_seconds: 60 } }, script: forever });
  const mend = world.feishu.intercept(({ name }) => (isSend(name) ? { afterAccepting: forever } : undefined));
  await world.say("@bot /write 产品介绍");
  await until(() => world.model.requests.length === 1 && world.fromBot().length === 1);
  expect(await Promise.race([world.bot().stop(), sleep(10_000, "still running")])).toBe(0);
  expect(world.store.values("SELECT outcome FROM runs")).toEqual(["interrupted"]);

  mend();
  world.model.script = undefined;
  await world.start();
  await world.say("通过", { quote: await world.review() });
  await world.message("已交付");
  await world.settled();
  expect([world.fromBot().length, world.files()]).toEqual([4, [[FILE, MENDED]]]);
});
