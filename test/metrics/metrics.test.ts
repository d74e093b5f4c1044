import { expect, test } from "vitest";
import { failOnce, isSend } from "../support/faults.ts";
import { startWorld, until, type World } from "../support/world.ts";

const TOKEN = "a-token-for-the-scraper";
const env = { LARKCREW_METRICS_TOKEN: TOKEN };

const get = (world: World, authorization?: string) =>
  fetch(`${world.bot().url}/metrics`, { headers: authorization ? { authorization } : {} });

async function scrape(world: World) {
  const lines = (await (await get(world, `Bearer ${TOKEN}`)).text()).trimEnd().split("\n");
  for (const line of lines) expect(line).toMatch(/^(# HELP \w+ .+|# TYPE \w+ (counter|gauge)|\w+(\{.+\})? [\d.]+)$/);
  const samples = lines.filter((line) => !line.startsWith("#")).map((line) => line.split(" "));
  return Object.fromEntries(samples.map(([name, value]) => [name, Number(value)]));
}

test("there is no /metrics until a token is set, and then only that token opens it", async () => {
  const world = await startWorld();
  expect((await get(world, "Bearer ")).status).toBe(404);
  Object.assign(world.env, env);
  await world.restart();
  for (const wrong of [undefined, "Bearer ", "Bearer other", TOKEN, `Bearer ${TOKEN}x`])
    expect((await get(world, wrong)).status).toBe(401);
  const answer = await get(world, `Bearer ${TOKEN}`);
  expect([answer.status, answer.headers.get("content-type")]).toEqual([200, expect.stringContaining("version=0.0.4")]);
});

test("a request is counted once, however often it is scraped, and a restart resets only the counters", async () => {
  let release = () => {};
  const held = new Promise<undefined>((resolve) => (release = () => resolve(undefined)));
  const world = await startWorld({ env, script: () => held });
  await world.say("@bot /write 产品介绍");
  await until(() => world.model.requests.length > 0);
  expect(await scrape(world)).toMatchObject({ larkcrew_runs_live: 1, 'larkcrew_tasks{status="running"}': 1 });
  release();
  await world.say("通过", { quote: await world.review() });
  await world.message("已交付");
  await world.settled();

  await scrape(world);
  const after = await scrape(world);
  expect(after).toMatchObject({
    'larkcrew_tasks{status="running"}': 0,
    'larkcrew_tasks{status="done"}': 1,
    larkcrew_runs_live: 0,
    'larkcrew_runs_total{role="writer",outcome="completed"}': 1,
    'larkcrew_runs_total{role="reviewer",outcome="completed"}': 1,
    'larkcrew_tokens_total{role="writer",kind="input"}': 200,
    'larkcrew_tokens_total{role="reviewer",kind="output"}': 60,
    'larkcrew_deliveries_total{state="created"}': 1,
    'larkcrew_deliveries_total{state="sent"}': 1,
    larkcrew_inbox_depth: 0,
    larkcrew_outbox_depth: 0,
    larkcrew_outbox_oldest_seconds: 0,
    larkcrew_feishu_connected: 1,
  });
  expect(after.larkcrew_feishu_month_calls).toBeGreaterThanOrEqual(world.fromBot().length);
  expect(after.process_resident_memory_bytes).toBeGreaterThan(after.nodejs_heap_size_used_bytes);

  await world.restart();
  expect(await scrape(world)).toMatchObject({
    'larkcrew_tasks{status="done"}': 1,
    'larkcrew_deliveries_total{state="sent"}': 0,
  });
});

test("messages that Feishu will not take show as depth and age, or as failed", async () => {
  const world = await startWorld({ env });
  failOnce(world, isSend, { code: 230022 });
  await world.ask("@bot /show T1");
  world.feishu.intercept(({ name }) => (isSend(name) ? { code: 2200, status: 500 } : undefined));
  await world.say("@bot /show T2");
  await until(() => world.store.value("SELECT 1 FROM outbox WHERE state = 'pending' AND attempts > 0"));
  world.clock.skew += 600_000;
  const stuck = await scrape(world);
  expect(stuck).toMatchObject({ larkcrew_outbox_depth: 1, larkcrew_outbox_failed: 1 });
  expect(stuck.larkcrew_outbox_oldest_seconds).toBeGreaterThanOrEqual(600);
});
