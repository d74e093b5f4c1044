import { readFileSync } from "node:fs";
import type { Folder } from "../crew/workspace/folder.ts";
import { sha256 } from "../store/files.ts";
import type { FileEntry } from "./protocol.ts";

/** A folder's files by hash, reading each only when it has been written since the last look. */
export class Hashes {
  readonly #folder: Folder;
  #known = new Map<string, { stamp: string; hash: string }>();

  constructor(folder: Folder) {
    this.#folder = folder;
  }

  list(): FileEntry[] {
    const files = this.#folder.list().map(({ name, stamp }) => {
      const known = this.#known.get(name);
      const hash = known?.stamp === stamp ? known.hash : sha256(readFileSync(this.#folder.pathOf(name)));
      return { name, stamp, hash };
    });
    this.#known = new Map(files.map((file) => [file.name, file]));
    return files.map(({ name, hash }) => ({ name, hash }));
  }
}
