import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { call, FILE, forever, MENDED } from "../support/model-server.ts";
import { MODEL_KEY, startWorld, until } from "../support/world.ts";

const neverSatisfied = ({ isReview }) =>
  isReview ? call("kanban_request_changes", { reason: "没有写价格" }) : undefined;

test("the reviewer agent sends work back, and its reason leads the next brief", async () => {
  let reviews = 0;
  const world = await startWorld({
    script: (asked) => (asked.isReview && reviews++ === 0 ? neverSatisfied(asked) : undefined),
  });
  await world.write();
  expect(world.model.requests[3]?.brief).toMatch(/^## Changes requested.*\n- reviewer \(rejection\): 没有写价格/);
  expect(world.comments().map((comment) => comment.split(":")[0])).toEqual([
    "handoff",
    "rejection",
    "handoff",
    "approval",
  ]);
});

test("after three rejections by the agent a person chooses: one more round, then accept as it is", async () => {
  const world = await startWorld({ script: neverSatisfied });
  await world.say("@bot /write 产品介绍");
  const third = await world.message("已经退回 3 次");
  expect(third).toMatchObject({ buttons: ["再来一轮", "就用这版", "取消任务"], mentioned: [world.requester.openId] });
  expect((await world.click(third, "就用这版", undefined, world.colleague)).toast?.type).toBe("error");
  await world.click(third, "再来一轮");
  const fourth = await world.message("已经退回 4 次");
  expect((await world.click(third, "取消任务")).toast?.content).toBe("这件事已经处理过了。");

  expect(await world.ask("算了，不要了", { quote: fourth })).toContain("不会自己继续");
  await world.say("就用这版", { quote: fourth });
  expect((await world.review()).text).toMatch(/包拯的意见（未通过）\s+没有写价格/);
  await world.settled();
  expect(world.deliveries()).toEqual([]);
  expect(world.fromBot().filter(({ text }) => /已处理\s+没有写价格$/.test(text))).toHaveLength(2);
});

test("a reviewer's prose approves nothing; three failed runs end in a question, and a retry goes on", async () => {
  const world = await startWorld({ script: ({ isReview }) => (isReview ? { text: "通过，写得很好" } : undefined) });
  await world.say("@bot /write 产品介绍");
  expect((await world.message("包拯连续 3 次执行失败")).text).toContain("没有给出结论");
  expect(world.store.value("SELECT count(*) FROM rounds")).toBe(0);
  world.model.script = undefined;
  await world.say("@bot /retry T1");
  await world.review();
  expect(world.store.values("SELECT role FROM runs")).toEqual(["writer", ...Array(4).fill("reviewer")]);
});

test("an author's prose is its deliverable when it wrote no file", async () => {
  const world = await startWorld({ script: ({ isReview }) => (isReview ? undefined : { text: MENDED }) });
  await world.say("通过", { quote: await world.write() });
  await world.message("已交付");
  expect(world.files()).toEqual([[FILE, MENDED.trim()]]);
});

test("an agent's question goes to the requester, and the reply resumes the task", async () => {
  const world = await startWorld({
    script: ({ brief }) => (brief.includes("(answer)") ? undefined : call("kanban_block", { reason: "给谁看？" })),
  });
  await world.say("@bot /write 产品介绍");
  const question = await world.message("墨客有个问题", "给谁看？");
  expect(question.mentioned).toEqual([world.requester.openId]);
  await world.say("回答 给客户看", { quote: question });
  await world.review();
  expect(world.model.requests[1]?.brief).toMatch(/\(question\): 给谁看？\n.*\(answer\): 给客户看/);
});

test("a comment reaches a running agent at its next step", async () => {
  const world = await startWorld();
  world.model.script = async ({ step, isReview }) =>
    void (step === 0 && !isReview && (await world.ask("@bot /comment T1 语气轻松些")));
  await world.write();
  expect(world.model.requests[1]?.messages.at(-1)?.content).toContain("语气轻松些");
});

test("send_message only stages: its text and files go out after approval, and the rest stay behind", async () => {
  const world = await startWorld({
    script: ({ isReview }) =>
      isReview
        ? undefined
        : {
            calls: [
              ["write_file", { path: FILE, content: MENDED }],
              ["write_file", { path: "notes/草稿.md", content: "不外发" }],
              ["send_message", { text: "请查收终稿", files: [`./${FILE}`] }],
              ["kanban_complete", { summary: "写好了" }],
              ["write_file", { path: FILE, content: "交稿之后写的" }],
            ],
          },
  });
  const card = await world.write();
  expect(card.text).toContain("请查收终稿");
  expect([world.fromBot().length, card.text.includes("不外发")]).toEqual([2, false]);
  writeFileSync(join(world.home, "workspace/tasks/T1", FILE), "审核之后改的");
  await world.say("通过", { quote: card });
  await world.message("已交付");
  expect(world.deliveries()[0]?.text).toContain("请查收终稿");
  expect(world.files()).toEqual([[FILE, MENDED]]);
});

test("a model's mistakes come back to it as errors that it can act on", async () => {
  const mistakes = [
    ["kanban_approve", { comment: "自己批准" }, "there is no tool kanban_approve"],
    ["write_file", '{"path": "a.md", "content": "未闭合', "not valid JSON"],
    ["write_file", { path: "a.md" }, "content"],
    ["write_file", { path: "../T2/a.md", content: "x" }, "outside the task's folder"],
    ["read_file", { path: "missing.md" }, "There is no file missing.md"],
    ["kanban_complete", { summary: "好了", artifacts: ["missing.md"] }, "There is no file missing.md"],
    ["kanban_show", { task_id: "T9" }, "There is no task T9"],
  ] as const;
  const world = await startWorld({
    script: ({ step }) => (mistakes[step] ? call(mistakes[step][0], mistakes[step][1]) : forever()),
  });
  await world.say("@bot /write 产品介绍");
  await until(() => world.model.requests.length > mistakes.length);
  expect(world.model.requests.slice(1).map(({ lastResult }) => lastResult)).toEqual(
    mistakes.map(([, , error]) => expect.stringContaining(error)),
  );
  expect(world.status()).toBe("running");
});

test.for([
  [{ run_steps: 2 }, () => call("list_files", {}), "用完了 2 步"],
  [{ run_minutes: 0.005 }, forever, "超过 0.3 秒"],
  [{}, () => ({ status: 400, message: "no tools here" }), "HTTP 400 no tools here"],
] as const)("a run that cannot finish says why: %o", async ([limits, script, reason]) => {
  const world = await startWorld({ config: { limits: { ...limits, failed_runs: 1 } }, script });
  await world.say("@bot /write 产品介绍");
  expect((await world.message("需要你处理")).text).toContain(reason);
});

test.for([
  [503, "模型服务暂时不可用"],
  [429, "模型服务暂时不可用"],
  [401, "请管理员检查密钥"],
] as const)(
  "HTTP %i from the provider shows on the card, leaks no key and costs no attempt",
  async ([status, words]) => {
    const world = await startWorld({
      config: { limits: { failed_runs: 1 } },
      script: () => ({ status, message: `key ${MODEL_KEY}` }),
    });
    await world.say("@bot /write 产品介绍");
    expect((await world.message(words)).text + world.bot().log()).not.toContain(MODEL_KEY);
    world.model.script = undefined;
    await world.review();
    expect(world.store.values("SELECT outcome FROM runs")).toEqual(["completed", "completed"]);
  },
);

test("with no model tasks wait and say what to set, then start by themselves once there is one", async () => {
  const world = await startWorld({ env: { LARKCREW_MODEL_URL: "", LARKCREW_MODEL_KEY: "", LARKCREW_MODEL: "" } });
  expect(await world.ask("@bot /write 产品介绍")).toContain("LARKCREW_MODEL_URL、LARKCREW_MODEL_KEY 和 LARKCREW_MODEL");
  expect(world.store.value("SELECT count(*) FROM runs")).toBe(0);
  Object.assign(world.env, { LARKCREW_MODEL_URL: world.model.url, LARKCREW_MODEL: "scripted" });
  await world.restart();
  await world.review();
});

test("a user's role file changes only what it sets", async () => {
  const world = await startWorld({
    prepare(home) {
      mkdirSync(join(home, "roles"));
      writeFileSync(join(home, "roles/writer.md"), "\ufeff---\r\nmodel: bigger\r\ntools: [write_file]\r\n---\r\n");
    },
  });
  await world.write();
  const [writer, , reviewer] = world.model.requests;
  expect([writer?.model, reviewer?.model]).toEqual(["bigger", "scripted"]);
  expect(writer?.system).toContain("You are the crew's writer");
  expect(writer?.tools).not.toContain("read_file");
});

test("the cron sweep picks up what no event announced", async () => {
  const world = await startWorld({ config: { plans: { resume_cron: "* * * * * *" } } });
  const obstacle = join(world.home, "workspace/files");
  const card = await world.write();
  writeFileSync(obstacle, "a file where the archive should be");
  await world.say("通过", { quote: card });
  await world.message("已交付");
  expect(world.bot().log()).toContain("could not archive a delivery");
  rmSync(obstacle);
  await world.settled();
  expect(Object.values(world.archived())).toEqual([MENDED]);
});

test("an author's aside after a rejection does not replace its draft", async () => {
  const world = await startWorld();
  const card = await world.write();
  world.model.script = ({ isReview, step }) => {
    if (isReview) return undefined;
    return step === 0 ? { text: "好的，请问价格是多少？" } : call("kanban_block", { reason: "价格是多少？" });
  };
  await world.say("驳回 要写上价格", { quote: card });
  await world.message("墨客有个问题");
  expect(world.store.value("SELECT count(*) FROM rounds")).toBe(1);
});

test("an outage that outlasts run after run ends in a question", async () => {
  // Loading the client could use up the first run's 0.6 s.
  await import("../../src/models/remote.ts");
  const world = await startWorld({
    config: { limits: { run_minutes: 0.01 } },
    script: () => ({ status: 500, message: "down" }),
  });
  await world.say("@bot /write 产品介绍");
  await world.message("需要你处理", "一直不可用");
  expect(world.store.values("SELECT outcome FROM runs")).toEqual(Array(4).fill("outage"));
});
