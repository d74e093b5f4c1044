import { expect, onTestFinished, test } from "vitest";
import { endpointNamed } from "../../src/models/endpoints.ts";
import { PRESETS } from "../../src/models/presets.ts";
import { locate, openRuntime } from "../../src/runtime.ts";
import {
  type Asked,
  call,
  DRAFT,
  FILE,
  forever,
  MENDED,
  type Reply,
  startModelServer,
} from "../support/model-server.ts";
import { startShell, writeFiles } from "../support/shell.ts";
import { tempFolder } from "../support/temp.ts";
import { startWorld, until, type World } from "../support/world.ts";

const NO_MODEL = { LARKCREW_MODEL_URL: "", LARKCREW_MODEL_KEY: "", LARKCREW_MODEL: "" };
const outcomes = (world: World) => world.store.values("SELECT outcome FROM runs ORDER BY id");

/** The writer's first replies are these; then it behaves. */
function afterFaults(replies: Reply[], config = {}) {
  const left = [...replies];
  let isWritten = false;
  return startWorld({
    config,
    script({ isReview }) {
      if (isReview) return undefined;
      if (left.length > 0) return left.shift();
      isWritten = !isWritten;
      return isWritten
        ? call("write_file", { path: FILE, content: DRAFT })
        : call("kanban_complete", { summary: "好了" });
    },
  });
}

test.for(Object.entries(PRESETS))("%s's key alone picks its endpoint", async ([provider, preset]) => {
  const home = tempFolder();
  const { config, board } = await openRuntime(locate({ LARKCREW_HOME: home, [preset.variable]: "the key" }, home));
  board.store.close();
  expect(endpointNamed(config, "")).toMatchObject({ provider, url: preset.url, name: preset.model, key: "the key" });
  expect(endpointNamed(config, "vendor/model:7b")).toMatchObject({ provider, name: "vendor/model:7b" });
  expect(endpointNamed(config, provider === "openai" ? "deepseek:x" : "openai:x")).toBeUndefined();
});

test("a provider's key is enough to work, and the log says which was picked", async () => {
  const model = await startModelServer();
  onTestFinished(model.close);
  const world = await startWorld({
    env: { ...NO_MODEL, MOONSHOT_API_KEY: "kimi-key" },
    config: { providers: { moonshot: { url: model.url } } },
  });
  await world.write();
  expect(model.requests[0]).toMatchObject({ model: PRESETS.moonshot.model, authorization: "Bearer kimi-key" });
  expect(world.bot().log()).toMatch(/"provider":"moonshot".*"key":"MOONSHOT_API_KEY"/);
});

test("Anthropic is spoken to in its own format, with the prompt marked for its cache", async () => {
  const model = await startModelServer(({ isReview }) =>
    isReview ? call("kanban_approve", { comment: "好" }) : call("kanban_complete", { summary: "好了" }),
  );
  onTestFinished(model.close);
  const providers = { anthropic: { url: model.url } };
  const world = await startWorld({ env: { ...NO_MODEL, ANTHROPIC_API_KEY: "claude-key" }, config: { providers } });
  await world.write();
  expect(model.requests[0]).toMatchObject({
    path: "/v1/messages",
    authorization: "claude-key",
    body: { messages: [{ content: [{ cache_control: { type: "ephemeral" } }] }] },
  });
  expect(world.store.get("SELECT input_tokens, cached_tokens FROM usage")).toEqual({
    inputTokens: 100,
    cachedTokens: 90,
  });
});

test("a role goes to its fallback while its model is down, and the card shows no trouble", async () => {
  const world = await startWorld({
    script: ({ model }) => (model === "flaky" ? { status: 503, message: "down" } : undefined),
    prepare: (home) => writeFiles(home, { "roles/writer.md": "---\nmodel: flaky\nfallback: steady\n---\n" }),
  });
  await world.write();
  expect([...new Set(world.model.requests.map(({ model }) => model))]).toEqual(["flaky", "steady", "scripted"]);
  expect([outcomes(world), world.store.value("SELECT count(*) FROM events WHERE kind = 'hold_changed'")]).toEqual([
    ["completed", "completed"],
    0,
  ]);
});

test("a clock set back in an outage does not lengthen the pause before the next try", async () => {
  const world = await startWorld();
  world.model.script = () => {
    const tries = world.model.requests.length;
    if (tries === 2) world.clock.skew = -3_600_000;
    return tries <= 2 ? { status: 503, message: "down" } : undefined;
  };
  await world.write();
  expect(outcomes(world)).toEqual(["completed", "completed"]);
});

test("an empty balance is told to the chat once, with the fix, and work goes on after a top-up", async () => {
  const world = await startWorld({ script: () => ({ status: 402, message: "Insufficient Balance" }) });
  for (const title of ["甲", "乙"]) await world.say(`@bot /write ${title}`);
  await until(() => world.model.requests.length >= 4);
  await world.restart();
  await until(() => world.model.requests.length >= 6);
  world.model.script = undefined;
  await world.review("T2");
  expect(
    world
      .fromBot()
      .filter(({ type }) => type === "text")
      .map(({ text }) => text),
  ).toEqual([expect.stringMatching(/余额不足.*LARKCREW_MODEL_KEY.*充值/)]);
});

test("a task's own model that does not exist fails that task, and holds up no other", async () => {
  const { kanban, statuses } = await startShell({
    script: ({ model }) => (model === "typo" ? { status: 404, message: "model not found" } : undefined),
  });
  await kanban("create", "甲", "--assignee", "writer", "--model", "typo", "--max-retries", "1");
  await kanban("create", "乙", "--assignee", "writer");
  expect(await kanban("dispatch")).toContain("model not found");
  expect(await statuses()).toEqual(["blocked", "done"]);
});

test("reasoning tags are never shown or delivered, and reasoning_content goes back", async () => {
  const world = await startWorld({
    script({ isReview, step }) {
      if (isReview) return call("kanban_approve", { comment: "<think>心里话</think>好" });
      return step === 0
        ? { reasoning: "先看看", calls: [["list_files", {}]] }
        : { text: `心里话</think>\n${MENDED}<think>还有心里话` };
    },
  });
  await world.say("通过", { quote: await world.write() });
  await world.message("已交付");
  expect(world.files()).toEqual([[FILE, MENDED.trim()]]);
  expect(
    world
      .fromBot()
      .map(({ text }) => text)
      .join(),
  ).not.toMatch(/心里话|先看看/);
  expect(world.model.requests[1]?.messages[2]?.reasoning_content).toBe("先看看");
});

test.for([
  ["an empty answer", [{ text: "" }]],
  ["an answer that is only thinking", [{ text: "<think>嗯</think>" }]],
  ["a truncated answer", [{ text: "# 写到一半", finish: "length" }]],
  ["an answer that a filter cut", [{ text: "# 写到一半", finish: "content_filter" }]],
  ["an answer that the provider gave up", [{ text: "# 写到一半", finish: "insufficient_system_resource" }]],
  ["a truncated call", [{ calls: [["write_file", '{"path": "半.md", "content": "写到一半']], finish: "length" }]],
  ["a call written as text", [{ text: '<tool_call>{"name": "list_files", "arguments": {}}</tool_call>' }]],
  ["a call written as text that cannot be read", [{ text: '写到一半<｜DSML｜invoke name="write_file">' }]],
  ["an answer that filled the context", [{ text: "# 写到一半", finish: "model_context_window_exceeded" }]],
  ["a stalled stream", [{ text: "写到一半", breaks: "stall" }]],
  ["a cut stream", [{ text: "写到一半", breaks: "cut" }]],
] as const)("%s costs no attempt and leaves no trace", async ([, replies]) => {
  const world = await afterFaults(replies, { model: { stall_seconds: 2 } });
  const { text } = await world.write();
  expect([text.includes("轻快的"), text.includes("一半"), outcomes(world)]).toEqual([
    true,
    false,
    ["completed", "completed"],
  ]);
});

test("a context that overflows is shortened, keeping the brief", async () => {
  const long = call("write_file", { path: "长.txt", content: "长".repeat(15_000) });
  const world = await afterFaults([long, call("read_file", { path: "长.txt" }), call("list_files", {})]);
  const { script } = world.model;
  const overflow = { status: 400, message: "This model's maximum context length is 8192 tokens." };
  world.model.script = (asked) =>
    asked.step >= 3 && JSON.stringify(asked.messages).length > 12_000 ? overflow : script?.(asked);
  await world.write();
  expect(world.model.requests.findLast(({ isReview }) => !isReview)?.brief).toBe(world.model.requests[0]?.brief);
  expect(outcomes(world)).toEqual(["completed", "completed"]);
});

test("the same call repeated gets a warning, then fails the run, whose retry is told why", async () => {
  const world = await afterFaults(Array(5).fill(call("list_files", {})));
  await world.write();
  expect(
    world.model.requests.slice(2, 4).map(({ lastResult }) => lastResult.includes("You keep making this call")),
  ).toEqual([false, true]);
  expect(world.model.requests[5]?.brief).toContain("反复做同一件事");
  expect(outcomes(world)).toEqual(["failed", "completed", "completed"]);
});

test("a run cut off by a kill goes on from its last step, with the same start, and hears what it missed", async () => {
  const steps = [
    call("send_message", { text: "请查收" }),
    call("write_file", { path: FILE, content: DRAFT }),
    call("kanban_complete", { summary: "好了" }),
  ];
  const world = await startWorld({ built: true, script: ({ step }) => (step === 2 ? forever() : steps[step]) });
  await world.say("@bot /write 产品介绍");
  const cutOff = await until(() => world.model.requests[2]);
  await world.ask("@bot /comment T1 语气轻松些");
  await world.bot().kill();
  world.model.script = ({ step, isReview }) => (isReview ? undefined : steps[step]);
  await world.start();
  expect((await world.review()).text).toContain("请查收");
  const writer = world.model.requests.filter(({ isReview }) => !isReview);
  expect(writer.map(({ step }) => step)).toEqual([0, 1, 2, 2]);
  expect(writer[3]?.messages).toEqual([
    ...cutOff.messages,
    { role: "user", content: expect.stringContaining("语气轻松些") },
  ]);
});

test("runs that wait for one provider take no slots from a role on another", async () => {
  const world = await startWorld({
    config: { concurrency: 2 },
    script: ({ model }) => (model === "broke" ? { status: 402, message: "Insufficient Balance" } : undefined),
    prepare: (home) => writeFiles(home, { "roles/designer.md": "---\nmodel: broke\n---\n" }),
  });
  for (let n = 0; n < 3; n++) await world.say("@bot /design 图");
  await world.write();
  expect(world.store.value("SELECT count(*) FROM runs WHERE role = 'designer'")).toBe(2);
});

test("an outage of a task's own model shows on that task", async () => {
  const world = await startWorld({ script: () => ({ status: 503, message: "down" }) });
  await world.cli(
    "kanban",
    "create",
    "甲",
    "--assignee",
    "writer",
    "--model",
    "other",
    "--chat",
    world.feishu.group.id,
  );
  await world.message("T1 甲", "模型服务暂时不可用");
});

test("answers that keep breaking off are paid for, and fail the run", async () => {
  const world = await startWorld({
    config: { limits: { failed_runs: 1 } },
    script: () => ({ text: "字".repeat(1000), breaks: "cut" }),
  });
  await world.say("@bot /write 甲");
  await world.message("需要你处理", "中途断开");
  expect([world.model.requests.length, world.store.value("SELECT output_tokens > 1000 FROM usage")]).toEqual([3, 1]);
});

test("an answer that breaks off past the budget pauses the work, and is no failure", async () => {
  const world = await afterFaults([{ text: "字".repeat(1000), breaks: "cut" }], { limits: { request_tokens: 500 } });
  await world.say("@bot /write 甲");
  await world.message("T1 预算用完");
  expect(outcomes(world)).toEqual(["over_budget"]);
});

test("a balance that stays empty run after run blocks no task, and a top-up is all that it takes", async () => {
  const world = await startWorld({ script: () => ({ status: 402, message: "Insufficient Balance" }) });
  await world.cli("kanban", "create", "甲", "--assignee", "writer", "--max-runtime", "1");
  await until(() => outcomes(world).length > 5 || world.status() === "blocked");
  expect(world.status()).not.toBe("blocked");
  world.store.run("UPDATE tasks SET options_json = '{}'");
  world.model.script = undefined;
  await until(() => world.status() === "done");
});

test("a role whose provider has no key names that key", async () => {
  const world = await startWorld({
    prepare: (home) => writeFiles(home, { "roles/writer.md": "---\nmodel: anthropic\n---\n" }),
  });
  await world.say("@bot /write 甲");
  await world.message("T1 暂停了", "ANTHROPIC_API_KEY", "还没有设置");
});

test("a content filter's refusal is put in the chat's words", async () => {
  const world = await afterFaults([{ status: 400, message: "Content Exists Risk" }], { limits: { failed_runs: 1 } });
  await world.say("@bot /write 甲");
  await world.message("需要你处理", "内容审核");
});

test("one picture that is refused leaves later runs their sight", async () => {
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><rect width="9" height="9"/></svg>';
  const sees = ({ messages }: Asked) => JSON.stringify(messages).includes("image_url");
  const world = await startWorld({
    script(asked) {
      if (asked.isReview)
        return asked.step === 0 ? call("read_file", { path: "图.png" }) : call("kanban_approve", { comment: "好" });
      if (sees(asked)) return { status: 400, message: "The image length and width do not meet the restrictions" };
      return asked.step === 0
        ? call("render_svg", { path: "图.png", svg })
        : call("kanban_complete", { summary: "好" });
    },
  });
  await world.say("@bot /design 图");
  await world.review();
  expect(world.model.requests.filter(({ isReview }) => isReview).map(sees)).toEqual([false, true]);
});

test("the planner's call is never posted as text, and its plan may come as a string of JSON", async () => {
  const tasks = JSON.stringify([{ key: "a", title: "产品介绍", assignee: "writer", parents: "[]", body: null }]);
  const replies = [{ text: "<tool_call>propose_plan<arg_key>title" }, call("propose_plan", { title: "介绍", tasks })];
  const world = await startWorld({
    script: ({ tools }) => (tools.includes("propose_plan") ? replies.shift() : undefined),
  });
  await world.say("@bot 帮我写一份产品介绍");
  await world.message("轻快的");
  expect(world.model.requests[1]?.messages.at(-1)?.content).toContain("You wrote a tool call as text");
  expect(JSON.stringify(world.fromBot().map(({ text }) => text))).not.toContain("arg_key");
});
