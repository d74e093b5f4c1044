import type { StoredFile } from "../../store/files.ts";
import { callerOf, type HandInContext } from "../tools/tool.ts";
import { diffJob } from "./diff.job.ts";

const DIFF_CHARS = 50_000;

/** What the reviewer changed, as a unified diff; `undefined` if nothing. */
export async function reviewersEdits(
  handIn: HandInContext,
  files: StoredFile[],
): Promise<{ files: string[]; diff: string } | undefined> {
  const { laid } = handIn.workspace;
  // A file may go by the name that it was laid under, or by the one that it had before.
  const earlier = new Map([
    ...laid.flatMap((file) => (file.isWork ? [[file.original, file] as const] : [])).reverse(),
    ...laid.map((file) => [file.name, file] as const).reverse(),
  ]);
  const changes = files
    .map((after) => ({ before: earlier.get(after.name), after }))
    .filter(({ before, after }) => before?.hash !== after.hash);
  if (changes.length === 0) return undefined;
  const diff = await diffJob({ objects: handIn.board.files.root, changes, chars: DIFF_CHARS }, callerOf(handIn));
  return { files: changes.map(({ after }) => after.name), diff };
}
