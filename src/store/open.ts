import { existsSync, mkdirSync, rmSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type BetterSqlite3 from "better-sqlite3";
import type { Home } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { backupName, backupsOf, makeBackup } from "./backup.ts";
import { migrations } from "./migrations.ts";
import { Store } from "./store.ts";

// `require` skips the scan for named exports, which every CLI call would pay for.
const Sqlite = createRequire(import.meta.url)("better-sqlite3") as typeof BetterSqlite3;

const BACKUPS_OF_A_FORMAT = 3;

export interface Opening {
  beforeMigrating?: (db: BetterSqlite3.Database, version: number) => void;
  steps?: readonly string[];
  /** Opens the database without migrating it. */
  isReadOnly?: boolean;
}

export function openStore(path: string, opening: Opening = {}): Store {
  if (opening.isReadOnly) return new Store(connect(path, { readonly: true }));
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const db = connect(path);
  try {
    db.pragma("journal_mode = WAL");
    db.pragma("synchronous = FULL");
    db.pragma("foreign_keys = ON");
    // 16 MB. A page that is written again and again is then copied back a quarter as often.
    db.pragma("wal_autocheckpoint = 4000");
    // 4 MB, so that memory does not grow with the board. The system's own cache holds the rest.
    db.pragma("cache_size = -4000");
    // Keeps the journals of nested transactions out of temporary files.
    db.pragma("temp_store = MEMORY");
    migrate(db, path, opening);
    return new Store(db);
  } catch (error) {
    db.close();
    throw isDamage(error) ? new Refusal("database_damaged", { path }) : error;
  }
}

/** Backs the database up before a migration, and never starts an empty one in a home that has had work in it. */
export function openHomeStore(home: Home, steps?: readonly string[]): Store {
  const isLost = (): boolean => existsSync(home.objects) || backupsOf(home).length > 0;
  const lost = (): Refusal => new Refusal("database_missing", { path: home.database, home: home.root });
  if (!statSync(home.database, { throwIfNoEntry: false })?.size && isLost()) throw lost();
  return openStore(home.database, {
    steps,
    beforeMigrating(db, version) {
      if (version === 0 && isLost()) throw lost();
      const kind = `format-${version}`;
      const target = join(home.backups, backupName(kind, Date.now()));
      // Another process that starts in the same second makes the same backup.
      if (version === 0 || existsSync(target)) return;
      makeBackup(db, home, target);
      // A migration that fails is tried again at every restart, and must not fill the disk.
      for (const path of backupsOf(home, kind).slice(0, -BACKUPS_OF_A_FORMAT))
        rmSync(path, { recursive: true, force: true });
    },
  });
}

/** Reads every page, which opening does not. */
export function checkIntact({ db }: Store): void {
  const read = (): unknown => {
    try {
      return db.pragma("quick_check(1)", { simple: true });
    } catch (error) {
      if (isDamage(error)) return undefined;
      throw error;
    }
  };
  if (read() !== "ok") throw new Refusal("database_damaged", { path: db.name });
}

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(NOTADB|CORRUPT)/.test(sqliteCode(error) ?? "");
}

/** The first connection loads SQLite's binary, which is missing if npm blocked its script, and fits one Node major. */
function connect(path: string, options?: BetterSqlite3.Options): BetterSqlite3.Database {
  try {
    return new Sqlite(path, options);
  } catch (error) {
    // `tries` lists the paths at which the binary was looked for.
    const isUnbuilt =
      error instanceof Error && ("tries" in error || ("code" in error && error.code === "ERR_DLOPEN_FAILED"));
    if (!isUnbuilt) throw error;
    const folder = join(createRequire(import.meta.url).resolve("better-sqlite3/package.json"), "../../..");
    throw new Refusal("sqlite_unbuilt", { folder, node: process.version });
  }
}

function migrate(db: BetterSqlite3.Database, path: string, { steps = migrations, beforeMigrating }: Opening): void {
  const version = (): number => db.pragma("user_version", { simple: true }) as number;
  const found = version();
  if (found > steps.length) throw new Refusal("database_newer", { path, found, known: steps.length });
  if (found === steps.length) return;
  beforeMigrating?.(db, found);
  db.transaction(() => {
    // Read again under the write lock: another process may have migrated meanwhile.
    for (const sql of steps.slice(version())) db.exec(sql);
    db.pragma(`user_version = ${steps.length}`);
  }).immediate();
}

/**
 * Takes a lock that the operating system drops when its holder dies, so it is never stale.
 * Returns the release, or `undefined` while another process holds it.
 */
export function tryLock(path: string): (() => void) | undefined {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const db = connect(path, { timeout: 0 });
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
