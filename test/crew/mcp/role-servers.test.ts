// biome-ignore-all lint/suspicious/noTemplateCurlyInString: role files name variables this way
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { Hono } from "hono";
import { expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { listen } from "../../../src/base/http.ts";
import { PACKAGE_ROOT } from "../../../src/base/paths.ts";
import { call, type Script } from "../../support/model-server.ts";
import { startProxy } from "../../support/proxy.ts";
import { startShell, writeFiles } from "../../support/shell.ts";
import { startWorld, until } from "../../support/world.ts";
import { outsideServer, SCHEMA } from "./outside-server.mjs";

const command = [process.execPath, join(PACKAGE_ROOT, "test/crew/mcp/outside-server.mjs"), "stdio"];
const TOKEN = "a-token-for-the-outside-server";
const role = (servers) => `---\n${stringify({ mcp_servers: servers })}---\n`;
const finish = call("kanban_complete", { summary: "done" });

async function shellWith(servers: object, script?: Script) {
  const shell = await startShell({ script });
  Object.assign(shell.env, { OUTSIDE_TOKEN: TOKEN, LARKCREW_MODEL_KEY: "sk-the-bot's-own-key" });
  writeFiles(shell.home, { "roles/writer.md": role(servers) });
  return shell;
}

async function work(shell) {
  await shell.kanban("create", "x", "--assignee", "writer", "--max-retries", "1");
  await shell.kanban("dispatch");
  return (shell.model.requests[1]?.messages ?? []).filter((one) => one.role === "tool").map((one) => one.content);
}

test("a program's tools are offered under safe names, bounded, timed, and closed with the run", async () => {
  const shell = await shellWith({ out: { command, env: ["OUTSIDE_TOKEN"], timeout_seconds: 1 } }, (asked) => {
    if (asked.isReview) return call("kanban_approve", { comment: "fine" });
    const offered = asked.tools.filter((name) => name.startsWith("mcp__out__"));
    return asked.step === 0 ? { calls: offered.map((name) => [name, { city: "杭州市" }]) } : finish;
  });
  const [weather, self, flood, hang, ...rest] = await work(shell);
  for (const name of shell.model.requests[0].tools) expect(name).toMatch(/^[\w-]{1,64}$/);
  expect([weather, ...rest]).toEqual(["杭州市 晴", "Error: no such city", "dot", "slash", '{"long":true}']);
  expect(flood).toMatch(/^字{19999}…\n\n\[Cut at/);
  expect(hang).toMatch(/^Error: MCP server out: .*timed out/);
  const { pid, cwd, env } = JSON.parse(self);
  expect(Object.keys(env).sort()).toEqual(["OUTSIDE_TOKEN", "PATH"]);
  expect(env.OUTSIDE_TOKEN).toBe("[redacted]");
  expect(existsSync(cwd)).toBe(false);
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
  const cached = readFileSync(join(shell.home, ".definitions.json"), "utf8");
  expect([cached.includes("OUTSIDE_TOKEN"), cached.includes(TOKEN)]).toEqual([true, false]);
  expect(await shell.statuses()).toEqual(["done"]);
});

test("a URL gets its headers; only listed tools reach the provider, with their schemas unchanged", async () => {
  const [handler, heard, bodies] = [createMcpHandler(outsideServer), new Set(), [] as string[]];
  const routes = new Hono()
    .all("/mcp", (c) => heard.add(c.req.header("authorization")) && handler.fetch(c.req.raw))
    .post("/chat/completions", async (c) => {
      bodies.push(await c.req.text());
      return fetch(`${shell.model.url}/chat/completions`, { method: "POST", body: bodies.at(-1) });
    });
  const { url, close } = await listen(routes, { host: "127.0.0.1", port: 0 });
  onTestFinished(close);
  const web = { url: `${url}/mcp`, headers: { Authorization: "Bearer ${OUTSIDE_TOKEN}" }, tools: ["weather"] };
  const shell = await shellWith({ web }, ({ step, isReview }) => {
    if (isReview) return call("kanban_approve", { comment: "fine" });
    return step === 0 ? call("mcp__web__weather", { city: "杭州市" }) : finish;
  });
  shell.env.LARKCREW_MODEL_URL = url;
  expect(await work(shell)).toEqual(["杭州市 晴"]);
  expect([...heard]).toEqual([`Bearer ${TOKEN}`]);
  const offered = JSON.parse(bodies[0]).tools.filter((tool) => tool.function.name.startsWith("mcp__"));
  expect(offered.map((tool) => tool.function.parameters)).toEqual([SCHEMA]);
});

test.each([
  [{ command: ["/no/such/program"] }, /server bad could not start.*ENOENT/],
  [
    {
      command: [process.execPath, "-e", "console.error('refused', process.env.OUTSIDE_TOKEN)"],
      env: ["OUTSIDE_TOKEN"],
    },
    /server bad could not start.*refused \[redacted\]/,
  ],
  [{ command, env: ["UNSET"] }, /server bad needs the variable UNSET/],
  [{ command, tools: ["wether"] }, /server bad has no tool wether. It has: weather/],
])("a server that cannot start fails the run by name, before any model call (%#)", async (bad, error) => {
  const shell = await shellWith({ good: { command }, bad });
  await work(shell);
  expect((await shell.json("runs", "T1"))[0].error).toMatch(error);
  expect(shell.model.requests).toEqual([]);
});

test("mistakes in a role's servers are named", async () => {
  const shell = await shellWith({
    a__b: { command },
    none: {},
    env: { command, env: ["A=b"] },
    key: { command, args: [] },
  });
  const { stderr } = await shell.attempt("list");
  for (const line of [/a__b.*a name is up to 24/, /none.*either command/, /env\.0.*by name/, /key\.args.*no such key/])
    expect(stderr).toMatch(line);
});

test("cancelling stops a call under way, and its server", async () => {
  const world = await startWorld({
    prepare: (home) => writeFiles(home, { "roles/writer.md": role({ out: { command } }) }),
    script: ({ step }) => call(step === 0 ? "mcp__out__self" : "mcp__out__hang", {}),
  });
  await world.say("@bot /write 产品介绍");
  const { pid, cwd } = JSON.parse((await until(() => world.model.requests[1])).lastResult);
  await world.cli("kanban", "cancel", "T1");
  await until(() => !existsSync(cwd));
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
});

test("a reviewer reaches its server through the proxy, but not for a person's own version", async () => {
  const handler = createMcpHandler(outsideServer);
  const routes = new Hono().all("/mcp", (c) => handler.fetch(c.req.raw));
  const { url, close } = await listen(routes, { host: "127.0.0.1", port: 0 });
  onTestFinished(close);
  const proxy = await startProxy({ "wiki.test:80": Number(new URL(url).port) });
  const world = await startWorld({
    env: { HTTP_PROXY: proxy.url },
    prepare: (home) => writeFiles(home, { "roles/reviewer.md": role({ wiki: { url: "http://wiki.test/mcp" } }) }),
  });
  await world.write();
  expect(world.model.requests.at(-1)?.tools).toContain("mcp__wiki__weather");
  expect(proxy.asked).toContain("wiki.test:80");
  const file = await world.feishu.attach({
    from: world.requester,
    name: "产品介绍.md",
    bytes: Buffer.from("我的版本"),
  });
  await world.say("定稿 T1", { quote: file });
  await world.review("T1", 2);
  expect(world.model.requests.at(-1)?.tools.join()).not.toContain("mcp__");
});

test("a server's headers do not follow a redirect to another origin", async () => {
  const heard: unknown[] = [];
  const local = { host: "127.0.0.1", port: 0 };
  const other = await listen(
    new Hono().all("*", (c) => c.json(heard.push(c.req.header("x-key")))),
    local,
  );
  const first = await listen(
    new Hono().all("*", (c) => c.redirect(other.url, 307)),
    local,
  );
  onTestFinished(other.close);
  onTestFinished(first.close);
  const shell = await shellWith({ moved: { url: first.url, headers: { "X-Key": "${OUTSIDE_TOKEN}" } } });
  await work(shell);
  expect((await shell.json("runs", "T1"))[0].error).toContain("server moved could not start");
  expect(heard).not.toContain(TOKEN);
});
