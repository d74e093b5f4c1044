import { diffArrays } from "diff";
import { wordsOf } from "../../compare/word-diff.ts";
import { kindOf } from "./marks.ts";

/** Replaces the characters from `from` up to `to`. */
export interface Change {
  from: number;
  to: number;
  text: string;
}

/** Past this many changed words a paragraph is replaced whole. */
const MAX_EDITS = 400;
const BOX = /^[☐☑☒□■]$/;

/** The fewest changes of whole words that turn one text into the other. */
export function changesBetween(before: string, after: string): Change[] {
  const [olds, news] = [wordsOf(before), wordsOf(after)];
  // A tick box is the same box whether ticked or not, or a tick would seem to move past its words.
  const comparator = (a: string, b: string): boolean => a === b || (BOX.test(a) && BOX.test(b));
  const parts = diffArrays(olds, news, { comparator, maxEditLength: MAX_EDITS });
  if (!parts) return [{ from: 0, to: before.length, text: after }];
  const changes: Change[] = [];
  let [at, oldAt, newAt] = [0, 0, 0];
  let open: Change | undefined;
  for (const { added, removed, count } of parts)
    for (let left = count; left > 0; left--) {
      const [old = "", text = ""] = [added ? "" : olds[oldAt++], removed ? "" : news[newAt++]];
      const change = { from: at, to: at + old.length, text };
      at = change.to;
      if (open && (added || removed)) Object.assign(open, { to: at, text: open.text + text });
      else if (old !== text) changes.push(change);
      open = added || removed ? changes.at(-1) : undefined;
    }
  return changes;
}

/** Pairs lines or rows with what they became, by index and in order. One that was added or removed has no partner. */
export function align(olds: string[], news: string[]): { old?: number; now?: number }[] {
  const [before, after] = [olds.map(traitsOf), news.map(traitsOf)];
  const width = news.length + 1;
  const best = new Float64Array((olds.length + 1) * width);
  const score = (old: number, now: number): number => best[old * width + now] ?? 0;
  const paired = (old: number, now: number): number => {
    const [a, b] = [before[old], after[now]];
    return a && b ? likeness(a, b) + score(old + 1, now + 1) : -1;
  };
  for (let old = olds.length - 1; old >= 0; old--)
    for (let now = news.length - 1; now >= 0; now--)
      best[old * width + now] = Math.max(paired(old, now), score(old + 1, now), score(old, now + 1));
  const pairs: { old?: number; now?: number }[] = [];
  for (let [old, now] = [0, 0]; old < olds.length || now < news.length; ) {
    if (paired(old, now) === score(old, now)) pairs.push({ old: old++, now: now++ });
    else if (old < olds.length && score(old + 1, now) === score(old, now)) pairs.push({ old: old++ });
    else pairs.push({ now: now++ });
  }
  return pairs;
}

type Traits = { text: string; kind: string; pairs: Set<string> };

function traitsOf(line: string): Traits {
  const text = line.trim();
  const pairs = new Set(Array.from(text, (_, at) => text.slice(at, at + 2)));
  return { text, kind: JSON.stringify(kindOf(line)), pairs };
}

/** A line that stayed as it was outweighs any number of near misses. */
function likeness(a: Traits, b: Traits): number {
  if (a.text === b.text) return 100;
  const shared = [...a.pairs].filter((pair) => b.pairs.has(pair)).length;
  return (a.kind === b.kind ? 0.4 : 0.1) + (2 * shared) / (a.pairs.size + b.pairs.size);
}
