import { readFileSync } from "node:fs";
import type { LoadFile, Made } from "../../documents/make/made.ts";
import { defineJob, type Job, type JobContext } from "../../pool/job.ts";
import type { Caps } from "../../pool/pool.ts";
import { sha256 } from "../../store/files.ts";
import { Folder } from "../workspace/folder.ts";

export interface Order {
  /** The task's folder. */
  root: string;
  /** The file to make. */
  name: string;
  /** Its source. */
  text: string;
}

export interface MadeFile extends Made {
  hash: string;
  /** The hashes of the files that the maker loaded, by name. */
  loaded: Map<string, string>;
}

/** Declares a job that makes one file, and may load others from the task's folder. Call it as you would `defineJob`. */
export function defineMaker<Options = object>(
  url: string,
  name: string,
  make: (order: Order & Options, load: LoadFile, context: JobContext) => Promise<Made>,
  caps: Partial<Caps> = {},
): Job<Order & Options, MadeFile> {
  return defineJob(url, {
    name,
    ...caps,
    async run(order: Order & Options, context) {
      const folder = new Folder(order.root);
      const loaded = new Map<string, string>();
      const load: LoadFile = (file) => {
        const path = folder.existingFile(file);
        const bytes = readFileSync(path);
        loaded.set(folder.nameOf(path), sha256(bytes));
        return bytes;
      };
      const { bytes, warnings } = await make(order, load, context);
      return { bytes, warnings, hash: sha256(bytes), loaded };
    },
  });
}
