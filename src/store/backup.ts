import {
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import type { Database } from "better-sqlite3";
import { type Home, isWithin } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { FileStore, sha256, writeDurably } from "./files.ts";

// A backup is a folder that holds a database and stored files, laid out as in a home.

export const DATABASE = "larkcrew.db";
export const OBJECTS = "objects";
const PARTIAL = ".partial";

/** Marks a backup that lacks stored files, and lists their hashes. */
const INCOMPLETE = "INCOMPLETE.txt";

/** The hashes of the stored files that were damaged or missing in the home. */
export interface Damage {
  /** An earlier backup had a sound copy, which the home and the new backup now have too. */
  mended: string[];
  lost: string[];
}

/**
 * Safe while others write. The folder appears whole or not at all, and holds only files that match their hashes.
 * `needed` are the hashes that the database names, by which a file that has vanished is noticed.
 */
export function makeBackup(db: Database, home: Home, target: string, needed: string[] = []): Damage {
  if (existsSync(target)) throw new Refusal("backup_exists", { path: target });
  const partial = `${target}.${process.pid}${PARTIAL}`;
  mkdirSync(partial, { recursive: true, mode: 0o700 });
  try {
    db.prepare("VACUUM INTO ?").run(join(partial, DATABASE));
    syncFile(join(partial, DATABASE));
    const earlier = [dirname(target), home.backups].flatMap((backups) => backupsOf({ backups }).reverse());
    const damage: Damage = { mended: [], lost: [] };
    // A file is stored before any row names it, and never changes. So those listed now include all that the copy names.
    for (const hash of new Set([...objectsIn(home.objects).map((name) => name.replace("/", "")), ...needed])) {
      const [from, to] = [pathIn(home.objects, hash), pathIn(join(partial, OBJECTS), hash)];
      const bytes = soundCopy(home.objects, hash) ?? mend(from, hash, earlier, damage);
      if (!bytes) continue;
      mkdirSync(dirname(to), { recursive: true });
      if (!isWithin(home.backups, target) || !tryLink(from, to)) writeFileSync(to, bytes, { flush: true });
    }
    if (damage.lost.length > 0)
      writeFileSync(join(partial, INCOMPLETE), `${damage.lost.join("\n")}\n`, { flush: true });
    renameSync(partial, target);
    return damage;
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
}

/** The stored file with that hash in a folder of them, unless it is missing, unreadable or damaged. */
export function soundCopy(objects: string, hash: string): Buffer | undefined {
  try {
    const bytes = readFileSync(pathIn(objects, hash));
    return sha256(bytes) === hash ? bytes : undefined;
  } catch (error) {
    if (["ENOENT", "EIO"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

function pathIn(objects: string, hash: string): string {
  return new FileStore(objects).pathOf(hash);
}

function mend(path: string, hash: string, backups: string[], damage: Damage): Buffer | undefined {
  for (const backup of backups) {
    const bytes = soundCopy(join(backup, OBJECTS), hash);
    if (!bytes) continue;
    writeDurably(path, bytes);
    damage.mended.push(hash);
    return bytes;
  }
  damage.lost.push(hash);
  return undefined;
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

/** Keeps the newest few, and the newest that lacks no file. Also removes what a killed daily backup left behind. */
export function trimDailyBackups(backups: string, keep: number): void {
  const halves = readdirSync(backups).filter((name) => name.startsWith("daily-") && name.endsWith(PARTIAL));
  const daily = backupsOf({ backups }, "daily");
  const lastSound = daily.findLast((path) => !existsSync(join(path, INCOMPLETE)));
  const old = daily.slice(0, -keep).filter((path) => path !== lastSound);
  for (const path of [...old, ...halves.map((name) => join(backups, name))])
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

function syncFile(path: string): void {
  const descriptor = openSync(path, "r+");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
