import { posix } from "node:path";
import { defineJob } from "../../../pool/job.ts";
import { FileStore, type StoredFile } from "../../../store/files.ts";
import { NO_BRAND } from "../brand.ts";
import type { Made } from "../made.ts";

interface Order {
  /** The store's folder. */
  objects: string;
  source: StoredFile;
  /** What its pictures may be. */
  files: (StoredFile & { path: string })[];
}

/** A Word file from stored Markdown. A picture that cannot be had stays as a link. */
export const storedDocxJob = defineJob(import.meta.url, {
  name: "make docx from the store",
  async run({ objects, source, files }: Order) {
    const { makeDocx } = await import("./docx.ts");
    const store = new FileStore(objects);
    const markdown = store.read(source).toString();
    const load = (path: string): Buffer => {
      const picture = files.find((one) => one.path === path) ?? files.find(({ name }) => name === posix.basename(path));
      if (!picture) throw new Error("it is not among the round's files");
      return store.read(picture);
    };
    // A cloud document shows an outline of its own.
    const make = (text: string): Promise<Made> => makeDocx(text, load, NO_BRAND, "no contents");
    return make(markdown).catch(() => make(markdown.replaceAll("![", "[")));
  },
});
