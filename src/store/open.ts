import { mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import type BetterSqlite3 from "better-sqlite3";
import { migrations } from "./migrations.ts";
import { Refusal } from "./refusal.ts";
import { Store } from "./store.ts";

// `require` skips the scan for named exports, which every CLI call would pay for.
const Sqlite = createRequire(import.meta.url)("better-sqlite3") as typeof BetterSqlite3;

export function openStore(path: string): Store {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const db = new Sqlite(path);
  try {
    db.pragma("journal_mode = WAL");
    db.pragma("synchronous = FULL");
    db.pragma("foreign_keys = ON");
    migrate(db, path);
    return new Store(db);
  } catch (error) {
    db.close();
    const isDamaged = /^SQLITE_(NOTADB|CORRUPT)/.test(sqliteCode(error) ?? "");
    throw isDamaged ? new Refusal("database_damaged", { path }) : error;
  }
}

function migrate(db: BetterSqlite3.Database, path: string): void {
  const version = (): number => db.pragma("user_version", { simple: true }) as number;
  if (version() > migrations.length) {
    throw new Refusal("database_newer", { path, found: version(), known: migrations.length });
  }
  if (version() === migrations.length) return;
  db.transaction(() => {
    // Read again under the write lock: another process may have migrated meanwhile.
    for (const sql of migrations.slice(version())) db.exec(sql);
    db.pragma(`user_version = ${migrations.length}`);
  }).immediate();
}

/**
 * Takes a lock that the operating system drops when its holder dies, so it is never stale.
 * Returns the release, or `undefined` while another process holds it.
 */
export function tryLock(path: string): (() => void) | undefined {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const db = new Sqlite(path, { timeout: 0 });
  try {
    db.exec("BEGIN EXCLUSIVE");
    return () => db.close();
  } catch (error) {
    db.close();
    if (sqliteCode(error) === "SQLITE_BUSY") return undefined;
    throw error;
  }
}

/** True for trouble with the disk or the lock, where the same work may succeed later. */
export function isStorageFault(error: unknown): boolean {
  const code = error instanceof Error && "code" in error ? String(error.code) : "";
  return /^(SQLITE_(BUSY|LOCKED|FULL|IOERR|NOMEM|READONLY|CANTOPEN)|ENOSPC|EDQUOT|EMFILE|EIO)/.test(code);
}

function sqliteCode(error: unknown): string | undefined {
  return error instanceof Sqlite.SqliteError ? error.code : undefined;
}
