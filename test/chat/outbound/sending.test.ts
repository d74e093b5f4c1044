import { expect, test } from "vitest";
import { failOnce, isSend } from "../../support/faults.ts";
import { call, FILE, MENDED } from "../../support/model-server.ts";
import { startWorld, until } from "../../support/world.ts";

test.for([
  ["a rate limit", { code: 230020 }],
  ["a rate limit as HTTP 200", { code: 230020, status: 200 }],
  ["a platform fault", { code: 2200, status: 500 }],
  ["a cut connection", { drop: true }],
  ["no answer", { hang: true }],
  ["a lost answer", { afterAccepting() {}, loseAnswer: true }],
  ["a rejected token", { code: 99991663 }],
  ["a recalled target", { code: 230011 }],
  ["a target that takes no reply", { code: 230054 }],
] as const)("after %s, messages arrive once and in order, and no secret is logged", async ([, fault]) => {
  const world = await startWorld({ config: { feishu: { timeout_seconds: 1 } } });
  failOnce(world, isSend, fault);
  await world.say("@bot /show T1");
  await world.ask("@bot /show T2");
  expect(world.fromBot().map(({ text }) => text)).toEqual(["找不到任务 T1。", "找不到任务 T2。"]);
  expect(world.bot().log()).not.toMatch(new RegExp(`${world.env.FEISHU_APP_SECRET}|Bearer`));
});

test("a wrong secret keeps the webhook up, says so without logging it, and loses no command", async () => {
  const world = await startWorld({ built: true, env: { FEISHU_APP_SECRET: "a-wrong-secret" } });
  await world.say("@bot /write 产品介绍");
  expect(world.bot().log()).toContain("请检查 FEISHU_APP_ID、FEISHU_APP_SECRET");
  expect(world.bot().log()).not.toContain("a-wrong-secret");
  expect((await fetch(`${world.bot().url}/healthz`)).status).toBe(503);
  world.env.FEISHU_APP_SECRET = world.playground.credentials.appSecret;
  await world.restart();
  await world.review();
  expect((await fetch(`${world.bot().url}/healthz`)).status).toBe(200);
});

test("a burst is paced under Feishu's limit, and a stuck chat holds up no other", async () => {
  const world = await startWorld();
  const stuck = world.feishu.addGroup();
  const first = await world.say("@bot /help", { chat: stuck, push: false });
  world.feishu.intercept(({ path }) => (path.includes(first.id) ? { code: 2200 } : undefined));
  await world.feishu.redeliver(first.id);
  for (let n = 1; n <= 12; n++) await world.say(`@bot /show T${n}`);
  await world.message("T12");
  expect(world.fromBot()).toHaveLength(12);
  expect(world.feishu.calls.filter(({ code }) => code === 230020)).toEqual([]);
  expect(world.fromBot(stuck)).toEqual([]);
});

test("a delivery counts only when all of it has arrived; what failed is told and can be sent again", async () => {
  const world = await startWorld();
  failOnce(world, (name) => name === "uploadFile", { code: 234001, status: 200 });
  await world.say("通过", { quote: await world.write() });
  await world.message("T1 的文件 产品介绍.md 没能发出（234001");
  await world.message("交付失败");
  await world.say("@bot /retry T1");
  await world.message("已交付");
  expect([world.deliveries().length, world.files()]).toEqual([1, [[FILE, MENDED]]]);
});

test("rejecting a half-sent delivery stops the rest of it", async () => {
  const world = await startWorld();
  const recover = world.feishu.intercept(({ name }) => (name === "uploadFile" ? { code: 2200 } : undefined));
  await world.say("通过", { quote: await world.write() });
  await world.say("驳回 要写上价格", { quote: await world.message("交付 · 第 1 版") });
  await until(() => world.store.value("SELECT state FROM deliveries") === "void");
  recover();
  await world.review("T1", 2);
  await world.settled();
  expect(world.files()).toEqual([]);
});

test("no text from a person or a model can mention anyone or break a card", async () => {
  const hostile = `<at id=all></at> <at user_id="all"></at> ![x](img_bad) \`<at id=all></at>\`\n\n\`\`\`\n<at id=all></at>\n\`\`\`\n\n${"|a|b|\n|-|-|\n|1|2|\n\n".repeat(6)}`;
  const world = await startWorld({
    script: ({ isReview, tools }) =>
      tools.includes("propose_plan")
        ? { text: hostile }
        : isReview
          ? call("kanban_approve", { comment: hostile })
          : {
              calls: [
                ["write_file", { path: "<at id=all>.md", content: hostile }],
                ["write_file", { path: "空.txt", content: "" }],
                ["kanban_complete", { summary: hostile + "长".repeat(9000) }],
              ],
            },
  });
  world.feishu.switches.atInsideCode = true;
  await world.say(`驳回 ${hostile}`, { quote: await world.write(hostile) });
  await world.say("通过", { quote: await world.review("T1", 2) });
  await world.message("已交付");
  for (const command of ["/show T1", "/board", '/<at user_id="all"></at>']) await world.ask(`@bot ${command}`);
  await world.settled();
  expect(world.feishu.calls.filter(({ code }) => code !== 0)).toEqual([]);
  expect(new Set(world.fromBot().flatMap(({ mentioned }) => mentioned))).toEqual(new Set([world.requester.openId]));
  expect(world.files().slice(-2)).toEqual([
    ["T1 交付说明.md", hostile + "长".repeat(9000)],
    ["_at id=all_.md", hostile],
  ]);
  expect(world.deliveries()[0]?.text).toContain("空.txt 空文件，未发送");
});

test("if Feishu accepts a repeated uuid without naming the message, nothing repeats or waits, and its buttons work", async () => {
  const world = await startWorld();
  world.feishu.switches.repeatedUuid = "noMessageId";
  world.feishu.scopes.delete("im:message:readonly");
  failOnce(world, (name) => name === "send", { afterAccepting() {}, loseAnswer: true });
  const card = await world.write();
  await world.settled();
  failOnce(world, (name) => name === "send", { afterAccepting() {}, loseAnswer: true });
  expect((await world.click(card, "通过")).toast?.type).toBe("success");
  await world.message("已交付");
  await world.settled();
  expect([world.fromBot().length, world.fromBot().flatMap(({ buttons }) => buttons)]).toEqual([4, []]);
});

test("where the history can be read, such a card is still edited, and a reply to it counts", async () => {
  const world = await startWorld();
  world.feishu.switches.repeatedUuid = "noMessageId";
  for (const kind of ["reply", "send"])
    failOnce(world, (name) => name === kind, { afterAccepting() {}, loseAnswer: true });
  await world.say("通过", { quote: await world.write() });
  await world.message("已交付");
  expect(world.deliveries()).toHaveLength(1);
});

test("work that Feishu will not show cannot be approved, and the way out is named", async () => {
  const world = await startWorld();
  failOnce(world, (name) => name === "send", { code: 230028 });
  await world.say("@bot /write 产品介绍");
  await world.message("230028", "驳回 T1 去掉敏感信息");
  expect(await world.ask("@bot 通过 T1")).toContain("没看到的不能通过");
  await world.say("@bot 驳回 T1 去掉手机号");
  await world.review("T1", 2);
});

test("nor can work whose file did not arrive", async () => {
  const long = call("write_file", { path: "长文.txt", content: "长".repeat(9000) });
  const world = await startWorld({ script: ({ isReview, step }) => (!isReview && step === 0 ? long : undefined) });
  world.feishu.scopes.delete("im:resource");
  const card = await world.write();
  expect((await world.click(card, "通过")).toast?.content).toContain("没看到的不能通过");
  world.feishu.scopes.add("im:resource");
  await world.ask("@bot 重试 T1");
  expect((await world.click(card, "通过")).toast?.type).toBe("success");
});
