import { expect, test } from "vitest";
import { forever, relayCrew } from "../support/model-server.ts";
import { serve } from "../support/program.ts";
import { startWorld, until } from "../support/world.ts";

/** Holds every agent until released, so that the line forms first. */
async function worldWithLine(config: object) {
  const gate = { isOpen: false };
  const world = await startWorld({
    config,
    script: async (asked) => (await until(() => gate.isOpen)) && relayCrew(asked),
  });
  const order = () => world.model.requests.filter(({ isReview }) => !isReview).map(({ task }) => task);
  return { world, gate, order };
}

test("higher priority goes first, then the oldest; the default is 50", async () => {
  const { world, gate, order } = await worldWithLine({ concurrency: 1 });
  for (const flags of ["", "--priority 49", "", "--priority 51", ""])
    await world.say(`@bot /create 甲 --assignee 墨客 ${flags}`);
  await until(() => world.status(5));
  gate.isOpen = true;
  await until(() => order().length === 5);
  expect(order()).toEqual(["T1", "T4", "T3", "T5", "T2"]);
});

test("a busy chat cannot starve another, whatever its priorities", async () => {
  const { world, gate, order } = await worldWithLine({ concurrency: 1 });
  for (let n = 0; n < 4; n++) await world.say("@bot /create 甲 --assignee 墨客 --priority 99");
  await world.say("@bot /write 乙", { chat: world.feishu.addGroup() });
  await until(() => world.status(5));
  gate.isOpen = true;
  await until(() => order().length === 5);
  expect(order().slice(0, 2)).toEqual(["T1", "T5"]);
});

test("a role at its cap lets other roles by, up to the global cap", async () => {
  const world = await startWorld({ config: { concurrency: 3, role_concurrency: { 铁匠: 1 } }, script: forever });
  for (const command of ["code", "code", "write", "write", "write"]) await world.ask(`@bot /${command} 甲`);
  expect(world.store.values("SELECT status FROM tasks ORDER BY id")).toEqual([
    "running",
    "ready",
    "running",
    "running",
    "ready",
  ]);
});

test("a scheduled task starts when its time comes, and not before", async () => {
  const world = await startWorld({ config: { plans: { resume_cron: "* * * * * *" } } });
  await world.ask("@bot /create 甲 --assignee 墨客 --triage");
  expect(await world.ask("@bot /kanban schedule T1 --at 明天 9:00")).toMatch(
    /^T1 {2}已排期 {2}\d{4}-\d\d-\d\d 09:00 周. 开始$/,
  );
  await world.settled();
  expect(world.model.requests).toEqual([]);
  world.clock.skew = 48 * 60 * 60_000;
  await world.review();
});

test("work of an earlier app says so in show, serve and doctor, and goes on once its chat is heard from", async () => {
  const world = await startWorld({ built: true, config: { plans: { resume_cron: "* * * * * *" } } });
  await world.ask("@bot /create 甲 --assignee 墨客 --triage");
  await world.bot().stop();
  world.store.run("UPDATE chats SET app_id = 'cli_earlier'");
  await world.cli("kanban", "unblock", "T1");
  const way = /cli_earlier.*拉进原来的群/s;
  expect((await world.cli("kanban", "show", "T1")).stdout).toMatch(way);
  expect((await world.cli("doctor")).stdout).toMatch(/1 个未完成的需求.*cli_earlier.*T1.*拉进原来的群/s);
  const server = await serve({ ...world.env });
  await until(() => way.test(server.output.stdout));
  await server.signal("SIGTERM");

  await world.start();
  expect(world.status()).toBe("ready");
  await world.say("@bot /help");
  await world.review();
});
