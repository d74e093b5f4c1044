import { createHash, randomUUID } from "node:crypto";
import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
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

/** Immutable files, kept by content hash. */
export class FileStore {
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
  }

  put(name: string, bytes: Uint8Array): StoredFile {
    const hash = sha256(bytes);
    const path = this.pathOf(hash);
    if (!existsSync(path)) writeDurably(path, bytes);
    return { name, hash, size: bytes.length };
  }

  /** Checks the hash, so that nothing but the reviewed bytes can ever be delivered. */
  read(file: StoredFile): Buffer {
    const path = this.pathOf(file.hash);
    const bytes = existsSync(path) ? readFileSync(path) : undefined;
    if (!bytes || sha256(bytes) !== file.hash) throw new Refusal("stored_file_damaged", { name: file.name });
    return bytes;
  }

  pathOf(hash: string): string {
    return join(this.#root, hash.slice(0, 2), hash.slice(2));
  }
}

/** After a crash or a power cut the file is whole or absent. */
export function writeDurably(path: string, bytes: Uint8Array): void {
  const folder = dirname(path);
  mkdirSync(folder, { recursive: true });
  const partial = join(folder, `.${randomUUID()}.partial`);
  writeFileSync(partial, bytes, { flush: true });
  renameSync(partial, path);
  if (process.platform === "win32") return;
  const descriptor = openSync(folder, "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
