import { createRequire } from "node:module";
import type * as Diff from "diff";
import { tryDecodeText } from "../../base/text/decode.ts";
import { shorten } from "../../base/text/shorten.ts";
import { defineJob } from "../../pool/job.ts";
import { FileStore, type StoredFile } from "../../store/files.ts";

const LARGEST_COMPARED = 2 ** 20;
const MAX_EDITS = 2000;
const LIGHT_BYTES = 32 * 1024;

interface Comparison {
  /** The store's folder. */
  objects: string;
  changes: { before: StoredFile | undefined; after: StoredFile }[];
  /** Where the diff is cut. */
  chars: number;
}

/** A unified diff of stored files. */
export const diffJob = defineJob(import.meta.url, {
  name: "diff",
  isLight: ({ changes }) =>
    changes.reduce((sum, { before, after }) => sum + 1024 + (before?.size ?? 0) + after.size, 0) <= LIGHT_BYTES,
  run({ objects, changes, chars }: Comparison): string {
    let diff = "";
    for (const { before, after } of changes)
      if (diff.length <= chars) diff += diffOfFile(new FileStore(objects), before, after);
    return shorten(diff, chars);
  },
});

export function diffOfFile(store: FileStore, before: StoredFile | undefined, after: StoredFile): string {
  const textOf = (file: StoredFile): string | undefined =>
    file.size > LARGEST_COMPARED ? undefined : tryDecodeText(store.read(file));
  const [old, current] = [before ? textOf(before) : "", textOf(after)];
  // Loaded here, since most commands compare nothing.
  const { createTwoFilesPatch } = createRequire(import.meta.url)("diff") as typeof Diff;
  const options = { context: 1, maxEditLength: MAX_EDITS };
  const patch =
    old !== undefined &&
    current !== undefined &&
    createTwoFilesPatch(after.name, after.name, old, current, undefined, undefined, options);
  return patch ? patch.slice(patch.indexOf("--- ")) : `Files differ: ${after.name}\n`;
}
