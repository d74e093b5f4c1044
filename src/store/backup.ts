import {
  closeSync,
  constants,
  copyFileSync,
  existsSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
} from "node:fs";
import { dirname, join } from "node:path";
import type { Database } from "better-sqlite3";
import { type Home, isWithin } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";

// A backup is a folder that holds a database and stored files, laid out as in a home.

export const DATABASE = "larkcrew.db";
export const OBJECTS = "objects";
const PARTIAL = ".partial";

/** Safe while others write. The folder appears whole or not at all. */
export function makeBackup(db: Database, home: Home, target: string): void {
  if (existsSync(target)) throw new Refusal("backup_exists", { path: target });
  const partial = `${target}.${process.pid}${PARTIAL}`;
  mkdirSync(partial, { recursive: true, mode: 0o700 });
  try {
    db.prepare("VACUUM INTO ?").run(join(partial, DATABASE));
    syncFile(join(partial, DATABASE));
    // A file is stored before any row names it, and never changes. So those listed now include all that the copy names.
    for (const name of objectsIn(home.objects)) {
      const [from, to] = [join(home.objects, name), join(partial, OBJECTS, name)];
      mkdirSync(dirname(to), { recursive: true });
      if (!isWithin(home.backups, target) || !tryLink(from, to)) copyDurably(from, to);
    }
    renameSync(partial, target);
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
}

/** As `ab/cdef…`. */
export function objectsIn(folder: string): string[] {
  const shards = existsSync(folder) ? readdirSync(folder).filter((name) => /^[0-9a-f]{2}$/.test(name)) : [];
  return shards.flatMap((shard) =>
    readdirSync(join(folder, shard)).flatMap((name) => (/^[0-9a-f]{62}$/.test(name) ? `${shard}/${name}` : [])),
  );
}

/** Such as `daily-20261225T041700Z`, which sorts by time. */
export function backupName(kind: string, now: number): string {
  return `${kind}-${new Date(now).toISOString().replace(/[-:]|\.\d+/g, "")}`;
}

/** The backups of one kind, or of all but replaced databases, oldest first. */
export function backupsOf({ backups }: Pick<Home, "backups">, kind: string = "(?!replaced)[a-z\\d-]+"): string[] {
  const form = new RegExp(`^${kind}-\\d{8}T\\d{6}Z$`);
  const names = existsSync(backups) ? readdirSync(backups).filter((name) => form.test(name)) : [];
  return names.sort((a, b) => a.slice(-16).localeCompare(b.slice(-16))).map((name) => join(backups, name));
}

/** Also removes what a daily backup that was killed left behind. */
export function trimDailyBackups(backups: string, keep: number): void {
  const halves = readdirSync(backups).filter((name) => name.startsWith("daily-") && name.endsWith(PARTIAL));
  for (const path of [...backupsOf({ backups }, "daily").slice(0, -keep), ...halves.map((name) => join(backups, name))])
    rmSync(path, { recursive: true, force: true });
}

/** A hard link costs no space, but not every disk has them. */
function tryLink(from: string, to: string): boolean {
  try {
    linkSync(from, to);
    return true;
  } catch {
    return false;
  }
}

function copyDurably(from: string, to: string): void {
  copyFileSync(from, to, constants.COPYFILE_FICLONE);
  syncFile(to);
}

function syncFile(path: string): void {
  const descriptor = openSync(path, "r+");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
