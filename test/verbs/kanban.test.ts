import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import stringWidth from "string-width";
import { expect, onTestFinished, test } from "vitest";
import { verbs } from "../../src/verbs/index.ts";
import { call, relayCrew } from "../support/model-server.ts";
import { samplesFolder } from "../support/needs.ts";
import { launch, runProgram } from "../support/program.ts";
import { startShell, writeFiles } from "../support/shell.ts";
import { until } from "../support/world.ts";

/** Each field's path and, where it is not null, its type. */
function shapeOf(value: unknown, path = ""): string[] {
  if (Array.isArray(value)) return [`${path} array`, ...shapeOf(value[0] ?? null, `${path}[]`)];
  if (typeof value !== "object" || value === null) return value === null ? [] : [`${path} ${typeof value}`];
  const isOpenEnded = /(payload|metadata|by_status|by_assignee)$/.test(path);
  return isOpenEnded
    ? []
    : Object.entries(value).flatMap(([key, inner]) => [`${path}.${key}`, ...shapeOf(inner, `${path}.${key}`)]);
}

test("--json has every field that Hermes prints, with the same types", async (context) => {
  const folder = samplesFolder(context, "hermes-samples");
  const { json, kanban, home } = await startShell({ script: relayCrew });
  const created = await json("create", "甲", "--assignee", "Writer", "--body", "要求");
  await kanban("create", "乙", "--assignee", "writer", "--parent", "T1", "--body", "要求");
  await kanban("create", "丙", "--parent", "T2");
  await kanban("attach", "T2", join(home, "config.yaml"));
  const dispatch = await json("dispatch");
  const ours = {
    create: created,
    dispatch,
    "show-reviewed": await json("show", "T2"),
    runs: await json("runs", "T2"),
    attachments: await json("attachments", "T2"),
    stats: await json("stats"),
  };
  for (const [name, value] of Object.entries(ours)) {
    const theirs = JSON.parse(readFileSync(join(folder, `${name}.json`), "utf8"));
    expect(shapeOf(value), name).toEqual(expect.arrayContaining(shapeOf(theirs)));
    if (name === "create") expect(Object.keys(value).slice(0, Object.keys(theirs).length)).toEqual(Object.keys(theirs));
  }
  expect(dispatch).toMatchObject({
    spawned: [{ task_id: "T1" }, { task_id: "T2" }],
    promoted: 2,
    skipped_unassigned: ["T3"],
  });
});

test("create keeps Hermes's flags, and a known idempotency key returns the same task", async () => {
  const { json, kanban } = await startShell();
  const flags =
    "--tenant acme --max-runtime 30m --max-retries 5 --model big --created-by cron --priority -5 --idempotency-key k".split(
      " ",
    );
  const expected = {
    id: "T1",
    tenant: "acme",
    max_runtime_seconds: 1800,
    max_retries: 5,
    model_override: "big",
    created_by: "cron",
    priority: -5,
  };
  expect(await json("--board", "default", "create", "甲", ...flags, "--initial-status", "blocked")).toMatchObject({
    ...expected,
    status: "blocked",
  });
  expect(await json("create", "又一个", ...flags)).toMatchObject({ id: "T1", title: "甲" });
  expect(await kanban("create", "乙", "--assignee", "墨客")).toBe("Created T2  (ready, assignee=writer)\n");
  expect((await json("ls")).map(({ id, priority, status }) => [id, priority, status])).toEqual([
    ["T2", 50, "ready"],
    ["T1", -5, "blocked"],
  ]);
  expect((await json("list", "--tenant", "acme")).map(({ id }) => id)).toEqual(["T1"]);
});

test("what is wrong is refused by name, with the nearest choice, and nothing is half made", async () => {
  const { attempt, kanban, json } = await startShell();
  await kanban("create", "甲");
  await kanban("create", "乙", "--parent", "T1");
  await kanban("create", "丙", "--parent", "T2");
  const cases = [
    [1, ["create", "丁", "--assignee", "writter"], "Did you mean writer?"],
    [1, ["create", "丁", "--parent", "T1", "--parent", "T33"], "The nearest is T3 丙"],
    [1, ["create", " "], "needs a title"],
    [1, ["create", "丁", "--workspace", "dir:/no/such/folder"], "no folder"],
    [1, ["create", "丁", "--assignee", "@ou_1"], "needs a chat"],
    [1, ["link", "T3", "T1"], "T1 → T2 → T3 → T1"],
    [1, ["complete", "T2"], "still waiting for T1"],
    [1, ["schedule", "T1", "--at", "2020-01-01 09:00"], "already passed"],
    [2, ["schedule", "T1", "--at", "2099-02-30"], "not a time"],
    [2, ["create", "丁", "--goal"], "does not support Hermes's --goal"],
    [2, ["create", "丁", "--priority", "high"], "--priority needs a valid number"],
    [2, ["create", "丁", "--workspace", "dir:relative"], "ABSOLUTE_PATH"],
    [2, ["complete", "T1", "--metadata", "[1]"], "JSON object"],
    [2, ["archive", "--rm", "T1"], "Hermes's --rm"],
    [2, ["--board", "other", "list"], "--board"],
    [2, ["swarm", "x"], "Hermes's swarm"],
  ] as const;
  for (const [code, args, words] of cases)
    expect(await attempt(...args), args.join(" ")).toMatchObject({ code, stderr: expect.stringContaining(words) });
  expect((await json("list")).map(({ status }) => status)).toEqual(["ready", "todo", "todo"]);
});

test("a Chinese body survives any locale and encoding, and other bytes get a clear error", async () => {
  const { env, home } = await startShell();
  const create = (args: string[], stdin?: Buffer) =>
    runProgram(["kanban", "create", "甲", "--json", ...args], { ...env, LC_ALL: "C" }, stdin);
  const gbk = Buffer.from("bcdbb8f10d0a32390d0a", "hex");
  writeFiles(home, {
    gbk,
    utf16: Buffer.from("\ufeff价格\r\n29", "utf16le"),
    binary: Buffer.from("89504e470d0a1a0a00", "hex"),
  });
  const ways = [
    ["--body", "价格\n29"],
    ["--body-file", "gbk"],
    ["--body-file", "utf16"],
    ["--body-file", "-"],
    ["--body", "-"],
  ];
  for (const args of ways) expect(JSON.parse((await create(args, gbk)).stdout).body, args.join(" ")).toBe("价格\n29");
  expect(await create(["--body-file", "binary"])).toMatchObject({
    code: 1,
    stderr: "binary is not text that can be recognised. If it is text, save it as UTF-8 with a byte-order mark.\n",
  });
  expect(await create(["--body", "\ufffd\ufffd"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--body-file"),
  });
});

test("tables align with Chinese text", async () => {
  const { kanban } = await startShell();
  for (const title of ["写产品介绍 🚀", "short", "中英 mixed 标题"]) await kanban("create", title, "--triage");
  const starts = (await kanban("list"))
    .trim()
    .split("\n")
    .map((line) => stringWidth(line.slice(0, line.indexOf("A draft"))));
  expect(starts).toEqual(Array(3).fill(43));
});

test("a script can claim, work and complete, but complete does not get round the gate", async () => {
  const { kanban, attempt, json, statuses, archived } = await startShell();
  await kanban("create", "甲", "--assignee", "writer");
  const stale = await json("claim", "T1");
  await kanban("reclaim", "T1");
  const { workspace_path, run_id } = await json("claim", "T1", "--ttl", "1h");
  expect((await attempt("claim", "T1")).code).toBe(1);
  expect((await attempt("complete", "T1", "--run", String(stale.run_id))).stderr).toContain("has ended");
  await kanban("heartbeat", "T1", "--note", "一半了", "--run", String(run_id));
  writeFiles(workspace_path, { "稿.md": "初稿" });
  await kanban("complete", "T1", "--result", "好了", "--metadata", '{"words": 2}');
  expect(await statuses()).toEqual(["review"]);
  expect((await attempt("complete", "T1")).stderr).toContain("needs a verdict");

  await kanban("request-changes", "T1", "太", "短");
  await kanban("request-review", "T1", "--summary", "二稿", "--reviewer", "reviewer");
  await kanban("approve", "T1", "可以");
  await kanban("dispatch");
  const shown = await json("show", "T1");
  expect(shown.task).toMatchObject({ status: "done", result: "好了" });
  expect(shown.comments.map(({ kind, body }) => `${kind} ${body}`)).toEqual([
    "handoff 好了",
    "rejection 太 短",
    "handoff 二稿",
    "approval 可以",
  ]);
  expect(archived()).toEqual({ "DATE/T1 甲/稿.md": "初稿" });
  expect(await json("runs", "T1", "--state-type", "outcome", "--state-name", "changes_requested")).toHaveLength(1);
});

test("block, unblock, schedule, assign, link, unlink, archive and edit; one bad id stops no other", async () => {
  const { kanban, attempt, statuses } = await startShell();
  for (const title of ["甲", "乙", "丙"]) await kanban("create", title, "--assignee", "writer");
  expect((await attempt("block", "T1", "等", "预算", "--ids", "T9", "T2", "--kind", "needs_input")).code).toBe(1);
  await kanban("schedule", "T3", "--at", "+2h");
  expect(await statuses()).toEqual(["blocked", "blocked", "scheduled"]);
  await kanban("link", "T1", "T2");
  await kanban("unblock", "T1", "T2", "T3");
  expect(await statuses()).toEqual(["ready", "todo", "ready"]);
  await kanban("archive", "T1");
  expect(await kanban("list")).toMatch(/T2 .*T1 closed unfinished/);
  await kanban("unlink", "T1", "T2");
  await kanban("link", "T2", "T3");
  await kanban("assign", "T3", "画师");
  await kanban("complete", "T2", "--summary", "旧摘要");
  await kanban("edit", "T2", "--result", "r", "--summary", "新摘要");
  await kanban("edit", "T3", "--body", "- 新要求");
  await kanban("comment", "T3", "- fixed the bug", "-5%");
  expect(await statuses()).toEqual(["archived", "done", "ready"]);
  expect(await kanban("context", "T3")).toMatch(/- 新要求[\s\S]*新摘要[\s\S]*- fixed the bug -5%/);
  expect(await kanban("stats")).toMatch(/designer +ready 1/);
});

test("tail and watch follow events, and log shows an agent's steps", async () => {
  const { kanban, env } = await startShell();
  await kanban("create", "甲", "--assignee", "writer");
  const [tail, watch] = [
    launch(["kanban", "tail", "T1"], env),
    launch(["kanban", "watch", "--kinds", "completed", "--assignee", "墨客"], env),
  ];
  onTestFinished(async () => void (await Promise.all([tail.signal("SIGKILL"), watch.signal("SIGKILL")])));
  await until(() => tail.output.stdout.includes("created") && watch.output.stderr !== "");
  await kanban("dispatch");
  await until(() => tail.output.stdout.includes("completed") && watch.output.stdout !== "");
  expect([await tail.signal("SIGINT"), await watch.signal("SIGINT")]).toEqual([0, 0]);
  expect(watch.output.stdout).toMatch(/^\S+ \S+ {2}T1 {2}completed .*\n$/);
  expect(await kanban("log", "T1")).toMatch(/→ write_file .*\n {2}← Saved 产品介绍.md[\s\S]*→ kanban_approve/);
  expect(Buffer.byteLength(await kanban("log", "T1", "--tail", "20"))).toBeLessThanOrEqual(21);
});

test("dispatch runs nothing when dry, retries a failure, stops at a question, and gives up on a refused key", async () => {
  let failures = 0;
  const { kanban, attempt, json, model, statuses } = await startShell({
    script: ({ task }) =>
      task === "T1" && failures++ === 0
        ? { status: 400, message: "oops" }
        : task === "T2"
          ? call("kanban_block", { reason: "给谁看？" })
          : undefined,
  });
  await kanban("create", "甲", "--assignee", "writer");
  await kanban("create", "乙", "--assignee", "writer", "--priority", "60");
  expect([(await json("dispatch", "--dry-run", "--max", "1")).spawned, model.requests]).toMatchObject([
    [{ task_id: "T2" }],
    [],
  ]);
  expect(await kanban("dispatch")).toMatch(/Still waiting:\nT2 .*给谁看？/);
  expect(await statuses()).toEqual(["done", "blocked"]);

  model.script = () => ({ status: 401, message: "bad key" });
  await kanban("unblock", "T2", "--reason", "客户");
  expect(await attempt("dispatch")).toMatchObject({ code: 1, stderr: expect.stringContaining("bad key") });
  expect(await statuses()).toEqual(["done", "ready"]);
});

test("init makes the folders, and every verb has its help", async () => {
  const { kanban, home } = await startShell();
  await kanban("init");
  expect(existsSync(join(home, "flows"))).toBe(true);
  const help = await kanban("--help");
  for (const { name } of verbs) expect(help).toMatch(new RegExp(`^${name} +\\w`, "m"));
});

test("a changed config or flow file is noticed at once, and no secret from the environment is kept on disk", async () => {
  const { env, home, attempt } = await startShell();
  const withKey = { ...env, LARKCREW_MODEL_KEY: "sk-from-the-environment" };
  for (let n = 0; n < 2; n++) expect((await runProgram(["kanban", "list"], withKey)).stdout).toBe("No tasks.\n");
  expect(readFileSync(join(home, ".definitions.json"), "utf8")).not.toContain("sk-from");
  writeFiles(home, {
    "flows/loop.yaml":
      "tasks: [{ key: a, assignee: writer, title: x, parents: [b] }, { key: b, assignee: writer, title: y, parents: [a] }]",
  });
  expect(await attempt("list")).toMatchObject({ code: 1, stderr: expect.stringMatching(/loop.yaml: .*a → b → a/) });
});

test("promote takes several ids, and request-review refuses another role as its reviewer by name", async () => {
  const { kanban, attempt, statuses } = await startShell();
  for (const title of ["a", "b", "c"]) await kanban("create", title, "--assignee", "writer", "--triage");
  await kanban("promote", "T1", "T3");
  expect(await statuses()).toEqual(["ready", "triage", "ready"]);
  expect(await attempt("request-review", "T1", "--reviewer", "coder")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("can only be reviewer"),
  });
});
