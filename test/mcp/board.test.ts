import { execFile } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { PACKAGE_ROOT } from "../../src/base/paths.ts";
import { FILE, MENDED, relayCrew } from "../support/model-server.ts";
import { launch, PROGRAM } from "../support/program.ts";
import { startShell, writeFiles } from "../support/shell.ts";
import { tempFolder } from "../support/temp.ts";
import { startWorld, until } from "../support/world.ts";

async function assistant(env, mode: "legacy" | "auto", ...flags: string[]) {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  const args = [PROGRAM, "mcp", ...flags];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env, cwd: env.LARKCREW_HOME }));
  onTestFinished(() => client.close());
  const call = async (name, input = {}) => (await client.callTool({ name, arguments: input })).content[0].text;
  return { client, call };
}

test("an assistant follows one chat's task to delivery, cannot pass it, and sees no other", async () => {
  const world = await startWorld();
  await world.cli("kanban", "create", "别处的机密", "--chat", "none");
  const { client, call } = await assistant(world.env, "legacy", "--chat", world.feishu.group.id);
  expect((await client.listTools()).tools.map(({ name }) => name.replace("kanban_", "")).join(" ")).toBe(
    "create flow list show comment cancel retry wait read_delivery",
  );
  expect(await call("kanban_create", { title: "x", assignee: "writer", chat: "none" })).toContain("bad arguments");
  expect(await call("kanban_create", { title: "产品介绍", assignee: "墨客" })).toContain("T2");
  const card = await world.review("T2");
  expect(await call("kanban_wait", { id: "T2" })).toMatch(/^T2 {2}review[^\n]*$/);

  await call("kanban_comment", { id: "T2", body: "通过" });
  expect(await call("kanban_retry", { id: "T2", note: "通过" })).toMatch(/^Error/);
  expect(await call("read_delivery", { id: "T2", file: FILE })).toContain("还没有通过审核");
  expect(await call("kanban_wait", { id: "T2", timeout_seconds: 0.1 })).toMatch(/review.*暂时没有变化/s);

  const waiting = call("kanban_wait", { id: "T2" });
  await world.say("通过", { quote: card });
  expect(await waiting).toBe("T2  done");
  expect(await call("read_delivery", { id: "T2" })).toContain(`- ${FILE}`);
  expect(await call("read_delivery", { id: "T2", file: FILE })).toBe(MENDED);
  expect(await call("read_delivery", { id: "T2", file: "../config.yaml" })).toContain("交付物里没有");

  expect(await call("kanban_list")).toMatch(/^T2[^\n]*$/);
  const unknown = (await call("kanban_show", { id: "T9" })).replace("T9", "T1");
  for (const name of ["kanban_show", "kanban_wait", "kanban_cancel", "kanban_retry", "read_delivery"])
    expect(await call(name, { id: "T1" })).toBe(unknown);
  expect(await call("kanban_comment", { id: "T1", body: "x" })).toBe(unknown);
  expect(await call("kanban_create", { title: "x", assignee: "writer", parents: ["T1"] })).toMatch(/^Error/);
});

test("text stays text, and a flow can be cancelled, retried and read", async () => {
  const shell = await startShell({ script: relayCrew });
  const { call } = await assistant(shell.env, "auto");
  await call("kanban_create", { title: "--verify=false", body: "-", assignee: "writer", priority: -1 });
  expect((await shell.json("show", "T1")).task).toMatchObject({ title: "--verify=false", verify: null, priority: -1 });
  expect(await call("kanban_flow", { flow: "serial", goal: "Compare apps" })).toMatch(/^P1/);
  await call("kanban_cancel", { id: "P1", reason: "T1" });
  expect((await shell.statuses()).slice(0, 2)).toEqual(["ready", "cancelled"]);
  await call("kanban_retry", { id: "P1" });
  await call("kanban_wait", { id: "P1", timeout_seconds: 0 });
  await shell.kanban("dispatch");
  expect(await call("kanban_wait", { id: "P1" })).toMatch(/^(T\d {2}done\n?)+$/);
  expect(await call("read_delivery", { id: "P1", file: "out.md" })).toMatch(/^T\d \[/);
});

test("standard output is only protocol, and the program ends with its input, even during a wait", async () => {
  const shell = await startShell();
  await shell.kanban("create", "x", "--assignee", "writer");
  const { child, output, exited } = launch(["mcp"], shell.env);
  const send = (id, method, params) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
  child.stdin.write("not JSON\n");
  send(1, "initialize", { protocolVersion: "2024-11-05", capabilities: {}, clientInfo: { name: "old", version: "1" } });
  send(2, "tools/call", { name: "kanban_wait", arguments: { id: "T1", timeout_seconds: 600 } });
  send(3, "tools/list", {});
  await until(() => output.stdout.includes('"id":3'));
  child.stdin.end();
  expect(await exited).toBe(0);
  for (const line of output.stdout.trim().split("\n")) expect(JSON.parse(line).jsonrpc).toBe("2.0");
});

test("every command in the skill pack runs, in order", async () => {
  const shell = await startShell({ script: relayCrew });
  const skill = readFileSync(join(PACKAGE_ROOT, "config/examples/skills/larkcrew/SKILL.md"), "utf8");
  const script = [...skill.matchAll(/```sh\n(.*?)```/gs)].map(([, block]) => block).join("");
  const bin = writeFiles(tempFolder(), { larkcrew: `#!/bin/sh\nexec "${process.execPath}" "${PROGRAM}" "$@"\n` });
  chmodSync(join(bin, "larkcrew"), 0o755);
  const env = { ...shell.env, PATH: `${bin}:${process.env.PATH}` };
  await promisify(execFile)("sh", ["-ec", script], { env, cwd: shell.home });
  expect(await shell.json("show", "T1")).toMatchObject({
    task: { status: "done", waiting_for: null },
    latest_summary: expect.any(String),
    archived: [expect.stringContaining("out.md")],
  });
  expect(JSON.stringify(shell.model.requests)).not.toContain("Larkcrew crew from a shell");
});
