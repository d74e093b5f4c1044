import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { homeAt, shipped } from "../../../../src/base/paths.ts";
import { Locales } from "../../../../src/base/text/locale.ts";
import { loadRoles } from "../../../../src/config/role-files.ts";
import { needs } from "../../../support/needs.ts";
import { runProgram } from "../../../support/program.ts";
import { writeFiles } from "../../../support/shell.ts";
import { tempFolder } from "../../../support/temp.ts";
import { startWorld } from "../../../support/world.ts";
import { roleFile, sh, startCrew } from "./outside.ts";

const rolesIn = (root: string) => loadRoles(homeAt(root), new Locales(root).get("en"));

test.for([
  [{ runner: "acp" }, "need a program"],
  [{ runner: "command", command: [] }, "need a program"],
  [{ runner: "acp", command: ["x", "{prompt}"] }, "only with runner: command"],
  [{ env: ["FEISHU_APP_SECRET"] }, "bot's own secrets"],
  [{ env: ["A=$LARKCREW_QUEUE_URL"] }, "bot's own secrets"],
  [{ ...sh("true"), mcp_servers: { a: { command: ["x"] } } }, "agent's own settings"],
  [{ env: ["A B"] }, "NAME=value"],
  [{ permissions: ["all"] }, "tool kinds"],
  [{ read_paths: ["near"] }, "absolute path"],
])("a role with %j is refused at load", ([settings, fix]) => {
  const root = writeFiles(tempFolder(), { "roles/own.md": roleFile(settings as object) });
  expect(() => rolesIn(root)).toThrow(
    expect.objectContaining({ details: { problems: expect.stringContaining(fix as string) } }),
  );
});

test("the example roles load, once they are copied", () => {
  const root = tempFolder();
  const outside = () => rolesIn(root).flatMap(({ id, runner }) => (runner === "builtin" ? [] : id));
  expect(outside()).toEqual([]);
  cpSync(shipped("examples/roles"), join(root, "roles"), { recursive: true });
  expect(outside()).toEqual(["claude", "codex", "hermes-command", "hermes", "openclaw", "qwen"]);
});

test("a program that cannot run blocks its task with the fix, which the doctor gives too", async (context) => {
  needs(context, "bubblewrap");
  const { kanban, env, home, statuses } = await startCrew(
    { absent: { runner: "acp", command: ["no-such-agent"] }, fine: sh("true") },
    { failed_runs: 3 },
  );
  writeFiles(home, { "roles/nosy.md": roleFile({ ...sh("true"), read_paths: [join(home, "roles")] }) });
  for (const role of ["absent", "nosy"]) await kanban("create", "Job", "--assignee", role);
  await kanban("dispatch");
  expect(await statuses()).toEqual(["blocked", "blocked"]);
  expect(await kanban("show", "T1")).toContain(
    "no-such-agent, which is missing or not executable. An admin should install it",
  );
  expect(await kanban("show", "T2")).toContain("belongs to the bot's home");
  const { checks } = JSON.parse((await runProgram(["doctor", "--json"], env)).stdout);
  expect(checks.filter(({ check }) => check === "program")).toMatchObject([
    { status: "fail", fix: expect.stringContaining("no-such-agent") },
    { status: "ok" },
    { status: "fail" },
  ]);
});

test("with no bubblewrap, only a role with unsafe_host runs", async () => {
  const role = { runner: "command", command: [process.execPath, "-p", "'done'"] };
  const { kanban, env, statuses } = await startCrew({ safe: role, unsafe: { ...role, unsafe_host: true } });
  env.PATH = tempFolder();
  for (const id of ["safe", "unsafe"]) await kanban("create", "Job", "--assignee", id);
  await kanban("dispatch");
  expect(await statuses()).toEqual(["blocked", "done"]);
  expect(await kanban("show", "T1")).toContain("install bubblewrap, or set unsafe_host");
});

test("a Feishu secret is refused under any name", async () => {
  const world = await startWorld({
    started: false,
    prepare: (home) => writeFiles(home, { "roles/writer.md": roleFile({ ...sh("env"), env: ["COPY"] }) }),
  });
  world.env.COPY = world.env.FEISHU_APP_SECRET;
  await world.start();
  await world.say("@bot /write 产品介绍");
  await world.message("COPY", "机器人自己的密钥");
  expect(world.status()).toBe("blocked");
});
