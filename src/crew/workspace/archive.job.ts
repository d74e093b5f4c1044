import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { freeName } from "../../base/file-names.ts";
import { defineJob } from "../../pool/job.ts";
import { FileStore, type StoredFile, sha256, writeAllDurably } from "../../store/files.ts";
import { Folder } from "./folder.ts";

export interface Copying {
  root: string;
  objects: string;
  /** `wanted` is a path that the request named, and `fallback` the usual one. */
  files: (StoredFile & { wanted?: string; fallback: string })[];
}

export const archiveJob = defineJob(import.meta.url, { name: "archive files", seconds: 300, run: copyToArchive });

/** Returns where each file went. Safe to repeat after a crash: a copy that is already there is recognised by its hash. */
export function copyToArchive({ root, objects, files }: Copying): string[] {
  const [folder, store] = [new Folder(root), new FileStore(objects)];
  // False when a file or a link stands where one of the path's folders should be.
  const canHold = (path: string): boolean => {
    const parent = posix.dirname(path);
    return parent === "." || (canHold(parent) && (!folder.has(parent) || folder.hasFolder(parent)));
  };
  const names: string[] = [];
  // Files get their names only at the end, and many disks ignore case.
  const claimed = new Set<string>();
  writeAllDurably((write) => {
    for (const file of files) {
      const holdsIt = (name: string): boolean =>
        folder.hasFile(name) && sha256(readFileSync(folder.pathOf(name))) === file.hash;
      const isTaken = (name: string): boolean =>
        claimed.has(name.toLowerCase()) || (folder.has(name) && !holdsIt(name));
      const name = freeName(file.wanted && canHold(file.wanted) ? file.wanted : file.fallback, isTaken);
      if (!folder.has(name)) write(folder.pathOf(name), store.read(file));
      claimed.add(name.toLowerCase());
      names.push(name);
    }
  });
  return names;
}
