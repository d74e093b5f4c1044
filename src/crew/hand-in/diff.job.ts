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
  /** Files that are not compared by then are only named. */
  withinMs?: number;
}

/** A unified diff of stored files. */
export const diffJob = defineJob(import.meta.url, {
  name: "diff",
  isLight: isSmallComparison,
  run: unifiedDiff,
});

export function isSmallComparison({ changes }: Comparison): boolean {
  return changes.reduce((sum, { before, after }) => sum + 1024 + (before?.size ?? 0) + after.size, 0) <= LIGHT_BYTES;
}

export function unifiedDiff({ objects, changes, chars, withinMs = 30_000 }: Comparison): string {
  const deadline = performance.now() + withinMs;
  let diff = "";
  for (const { before, after } of changes) {
    if (diff.length > chars) break;
    const timeout = deadline - performance.now();
    diff += (timeout > 0 && diffOf(new FileStore(objects), before, after, timeout)) || `Files differ: ${after.name}\n`;
  }
  return shorten(diff, chars);
}

function diffOf(store: FileStore, before: StoredFile | undefined, after: StoredFile, timeout: number): string {
  const textOf = (file: StoredFile): string | undefined =>
    file.size > LARGEST_COMPARED ? undefined : tryDecodeText(store.read(file));
  const [old, current] = [before ? textOf(before) : "", textOf(after)];
  // Loaded here, since most commands compare nothing.
  const { createTwoFilesPatch } = createRequire(import.meta.url)("diff") as typeof Diff;
  const options = { context: 1, maxEditLength: MAX_EDITS, timeout };
  const patch =
    old !== undefined &&
    current !== undefined &&
    createTwoFilesPatch(after.name, after.name, old, current, undefined, undefined, options);
  // The library's own header writes a Chinese name in octal escapes.
  return patch ? `--- ${after.name}\n+++ ${after.name}\n${/^@@.*/ms.exec(patch)?.[0] ?? ""}` : "";
}
