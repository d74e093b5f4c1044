import { describe, expect, onTestFinished, test, vi } from "vitest";
import { failOnce, isSend } from "../../support/faults.ts";
import { FILE, MENDED } from "../../support/model-server.ts";
import { APP_ID, startWorld, until, type World } from "../../support/world.ts";

const HOUR = 3_600_000;

async function withAdmin(options = {}) {
  const world = await startWorld(options);
  const admin = world.feishu.addPerson("管理员");
  world.store.run("INSERT INTO admins VALUES (?, ?, 0)", admin.openId, APP_ID);
  return { ...world, adminChat: world.feishu.directChat(admin) };
}

/** Skips the back-offs until the condition holds. */
function hurry<Value>(world: World, find: () => Value) {
  return until(() => {
    world.store.run("UPDATE outbox SET due_at = 0 WHERE state = 'pending' AND due_at > 0");
    return find();
  });
}

const attempts = (world: World) => world.store.value<number>("SELECT max(attempts) FROM outbox") ?? 0;

describe("one upload", () => {
  test("that keeps failing holds up only its own request, and the chat and the admins are told once", async () => {
    const world = await withAdmin();
    const recover = world.feishu.intercept(({ name }) => (name === "uploadFile" ? { code: 2200 } : undefined));
    await world.click(await world.write(), "通过");
    await world.say("@bot /show T9");
    await world.message("找不到任务 T9");
    await world.write("第二篇");

    await hurry(world, () => attempts(world) > 9);
    expect(world.store.value("SELECT count(*) FROM outbox WHERE purpose = 'alert'")).toBe(0);
    world.clock.skew = 120_000;
    const before = attempts(world);
    await hurry(world, () => attempts(world) > before + 2);
    await world.messageIn(world.adminChat, `T1 ${FILE}`, "2200");
    await world.message("暂时没能发出");
    const notices = world.fromBot().filter(({ text }) => text.includes("暂时没能发出"));
    expect(notices).toMatchObject([{ text: expect.stringContaining(`T1 ${FILE} 暂时没能发出（2200`) }]);
    expect(world.fromBot(world.adminChat)).toHaveLength(1);

    recover();
    await hurry(world, () => world.files().length > 0);
    await world.message("已交付");
    expect(world.files()).toEqual([[FILE, MENDED]]);
  });

  test("that hangs is passed, and is reported before it times out", async () => {
    const world = await withAdmin();
    failOnce(world, (name) => name === "uploadFile", { hang: true });
    await world.click(await world.write(), "通过");
    await until(() => world.feishu.calls.some(({ name }) => name === "uploadFile"));
    const realNow = performance.now.bind(performance);
    const clock = vi.spyOn(performance, "now").mockImplementation(() => realNow() + 6000);
    onTestFinished(() => clock.mockRestore());
    await world.say("@bot /show T1");
    await until(() => world.store.value("SELECT shown_at FROM outbox WHERE purpose = 'answer'"));
    clock.mockImplementation(() => realNow() + 130_000);
    await world.say("@bot /show T9");
    await world.message(`T1 ${FILE} 暂时没能发出（飞书没有响应）`);
    await world.messageIn(world.adminChat, "飞书没有响应");
    expect(world.feishu.calls.filter(({ name }) => name === "uploadFile")).toHaveLength(1);
  });
});

test("a clock set back an hour delays neither a paced message nor a retry, even over a restart", async () => {
  const world = await startWorld();
  for (let n = 1; n <= 5; n++) await world.say(`@bot /show T${n}`);
  await world.message("T5");
  world.clock.skew -= HOUR;
  expect(await world.ask("@bot /show T6")).toContain("T6");

  const failTwice = async (ref: string) => {
    failOnce(world, isSend, { code: 2200 }, { code: 2200 });
    await world.say(`@bot /show ${ref}`);
    await until(() => attempts(world) === 2 || world.fromBot().at(-1)?.text.includes(ref));
  };
  await failTwice("T7");
  world.clock.skew -= HOUR;
  await world.message("T7");

  await failTwice("T8");
  await world.bot().stop();
  world.clock.skew -= HOUR;
  await world.start();
  await world.message("T8");
  expect(world.fromBot()).toHaveLength(8);
});

test("a card that is locked by a click is edited a moment later, and stays rich", async () => {
  const world = await startWorld();
  const card = await world.write();
  await world.settled();
  const lock = { code: 230099, msg: "Failed to create card content, ext=ErrCode: 11310; ErrMsg: card action is lock;" };
  world.feishu.intercept(({ name, path }) => (name === "patch" && path.endsWith(card.id) ? locks.shift() : undefined));
  const locks = [lock, lock];
  await world.click(card, "通过");
  expect((await world.message("第 1 版 · 已通过")).id).toBe(card.id);
  expect([locks, world.store.values("SELECT DISTINCT form FROM outbox")]).toEqual([[], ["rich"]]);
});

test("the answer to a message that is set to vanish goes without the quote", async () => {
  const world = await startWorld();
  await world.feishu.say({ from: world.requester, text: "@bot /show T9", isVanishing: true });
  expect((await world.message("找不到任务 T9")).parentId).toBeUndefined();
});

describe("success with no message id", () => {
  const EMPTY = { code: 0, status: 200 };
  const review = (world: World) => world.store.get("SELECT * FROM outbox WHERE purpose = 'review'");

  test.for([true, false])("is not taken as sent (the history can be read: %s)", async (hasHistory) => {
    const world = await startWorld();
    if (!hasHistory) world.feishu.scopes.delete("im:message.group_msg");
    failOnce(world, (name) => name === "send", EMPTY, EMPTY, EMPTY);
    await world.say("@bot /write 产品介绍");
    await hurry(world, () => review(world)?.state === "sent");
    expect(review(world).messageId).toBe((await world.review()).id);
  });

  test("for a uuid that shows nothing, goes again under a new one", async () => {
    const world = await startWorld();
    let spent: unknown;
    world.feishu.intercept(({ name, body }) => {
      if (name === "send") spent ??= body.uuid;
      return name === "send" && body.uuid === spent ? EMPTY : undefined;
    });
    await world.say("@bot /write 产品介绍");
    await hurry(world, () => review(world)?.state === "sent");
    expect(world.fromBot().filter(({ buttons }) => buttons.includes("通过"))).toMatchObject([
      { id: review(world).messageId },
    ]);
  });
});

test("a failed run's pause is not stretched by a clock that is set back", async () => {
  let isBroken = true;
  const world = await startWorld({ script: () => (isBroken ? { status: 400, message: "bad request" } : undefined) });
  await world.say("@bot /write 产品介绍");
  await until(() => world.store.value("SELECT due_at FROM tasks"));
  await world.bot().stop();
  isBroken = false;
  world.clock.skew -= HOUR;
  await world.start();
  await world.review();
});
