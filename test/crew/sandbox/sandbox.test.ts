import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { runCommand } from "../../../src/crew/sandbox/sandbox.ts";
import { call } from "../../support/model-server.ts";
import { needs } from "../../support/needs.ts";
import { git, makeRepository, startShell, writeFiles } from "../../support/shell.ts";
import { tempFolder } from "../../support/temp.ts";
import { startWorld, until } from "../../support/world.ts";

function sandbox(settings = {}) {
  const home = { root: writeFiles(tempFolder(), { ".env": "KEY=1" }) };
  const config = { sandbox: { network: false, timeout_seconds: 30, read_paths: [], ...settings } };
  const folder = writeFiles(join(home.root, "tasks/T1"), { ".git/config": "" });
  return { home, folder, run: (command: string) => runCommand({ home, config }, folder, command) };
}

const isRunning = (marker: string) =>
  execFileSync("ps", ["-eo", "args"], { encoding: "utf8" }).includes(`sleep ${marker}`);

test("a command sees its folder and the system's programs, and no secret, other file or network", async (context) => {
  needs(context, "bubblewrap");
  process.env.LARKCREW_TEST_SECRET = "hunter2";
  const { run, folder, home } = sandbox();
  expect(await run("echo 你好 > a.txt && node -p 'Object.keys(os.networkInterfaces()).join()'")).toMatchObject({
    exitCode: 0,
    output: "lo\n",
  });
  expect(readFileSync(join(folder, "a.txt"), "utf8")).toBe("你好\n");
  expect((await run("env; cat /proc/*/environ")).output).not.toContain("hunter2");
  for (const command of [`cat ${home.root}/.env`, "cat ../../.env", "touch /usr/x", "echo x > .git/config"]) {
    expect((await run(command)).exitCode, command).toBeGreaterThan(0);
  }
});

test("the bot's home stays hidden even under a folder that the config shows", async (context) => {
  needs(context, "bubblewrap");
  const shown = writeFiles(tempFolder(), { "tool.txt": "tool", "home/.env": "KEY=1", "home/T1/a": "" });
  const config = { sandbox: { network: false, timeout_seconds: 30, read_paths: [shown] } };
  const { output } = await runCommand(
    { home: { root: join(shown, "home") }, config },
    join(shown, "home/T1"),
    `cat ${shown}/tool.txt ${shown}/home/.env`,
  );
  expect([output.includes("tool"), output.includes("KEY=1")]).toEqual([true, false]);
});

test("time and output are capped, and nothing outlives its command", async (context) => {
  needs(context, "bubblewrap", "ps");
  const { run } = sandbox({ timeout_seconds: 1 });
  expect(await run("setsid sleep 9871 & sleep 9871")).toMatchObject({ exitCode: undefined, stopped: "time" });
  await until(() => !isRunning("9871"));
  const flood = await sandbox().run("echo start; yes");
  expect([flood.stopped, flood.output.length < 20_000, flood.output.startsWith("start")]).toEqual([
    "output",
    true,
    true,
  ]);
});

test("/cancel stops the agent's processes", async (context) => {
  needs(context, "bubblewrap", "ps");
  const world = await startWorld({ script: () => call("run_command", { command: "sleep 9872" }) });
  await world.say("@bot /code 甲");
  await until(() => isRunning("9872"));
  await world.say("@bot /cancel T1");
  await until(() => !isRunning("9872"));
});

test("a coder fixes a failing test in a worktree, under the sandbox, and passes --verify", async (context) => {
  needs(context, "bubblewrap");
  const repository = makeRepository({
    "sum.js": "module.exports = (a, b) => a - b;\n",
    "sum.test.js": "require('assert').equal(require('./sum')(2, 3), 5, '二加三应得五');\n",
  });
  const coder = [
    call("kanban_complete", { summary: "没问题" }),
    call("run_command", { command: "sed -i 's/a - b/a + b/' sum.js && node sum.test.js" }),
    call("kanban_complete", { summary: "修好了" }),
  ];
  const approve = ["kanban_approve", { comment: "好" }];
  const reviewer = [
    { calls: [["edit_file", { path: "sum.js", old: "a + b", new: "a * b" }], approve] },
    { calls: [["edit_file", { path: "sum.js", old: "a * b", new: "b + a" }], approve] },
  ];
  const { kanban, json, model, archived } = await startShell({
    script: ({ isReview, step }) => (isReview ? reviewer : coder)[step],
  });
  await kanban(
    "create",
    "修复求和",
    "--assignee",
    "coder",
    "--workspace",
    `worktree:${repository}`,
    "--verify",
    "node sum.test.js",
  );
  await kanban("dispatch");

  const results = model.requests.map(({ lastResult }) => lastResult);
  expect(results).toEqual([
    "",
    expect.stringMatching(/does not pass[\s\S]*二加三应得五/),
    "Exit code 0.",
    "",
    expect.stringContaining("does not pass"),
  ]);
  const { task, events } = await json("show", "T1");
  expect([
    task.status,
    events.filter(({ kind }) => kind === "verified").map(({ payload }) => payload.exit_code),
  ]).toEqual(["done", [1, 0, 1, 0]]);
  expect(archived()["DATE/T1 修复求和/T1.patch"]).toContain(
    "-module.exports = (a, b) => a - b;\n+module.exports = (a, b) => b + a;",
  );
  expect(git(repository, "status", "--porcelain")).toBe("");
});

test("a script's complete must pass the project's check too", async (context) => {
  needs(context, "bubblewrap");
  const path = tempFolder();
  const { kanban, attempt, statuses } = await startShell({
    config: { projects: { site: { path, workspace: "dir", verify: "test -f done.txt" } } },
  });
  await kanban("create", "甲", "--assignee", "coder", "--project", "site");
  expect([(await attempt("complete", "T1")).stderr, await statuses()]).toEqual([
    expect.stringContaining("does not pass"),
    ["ready"],
  ]);
  writeFiles(path, { "done.txt": "" });
  await kanban("complete", "T1");
});

test("many files go as one zip with their folders, and links out of the folder are not collected", async (context) => {
  needs(context, "bubblewrap");
  const command =
    "mkdir src; for n in 1 2 3 4 5; do echo $n > src/模块$n.js; done; : > src/empty.js; ln -s /etc/hostname leak; ln -s /etc etc";
  const world = await startWorld({
    script: ({ isReview, step }) =>
      isReview ? call("kanban_approve", { comment: "好" }) : step === 0 ? call("run_command", { command }) : undefined,
  });
  await world.say("@bot /code 脚手架");
  await world.say("通过", { quote: await world.review() });
  await world.message("已交付");
  const [reviewed, delivered] = world.fromBot().flatMap(({ file }) => file ?? []);
  expect([reviewed?.name, delivered?.name, reviewed?.bytes.equals(delivered.bytes)]).toEqual([
    "T1 脚手架.v1.zip",
    "T1 脚手架.zip",
    true,
  ]);
  expect(Object.keys(unzipSync(delivered.bytes))).toEqual([
    "src/empty.js",
    ...[1, 2, 3, 4, 5].map((n) => `src/模块${n}.js`),
  ]);
});

test("with no sandbox on the host the shell is off, until the config opts in", async () => {
  const { kanban, env, home, model, statuses } = await startShell({
    script: ({ isReview, step }) =>
      !isReview && step === 0 ? call("run_command", { command: "echo $LARKCREW_MODEL ran > ran.txt" }) : undefined,
  });
  const bin = tempFolder();
  symlinkSync(process.execPath, join(bin, "node"));
  Object.assign(env, { PATH: bin });
  await kanban("create", "甲", "--assignee", "coder");
  await kanban("create", "乙", "--assignee", "coder", "--verify", "test -f ran.txt");
  expect(await kanban("dispatch")).toMatch(/T2 .*install bubblewrap/);
  expect(model.requests[1]?.lastResult).toContain("no working sandbox");
  const ran = join(home, "workspace/tasks/T2/ran.txt");
  expect(existsSync(join(dirname(dirname(ran)), "T1/ran.txt"))).toBe(false);

  writeFiles(home, { "config.yaml": "sandbox: { allow_unsandboxed: true }" });
  await kanban("retry", "T2");
  await kanban("dispatch");
  expect([await statuses(), readFileSync(ran, "utf8")]).toEqual([["done", "done"], "ran\n"]);
});
