import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "../../src/base/paths.ts";
import { runProgram } from "../support/program.ts";
import { tempFolder } from "../support/temp.ts";
import { startWorld } from "../support/world.ts";

test("a second serve on the same home is refused, and so is a port in use", async () => {
  const world = await startWorld();
  expect(await world.cli("serve")).toMatchObject({ code: 1, stderr: expect.stringContaining("已经有一个 Larkcrew") });
  const env = { ...world.env, LARKCREW_HOME: tempFolder(), LARKCREW_PORT: new URL(world.bot().url).port };
  expect(await runProgram(["serve"], env)).toMatchObject({ code: 1, stderr: expect.stringContaining("LARKCREW_PORT") });
  await world.write();
});

test.for([
  ["concurrency: many", /^配置有误：\n {2}concurrency（.*）：应当是正整数\n$/],
  ["plans: { resume_cron: hourly }", /plans.resume_cron.*hourly/],
] as const)("%s stops start-up", async ([yaml, message]) => {
  const home = tempFolder();
  writeFileSync(join(home, "config.yaml"), yaml);
  expect(await runProgram(["serve"], { LARKCREW_HOME: home })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(message),
  });
});

test("with SQLite's binary missing or unloadable, serve and doctor say to rebuild it, and not to restore", () => {
  const outer = tempFolder();
  const folder = join(outer, "installed");
  const sqlite = "node_modules/better-sqlite3";
  symlinkSync(join(PACKAGE_ROOT, "node_modules"), join(outer, "node_modules"));
  for (const path of ["dist", "config", "package.json", `${sqlite}/lib`, `${sqlite}/package.json`])
    cpSync(join(PACKAGE_ROOT, path), join(folder, path), { recursive: true });
  const run = (command: string) =>
    spawnSync(process.execPath, ["dist/src/cli/main.js", command], {
      cwd: folder,
      env: { LARKCREW_HOME: join(outer, "home"), LARKCREW_PORT: "0" },
      encoding: "utf8",
      timeout: 20_000,
    });
  const advice = expect.stringContaining(`请在 ${folder} 里运行 npm rebuild better-sqlite3`);
  expect(run("serve")).toMatchObject({ status: 1, stderr: advice });

  mkdirSync(join(folder, sqlite, "build"));
  writeFileSync(join(folder, sqlite, "build/better_sqlite3.node"), "for another Node");
  const doctor = run("doctor");
  expect(doctor).toMatchObject({ status: 1, stdout: advice });
  expect(doctor.stdout).not.toContain("restore");
});

test.for([
  [0, "--help", "larkcrew serve"],
  [0, "kanban list --help", "--status"],
  [1, "kanban show T9", "找不到任务 T9"],
  [1, "send-message --chat oc_1 你好", "FEISHU_APP_ID"],
  [2, "sevre", "是不是 serve"],
  [2, "kanban list --staus done", "是不是 --status"],
  [2, "kanban list --status finished", "可选：triage"],
  [2, "kanban show", "缺少参数"],
  [2, "send-message 你好", "缺少 --chat"],
] as const)("exit code %i for %s", async ([code, line, words]) => {
  const result = await runProgram(line.split(" "), { LARKCREW_HOME: tempFolder() });
  expect([result.code, code === 0 ? result.stdout : result.stderr]).toEqual([code, expect.stringContaining(words)]);
});

test("kanban list and show say what a task waits for, and pass no terminal escapes on", async () => {
  const world = await startWorld();
  await world.write("产品\u001b[2J介绍");
  expect((await world.cli("kanban", "list")).stdout).toMatch(
    /^T1 {2}review {2}writer {2}产品\[2J介绍 {2}第 1 版等 .* 审核\n$/,
  );
  const { stdout } = await world.cli("kanban", "show", "#1");
  expect(stdout).toMatch(/reviewer · 通过\n\s+通读过/);
  expect(stdout).not.toContain("\u001b");
});

test.for(["running", "stopped"])("send-message sends text and a file while the server is %s", async (state) => {
  const world = await startWorld({ built: true });
  if (state === "stopped") await world.bot().stop();
  const path = join(world.home, "周报.bin");
  const bytes = Buffer.from([0, 255, 128, 10]);
  writeFileSync(path, bytes);
  const send = (...args: string[]) => world.cli("send-message", "--chat", world.feishu.group.id, ...args);

  expect(await send("丢了的", "--file", "missing.txt")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("missing.txt"),
  });
  const result = await send('本周 <at user_id="all"></at>', "--file", path);
  expect(world.fromBot()).toMatchObject([{ type: "text", mentioned: [] }, { file: { name: "周报.bin", bytes } }]);
  expect(result).toMatchObject({
    code: 0,
    stdout: world
      .fromBot()
      .map(({ id }) => `已发送：${id}\n`)
      .join(""),
  });

  await world.feishu.removeBot(world.feishu.group);
  expect(await send("还在吗")).toMatchObject({ code: 1, stderr: expect.stringContaining("230002") });
});

test.for([
  ["larkcrew.db", "not a database, but long enough to be read as one"],
  ["config.yaml", "limits: nonsense"],
] as const)("help comes though %s is broken", async ([name, text]) => {
  const home = tempFolder();
  writeFileSync(join(home, name), text);
  for (const args of [["--help"], ["restore", "--help"]]) {
    const result = await runProgram(args, { LARKCREW_HOME: home });
    expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining("larkcrew restore") });
  }
});
