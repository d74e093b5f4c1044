import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { DAY_MS } from "../../src/base/time.ts";
import type { Board } from "../../src/board/board.ts";
import { prune } from "../../src/upkeep/prune.ts";
import { call, relayCrew, type Script } from "../support/model-server.ts";
import { planning, step, TWO_STEPS, withObligingPlanner } from "../support/planner.ts";
import { startWorld, until, type World } from "../support/world.ts";

/** Work with 问 in its title asks once, and work with 严 never passes the reviewer agent. */
const crew: Script = withObligingPlanner((asked) => {
  const { brief, isReview, task } = asked;
  if (isReview && brief.includes("严")) return call("kanban_request_changes", { reason: "不行" });
  const asks = !isReview && brief.includes("问色") && !brief.includes("(answer)");
  return asks ? call("kanban_block", { reason: `${task} 用什么颜色？` }) : relayCrew(asked);
});

const sideThreads = (world: World) => world.store.value("SELECT count(*) FROM settings WHERE key LIKE 'side_thread:%'");
const question = (world: World, ref: string, chat = world.feishu.group) =>
  world.messageIn(chat, `${ref} 用什么颜色`, "有个问题");

describe("a thread on a review card", () => {
  async function rejectedInThread() {
    const world = await startWorld({ script: crew });
    const first = await world.write();
    const rejection = await world.say("驳回 要写上价格", { inThread: first.id });
    return { world, inThread: first.id, first, rejection, second: await world.review("T1", 2) };
  }

  test("gets the next version and approves it; the result goes to the chat, and the thread is forgotten", async () => {
    const { world, inThread, rejection, second } = await rejectedInThread();
    expect(second.threadId).toBe(rejection.threadId);
    await world.restart();
    await world.say("通过", { inThread });
    expect((await world.message("交付 · 第 2 版")).threadId).toBeUndefined();
    await world.settled();
    expect(sideThreads(world)).toBe(0);
  });

  test("approves no version that appeared after the words were written", async () => {
    const { world, inThread, rejection } = await rejectedInThread();
    for (const words of ["通过", "@bot 通过 T1"])
      expect(await world.ask(words, { inThread, createTime: rejection.createTime })).toContain("第 2 版");
    expect(world.status()).toBe("review");
  });

  test("approves no version that was shown outside it", async () => {
    const { world, inThread } = await rejectedInThread();
    await world.say("@bot 驳回 T1 再短一点");
    expect((await world.review("T1", 3)).threadId).toBeUndefined();
    for (const words of ["通过", "@bot 通过 T1"]) expect(await world.ask(words, { inThread })).toContain("第 3 版");

    await world.write("乙", { inThread });
    await world.say("通过", { inThread });
    await world.message("T2", "已交付");
    expect(await world.ask("通过", { inThread })).toContain("没有生效");
    expect(world.status()).toBe("review");
  });

  test("follows buttons too, and is forgotten when the work is cancelled", async () => {
    const { world, second } = await rejectedInThread();
    await world.click(second, "驳回", { reason: "再短一点" });
    expect((await world.review("T1", 3)).threadId).toBe(second.threadId);
    await world.ask("@bot /cancel T1");
    expect(sideThreads(world)).toBe(0);
  });

  test("gets the version that words to the planner asked for", async () => {
    const world = await startWorld({ script: crew });
    const remark = await world.say("@bot 标题太长了", { inThread: (await world.write()).id });
    expect((await world.review("T1", 2)).threadId).toBe(remark.threadId);
  });

  test("gives way to the chat when the message that led into it is recalled", async () => {
    const { world, inThread, rejection } = await rejectedInThread();
    await world.feishu.recall(rejection.id);
    await world.cli("kanban", "request-changes", "T1", "再短一点");
    expect((await world.review("T1", 3)).threadId).toBeUndefined();
    await world.ask("通过", { inThread });
    expect(world.status()).toBe("review");
  });

  test("still sends back and approves work whose messages were pruned", async () => {
    const { world, inThread, second } = await rejectedInThread();
    await world.click(second, "通过");
    await world.settled();
    world.clock.skew += 100 * DAY_MS;
    await prune({ store: world.store, now: world.clock.now } as Board);
    await world.say("驳回 价格变了", { inThread });
    expect((await world.review("T1", 3)).threadId).toBe(second.threadId);
    await world.say("通过", { inThread });
    await world.message("交付 · 第 3 版");
  });

  test("asks which, when other work waits in it too", async () => {
    const world = await startWorld({ script: crew });
    const inThread = (await world.write("甲")).id;
    await world.write("乙", { inThread });
    expect(await world.ask("通过", { inThread })).toMatch(/你要通过哪个？\nT1 甲\nT2 乙/);
    await world.say("@bot T2", { inThread });
    await world.message("T2", "已交付");
    expect(world.status(1)).toBe("review");
  });

  test("asks which, when the root came privately from another chat", async () => {
    const world = await startWorld({ script: crew });
    const from = world.feishu.addPerson("老板");
    const chat = world.feishu.directChat(from);
    await world.ask("@bot /reviewers @老板");
    world.feishu.leave(world.feishu.group, from);
    await world.write("甲");
    const inThread = (await world.review("T1", 1, chat)).id;
    await world.write("乙", { chat, from, inThread });
    expect(await world.ask("通过", { chat, from, inThread })).toContain("你要通过哪个");
  });
});

describe("a question", () => {
  test("is answered in its own topic, whichever was asked last, and by a colleague only with an @", async () => {
    const world = await startWorld({ script: crew });
    const chat = world.feishu.addGroup({ threads: true });
    const from = world.colleague;
    await world.say("大家好", { chat });
    const first = await world.say("@bot /write 问色甲", { chat });
    expect((await question(world, "T1", chat)).text).toContain("「@Larkcrew 你的回答」");
    const second = await world.say("@bot /write 问色乙", { chat });
    await question(world, "T2", chat);
    await world.ask("@同事 你知道吗", { inThread: first.id });
    await world.ask("我也不清楚", { inThread: second.id, from });
    expect([world.status(1), world.status(2)]).toEqual(["blocked", "blocked"]);

    await world.ask("红色", { inThread: first.id });
    await world.ask("@bot 蓝色", { inThread: second.id, from });
    await world.settled();
    expect([world.comments(1), world.comments(2)]).toEqual([
      expect.arrayContaining(["answer: 红色"]),
      expect.arrayContaining(["answer: 蓝色"]),
    ]);
  });

  test("is not answered by talk in a thread on its card, and the review follows the answer there", async () => {
    const world = await startWorld({ script: crew });
    await world.say("@bot /write 问色");
    const inThread = (await question(world, "T1")).id;
    await world.ask("@同事 你知道吗", { inThread });
    await world.ask("我也不清楚，等我问问", { inThread, from: world.colleague });
    expect(world.status()).toBe("blocked");
    const answer = await world.say("红色", { inThread });
    expect((await world.review()).threadId).toBe(answer.threadId);
  });

  test("stays open in a direct chat after a later one is answered, and 继续 can answer it", async () => {
    const world = await startWorld({ script: crew });
    const chat = world.feishu.directChat(world.requester);
    for (const ref of ["T1", "T2"]) {
      await world.say(`/write 问色 ${ref.at(-1)} 号`, { chat });
      await question(world, ref, chat);
    }
    expect(await world.ask("回答 红色", { chat })).toContain("哪一个");
    await world.ask("回答 T2 蓝色", { chat });
    await world.ask("/resume", { chat });
    expect(world.status(1)).toBe("blocked");
    expect(await world.ask("继续", { chat })).toContain("已作为对 T1 那个问题的回答");
    expect(world.comments(1)).toContain("answer: 继续");
  });

  test("of a paused plan leaves 继续 to lift the pause", async () => {
    const world = await startWorld({ script: crew });
    const chat = world.feishu.directChat(world.requester);
    await world.say("/flow serial 问色", { chat });
    await question(world, "T1", chat);
    await world.ask("暂停", { chat });
    await world.ask("继续", { chat });
    expect([world.store.value("SELECT status FROM plans"), world.status()]).toEqual(["active", "blocked"]);
  });
});

describe("in a topic", () => {
  async function topic(words: string) {
    const world = await startWorld({ script: crew, config: { plans: { resume_cron: "* * * * * *" } } });
    const chat = world.feishu.addGroup({ threads: true });
    return { world, chat, inThread: (await world.say(words, { chat })).id };
  }

  test("通过 after three rejections puts the work before people, and does not deliver it", async () => {
    const { world, chat, inThread } = await topic("@bot /write 严");
    await world.messageIn(chat, "需要你处理");
    await world.ask("通过", { inThread });
    expect(world.status()).toBe("blocked");
    await world.say("@bot 通过", { inThread });
    await world.review("T1", 1, chat);
    expect(world.deliveries(chat)).toEqual([]);
  });

  test("继续 lifts a plan's blocker, and talk or a verdict does not", async () => {
    const { world, chat, inThread } = await topic("@bot /flow serial 甲");
    await world.review("P1", 1, chat);
    await world.settled();
    const { folder } = JSON.parse((await world.cli("plan", "show", "P1", "--json")).stdout);
    appendFileSync(join(folder, "journal.ndjson"), '{"someone": "else"}\n');
    await world.say("@bot /comment T1 备注", { inThread });
    await world.messageIn(chat, "这个计划已停下");
    const blockers = () => world.store.value("SELECT count(blocker_json) FROM plans");
    world.model.script = planning(() => ({ text: "好" }));
    for (const words of ["我看看", "@bot 驳回 太长"]) await world.ask(words, { inThread });
    expect([blockers(), world.store.value("SELECT state FROM rounds")]).toEqual([1, "rejected"]);
    await world.say("@bot 继续", { inThread });
    await world.review("P1", 2, chat);
  });

  test("a command with no id is for the request that is still open", async () => {
    const { world, chat, inThread } = await topic("@bot /write 甲");
    await world.click(await world.review("T1", 1, chat), "通过");
    await world.write("乙", { chat, inThread });
    await world.ask("@bot /cancel", { inThread });
    expect([world.status(1), world.status(2)]).toEqual(["done", "cancelled"]);
  });

  test("a schedule is paused and resumed, and /cancel is for its work once it has some", async () => {
    const { world, chat, inThread } = await topic("@bot /every 每天 9:00 /write 日报");
    await world.answered();
    expect(await world.ask("@bot 暂停", { inThread })).toContain("S1 已暂停");
    expect(await world.ask("@bot 继续", { inThread })).toContain("S1 已恢复");
    world.clock.skew += DAY_MS;
    await world.review("T1", 1, chat);
    await world.ask("@bot /cancel", { inThread });
    expect([world.status(), world.store.value("SELECT count(removed_at) FROM schedules")]).toEqual(["cancelled", 0]);
  });
});

test("the planner is answered in a thread on its card, by a colleague only with an @, and goes on there", async () => {
  const world = await startWorld({
    script: planning(({ brief }) => {
      if (!brief.includes("云雀")) return call("kanban_block", { reason: "哪个产品？" });
      const more = brief.includes("加海报") ? [step("海报", "designer")] : [];
      return call("propose_plan", { ...TWO_STEPS, tasks: [...TWO_STEPS.tasks, ...more] });
    }),
  });
  const from = world.colleague;
  await world.say("@bot /plan 发布会");
  const inThread = (await world.message("哪个产品")).id;
  await world.ask("是麻雀吧", { inThread, from });
  await world.settled();
  expect(world.model.requests).toHaveLength(1);
  const answer = await world.say("@bot 云雀", { inThread, from });
  expect((await world.message("计划草稿")).threadId).toBe(answer.threadId);
  await world.say("@bot 再加海报", { inThread });
  expect((await world.message("草稿已更新")).threadId).toBe(answer.threadId);
  await world.say("开始", { inThread });
  await until(() => world.store.value("SELECT 1 FROM plans WHERE status = 'active'"));
});
