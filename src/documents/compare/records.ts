import { shorten } from "../../base/text/shorten.ts";
import type { Store } from "../../store/store.ts";
import type { ChangedPassage } from "./passages.ts";

// What is found out about documents at hand-in, so that a card or a brief need not read them.

/** The first few of `count`. */
export interface Comparison {
  passages: ChangedPassage[];
  count: number;
}

type Hashed = { hash: string };
type Pair = [before: Hashed, after: Hashed];

const KEPT = 40;
const LONGEST = 400;
const LONGEST_PLACE = 40;
/** Stands for a file's own clean copy, from which it differs if it holds tracked changes or comments. */
const CLEAN = { hash: "clean" };
const SAVE = "INSERT OR REPLACE INTO comparisons VALUES (?, ?, ?, ?)";

export function saveComparison(store: Store, [before, after]: Pair, all: ChangedPassage[]): void {
  const kept = all.slice(0, KEPT).map((each) => ({
    before: shorten(each.before, LONGEST),
    after: shorten(each.after, LONGEST),
    place: each.place && shorten(each.place, LONGEST_PLACE),
  }));
  store.run(SAVE, before.hash, after.hash, JSON.stringify(kept), all.length);
}

/** In either direction, since an earlier version can be brought back. */
export function findComparison(store: Store, [before, after]: Pair): Comparison | undefined {
  const sql = "SELECT passages_json, count FROM comparisons WHERE before_hash = ? AND after_hash = ?";
  const forward = store.get<Comparison>(sql, before.hash, after.hash);
  if (forward) return forward;
  const back = store.get<Comparison>(sql, after.hash, before.hash);
  return (
    back && { ...back, passages: back.passages.map((each) => ({ ...each, before: each.after, after: each.before })) }
  );
}

export function saveMarkedUp(store: Store, file: Hashed, isMarked: boolean): void {
  store.run(SAVE, file.hash, CLEAN.hash, "[]", Number(isMarked));
}

/** Whether it holds tracked changes or comments. `undefined` if nobody has looked. */
export function isMarkedUp(store: Store, file: Hashed): boolean | undefined {
  const found = findComparison(store, [file, CLEAN]);
  return found && found.count > 0;
}
