import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "better-sqlite3";

const PROBE_EVERY_MS = 500;
/** A full database still takes small writes, where its pages have gaps. */
const PROBE_BYTES = 256 * 1024;

/** Waits out a locked database or a full disk, without holding up the process. */
export class Recovery {
  readonly #db: Database;
  readonly #onRecovered: () => void;
  #probing: Promise<void> | undefined;

  constructor(db: Database, onRecovered: () => void) {
    this.#db = db;
    this.#onRecovered = onRecovered;
  }

  /** Resolves after a pause, once a write has gone through or the database is closed. */
  wait(): Promise<void> {
    this.#probing ??= this.#probe();
    return this.#probing;
  }

  async #probe(): Promise<void> {
    // SQLite's wait for a lock stops the whole process, so it is paid once for each outage and not by each write.
    const patience = this.#db.pragma("busy_timeout", { simple: true });
    this.#db.pragma("busy_timeout = 0");
    do await sleep(PROBE_EVERY_MS, undefined, { ref: false });
    while (this.#db.open && !this.#canWrite());
    this.#probing = undefined;
    if (!this.#db.open) return;
    this.#db.pragma(`busy_timeout = ${patience}`);
    this.#onRecovered();
  }

  #canWrite(): boolean {
    try {
      const sql = "INSERT OR REPLACE INTO settings (key, value_json) VALUES ('probe', ?)";
      this.#db.prepare(sql).run(JSON.stringify(" ".repeat(PROBE_BYTES)));
      this.#db.exec("DELETE FROM settings WHERE key = 'probe'");
      return true;
    } catch {
      return false;
    }
  }
}
