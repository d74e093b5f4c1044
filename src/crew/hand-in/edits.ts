import { createRequire } from "node:module";
import type * as Diff from "diff";
import { tryDecodeText } from "../../base/text/decode.ts";
import { shorten } from "../../base/text/shorten.ts";
import type { Board } from "../../board/board.ts";
import type { StoredFile } from "../../store/files.ts";
import type { HandInContext } from "../tools/tool.ts";

const LARGEST_COMPARED = 2 ** 20;
const MAX_EDITS = 2000;
const DIFF_CHARS = 50_000;

/** What the reviewer changed, as a unified diff; `undefined` if nothing. */
export function reviewersEdits(
  { board, workspace }: HandInContext,
  files: StoredFile[],
): { files: string[]; diff: string } | undefined {
  const before = (name: string): StoredFile | undefined =>
    workspace.laid.find((laid) => laid.name === name) ??
    workspace.laid.find((laid) => laid.isWork && laid.original === name);
  const changed = files.filter(({ name, hash }) => before(name)?.hash !== hash);
  const diffs = changed.map((file) => diffOf(board, before(file.name), file));
  return changed.length > 0
    ? { files: changed.map(({ name }) => name), diff: shorten(diffs.join(""), DIFF_CHARS) }
    : undefined;
}

export function diffOf(board: Board, before: StoredFile | undefined, after: StoredFile): string {
  const textOf = (file: StoredFile): string | undefined =>
    file.size > LARGEST_COMPARED ? undefined : tryDecodeText(board.files.read(file));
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
