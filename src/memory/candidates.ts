import type { Board } from "../board/board.ts";
import { newestWith, type Partition, spanOf } from "./search-index.ts";

// FTS5's bm25 scores every record that shares a term with the query, which for common words is the whole chat.
// This reads a bounded number of ids instead, however many records there are.

/** Ids read for each term on each shelf: all of a rare term's, and enough of a common term's to estimate its count. */
const SAMPLE = 64;
/** Further ids read in all for the terms that filled their sample, the rarest first. */
const FURTHER = 20_000;
const PER_PARTITION = 20;

export interface Candidates {
  records: { id: number; partition: Partition }[];
  /** Each term's weight, times its rarity in the chat. */
  weights: Map<string, number>;
  /** The terms that no record has. */
  unknown: string[];
}

interface Postings {
  term: string;
  partition: Partition;
  ids: number[];
  /** An estimate, once the sample is full. */
  count: number;
}

/** Each shelf's records that share most with the terms. */
export function findCandidates(
  board: Board,
  partitions: Partition[],
  terms: Map<string, number>,
  excluded: ReadonlySet<number>,
): Candidates {
  const postings = partitions.flatMap((partition) => sample(board, partition, [...terms.keys()]));
  readFurther(board, postings);

  const size = partitions.reduce((sum, partition) => sum + partition.size, 0);
  const counts = new Map<string, number>();
  for (const { term, count } of postings) counts.set(term, (counts.get(term) ?? 0) + count);
  const weights = new Map([...terms].map(([term, weight]) => [term, weight * rarity(counts.get(term) ?? 0, size)]));

  const records = partitions.flatMap((partition) => {
    const scores = new Map<number, number>();
    for (const { term, ids } of postings.filter((each) => each.partition === partition)) {
      const weight = weights.get(term) as number;
      for (const id of ids) scores.set(id, (scores.get(id) ?? 0) + weight);
    }
    for (const id of excluded) scores.delete(id);
    return best(scores).map((id) => ({ id, partition }));
  });
  return { records, weights, unknown: [...terms.keys()].filter((term) => !counts.get(term)) };
}

function sample(board: Board, partition: Partition, terms: string[]): Postings[] {
  const { first, last } = spanOf(board, partition);
  return terms.map((term) => {
    const ids = newestWith(board, partition, [[term]], SAMPLE);
    if (ids.length < SAMPLE) return { term, partition, ids, count: ids.length };
    const shareRead = (last - Math.min(...ids) + 1) / (last - first + 1);
    return { term, partition, ids, count: Math.min(partition.size, Math.ceil(SAMPLE / shareRead)) };
  });
}

function readFurther(board: Board, postings: Postings[]): void {
  let left = FURTHER;
  for (const each of postings.filter(({ ids }) => ids.length === SAMPLE).sort((a, b) => a.count - b.count)) {
    // The remaining terms are too common to tell records apart.
    if (left <= SAMPLE || each.count > left) return;
    each.ids = newestWith(board, each.partition, [[each.term]], left);
    if (each.ids.length < left) each.count = each.ids.length;
    left -= each.ids.length;
  }
}

/** Pads the count of records, so that no term weighs zero in a chat that has few. */
function rarity(count: number, size: number): number {
  return Math.log(1 + (size + 20) / (count + 1));
}

/** The ids with the highest scores, in one pass, since thousands may tie. The newest wins a tie. */
function best(scores: Map<number, number>): number[] {
  const leaders: { id: number; score: number }[] = [];
  scores.forEach((score, id) => {
    let place = leaders.length;
    for (; place > 0; place--) {
      const ahead = leaders[place - 1] as (typeof leaders)[0];
      if ((ahead.score - score || ahead.id - id) > 0) break;
    }
    if (place === PER_PARTITION) return;
    leaders.splice(place, 0, { id, score });
    if (leaders.length > PER_PARTITION) leaders.pop();
  });
  return leaders.map(({ id }) => id);
}
