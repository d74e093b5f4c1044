import { chmodSync, copyFileSync, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import type { Home } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { latestEventId } from "../board/events.ts";
import { listTasks } from "../board/reports/listing.ts";
import type { Task } from "../board/tasks/tasks.ts";
import type { Settings } from "../config/settings.ts";
import { forgetPlanFolders } from "../plans/folder/index.ts";
import { openRuntime } from "../runtime.ts";
import { backupName, DATABASE, OBJECTS } from "../store/backup.ts";
import { checkIntact, tryLock } from "../store/open.ts";
import { keepIdsUnused, keepLinksReset } from "./carry-over.ts";
import { holdMessages, skipPastOccurrences } from "./no-repeats.ts";
import { holdOvertakenReviews } from "./overtaken.ts";
import { bringObjects, reorderLostArchives } from "./restore-files.ts";

interface Findings {
  /** Messages that were unsent at the time of the backup, and may have gone since. */
  held: number;
  /** Work whose review may have been decided after the backup, and is open again. */
  overtaken: string[];
  /** Schedules whose time has passed since the backup. */
  skipped: number[];
  /** Tasks that were open at the time of the backup, newest first. They may have been closed since. */
  open: Pick<Task, "id" | "title">[];
  /** Names of stored files that are damaged or missing. */
  lost: string[];
}

export interface Restored extends Findings {
  /** Where what was in the home before has been put. */
  replaced: string | undefined;
}

const COMPANIONS = ["-wal", "-shm"];

/** Checks and prepares a copy of the backup, and only then puts it in place. Nothing that it replaces is deleted. */
export async function restore(settings: Settings, source: string): Promise<Restored> {
  const { home } = settings;
  if (!existsSync(join(source, DATABASE)) || source === home.root) throw new Refusal("not_a_backup", { path: source });
  const unlock = tryLock(home.lock);
  if (!unlock) throw new Refusal("restore_while_serving");
  const staging = join(home.root, "restoring");
  try {
    rmSync(staging, { recursive: true, force: true });
    mkdirSync(staging);
    const staged = join(staging, DATABASE);
    for (const suffix of ["", "-wal"].filter((one) => existsSync(join(source, DATABASE + one)))) {
      copyFileSync(join(source, DATABASE + suffix), staged + suffix);
      chmodSync(staged + suffix, 0o600);
    }
    const findings = await prepare(
      { ...settings, home: { ...home, database: staged, backups: staging } },
      home,
      source,
    );
    const replaced = setAside(home);
    renameSync(staged, home.database);
    return { ...findings, replaced };
  } finally {
    rmSync(staging, { recursive: true, force: true });
    unlock();
  }
}

async function prepare(staged: Settings, home: Home, source: string): Promise<Findings> {
  const unusable = (error: unknown): never => {
    if (error instanceof Refusal && error.code === "database_newer")
      throw new Refusal("backup_newer", { path: source });
    const isBroken = error instanceof Refusal && ["database_damaged", "database_missing"].includes(error.code);
    throw isBroken ? new Refusal("backup_damaged", { path: join(source, DATABASE) }) : error;
  };
  const runtime = await openRuntime(staged).catch(unusable);
  const { board } = runtime;
  try {
    checkIntact(board.store);
    if (latestEventId(board) === 0 && !board.store.setting("app_id"))
      throw new Refusal("not_a_backup", { path: source });
    const lost = bringObjects(board, join(source, OBJECTS), home.objects);
    keepIdsUnused(board, home);
    keepLinksReset(board, home);
    forgetPlanFolders(board);
    reorderLostArchives(board, home);
    return {
      lost,
      overtaken: holdOvertakenReviews(board, home, runtime.locales.get().text("restore.overtaken_reason")),
      skipped: skipPastOccurrences(runtime),
      held: holdMessages(runtime),
      open: listTasks(board, { isOpen: true, sort: "id-desc" }),
    };
  } catch (error) {
    return unusable(error);
  } finally {
    board.store.close();
  }
}

/** Plan folders go too: they tell of things that the restored board has not done, and are written again from it. */
function setAside(home: Home): string | undefined {
  const paths = [home.database, ...COMPANIONS.map((suffix) => home.database + suffix), home.plans].filter(existsSync);
  if (paths.length === 0) return undefined;
  const base = join(home.backups, backupName("replaced", Date.now()));
  const aside = existsSync(base) ? `${base}.${process.pid}` : base;
  mkdirSync(aside, { recursive: true, mode: 0o700 });
  for (const path of paths) renameSync(path, join(aside, basename(path)));
  return aside;
}
