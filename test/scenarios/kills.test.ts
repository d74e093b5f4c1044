import { expect, test } from "vitest";
import { FILE, forever, MENDED, PRICE, relayCrew } from "../support/model-server.ts";
import { startWorld, until, type World } from "../support/world.ts";

/** Plays the story, calling `after` as each of its six steps ends. Agents wait there, so no step is overrun. */
async function playStory(world: World, after: (step: number) => Promise<unknown>) {
  let allowed = 0;
  world.model.script = async ({ isReview }) => void (await until(() => allowed > Number(isReview)));

  await world.say("@bot /write 产品介绍");
  await after(1);
  allowed = 1;
  await until(() => world.status() === "review");
  await after(2);
  allowed = 2;
  await until(() => world.comments().length === 2);
  await after(3);
  const first = await world.review("T1", 1);
  await after(4);
  await world.say("驳回：要写上价格", { quote: first });
  await after(5);
  await world.say("通过", { quote: await world.review("T1", 2) });
  await after(6);
  await world.message("已交付");
  await world.settled();
}

function expectEachThingOnce(world: World) {
  expect(world.deliveries()).toHaveLength(1);
  expect(world.files()).toEqual([[FILE, MENDED + PRICE]]);
  expect(Object.values(world.archived())).toEqual([MENDED + PRICE]);
  expect(world.fromBot()).toHaveLength(5);
  expect(world.store.value("SELECT count(*) FROM tasks")).toBe(1);
  expect(world.comments().filter((comment) => comment.startsWith("rejection"))).toEqual(["rejection: 要写上价格"]);
}

test.for([1, 2, 3, 4, 5, 6])("killed after step %i, it still delivers exactly once", async (killAfter) => {
  const world = await startWorld({ built: true });
  await playStory(world, async (step) => step === killAfter && world.restart());
  expectEachThingOnce(world);
});

test.for([
  [1, "live card"],
  [2, "first review card"],
  [3, "second review card"],
  [4, "delivery card"],
  [5, "file"],
] as const)("killed between Feishu accepting message %i, the %s, and our recording it", async ([nth]) => {
  const world = await startWorld({ built: true });
  let sends = 0;
  let restarted: Promise<unknown> | undefined;
  world.feishu.intercept(({ name }) => {
    if ((name !== "send" && name !== "reply") || ++sends !== nth) return undefined;
    const afterAccepting = async () => {
      await world.bot().kill();
      restarted = world.start();
    };
    return { afterAccepting, loseAnswer: true };
  });
  await playStory(world, async () => {});
  await restarted;
  expect(restarted).toBeDefined();
  expect(sends).toBe(6);
  expectEachThingOnce(world);
});

test("a dead predecessor's run is taken up at once, with its files, and costs no attempt", async () => {
  const world = await startWorld({
    built: true,
    config: { limits: { failed_runs: 1 } },
    script: ({ step }) => (step === 1 ? forever() : undefined),
  });
  await world.say("@bot /write 产品介绍");
  await until(() => world.model.requests.length === 2);
  await world.bot().kill();
  // The lease would keep anyone else waiting for a day.
  world.store.run("UPDATE runs SET lease_until = lease_until + 86400000");
  world.model.script = ({ isReview }) =>
    isReview ? undefined : { calls: [["kanban_complete", { summary: "接着上次的" }]] };
  await world.start();
  expect((await world.review()).text).toContain("轻快的团队笔记");
  expect(world.store.values("SELECT outcome FROM runs")).toEqual(["crashed", "completed", "completed"]);
});

test("SIGTERM in mid-run exits cleanly and leaves the task ready", async () => {
  const world = await startWorld({ built: true, script: forever });
  await world.say("@bot /write 产品介绍");
  await until(() => world.model.requests.length === 1);
  expect(await world.bot().stop()).toBe(0);
  expect([world.status(), world.store.value("SELECT outcome FROM runs")]).toEqual(["ready", "interrupted"]);
});

test("a message that comes again after a restart, under a new event id, makes no second task", async () => {
  const world = await startWorld({ built: true });
  const command = await world.say("@bot /write 产品介绍");
  await world.restart();
  expect(await world.feishu.redeliver(command.id)).toBe(200);
  await world.review();
  await world.settled();
  expect(world.store.value("SELECT count(*) FROM tasks")).toBe(1);
});

test("a tweak that comes between a death and the next run is not passed over by the hand-in that was saved", async () => {
  const world = await startWorld({ built: true, config: { concurrency: 1 }, script: relayCrew });
  const card = await world.write();
  world.model.script = forever;
  await world.ask("改 甲", { quote: card });
  await until(() => world.status() === "running");
  await world.ask("@bot /create 急事 --assignee writer --priority 90");
  await world.bot().kill();
  // As if it had died just after saving the model's last reply.
  const handIn = { type: "tool-call", toolCallId: "c", toolName: "kanban_complete", input: { summary: "只改了甲" } };
  world.store.insert("steps", {
    run_id: world.store.value("SELECT run_id FROM tasks WHERE id = 1"),
    messages_json: [
      { role: "user", content: "# Task T1" },
      { role: "assistant", content: [handIn] },
    ],
    state_json: { isFirst: true, heard: { commentId: 0, noteIds: [], attachmentId: 0, fields: [] } },
    created_at: Date.now(),
  });
  await world.start();
  await world.ask("改 乙", { quote: card });
  world.model.script = relayCrew;
  await world.ask("@bot /cancel T2");
  expect((await world.review("T1", 2)).text).not.toContain("只改了甲");
  expect(world.model.requests.findLast(({ isReview }) => !isReview)?.brief).toMatch(/^## Changes.*\n.*乙\n.*甲/);
});
