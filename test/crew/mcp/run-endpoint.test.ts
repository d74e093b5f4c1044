import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import sharp from "sharp";
import { expect, onTestFinished, test } from "vitest";
import { createLog } from "../../../src/base/log.ts";
import { meetChat } from "../../../src/board/chats.ts";
import { currentVersion } from "../../../src/board/review/versions.ts";
import { claimTask, LOCAL_OWNER } from "../../../src/board/runs/runs.ts";
import { cancelTasks } from "../../../src/board/tasks/cancel.ts";
import { addComment, commentsOf } from "../../../src/board/tasks/comments.ts";
import { createTask } from "../../../src/board/tasks/create.ts";
import { getTask } from "../../../src/board/tasks/tasks.ts";
import { attempt } from "../../../src/crew/attempt.ts";
import { RunEndpoint } from "../../../src/crew/mcp/run-endpoint.ts";
import type { Assignment } from "../../../src/crew/runners/runner.ts";
import { locate, openRuntime } from "../../../src/runtime.ts";
import { tempFolder } from "../../support/temp.ts";

const HOST = { kind: "host", id: "user" } as const;

/** T1 is running behind the endpoint. T2 is another request in its chat, and T3 is another chat's. */
async function admitted(mode: "legacy" | "auto" = "auto") {
  const home = tempFolder();
  const runtime = await openRuntime(locate({ LARKCREW_HOME: home }, home));
  const { board } = runtime;
  for (const chatId of ["oc_a", "oc_a", "oc_b"]) {
    meetChat(board, chatId, "cli_a");
    createTask(board, HOST, { title: "介绍", assignee: "writer" }, { chatId, reviewers: [] });
  }
  const run = claimTask(board, HOST, 1, { owner: LOCAL_OWNER, leaseMs: 60_000 });
  const [stop, endpoint] = [new AbortController(), new RunEndpoint()];
  let leave = () => {};
  let done: Promise<void>;
  const assignment = await new Promise<Assignment>((resolve) => {
    const runner = (given) =>
      new Promise<never>((_, reject) => {
        leave = () => reject(new Error("left"));
        resolve(given);
      });
    done = attempt({ ...runtime, log: createLog("silent", []) }, run, runtime.roles.get("writer"), runner, stop.signal);
  });
  const { url, token, revoke } = await endpoint.admit(assignment);
  const headers = { authorization: `Bearer ${token}` };
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  onTestFinished(async () => {
    leave();
    await Promise.all([done, client.close()]);
    await endpoint.close();
    board.store.close();
  });
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  const call = (name, input = {}) => client.callTool({ name, arguments: input });
  const text = async (name, input?) => (await call(name, input)).content[0].text;
  const knock = async (sent: Record<string, string> = headers) => (await fetch(url, { headers: sent })).status;
  return { board, assignment, client, call, text, knock, revoke, stop };
}

test.each(["legacy", "auto"] as const)("a client (%s) does a task with the built-in runner's tools", async (mode) => {
  const { board, assignment, client, call, text, knock } = await admitted(mode);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(Object.keys(assignment.tools));
  expect(tools.find(({ name }) => name === "write_file")?.inputSchema.required).toEqual(["path", "content"]);
  expect(await text("kanban_approve", { comment: "好" })).toContain("there is no tool kanban_approve");
  expect(await call("write_file", { path: "a.md" })).toMatchObject({ isError: true });

  addComment(board, HOST, 1, "要写上价格");
  expect(await text("write_file", { path: "a.md", content: "字".repeat(2e6) })).toMatch(/^Saved.*要写上价格/s);
  expect(await text("list_files")).not.toContain("要写上价格");
  expect(await text("kanban_complete", { summary: "写好了" })).toContain("Handed in.");
  expect(currentVersion(board, getTask(board, 1))?.files).toMatchObject([{ name: "a.md", size: 6e6 }]);
  expect(await knock()).toBe(401);
});

test("a picture comes as an image", async () => {
  const { assignment, call } = await admitted();
  const picture = sharp({ create: { width: 40, height: 20, channels: 3, background: "red" } }).png();
  writeFileSync(join(assignment.context.workspace.root, "a.png"), await picture.toBuffer());
  const [, image] = (await call("read_file", { path: "a.png" })).content;
  expect(await sharp(Buffer.from(image.data, "base64")).metadata()).toMatchObject({ width: 40, height: 20 });
});

test("calls run one at a time", async () => {
  const { assignment, call } = await admitted();
  const steps: string[] = [];
  const run = async () => {
    steps.push("in");
    await new Promise((resolve) => setTimeout(resolve, 50));
    return String(steps.push("out"));
  };
  assignment.tools.list_files = { ...assignment.tools.list_files, run };
  await Promise.all([call("list_files"), call("list_files")]);
  expect(steps).toEqual(["in", "out", "in", "out"]);
});

test("a token reaches no other chat, and hangs no task on another request", async () => {
  const { board, call, text } = await admitted();
  for (const [name, input] of [
    ["kanban_show", { task_id: "T3" }],
    ["kanban_comment", { task_id: "T3", body: "x" }],
    ["mailbox_send", { to: "T3", text: "x" }],
    ["kanban_create", { title: "x", assignee: "writer", parents: ["T2"] }],
  ])
    expect((await call(name, input)).isError, name as string).toBe(true);
  expect(commentsOf(board, 3)).toEqual([]);
  await text("kanban_complete", { task_id: "T2", summary: "x" });
  expect(getTask(board, 2).status).toBe("ready");
});

test.each(["cancelled", "stopped", "revoked"])("no token gets 401, and so does one that is %s", async (how) => {
  const { board, knock, revoke, stop } = await admitted();
  expect([await knock({}), await knock({ authorization: "Bearer guess" }), await knock()]).toEqual([401, 401, 405]);
  if (how === "cancelled") cancelTasks(board, HOST, [1], "");
  else if (how === "stopped") stop.abort();
  else revoke();
  expect(await knock()).toBe(401);
});
