import { defineJob } from "../../pool/job.ts";
import { FileStore, type StoredFile } from "../../store/files.ts";

/** Stores the zip of the files that `list` names, under the list's name. `objects` is the store's folder. */
export const zipJob = defineJob(import.meta.url, {
  name: "zip",
  seconds: 120,
  async run({ objects, list }: { objects: string; list: StoredFile }): Promise<StoredFile> {
    const { zipSync } = await import("fflate");
    const store = new FileStore(objects);
    const files: StoredFile[] = JSON.parse(store.read(list).toString());
    const entries = Object.fromEntries(files.map((file) => [file.name, store.read(file)]));
    // A fixed date, so that the same files always make the same bytes.
    return store.put(list.name, zipSync(entries, { level: 1, mtime: new Date(2000, 0, 1) }));
  },
});
