import { chmodSync, copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import type { Board } from "../board/board.ts";
import { latestEventId } from "../board/events.ts";
import type { Bot } from "../chat/message.ts";
import { postNotices } from "../chat/notices.ts";
import type { Outgoing } from "../chat/outbox.ts";
import { updateDelivery } from "../chat/unsent.ts";
import type { Home } from "../config/paths.ts";
import { createLog } from "../log.ts";
import { forgetPlanFolders } from "../plans/folder/index.ts";
import { openRuntime, type Runtime, type Settings } from "../runtime.ts";
import { backupName, DATABASE, OBJECTS, objectsIn } from "../store/backup.ts";
import { sha256, writeDurably } from "../store/files.ts";
import { checkIntact, openStore, tryLock } from "../store/open.ts";
import { Refusal } from "../store/refusal.ts";

export interface Restored {
  /** Messages that were unsent at the time of the backup, and may have gone since. */
  held: number;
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
    const held = await prepare({ ...settings, home: { ...home, database: staged, backups: staging } }, home, source);
    const replaced = setAside(home);
    renameSync(staged, home.database);
    return { held, replaced };
  } finally {
    rmSync(staging, { recursive: true, force: true });
    unlock();
  }
}

async function prepare(staged: Settings, home: Home, source: string): Promise<number> {
  const unusable = (error: unknown): never => {
    const isBroken = error instanceof Refusal && ["database_damaged", "database_missing"].includes(error.code);
    throw isBroken ? new Refusal("backup_damaged", { path: join(source, DATABASE) }) : error;
  };
  const runtime = await openRuntime(staged).catch(unusable);
  const { board } = runtime;
  try {
    checkIntact(board.store);
    if (latestEventId(board) === 0 && !board.store.setting("app_id"))
      throw new Refusal("not_a_backup", { path: source });
    bringObjects(join(source, OBJECTS), home.objects);
    keepIdsUnused(board, home.database);
    forgetPlanFolders(board);
    reorderLostArchives(board, home);
    return holdMessages(runtime);
  } catch (error) {
    return unusable(error);
  } finally {
    board.store.close();
  }
}

function bringObjects(from: string, to: string): void {
  for (const name of objectsIn(from)) {
    const isSound = (root: string): boolean =>
      existsSync(join(root, name)) && sha256(readFileSync(join(root, name))) === name.replace("/", "");
    if (isSound(to)) continue;
    if (!isSound(from)) throw new Refusal("backup_damaged", { path: join(from, name) });
    writeDurably(join(to, name), readFileSync(join(from, name)));
  }
}

/** Chats still show the ids that were given out after the backup, so those must not come to mean other work. */
function keepIdsUnused({ store }: Board, current: string): void {
  let counters: { name: string; seq: number }[] = [];
  try {
    const old = existsSync(current) ? openStore(current, { isReadOnly: true }) : undefined;
    try {
      counters = old?.all("SELECT name, seq FROM sqlite_sequence WHERE name <> 'events'") ?? [];
    } finally {
      old?.close();
    }
  } catch {
    // It is being replaced because it cannot be read.
  }
  for (const { name, seq } of counters) {
    if (store.run("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", seq, name) === 0)
      store.run("INSERT INTO sqlite_sequence VALUES (?, ?)", name, seq);
  }
}

function reorderLostArchives({ store }: Board, home: Home): void {
  const archives = store.all<{ id: number; paths: string[] }>(
    "SELECT id, paths_json FROM archives WHERE paths_json IS NOT NULL",
  );
  store.transaction(() => {
    for (const { id, paths } of archives)
      if (!paths.every((path) => existsSync(join(home.files, path))))
        store.update("archives", id, { paths_json: null });
  });
}

/** What was about to be sent has very likely been sent since. It is kept as failed, for a person to send again. */
function holdMessages(runtime: Runtime): number {
  const { board, locales } = runtime;
  const { store } = board;
  const bot = store.setting<Bot>(`bot:${store.setting("app_id")}`);
  const catchUp = (): void => {
    while (bot && (store.setting<number>("cursor:notices") ?? 0) < latestEventId(board))
      postNotices({ ...runtime, bot }, createLog("silent", []));
  };
  return store.transaction(() => {
    catchUp();
    const sql = "UPDATE outbox SET state = 'failed', error = ? WHERE state = 'pending' RETURNING *";
    const rows = store.all<Outgoing>(sql, locales.get().text("restore.reason"));
    for (const row of rows) updateDelivery(board, row);
    catchUp();
    // An edit would turn a card back to what it showed at the time.
    store.run("UPDATE outbox SET state = 'sent' WHERE state = 'stale'");
    return rows.length;
  });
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
