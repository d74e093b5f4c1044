import { readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { Refusal } from "../../base/refusal.ts";
import { type Board, checkFileSize } from "../../board/board.ts";
import { areFew, defineJob } from "../../pool/job.ts";
import { FileStore, type StoredFile, sha256 } from "../../store/files.ts";
import { Folder, type ListedFile } from "./folder.ts";

// Moves files between a task's folder and the store. `root` is the folder, and `objects` the store's.

/** Every later step lists a version's files on the main thread. */
const MAX_FILES = 10_000;

export interface Collecting {
  root: string;
  objects: string;
  limits: Board["limits"];
  /** Outputs, whatever else is true of them. */
  named: Set<string>;
  /** The hashes of the inputs by name. An input is an output only once changed. */
  inputs: Map<string, string>;
  /** In someone's own folder or a worktree: earlier work, what is not the task's, and each file's stamp before the run. */
  site?: { carried: Set<string>; inputsFolder: string; before?: Record<string, string> };
}

export const collectJob = defineJob(import.meta.url, {
  name: "collect files",
  seconds: 300,
  isLight: (order) => areFew(candidatesOf(order)),
  run(order: Collecting): StoredFile[] {
    const { root, objects, named, inputs, site } = order;
    const isOutput = ({ name, stamp }: ListedFile): boolean => {
      if (!site || named.has(name)) return true;
      if (name.startsWith(site.inputsFolder)) return false;
      return site.carried.has(name) || (site.before !== undefined && site.before[name] !== stamp);
    };
    const outputs = new Map<string, ListedFile>();
    for (const file of candidatesOf(order)) {
      if (isOutput(file)) outputs.set(file.name, file);
      if (outputs.size > MAX_FILES + inputs.size) throw new Refusal("too_many_files", { limit: MAX_FILES });
    }
    for (const file of outputs.values()) checkFileSize(order, file);
    const folder = new Folder(root);
    function* contents(): Generator<[string, Buffer]> {
      for (const name of [...outputs.keys()].sort()) {
        const bytes = readFileSync(folder.pathOf(name));
        if (named.has(name) || !inputs.has(name) || inputs.get(name) !== sha256(bytes)) yield [name, bytes];
      }
    }
    return new FileStore(objects).putAll(contents());
  },
});

function* candidatesOf({ root, named, site }: Collecting): Generator<ListedFile> {
  const folder = new Folder(root);
  const refuse = (name: string): void => {
    if (!site) throw new Refusal("name_not_utf8", { name });
  };
  // Git finds a worktree's changes, so that is not searched.
  if (!site || site.before) yield* folder.walk(".", refuse);
  // A named file counts even in a folder that a search skips.
  for (const name of site && !site.before ? [...named, ...site.carried] : named) yield* folder.walk(name);
}

export const layJob = defineJob(import.meta.url, {
  name: "lay files",
  seconds: 300,
  isLight: ({ files }) => areFew(files),
  run({ root, objects, files }: { root: string; objects: string; files: StoredFile[] }): void {
    const [folder, store] = [new Folder(root), new FileStore(objects)];
    for (const file of files) folder.write(file.name, store.read(file));
  },
});

export const removeJob = defineJob(import.meta.url, {
  name: "remove folder",
  seconds: 300,
  isLight: (root) => !new Folder(root).hasFolder(".") || areFew(new Folder(root).walk()),
  run: (root: string) => rm(root, { recursive: true, force: true }),
});
