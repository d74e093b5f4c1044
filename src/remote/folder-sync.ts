import { chmodSync, readFileSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Folder } from "../crew/workspace/folder.ts";
import { sha256 } from "../store/files.ts";
import type { FileEntry } from "./protocol.ts";

/** A folder's files by hash, reading each only when it has been written since the last look. */
export class Hashes {
  readonly #folder: Folder;
  #known = new Map<string, { stamp: string; entry: FileEntry }>();

  constructor(folder: Folder) {
    this.#folder = folder;
  }

  /** `strays` cannot be read, or have a name that cannot travel. */
  list(): { files: FileEntry[]; strays: string[] } {
    const before = this.#known;
    const strays: string[] = [];
    this.#known = new Map();
    for (const { name, stamp } of this.#folder.list(".", (stray) => strays.push(stray))) {
      const known = before.get(name);
      try {
        this.#known.set(name, known?.stamp === stamp ? known : { stamp, entry: this.#read(name) });
      } catch {
        strays.push(name);
      }
    }
    return { files: [...this.#known.values()].map(({ entry }) => entry), strays };
  }

  #read(name: string): FileEntry {
    const path = this.#folder.pathOf(name);
    if (path !== join(this.#folder.root, name)) throw new Error("the name leads to another file");
    return { name, hash: sha256(readFileSync(path)), isExecutable: isExecutable(path) };
  }
}

export function isExecutable(path: string): boolean {
  return (statSync(path).mode & 0o100) !== 0;
}

/** As in git, everyone who may read the file may also run it. */
export function setExecutable(path: string, isOn: boolean): void {
  const { mode } = statSync(path);
  chmodSync(path, isOn ? mode | ((mode & 0o444) >> 2) : mode & ~0o111);
}

/** Also removes the folders that this leaves empty, since a file may be about to take their place. */
export function removeFile(folder: Folder, name: string): void {
  const path = folder.pathOf(name);
  if (!folder.hasFile(name)) return;
  rmSync(path);
  try {
    for (let parent = dirname(path); parent !== folder.root; parent = dirname(parent)) rmdirSync(parent);
  } catch {
    // The first folder that is not empty ends the loop.
  }
}
