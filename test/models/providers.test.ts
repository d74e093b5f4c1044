import { expect, test } from "vitest";
import { checkModel } from "../../src/doctor/services.ts";
import { PRESETS } from "../../src/models/presets.ts";
import { WORDINGS } from "../../src/models/provider-errors.ts";
import { call, type Reply } from "../support/model-server.ts";
import { foreignTurn, talkTo } from "./client.ts";
import { BEHAVIOUR, type Finishes, type Refuses, type Writes } from "./provider-behaviour.ts";

type Start = (...replies: Reply[]) => ReturnType<typeof talkTo>;

const FILE = { path: "a.md", content: "一\n2" };
const WRITTEN = [["write_file", FILE]];
const WRITE = call("write_file", FILE);
const THOUGHT = { ...WRITE, reasoning: "先想想" };
const LONG = "长".repeat(50_000);
const sent = (talk) => JSON.stringify(talk.lastBody());

/** Each asserts what the client makes of one behaviour. The stand-in refuses whatever the provider would. */
const SCENES: Record<string, (start: Start) => Promise<void>> = {
  async "wants its reasoning back"(start) {
    const talk = await start(THOUGHT, { ...THOUGHT, text: "再写一次" });
    for (let n = 0; n < 3; n++) await talk.step();
    expect([sent(talk).match(/先想想/g)?.length, talk.server.refusals]).toEqual([2, []]);
  },
  async "wants the reasoning field on a turn that had none"(start) {
    const talk = await start({ ...WRITE, reasoning: "" });
    await talk.step();
    talk.messages.push(...foreignTurn());
    expect([(await talk.step()).text, talk.server.refusals]).toEqual(["好", []]);
  },
  async "wants some reasoning on every turn"(start) {
    const talk = await start(WRITE, THOUGHT);
    talk.messages.push(...foreignTurn());
    for (let n = 0; n < 3; n++) await talk.step();
    const turns = talk.lastBody().messages.filter(({ role }) => role === "assistant");
    expect(turns.map((turn) => turn.reasoning_content)).toEqual([" ", " ", "先想想"]);
    expect(talk.server.refusals).toHaveLength(1);
  },
  async "takes tools and encrypted reasoning on the Responses API"(start) {
    const talk = await start({ ...THOUGHT, text: "我来写" });
    expect((await talk.step()).calls).toEqual(WRITTEN);
    expect(await talk.step()).toMatchObject({ text: "好", isTruncated: false, usage: { inputTokens: 100 } });
    const { store, tools, input } = talk.lastBody();
    expect([store, tools.map(({ strict }) => strict), talk.server.refusals]).toEqual([
      false,
      [false, false, false],
      [],
    ]);
    expect(input.filter(({ type }) => type === "reasoning")).toMatchObject([{ encrypted_content: expect.any(String) }]);
  },
  async "takes tools on Chat Completions only without reasoning"(start) {
    const talk = await start(WRITE);
    for (let n = 0; n < 2; n++) await talk.step();
    expect([talk.lastBody().reasoning_effort, talk.server.refusals.length]).toEqual(["none", 1]);
  },
  async "takes no tools on Chat Completions"(start) {
    const talk = await start(WRITE);
    for (let n = 0; n < 2; n++) await talk.step();
    expect(talk.server.requests.map(({ path }) => path.endsWith("/responses"))).toEqual([true, true]);
    expect([talk.lastBody().reasoning_effort, talk.server.refusals.length]).toEqual([undefined, 2]);
  },
  async "binds thinking to a conversation that is then shortened"(start) {
    const talk = await start(THOUGHT, THOUGHT, { status: 400, message: "prompt is too long" }, THOUGHT);
    for (let n = 0; n < 4; n++) await talk.step({ result: LONG });
    expect([sent(talk).includes("cut to save space"), talk.server.refusals]).toEqual([true, []]);
  },
  async "binds thinking to a picture that is then dropped"(start) {
    const talk = await start(THOUGHT, { status: 400, message: "Could not process image" }, THOUGHT);
    for (let n = 0; n < 2; n++) {
      talk.show();
      await talk.step();
    }
    expect([(await talk.step()).text, talk.server.refusals.length]).toEqual(["好", 1]);
  },
  async "binds thinking to a prompt that a restart changed"(start) {
    const talk = await start(THOUGHT);
    await talk.step();
    talk.system = "You write well.";
    expect([(await talk.step()).text, talk.server.refusals.length]).toEqual(["好", 1]);
  },
  async "refuses the ids of Kimi's calls"(start) {
    const talk = await start();
    talk.messages.push(...foreignTurn("functions.write_file:0"));
    expect([(await talk.step()).text, talk.server.refusals]).toEqual(["好", []]);
  },
  async "says as it finishes that the context is full"(start) {
    const talk = await start(WRITE, { text: "写到一半", finish: "model_context_window_exceeded" });
    await talk.step({ result: LONG });
    expect([(await talk.step()).text, talk.wasted.length]).toEqual(["好", 1]);
    expect(sent(talk)).toContain("cut to save space");
  },
  async "cuts a long file unless it is given a limit"(start) {
    const file = { path: "a.md", content: "长".repeat(20_000) };
    const talk = await start(call("write_file", file));
    expect((await talk.step()).calls).toEqual([["write_file", file]]);
  },
  async "refuses a limit above the model's own"(start) {
    const talk = await start(WRITE);
    for (let n = 0; n < 2; n++) await talk.step();
    expect([talk.lastBody().max_tokens, talk.server.refusals.length]).toEqual([8000, 2]);
  },
  async "streams a call only when asked to"(start) {
    const talk = await start();
    await talk.step();
    expect(talk.lastBody().tool_stream).toBe(true);
  },
  async "sends lists and numbers as strings of JSON"(start) {
    const tasks = JSON.stringify([{ title: "[1]", parents: '["a"]' }]);
    const talk = await start(call("propose_plan", { tasks, pace: "2" }));
    expect((await talk.step()).calls).toEqual([
      ["propose_plan", { tasks: [{ title: "[1]", parents: ["a"] }], pace: 2 }],
    ]);
  },
  async "cuts a long prompt in silence"(start) {
    const talk = await start(WRITE);
    await talk.step({ result: LONG });
    await talk.step();
    expect([talk.server.requests.length, sent(talk).length < 8000]).toEqual([2, true]);
    talk.system = LONG;
    await expect(talk.step()).rejects.toThrow("do not fit in context_tokens (8000)");
    expect(talk.server.requests).toHaveLength(2);
  },
  async "never sends a finish reason"(start) {
    const half = call("write_file", '{"path": "a.md", "content": "一半');
    const replies = [WRITE, half, { text: "答复" }, { text: "写到一半", breaks: "close" }];
    const talk = await start(...replies.map((reply) => ({ ...reply, finish: null })));
    expect((await talk.step()).calls).toEqual(WRITTEN);
    expect((await talk.step()).calls).toEqual([["write_file", { unreadable_arguments: true }]]);
    expect(await talk.step()).toMatchObject({ text: "答复", isTruncated: false });
    expect((await talk.step()).isTruncated).toBe(true);
  },
  async "ends a stream early, in good order"(start) {
    const half = { text: "写到一半", finish: null };
    const talk = await start(half, WRITE, half, { finish: null });
    for (const isTruncated of [true, false, true]) expect(await talk.step()).toMatchObject({ isTruncated });
    await expect(talk.step()).rejects.toMatchObject({ kind: "outage" });
  },
};

async function expectRefusal(provider: string, { fault, ...refusal }: Refuses) {
  const talk = await talkTo(provider, [THOUGHT, refusal], { max_output_tokens: 16_000 });
  await talk.step({ result: LONG });
  if (fault === "no_vision") talk.show();
  const next = talk.step({ hasFallback: fault === "other" });
  if (fault === "content_refused") return expect(next).rejects.toMatchObject({ code: fault });
  if (fault === "rate_limit" || fault === "outage")
    return expect(next).rejects.toMatchObject({ kind: "outage", isRateLimit: fault === "rate_limit" });
  if (["bad_key", "no_balance", "unknown_model"].includes(fault))
    return expect(next).rejects.toMatchObject({ kind: fault });
  await next;
  const changes = {
    other: '"model":"spare"',
    context_overflow: "cut to save space",
    no_vision: "cannot see pictures",
    output_limit: '"max_tokens":8000',
  };
  expect(sent(talk).includes(changes[fault])).toBe(true);
}

async function expectWritten(provider: string, { text, is }: Writes) {
  const reply = await (await talkTo(provider, [{ text }])).step();
  if (is === "a call") expect([reply.calls, reply.text.includes("<")]).toEqual([WRITTEN, false]);
  else expect(reply).toMatchObject({ messages: [], hasUnreadableCall: true });
}

async function expectFinish(provider: string, { finish, isWhole }: Finishes) {
  const talk = await talkTo(provider, [{ text: "答复", finish }]);
  expect((await talk.step()).isTruncated).toBe(!isWhole);
}

const ROWS = Object.entries(BEHAVIOUR).flatMap(([provider, rows]) =>
  rows.map(([row, source]) => ({ provider, row, source })),
);

for (const { provider, row, source } of ROWS)
  test(`${provider}: ${JSON.stringify(Object.values(row)).slice(1, 110)} (${source})`, () => {
    if ("fault" in row) return expectRefusal(provider, row);
    if ("text" in row) return expectWritten(provider, row);
    if ("finish" in row) return expectFinish(provider, row);
    return SCENES[row.scene]((...replies) => talkTo(provider, replies, row.settings));
  });

test("every preset, scene and wording of a refusal has a row", () => {
  expect(Object.keys(BEHAVIOUR)).toEqual(expect.arrayContaining(Object.keys(PRESETS)));
  expect(new Set(ROWS.flatMap(({ row }) => row.scene ?? []))).toEqual(new Set(Object.keys(SCENES)));
  // The stand-in itself makes these refusals, in the scenes.
  const inScenes = ["reasoning_missing", "thinking_bound", "tools_need_responses"];
  const lacking = WORDINGS.filter(
    ([fault, wording]) =>
      !inScenes.includes(fault) && !ROWS.some(({ row }) => row.fault === fault && wording.test(JSON.stringify(row))),
  );
  expect(lacking).toEqual([]);
});

test("an unknown refusal pauses no model, and stands if the fallback fails too", async () => {
  const talk = await talkTo("relay", [{ status: 400, message: "odd" }, WRITE]);
  expect((await talk.step({ hasFallback: true })).text).toBe("备用");
  expect((await talk.step({ hasFallback: true })).calls).toEqual(WRITTEN);
  talk.server.script = ({ model }) =>
    model === "spare" ? { status: 503, message: "down" } : { status: 400, message: "odd" };
  await expect(talk.step({ hasFallback: true })).rejects.toThrow("HTTP 400 odd");
});

test("a remedy serves later runs only if it worked", async () => {
  const tooLarge = { status: 400, message: "max_tokens is too large" };
  const talk = await talkTo("ark", [...Array(4).fill(tooLarge), WRITE, tooLarge]);
  const run = () => checkModel(talk.endpoint, talk.config);
  for (let n = 0; n < 4; n++) await run();
  const limits = talk.server.requests.map(({ body }) => body.max_tokens / 1000);
  expect(limits).toEqual([32, 16, 8, 4, 32, 32, 16, 16]);
});

test("a quota that is spent, sent as 403, goes to the fallback", async () => {
  const talk = await talkTo("relay", [{ status: 403, message: "用户额度不足" }]);
  for (let n = 0; n < 2; n++) expect((await talk.step({ hasFallback: true })).text).toBe("备用");
});

test.for(Object.keys(PRESETS))("%s gets its settings, and passes the doctor's two turns", async (provider) => {
  const settings = { max_output_tokens: 5000, extra: { thinking: { type: "enabled" } } };
  const ping = { ...call("ping", { word: "lark" }), reasoning: "先想想" };
  const talk = await talkTo(
    provider,
    [ping, { text: "pong" }, ping, { status: 400, message: "bad history" }],
    settings,
  );
  expect((await checkModel(talk.endpoint, talk.config)).status).toBe("ok");
  const { body, lastResult } = talk.server.requests[1];
  const limit = body.max_tokens ?? body.max_completion_tokens ?? body.max_output_tokens;
  expect([limit, body.thinking, lastResult, talk.server.refusals]).toEqual([5000, { type: "enabled" }, "pong", []]);
  expect(await checkModel(talk.endpoint, talk.config)).toMatchObject({
    status: "fail",
    message: { params: { error: "HTTP 400 bad history" } },
  });
});
