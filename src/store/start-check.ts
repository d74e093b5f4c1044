import { execFile } from "node:child_process";
import { existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { promisify } from "node:util";
import { Refusal } from "../base/refusal.ts";
import { checkIntact } from "./open.ts";
import type { Store } from "./store.ts";

/** Up to this size, reading every page costs less than starting a process to do it. */
const SMALL_BYTES = 2 * 2 ** 20;

/** A process and not a thread, because a thread cannot be stopped in the middle of SQLite's check. */
const CHECK = `
  const [driver, path] = process.argv.slice(1);
  require("node:os").setPriority(19);
  try {
    console.log(new (require(driver))(path, { readonly: true }).pragma("quick_check(1)", { simple: true }));
  } catch (error) {
    if (!/^SQLITE_(NOTADB|CORRUPT)/.test(error.code)) throw error;
  }`;

/**
 * Checks the database's pages for a server that is starting. A small database is checked at once, and so is one that
 * failed last time, so that a restart writes no more to it. Any other is checked by the returned function, which is
 * for after the start and rejects with `database_damaged`.
 */
export function checkAtStart(store: Store): (signal: AbortSignal) => Promise<void> {
  const path = store.db.name;
  const marker = `${path}.damaged`;
  if (existsSync(marker) || statSync(path).size <= SMALL_BYTES) {
    checkIntact(store);
    rmSync(marker, { force: true });
    return async () => {};
  }
  return async (signal) => {
    const driver = createRequire(import.meta.url).resolve("better-sqlite3");
    const { stdout } = await promisify(execFile)(process.execPath, ["-e", CHECK, driver, path], { signal, env: {} });
    if (stdout.trim() === "ok") return;
    writeFileSync(marker, stdout);
    throw new Refusal("database_damaged", { path });
  };
}
