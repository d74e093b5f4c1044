import { spawnSync } from "node:child_process";
import { createHash, randomUUID } from "node:crypto";
import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Refusal } from "../base/refusal.ts";

export interface StoredFile {
  /** A relative path with forward slashes. */
  name: string;
  hash: string;
  size: number;
}

export function sha256(content: Uint8Array | string): string {
  return createHash("sha256").update(content).digest("hex");
}

/** A megabyte in each turn of the event loop. Web Crypto would first copy all the bytes in one. */
export async function sha256InTurns(bytes: Uint8Array): Promise<string> {
  const hash = createHash("sha256");
  for (let at = 0; at < bytes.length; at += 2 ** 20) {
    hash.update(bytes.subarray(at, at + 2 ** 20));
    await nextTurn();
  }
  return hash.digest("hex");
}

/** Immutable files, kept by content hash. */
export class FileStore {
  readonly root: string;

  constructor(root: string) {
    this.root = root;
  }

  put(name: string, bytes: Uint8Array): StoredFile {
    const hash = sha256(bytes);
    const path = this.pathOf(hash);
    if (!existsSync(path)) writeDurably(path, bytes);
    return { name, hash, size: bytes.length };
  }

  /** As `put`, for any number of files. They are read one at a time, and synced together. */
  putAll(files: Iterable<[name: string, bytes: Uint8Array]>): StoredFile[] {
    const stored: StoredFile[] = [];
    writeAllDurably((write) => {
      for (const [name, bytes] of files) {
        const hash = sha256(bytes);
        if (!existsSync(this.pathOf(hash))) write(this.pathOf(hash), bytes);
        stored.push({ name, hash, size: bytes.length });
      }
    });
    return stored;
  }

  /** Checks the hash, so that nothing but the reviewed bytes can ever be delivered. */
  read(file: StoredFile): Buffer {
    const path = this.pathOf(file.hash);
    const bytes = existsSync(path) ? readFileSync(path) : undefined;
    if (!bytes || sha256(bytes) !== file.hash) throw new Refusal("stored_file_damaged", { name: file.name });
    return bytes;
  }

  /** As `read`, a piece at a time, so that a large file does not hold the event loop. */
  async load(file: StoredFile): Promise<Buffer> {
    const path = this.pathOf(file.hash);
    const bytes = existsSync(path) ? await readFile(path) : undefined;
    if (bytes && (await sha256InTurns(bytes)) === file.hash) return bytes;
    throw new Refusal("stored_file_damaged", { name: file.name });
  }

  pathOf(hash: string): string {
    return join(this.root, hash.slice(0, 2), hash.slice(2));
  }
}

/** After a crash or a power cut the file is whole or absent. */
export function writeDurably(path: string, bytes: Uint8Array): void {
  writeAllDurably((write) => write(path, bytes));
}

/** The same for each file that `fill` writes, all on one disk: their contents are synced together, then their names. */
export function writeAllDurably(fill: (write: (path: string, bytes: Uint8Array) => void) => void): void {
  const partials = new Map<string, string>();
  try {
    fill((path, bytes) => {
      if (partials.has(path)) return;
      const partial = join(dirname(path), `.${randomUUID()}.partial`);
      mkdirSync(dirname(path), { recursive: true });
      partials.set(path, partial);
      writeFileSync(partial, bytes);
    });
    sync([...partials.values()], "r+");
    for (const [path, partial] of partials) renameSync(partial, path);
  } catch (error) {
    for (const partial of partials.values()) rmSync(partial, { force: true });
    throw error;
  }
  if (process.platform !== "win32") sync([...new Set([...partials.keys()].map(dirname))], "r");
}

/** Past this many paths, syncing their whole file system once is the quicker. Node has no call for that. */
const SYNCED_ONE_BY_ONE = 32;

function sync(paths: string[], flags: string): void {
  const isMany = paths.length > SYNCED_ONE_BY_ONE && process.platform === "linux";
  if (isMany && spawnSync("sync", ["-f", paths[0] as string]).status === 0) return;
  for (const path of paths) {
    const descriptor = openSync(path, flags);
    try {
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  }
}
