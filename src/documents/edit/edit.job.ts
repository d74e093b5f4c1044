import { defineJob } from "../../pool/job.ts";
import { FileStore, type StoredFile, sha256 } from "../../store/files.ts";
import type { Edit } from "./edit.ts";

export const editDocumentJob = defineJob(import.meta.url, {
  name: "edit document",
  seconds: 120,
  megabytes: 1536,
  async run({ name, bytes, edit }: { name: string; bytes: Buffer; edit: Edit }) {
    const edited = (await import("./edit.ts")).editDocument(name, bytes, edit);
    return { ...edited, hash: sha256(edited.bytes), before: sha256(bytes) };
  },
});

/** Whether a stored Word file holds tracked changes or comments. `root` is the file store's folder. */
export const hasMarkupJob = defineJob(import.meta.url, {
  name: "find markup",
  seconds: 120,
  megabytes: 1536,
  run: async ({ root, file }: { root: string; file: StoredFile }) =>
    (await import("./word/markup.ts")).hasMarkup(file.name, new FileStore(root).read(file)),
});
