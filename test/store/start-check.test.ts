import { closeSync, existsSync, openSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openStore } from "../../src/store/open.ts";
import { checkAtStart } from "../../src/store/start-check.ts";
import { runProgram } from "../support/program.ts";
import { tempFolder } from "../support/temp.ts";

/** The bulk is in a table that nothing reads at start-up. */
function largeHome() {
  const home = tempFolder();
  const path = join(home, "larkcrew.db");
  const store = openStore(path);
  store.db.exec("CREATE TABLE bulk (text)");
  store.transaction(() =>
    Array.from({ length: 3000 }, () => store.run("INSERT INTO bulk VALUES (?)", "x".repeat(1000))),
  );
  store.close();
  return { home, path };
}

test("a large database that is sound passes its check after the start", async () => {
  const { path } = largeHome();
  const store = openStore(path);
  await expect(checkAtStart(store)(new AbortController().signal)).resolves.toBeUndefined();
  expect(existsSync(`${path}.damaged`)).toBe(false);
  store.close();
});

test("damage in a large database stops the server after its start, and the next one before", async () => {
  const { home, path } = largeHome();
  const file = openSync(path, "r+");
  writeSync(file, Buffer.alloc(4096, 0xee), 0, 4096, statSync(path).size - 100 * 4096);
  closeSync(file);
  for (const hasStarted of [true, false]) {
    const { code, stdout, stderr } = await runProgram(["serve"], { LARKCREW_HOME: home, LARKCREW_PORT: "0" });
    expect([code, stdout.includes("http://"), stderr.includes("larkcrew restore")]).toEqual([1, hasStarted, true]);
  }
});
