import { execFile } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Log } from "../base/log.ts";
import { PACKAGE_ROOT } from "../base/paths.ts";
import { errorText, oneLine } from "../base/text/shorten.ts";
import { DAY_MS, HOUR_MS } from "../base/time.ts";
import { alertOfBackup } from "../chat/notices/alerts.ts";
import { removeOldFolders } from "../crew/workspace/gc.ts";
import { prunePages } from "../documents/pages/cache.ts";
import type { Runtime } from "../runtime.ts";
import { backupsOf } from "../store/backup.ts";
import { prune } from "./prune.ts";

/** The daily backup, then pruning and the removal of old folders. */
export class Upkeep {
  readonly #runtime: Runtime;
  readonly #log: Log;
  readonly #appId: string;
  readonly #stopping = new AbortController();
  /** For a machine that is asleep at the set time. */
  readonly #catchUp: NodeJS.Timeout;
  #work: Promise<void> | undefined;

  constructor(runtime: Runtime, log: Log, appId: string) {
    this.#runtime = runtime;
    this.#log = log;
    this.#appId = appId;
    this.#catchUp = setInterval(() => void (this.#isBackupOlderThan(25) && this.run()), HOUR_MS);
  }

  /** Never rejects. */
  run(): Promise<void> {
    this.#work ??= this.#tidy()
      .catch((err: unknown) => this.#log.error({ err }, "the daily upkeep failed"))
      .finally(() => {
        this.#work = undefined;
      });
    return this.#work;
  }

  async stop(): Promise<void> {
    clearInterval(this.#catchUp);
    this.#stopping.abort();
    await this.#work;
  }

  async #tidy(): Promise<void> {
    const { signal } = this.#stopping;
    if (this.#isBackupOlderThan(12)) await this.#backUp();
    const { board, config, home } = this.#runtime;
    await prune(board, signal);
    const isStored = (hash: string): boolean => existsSync(board.files.pathOf(hash));
    await prunePages(home.pages, board.now() - Math.max(config.workspace.keep_days, 1) * DAY_MS, isStored);
    if (!signal.aborted) await removeOldFolders(this.#runtime, false);
  }

  /** In a process of its own, since copying a large database would hold up this one. */
  async #backUp(): Promise<void> {
    const { board, config, home } = this.#runtime;
    const { signal } = this.#stopping;
    const args = [join(PACKAGE_ROOT, "dist/src/cli/main.js"), "backup", "--daily", String(config.backup.keep)];
    try {
      await promisify(execFile)(process.execPath, args, { cwd: home.root, env: { LARKCREW_HOME: home.root }, signal });
      this.#log.info("backed up");
    } catch (error) {
      if (signal.aborted) return;
      const reason = oneLine((error as { stderr?: string }).stderr || errorText(error), 300);
      this.#log.error({ reason }, "the daily backup failed");
      board.store.transaction(() => alertOfBackup({ ...this.#runtime, appId: this.#appId }, reason));
    }
  }

  #isBackupOlderThan(hours: number): boolean {
    const { config, home } = this.#runtime;
    try {
      const latest = backupsOf(home, "daily").at(-1);
      return config.backup.keep > 0 && (!latest || Date.now() - statSync(latest).mtimeMs > hours * HOUR_MS);
    } catch {
      // Trying it will say what is wrong.
      return config.backup.keep > 0;
    }
  }
}
