import { expect, test } from "vitest";
import { prune } from "../../src/upkeep/prune.ts";
import { startWorld } from "../support/world.ts";

const DAY = 86_400_000;

test("old rows go, but none inside the dedupe window, of open work, or of the audit trail", async () => {
  const world = await startWorld();
  await world.click(await world.write("旧的"), "通过");
  const delivery = await world.message("T1", "交付 · 第 1 版");
  const open = await world.write("还开着");
  await world.ask("@bot /help");
  await world.settled();
  const count = (rows: string) => world.store.value<number>(`SELECT count(*) FROM ${rows}`);
  const counts = (...tables: string[]) => tables.map(count);
  const pruneAfter = (days: number) => prune({ store: world.store, now: () => Date.now() + days * DAY } as never);
  const [prunable, audit] = [
    counts("inbox", "outbox", "steps"),
    counts("events", "comments", "runs", "versions", "verdicts"),
  ];

  await pruneAfter(29);
  expect(counts("inbox", "outbox", "steps")).toEqual(prunable);
  await pruneAfter(91);
  expect(counts("events", "comments", "runs", "versions", "verdicts")).toEqual(audit);
  expect(counts("inbox", "outbox WHERE content_json ->> 'type' = 'card' AND request_id IS NOT 2")).toEqual([0, 0]);
  expect(world.store.values("SELECT DISTINCT task_id FROM steps JOIN runs ON runs.id = run_id")).toEqual([2]);

  await world.click(open, "通过");
  await world.message("T2", "已交付");
  await world.say("驳回 要写上价格", { quote: delivery });
  await world.review("T1", 2);
});
