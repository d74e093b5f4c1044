import { closeSync, mkdirSync, openSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import type { z } from "zod";

/** Records of one kind, read from memory in the order of their first writing, and written through to the store. */
export interface Table<T> {
  get(id: string): T | undefined;
  all(): T[];
  set(id: string, record: T): T;
  delete(id: string): void;
}

/** The local Feishu's own disk. Without a folder it lives in memory. */
export class Store {
  readonly #db: Database.Database;

  constructor(folder?: string) {
    this.#db = new Database(folder === undefined ? ":memory:" : createPrivateFile(folder));
    // Enough to survive a killed process. The bot's own database is the one that must survive a power cut.
    this.#db.pragma("journal_mode = WAL");
    this.#db.pragma("synchronous = NORMAL");
    this.#db.exec(`
      CREATE TABLE IF NOT EXISTS records (kind TEXT, id TEXT, json TEXT NOT NULL, PRIMARY KEY (kind, id));
      CREATE TABLE IF NOT EXISTS blobs (id TEXT PRIMARY KEY, bytes BLOB NOT NULL);
    `);
  }

  table<T>(kind: string, schema: z.ZodType<T>): Table<T> {
    const rows = this.#db
      .prepare<[string], { id: string; json: string }>("SELECT id, json FROM records WHERE kind = ? ORDER BY rowid")
      .all(kind);
    const records = new Map(rows.map((row) => [row.id, schema.parse(JSON.parse(row.json))]));
    const write = this.#db.prepare(
      "INSERT INTO records VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET json = excluded.json",
    );
    const remove = this.#db.prepare("DELETE FROM records WHERE kind = ? AND id = ?");
    return {
      get: (id) => records.get(id),
      all: () => [...records.values()],
      set: (id, record) => {
        write.run(kind, id, JSON.stringify(record));
        records.set(id, record);
        return record;
      },
      delete: (id) => {
        remove.run(kind, id);
        records.delete(id);
      },
    };
  }

  writeBlob(id: string, bytes: Buffer): void {
    this.#db.prepare("INSERT INTO blobs VALUES (?, ?)").run(id, bytes);
  }

  readBlob(id: string): Buffer {
    const row = this.#db.prepare<[string], { bytes: Buffer }>("SELECT bytes FROM blobs WHERE id = ?").get(id);
    if (!row) throw new Error(`The playground has lost the bytes of ${id}`);
    return row.bytes;
  }

  transaction<T>(work: () => T): T {
    return this.#db.transaction(work)();
  }

  close(): void {
    this.#db.close();
  }
}

/** SQLite gives its journal files the permissions of the database. */
function createPrivateFile(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const file = join(folder, "playground.db");
  closeSync(openSync(file, "a", 0o600));
  return file;
}
