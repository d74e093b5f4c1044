import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { openStore } from "../../src/store/open.ts";
import { tempFolder } from "../support/temp.ts";

const LARGE = "x".repeat(100_000);

function fullStore() {
  const store = openStore(join(tempFolder(), "larkcrew.db"));
  onTestFinished(() => store.close());
  store.db.pragma(`max_page_count = ${store.value("PRAGMA page_count")}`);
  return store;
}

test("a full database counts as recovered only once it has room, and then wakes its listeners", async () => {
  const store = fullStore();
  let wakes = 0;
  store.onCommit(() => wakes++);
  expect(() => store.saveSetting("large", LARGE)).toThrow("full");
  await sleep(1200);
  expect(wakes).toBe(0);
  store.db.pragma("max_page_count = 100000");
  await expect.poll(() => wakes).toBe(1);
  expect([store.values("SELECT key FROM settings"), store.value("PRAGMA busy_timeout")]).toEqual([[], 5000]);
});

test("when a full database undoes a transaction, a caller that goes on commits no half of it", () => {
  const store = fullStore();
  const work = () => {
    store.saveSetting("before", 1);
    expect(() => store.saveSetting("large", LARGE)).toThrow("full");
    store.saveSetting("after", 1);
  };
  expect(() => store.transaction(work)).toThrow("full");
  expect(store.values("SELECT key FROM settings")).toEqual([]);
});
