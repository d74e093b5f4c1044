import { describe, expect, onTestFinished, test } from "vitest";
import { callsThisMonth } from "../../../src/chat/outbound/api-quota.ts";
import { failOnce, isSend } from "../../support/faults.ts";
import { call, FILE, forever, MENDED } from "../../support/model-server.ts";
import { randomFrom } from "../../support/random.ts";
import { APP_ID, startWorld, until } from "../../support/world.ts";

const HOUR = 3_600_000;
const isNew = (name: string) => name === "send";

async function withAdmin(options = {}) {
  const world = await startWorld(options);
  const admin = world.feishu.addPerson("管理员");
  world.store.run("INSERT INTO admins VALUES (?, ?, 0)", admin.openId, APP_ID);
  const adminChat = world.feishu.directChat(admin);
  return { ...world, adminChat, alerts: () => world.fromBot(adminChat).map(({ text }) => text) };
}

describe("a send whose answer was lost, retried after the uuid's hour", () => {
  const loseForAnHour = (world) => ({
    afterAccepting: () => void Object.assign(world.clock, { skew: world.clock.skew + 1.1 * HOUR }),
    loseAnswer: true,
  });
  const repeats = (world) => world.fromBot().map(({ text }) => text.includes("可能是重复的"));

  test("is found in the history, in a thread too, and can be answered", async () => {
    const world = await startWorld();
    failOnce(world, isSend, loseForAnHour(world));
    await world.ask("@bot /show T9", { inThread: (await world.say("话题")).id });
    expect(repeats(world)).toEqual([false]);
    failOnce(world, isNew, loseForAnHour(world));
    const card = await world.write();
    await world.settled();
    await world.say("通过", { quote: card });
    await world.message("已交付");
    expect(repeats(world)).toEqual([false, false, false, false, false]);
  });

  test("is sent unlabelled when the history shows that it never arrived", async () => {
    const world = await startWorld();
    await world.ask("@bot /show T9");
    const stop = world.feishu.intercept(({ name }) => {
      if (!isSend(name)) return undefined;
      stop();
      world.clock.skew = 1.1 * HOUR;
      return { drop: true };
    });
    await world.ask("@bot /show T9");
    expect(repeats(world)).toEqual([false, false]);
  });

  test("is not mistaken for another lost card with the same title", async () => {
    const world = await startWorld();
    failOnce(world, (name) => name === "reply", { afterAccepting() {}, loseAnswer: true }, { code: 230018 });
    const stop = world.feishu.intercept(({ name }) => {
      if (!isNew(name)) return undefined;
      stop();
      world.clock.skew = 1.1 * HOUR;
      return { drop: true };
    });
    await world.say("@bot /write 产品介绍");
    await until(() => world.store.value("SELECT shown_at FROM outbox WHERE purpose = 'review'"));
    expect(world.fromBot().filter(({ buttons }) => buttons.includes("通过"))).toHaveLength(1);
  });

  test("is labelled without the scope for the history, and admins get one hint", async () => {
    const world = await withAdmin();
    world.feishu.scopes.delete("im:message.group_msg");
    for (const id of ["T8", "T9"]) {
      failOnce(world, (name) => name === "reply", loseForAnHour(world));
      await world.ask(`@bot /show ${id}`);
    }
    expect(repeats(world)).toEqual([false, true, false, true]);
    expect(world.alerts()).toEqual([expect.stringContaining("im:message.group_msg")]);
  });
});

describe("a card that Feishu refuses", () => {
  const badCard = { code: 230099, msg: "ErrCode: 11310" };

  test("goes as a plain card that keeps its buttons and its call", async () => {
    const world = await startWorld();
    failOnce(world, isNew, badCard);
    const card = await world.write();
    expect(card).toMatchObject({ buttons: ["通过", "修改", "驳回"], mentioned: [world.requester.openId] });
    expect(JSON.stringify(card.content)).not.toContain("**");
    expect((await world.click(card, "通过")).toast?.type).toBe("success");
    await world.message("第 1 版 · 已通过");
  });

  test("keeps the code that it shows as written", async () => {
    const code = "# square\nprint(x ** 2, '&#65;<font>')";
    const content = `**用法** \`a ** b\`\n\n\`\`\`python\n${code}\n\`\`\`\n\n- 例子\n\n  \`\`\`\n  y ** 3\n  \`\`\`\n`;
    const world = await startWorld({
      script: ({ isReview, step }) => (isReview || step > 0 ? undefined : call("write_file", { path: FILE, content })),
    });
    failOnce(world, isNew, badCard);
    const { text } = await world.write();
    for (const part of [code, "用法 `a ** b`", "y ** 3"]) expect(text).toContain(part);
  });

  test("for a person whom Feishu does not know goes without the call", async () => {
    const world = await startWorld();
    failOnce(world, isNew, { code: 230099, msg: "ErrCode: 100290; invalid user" });
    expect(await world.write()).toMatchObject({ buttons: ["通过", "修改", "驳回"], mentioned: [] });
  });

  test("twice goes as text, and can still be answered", async () => {
    const world = await startWorld();
    failOnce(world, isNew, badCard, { code: 230025 });
    const review = await world.write();
    expect(review).toMatchObject({
      type: "text",
      text: expect.stringContaining("轻快的团队笔记"),
      mentioned: [world.requester.openId],
    });
    await world.say("通过", { quote: review });
    await world.message("已交付");
  });

  test("as an edit is edited in plain form", async () => {
    const world = await startWorld();
    const card = await world.write();
    await world.settled();
    world.feishu.intercept(({ name, body }) =>
      name === "patch" && String(body.content).includes("<font") ? badCard : undefined,
    );
    await world.click(card, "通过");
    expect((await world.message("已交付")).id).toBe(world.fromBot()[0]?.id);
  });
});

test("text that is too long for Feishu goes as a file", async () => {
  const world = await startWorld();
  failOnce(world, isSend, { code: 230025 });
  await world.ask("@bot /show T9");
  expect(world.files()).toEqual([["消息.txt", "找不到任务 T9。"]]);
});

test("an expired card that still matters is posted anew, and a reply to the old one counts", async () => {
  const world = await startWorld();
  const old = await world.write();
  await world.settled();
  world.clock.skew = 15 * 24 * HOUR;
  await world.ask(`@bot /reviewers @${world.requester.name}  @${world.colleague.name}`);
  await world.settled();
  expect((await world.review()).id).not.toBe(old.id);
  await world.say("通过", { quote: old });
  await world.message("已交付");
  expect(world.deliveries()).toHaveLength(1);
});

test("when the request's message is gone, the rest stays in its thread", async () => {
  const world = await startWorld();
  const root = await world.say("话题");
  const card = await world.write("产品介绍", { inThread: root.id });
  const asked = world.store.value<string>("SELECT message_id FROM requests");
  world.feishu.intercept(({ path }) => (path.includes(`${asked}/reply`) ? { code: 230011 } : undefined));
  await world.click(card, "通过");
  await world.message("已交付");
  expect(new Set(world.fromBot().map(({ threadId }) => threadId))).toEqual(new Set([card.threadId]));
});

test("what cannot be sent is kept, shown, told to admins once, and can be sent again or dropped", async () => {
  const world = await withAdmin();
  const card = await world.write();
  failOnce(world, (name) => name === "uploadFile", { code: 234006, msg: "too large" });
  await world.click(card, "通过");
  await world.messageIn(world.adminChat, "1 条消息没能发出", `T1 ${FILE}`, "234006");
  failOnce(world, (name) => name === "reply", { code: 230022 });
  await world.ask("@bot /show T9");
  await world.messageIn(world.adminChat, "2 条消息没能发出");
  expect(world.alerts()).toHaveLength(1);
  expect(await world.ask("@bot /show T1")).toMatch(/没能发出.*234006.*重试 T1/s);
  expect((await world.cli("kanban", "show", "T1")).stdout).toMatch(/没能发出\s+T1 产品介绍.md\s+234006/);

  const [file, answer] = JSON.parse((await world.cli("outbox", "--json")).stdout);
  expect(file).toMatchObject({ state: "failed", request: "T1", purpose: "delivery", error: "234006 too large" });
  expect([(await world.cli("outbox", "resend")).code, (await world.cli("outbox", "drop", "999")).code]).toEqual([2, 1]);
  await world.cli("outbox", "drop", String(answer.id));
  expect((await world.cli("outbox")).stdout).not.toContain("230022");
  expect((await world.cli("outbox", "resend", "--all")).code).toBe(0);
  await world.message("已交付");
  expect([world.deliveries().length, world.files()]).toEqual([1, [[FILE, MENDED]]]);
  expect((await world.cli("outbox", "--json")).stdout).toBe("[]\n");
});

test("the alert about a censored message does not repeat its words, and so arrives", async () => {
  const world = await withAdmin();
  world.feishu.intercept(({ body }) => (String(body?.content).includes("T6222021") ? { code: 230028 } : undefined));
  expect(await world.ask("@bot /show T6222021")).toContain("飞书没有放行我的回复（230028）");
  expect(world.alerts()).toEqual([expect.stringContaining("230028")]);
});

test("when the word about a refused answer is refused too, that is the end of it", async () => {
  const world = await startWorld();
  world.feishu.intercept(({ name }) => (isSend(name) ? { code: 230022 } : undefined));
  await world.ask("@bot /show T9");
  expect(world.store.values("SELECT state FROM outbox")).toEqual(["failed", "failed"]);
});

describe("under leak prevention", () => {
  const CONTACT = /13800138000|li@example\.com/;
  const preventLeaks = (world) =>
    world.feishu.intercept(({ body }) => (CONTACT.test(String(body.content)) ? { code: 230028 } : undefined));

  test("a contact in a title or a reason is hidden, and stops neither the work nor the board", async () => {
    const world = await startWorld();
    preventLeaks(world);
    const first = await world.write("给 13800138000 的短信");
    expect(first.text).toMatch(/138••••8000.*已隐去/s);
    expect(await world.ask("@bot /board")).toContain("138••••8000");
    await world.say("驳回：要写上价格，问 li@example.com", { quote: first });
    await world.message("第 1 版 · 已驳回", "li@•••");
    await world.click(await world.review("T1", 2), "通过");
    await world.message("已交付");
  });

  test("the work is never shown altered, and the version that drops the number gets through", async () => {
    const notice = (brief: string) =>
      `# 通知\n\n周五放假。\n\n下周一照常。\n\n找${brief.includes("去掉") ? "前台" : " 13800138000"}\n`;
    const world = await startWorld({
      script: ({ isReview, step, brief }) =>
        !isReview && step === 0 ? call("write_file", { path: FILE, content: notice(brief) }) : undefined,
    });
    preventLeaks(world);
    await world.say("@bot /write 通知");
    await world.message("驳回 T1 去掉敏感信息");
    await world.say("@bot 驳回 T1 去掉敏感信息");
    expect((await world.review("T1", 2)).text).toContain("找前台");
  });
});

test("what a muted group refused, edits included, arrives once it takes any message", async () => {
  const world = await startWorld();
  const card = await world.write();
  await world.settled();
  const unmute = world.feishu.intercept(() => ({ code: 230035 }));
  await world.click(card, "通过");
  await world.settled();
  unmute();
  await world.ask("@bot /board");
  await world.message("已交付");
  await world.message("第 1 版 · 已通过");
  expect([world.deliveries().length, world.files()]).toEqual([1, [[FILE, MENDED]]]);
});

test("speaking to the bot ends a long back-off", async () => {
  const world = await startWorld();
  world.feishu.scopes.delete("im:message:send_as_bot");
  await world.say("@bot /show T8");
  await until(() => world.store.value("SELECT attempts FROM outbox"));
  world.store.run("UPDATE outbox SET attempts = 20");
  await until(() => world.store.value("SELECT attempts > 20 FROM outbox"));
  world.feishu.scopes.add("im:message:send_as_bot");
  expect(await world.ask("@bot /show T9")).toBe("找不到任务 T9。");
});

test("a delivery for a group that removed the bot arrives when it is added again", async () => {
  const world = await withAdmin();
  const card = await world.write();
  await world.settled();
  const stop = world.feishu.intercept(({ name, body }) =>
    name === "send" && body.receive_id === card.chatId ? { code: 230002 } : undefined,
  );
  await world.click(card, "通过");
  await world.messageIn(world.adminChat, "2 条消息没能发出", "230002");
  stop();
  await world.feishu.inviteBot(world.feishu.group);
  await world.message("已交付");
  expect([world.deliveries().length, world.files()]).toEqual([1, [[FILE, MENDED]]]);
});

test.for([
  [99991403, "额度"],
  [230006, "230006"],
] as const)("under code %i everything waits, however long, and admins hear why afterwards", async ([code, word]) => {
  const world = await withAdmin();
  const card = await world.write();
  await world.settled();
  const stop = world.feishu.intercept(({ name }) => (name === "token" ? undefined : { code }));
  await world.click(card, "通过");
  const head = "FROM outbox WHERE purpose = 'delivery' ORDER BY id";
  await until(() => world.store.value(`SELECT attempts ${head}`));
  world.store.run("UPDATE outbox SET attempts = 5000 WHERE purpose = 'delivery'");
  await until(() => world.store.value(`SELECT attempts > 5000 ${head}`));
  stop();
  world.store.run("UPDATE outbox SET due_at = 0");
  await world.message("已交付");
  await world.settled();
  expect([world.alerts(), world.files().length]).toEqual([[expect.stringContaining(word)], 1]);
});

test("calls are counted as Feishu meters them, and near the quota progress edits stop first", async () => {
  const world = await withAdmin({ config: { feishu: { monthly_calls: 1000 } } });
  const metered = () => world.feishu.calls.filter(({ name, code }) => name !== "token" && code === 0).length;
  const counted = () => callsThisMonth({ store: world.store, now: world.clock.now } as never, APP_ID);
  await world.click(await world.write(), "通过");
  await world.message("已交付");
  await world.settled();
  expect([counted(), world.alerts()]).toEqual([metered(), []]);

  world.store.run("UPDATE settings SET value_json = '800' WHERE key GLOB 'calls:*'");
  world.model.script = forever;
  await world.ask("@bot /write 第二件");
  await until(() => world.store.value("SELECT state = 'sent' FROM outbox WHERE view = 'live:2'"));
  const revision = () => world.store.value("SELECT revision FROM outbox WHERE view = 'live:2'");
  const before = revision();
  expect((await world.cli("kanban", "schedule", "T2", "--at", "2098-01-01")).stdout).toContain("scheduled");
  await world.settled();
  expect(revision()).toBe(before);
  await world.ask("@bot /cancel T2");
  await world.message("T2 第二件", "已取消");
  expect(world.alerts()).toEqual([expect.stringContaining("1000")]);
});

test("admins hear once of an empty balance", async () => {
  const world = await withAdmin({ script: () => ({ status: 402, message: "Insufficient Balance" }) });
  await world.say("@bot /write 一");
  await world.say("@bot /research 二");
  await world.messageIn(world.adminChat, "余额");
  await world.answered();
  expect(world.alerts()).toHaveLength(1);
});

test("with 30% of Feishu's calls failing, 100 requests end in 100 deliveries, none doubled", {
  timeout: 180_000,
}, async () => {
  const world = await startWorld({ config: { limits: { commands_per_minute: 1000 } } });
  const random = randomFrom(30);
  const faults = [
    { code: 230020 },
    { code: 99991400, status: 200 },
    { code: 2200, status: 500 },
    { code: 230049 },
    { drop: true },
    { afterAccepting() {}, loseAnswer: true },
  ] as const;
  let [calls, failures] = [0, 0];
  world.feishu.intercept(() => {
    calls++;
    if (random() >= 0.3) return undefined;
    failures++;
    return faults[Math.floor(random() * faults.length)];
  });
  // Waiting out every back-off would only make the test long.
  const hurry = setInterval(() => world.store.run("UPDATE outbox SET due_at = 0 WHERE attempts > 1"), 200);
  const chats = Array.from({ length: 20 }, () => world.feishu.addGroup());
  onTestFinished(() => clearInterval(hurry));
  const count = (sql: string) =>
    expect.poll(() => world.store.value(`SELECT count(*) FROM ${sql}`), { timeout: 120_000, interval: 200 });
  await Promise.all(chats.flatMap((chat) => [1, 2, 3, 4, 5].map((n) => world.say(`@bot /write 文章${n}`, { chat }))));
  await count("outbox WHERE purpose = 'review' AND shown_at IS NOT NULL").toBe(100);
  const cards = world.feishu.messages().filter(({ buttons }) => buttons.includes("通过"));
  await Promise.all(cards.map((quote) => world.say("通过", { quote })));
  await count("deliveries WHERE state = 'sent'").toBe(100);
  await world.settled();
  expect(
    chats.map((chat) => [
      new Set(world.deliveries(chat).map(({ text }) => text)).size,
      world.fromBot(chat).length,
      world.files(chat).length,
    ]),
  ).toEqual(Array(20).fill([5, 20, 5]));
  expect(failures / calls).toBeGreaterThan(0.27);
});
