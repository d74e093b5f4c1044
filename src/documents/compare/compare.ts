import { posix } from "node:path";
import type { Caller } from "../../pool/job.ts";
import type { StoredFile } from "../../store/files.ts";
import { storedTextJob } from "../read/stored.job.ts";
import { accepted } from "../read/word/changes.ts";

const MOST_CHARS = 1_000_000;
const DOCUMENT = /\.(pdf|docx?|xlsx?|pptx?)$/i;
const PROSE = /\.(md|markdown|txt|docx?|pdf)$/i;

/** A file that was added has no `old`, and one that was removed no `now`. */
export interface FilePair {
  old?: StoredFile;
  now?: StoredFile;
}

export function isDocument({ name }: StoredFile): boolean {
  return DOCUMENT.test(name);
}

/** The files that differ. A person's own copy often has a new name or format, and is paired with what it replaces. */
export function changedFiles(before: StoredFile[], after: StoredFile[]): FilePair[] {
  const gone = new Map(before.map((file) => [file.name, file]));
  const take = (file?: StoredFile): StoredFile | undefined => (file && gone.delete(file.name) ? file : undefined);
  const pairs = after.map((now) => ({ now, old: take(gone.get(now.name)) }));
  const added = pairs.filter(({ old }) => !old);
  const likenesses: ((name: string) => unknown)[] = [
    (name) => posix.extname(name).toLowerCase(),
    (name) => PROSE.test(name) && posix.parse(name).name,
    (name) => PROSE.test(name),
  ];
  for (const likeness of likenesses) {
    for (const [key, pair] of sole(
      added.filter(({ old }) => !old),
      ({ now }) => likeness(now.name),
    ))
      pair.old = take(sole([...gone.values()], ({ name }) => likeness(name)).get(key));
  }
  return [
    ...pairs.filter(({ old, now }) => old?.hash !== now.hash || old.name !== now.name),
    ...[...gone.values()].map((old) => ({ old })),
  ];
}

/** By key, the items that share theirs with no other. */
function sole<Item>(items: Item[], keyOf: (item: Item) => unknown): Map<unknown, Item> {
  const found = new Map<unknown, Item | undefined>();
  for (const item of items) found.set(keyOf(item), found.has(keyOf(item)) ? undefined : item);
  return new Map([...found].flatMap(([key, item]) => (key && item ? [[key, item]] : [])));
}

/**
 * How the words of two stored files differ, be they text, Word, slides, sheets or PDF. `root` is the file store's folder.
 * `compare` is given both texts. `undefined` if they cannot be read or compared whole.
 */
export async function compareFiles<Found>(
  root: string,
  files: [before: StoredFile, after: StoredFile],
  caller: Caller,
  compare: (texts: [string, string], caller: Caller) => Promise<Found>,
): Promise<Found | undefined> {
  try {
    const [before, after] = await Promise.all(
      files.map((file) => storedTextJob({ root, file, isPlain: !isDocument(file), chars: MOST_CHARS }, caller)),
    );
    if (before === undefined || after === undefined || Math.max(before.length, after.length) === MOST_CHARS) return;
    return await compare([accepted(before), accepted(after)], caller);
  } catch {
    caller.signal?.throwIfAborted();
    return undefined;
  }
}
