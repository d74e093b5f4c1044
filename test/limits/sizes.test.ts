import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { isLongerThan } from "../../src/base/text/characters.ts";
import { call, forever, relayCrew } from "../support/model-server.ts";
import { planning, step } from "../support/planner.ts";
import { PROGRAM } from "../support/program.ts";
import { startShell, writeFiles } from "../support/shell.ts";
import { startWorld, TRANSPORTS, until } from "../support/world.ts";

const KINDS = ["👨‍👩‍👧‍👦", "字", "🇨🇳", "𠮷", "👍🏽", "e\u0301", "❤️", "a"];
const text = (length: number) => Array.from({ length }, (_, at) => KINDS[at % KINDS.length]).join("");

test("marks piled on one letter do not slip past a limit", () => {
  expect(isLongerThan(`a${"\u0301".repeat(5000)}`, 200)).toBe(true);
});

test.for(TRANSPORTS)("in chat over the %s: a title, a body, a comment and a file", async (transport) => {
  const world = await startWorld({
    transport,
    script: forever,
    config: { limits: { body_chars: 300, file_bytes: 1024 } },
  });
  for (const length of [200, 201, 300]) await world.ask(`@bot /write ${text(length)}`);
  expect(await world.ask(`@bot /write ${text(301)}`)).toContain("300 字（limits.body_chars）");
  expect(world.store.all("SELECT title, body FROM tasks ORDER BY id")).toEqual([
    { title: text(200), body: "" },
    { title: `${text(199)}…`, body: text(201) },
    { title: `${text(199)}…`, body: text(300) },
  ]);

  await world.ask(`@bot /comment T1 ${text(300)}`);
  expect(await world.ask(`@bot /comment T1 ${text(301)}`)).toContain("limits.body_chars");
  expect(world.store.values("SELECT body FROM comments")).toEqual([text(300)]);

  const attach = async (size: number) =>
    world.ask("@bot /attach T1", {
      quote: await world.feishu.attach({ from: world.requester, name: `${size}.txt`, bytes: Buffer.alloc(size, "a") }),
    });
  await attach(1024);
  expect(await attach(1025)).toMatch(/1025.txt.*limits.file_bytes/);
  expect(world.store.values("SELECT name FROM attachments")).toEqual(["1024.txt"]);
});

test("from a shell: a file of 30 MB", async () => {
  const { home, kanban, attempt } = await startShell();
  writeFiles(home, { "edge.bin": Buffer.alloc(30 * 2 ** 20), "past.bin": Buffer.alloc(30 * 2 ** 20 + 1) });
  await kanban("create", "Read it", "--assignee", "writer");
  await kanban("attach", "T1", join(home, "edge.bin"));
  expect(await attempt("attach", "T1", join(home, "past.bin"))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("30 MB (limits.file_bytes)"),
  });
  expect((await kanban("attachments", "T1")).match(/\w+\.bin/)?.[0]).toBe("edge.bin");
  expect(await kanban("attachments", "T1")).not.toContain("past.bin");
});

test("from a shell: a comment of 100,000 characters", async () => {
  const { kanban, attempt, json } = await startShell();
  // Mostly ASCII, since Linux takes no argument over 128 KB.
  const edge = text(800) + "a".repeat(99_200);
  await kanban("create", "Read it", "--assignee", "writer");
  await kanban("comment", "T1", edge);
  expect(await attempt("comment", "T1", `${edge}字`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("limits.body_chars"),
  });
  expect((await json("show", "T1")).comments.map(({ body }) => body)).toEqual([edge]);
});

test("over MCP: a title of 200 characters and a body of 100,000", async () => {
  const { env, json } = await startShell();
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [PROGRAM, "mcp"], env, cwd: env.LARKCREW_HOME }),
  );
  onTestFinished(() => client.close());
  const create = async (body: string) =>
    (await client.callTool({ name: "kanban_create", arguments: { title: text(200), body, assignee: "writer" } }))
      .content[0].text;
  await create(text(100_000));
  expect(await create(text(100_001))).toContain("limits.body_chars");
  expect(await json("list")).toMatchObject([{ title: text(200), body: text(100_000) }]);
});

test("an agent's tools refuse one too many, and the run goes on", async () => {
  const tries = [
    (extra) => call("write_file", { path: "a.md", content: "字".repeat(341) + "a".repeat(1 + extra) }),
    (extra) => call("kanban_comment", { body: text(300 + extra) }),
    (extra) => call("mailbox_send", { to: "reviewer", text: text(300 + extra) }),
    (extra) => call("send_message", { text: text(300 + extra) }),
  ];
  const steps = [
    ...tries.flatMap((each) => [each(0), each(1)]),
    ...[301, 300].map((length) => call("kanban_complete", { summary: text(length) })),
  ];
  const world = await startWorld({
    config: { limits: { body_chars: 300, file_bytes: 1024 } },
    script: (asked) => (asked.isReview ? relayCrew(asked) : steps[asked.step]),
  });
  await world.say("通过", { quote: await world.write() });
  await world.settled();
  const named = world.model.requests.slice(1, 10).map(({ lastResult }) => /limits\.(\w+)/.exec(lastResult)?.[1] ?? "-");
  expect(named.join(" ")).toBe("- file_bytes - body_chars - body_chars - body_chars body_chars");
  expect(world.files()).toEqual([["a.md", `${"字".repeat(341)}a`]]);
});

test("the planner may propose 200 tasks, and is told why not 201", async () => {
  const plan = (length: number) => ({
    title: "大计划",
    tasks: Array.from({ length }, (_, at) => step(`s${at}`, "writer")),
  });
  const world = await startWorld({
    script: planning((asked) => call("propose_plan", plan(201 - asked.step)), forever),
  });
  await world.say("@bot /plan 大计划");
  await until(() => world.store.value("SELECT 1 FROM plans"));
  expect(world.model.requests[1].lastResult).toContain("200 tasks (limits.plan_tasks)");
  expect(world.store.value("SELECT count(*) FROM tasks WHERE assignee = 'writer'")).toBe(200);
  await world.message("P1");
});
