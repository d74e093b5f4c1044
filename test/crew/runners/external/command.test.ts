import { chmodSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { needs } from "../../../support/needs.ts";
import { writeFiles } from "../../../support/shell.ts";
import { tempFolder } from "../../../support/temp.ts";
import { startWorld, until } from "../../../support/world.ts";
import { roleFile, sh, startCrew } from "./outside.ts";

beforeEach((context) => needs(context, "bubblewrap"));

const fileOf = (home: string, path: string) => readFileSync(join(home, "workspace/tasks", path), "utf8");

test("the brief arrives as text on standard input, in an argument, or in a file when it is too long for one", async () => {
  const { kanban, home, statuses } = await startCrew({
    piped: sh("cat > got.txt; echo 写好了"),
    argued: sh('printf %s "$1" > got.txt', "{prompt}"),
    long: sh('cp "/$(echo "$1" | cut -d/ -f2-)" got.txt', "{prompt}"),
    deaf: sh("echo x > got.txt"),
  });
  const tricky = "$(touch x) $& `id` {prompt}";
  const long = "长".repeat(40_000);
  for (const [role, body] of Object.entries({ piped: tricky, argued: tricky, long, deaf: long }))
    await kanban("create", "Job", "--assignee", role, "--body", body);
  await kanban("dispatch");
  expect(await statuses()).toEqual(Array(4).fill("done"));
  for (const ref of ["T1", "T2"]) expect(fileOf(home, `${ref}/got.txt`)).toContain(tricky);
  expect(fileOf(home, "T2/got.txt")).toMatch(/^# Your role\n\n- Be brief/);
  expect(fileOf(home, "T3/got.txt")).toContain(long);
  expect(await kanban("log", "T1")).toContain("assistant: 写好了");
});

test("long output is kept as the work, binary output is dropped, and endless output is stopped", async () => {
  const { kanban, home, statuses } = await startCrew({
    long: sh("seq 5000"),
    binary: sh("echo x > a.txt; head -c 99999 /dev/zero"),
    endless: sh("yes"),
  });
  for (const role of ["long", "binary", "endless"]) await kanban("create", "Job", "--assignee", role);
  await kanban("dispatch");
  expect(await statuses()).toEqual(["done", "done", "blocked"]);
  expect(fileOf(home, "T1/Job.md").split("\n")).toHaveLength(5000);
  expect(await kanban("show", "T2")).toContain("printed no text");
  expect(await kanban("show", "T3")).toContain("more than 64 MB");
});

test("a bad exit and a failed check fail the run, and a reviewer's exit 0 approves nothing", async () => {
  const { kanban, statuses } = await startCrew({
    broken: sh("echo no luck >&2; exit 7"),
    writer: sh("echo x > a.txt"),
    reviewer: sh("echo approved"),
  });
  await kanban("create", "Job", "--assignee", "broken");
  await kanban("create", "Job", "--assignee", "writer", "--verify", "echo 2 tests failed; false");
  await kanban("create", "Job", "--assignee", "writer");
  await kanban("dispatch");
  expect(await statuses()).toEqual(["blocked", "blocked", "blocked"]);
  expect(await kanban("show", "T1")).toContain("(7). no luck");
  expect(await kanban("show", "T2")).toMatch(/could not be handed in[\s\S]*2 tests failed/);
  expect(await kanban("show", "T3")).toContain("verdict");
});

test("a reviewer program gives its verdict with the run's token", async () => {
  const approve = `fetch(process.env.LARKCREW_MCP_URL, {
    method: "POST",
    headers: { authorization: "Bearer " + process.env.LARKCREW_RUN_TOKEN, "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "kanban_approve", arguments: { comment: "Linted clean" } } }),
  }).then((response) => response.text())`;
  const { kanban, statuses } = await startCrew({
    writer: sh("echo x > a.txt"),
    reviewer: { runner: "command", command: ["node", "-e", approve] },
  });
  await kanban("create", "Job", "--assignee", "writer");
  await kanban("dispatch");
  expect(await statuses()).toEqual(["done"]);
  expect(await kanban("log", "T1")).toContain('→ kanban_approve {"comment":"Linted clean"}');
});

test("a program from the user's home sees its package, its listed paths and variables, and nothing of the bot's", async () => {
  const { kanban, home, env } = await startCrew({
    tool: {
      runner: "command",
      command: ["tool"],
      env: ["TOOL_KEY=$SHARED", "MODE=quick", "UNSET"],
      write_paths: ["~/.tool"],
    },
  });
  const user = writeFiles(tempFolder(), {
    ".npm/lib/node_modules/tool/cli.js": `#!/usr/bin/env node
      const fs = require("fs");
      const sees = ${JSON.stringify([join(home, "larkcrew.db"), join(home, ".env")])}.concat(process.env.HOME + "/private.txt").filter(fs.existsSync);
      fs.writeFileSync("seen.json", JSON.stringify({ helper: require("helper"), sees, env: process.env }));
      fs.appendFileSync(process.env.HOME + "/.tool/login", " renewed");
      fs.symlinkSync(${JSON.stringify(join(home, ".env"))}, "link.txt");
      console.log("my key is", process.env.TOOL_KEY);`,
    ".npm/lib/node_modules/helper/index.js": "module.exports = 42",
    ".tool/login": "token",
    "private.txt": "",
  });
  chmodSync(join(user, ".npm/lib/node_modules/tool/cli.js"), 0o755);
  mkdirSync(join(user, ".npm/bin"));
  symlinkSync("../lib/node_modules/tool/cli.js", join(user, ".npm/bin/tool"));
  writeFiles(home, { ".env": "SHARED=a-key-for-the-tool\nLARKCREW_MODEL_KEY=the-bots-own-key" });
  Object.assign(env, { HOME: user, PATH: `${user}/.npm/bin:${process.env.PATH}` });
  await kanban("create", "Job", "--assignee", "tool");
  await kanban("dispatch");

  const seen = JSON.parse(fileOf(home, "T1/seen.json"));
  expect(seen).toMatchObject({ helper: 42, sees: [], env: { TOOL_KEY: "a-key-for-the-tool", MODE: "quick" } });
  expect(Object.keys(seen.env).sort().join(" ")).toBe(
    "HOME LANG LARKCREW_MCP_URL LARKCREW_RUN_MARK LARKCREW_RUN_TOKEN MODE NO_COLOR PATH PWD TOOL_KEY",
  );
  expect(readFileSync(join(user, ".tool/login"), "utf8")).toBe("token renewed");
  const shown = await kanban("show", "T1");
  expect(shown).toContain("my key is [redacted]");
  expect(shown).toContain("seen.json");
  expect(shown).not.toContain("link.txt");
});

test("a comment that arrives while a program runs reaches it before its work is handed in", async () => {
  const role = roleFile(sh("cat > got.txt; echo waiting; until [ -f go ]; do sleep 0.05; done"));
  const world = await startWorld({
    script: () => ({ calls: [["kanban_approve", { comment: "可以" }]] }),
    prepare: (home) => writeFiles(home, { "roles/writer.md": role }),
  });
  await world.say("@bot /write 产品介绍");
  await until(() => world.store.value("SELECT 1 FROM steps WHERE messages_json LIKE '%waiting%'"));
  await world.cli("kanban", "comment", "T1", "要写上价格");
  writeFiles(world.home, { "workspace/tasks/T1/go": "" });
  await world.review();
  expect(fileOf(world.home, "T1/got.txt")).toContain("要写上价格");
});

test("a program that prints its piece can print a shorter one, and its thinking is left out", async () => {
  const role = roleFile(sh('if grep -q 太长; then echo "<think>心里话</think>短稿"; else seq 5000; fi'));
  const world = await startWorld({
    script: () => ({ calls: [["kanban_approve", { comment: "可以" }]] }),
    prepare: (home) => writeFiles(home, { "roles/writer.md": role }),
  });
  await world.say("驳回 太长", { quote: await world.write() });
  await world.say("通过", { quote: await world.review("T1", 2) });
  await world.message("已交付");
  expect(world.files().at(-1)).toEqual(["产品介绍.md", "短稿"]);
});

test("a program that wrote its piece as a file keeps it when it later only remarks", async () => {
  const role = roleFile(sh("if grep -q 太长; then echo 不用改; else seq 50 > 产品介绍.md; echo 写好了; fi"));
  const world = await startWorld({
    script: () => ({ calls: [["kanban_approve", { comment: "可以" }]] }),
    prepare: (home) => writeFiles(home, { "roles/writer.md": role }),
  });
  await world.say("驳回 太长", { quote: await world.write() });
  expect((await world.review("T1", 2)).text).toContain("不用改");
  expect(fileOf(world.home, "T1/产品介绍.md")).toContain("49\n50");
});
