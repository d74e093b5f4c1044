import type { Board } from "../board/board.ts";
import { getFiled, type Memory, withoutTopic } from "./memory.ts";
import { relevantTo } from "./relevance.ts";
import { newestWith, type Partition, partitionsOf } from "./search-index.ts";
import { runsIn, termsIn, termsOfRun } from "./terms.ts";

const QUERY_CHARS = 200;
/** A longer phrase is a sentence, which is not searched for exactly: it seldom matches, and the search is slow. */
const SENTENCE_TERMS = 16;
/** How many of each shelf's newest matches are ranked. */
const RANKED = 50;

/** The chat's records that have every word. Failing that, or for a sentence, those about the same thing. */
export function recall(board: Board, chatId: string | null, words: string, limit: number): Memory[] {
  const asked = words.trim().slice(0, QUERY_CHARS);
  const phrases = [...new Set(runsIn(asked))].map(termsOfRun);
  const partitions = partitionsOf(board, chatId);
  if (phrases.length === 0 || partitions.length === 0 || limit < 1) return [];

  const searches = [
    (): Memory[] => withEvery(board, partitions, phrases, Math.floor(limit)),
    (): Memory[] => relevantTo(board, partitions, { title: asked }),
  ];
  if (phrases.flat().length > SENTENCE_TERMS) searches.reverse();
  for (const search of searches) {
    const records = search();
    if (records.length > 0) return records.slice(0, limit);
  }
  return [];
}

/** Those with the words in their title first, then those that a person rejected, then the newest. */
function withEvery(board: Board, partitions: Partition[], phrases: string[][], limit: number): Memory[] {
  const matches = partitions.flatMap((partition) =>
    newestWith(board, partition, phrases, Math.min(partition.size, Math.max(RANKED, limit))).map((id) => {
      const record = withoutTopic(getFiled(board, id));
      return { record, rank: 2 * Number(hasAll(record.title, phrases.flat())) + Number(partition.isRejected) };
    }),
  );
  return matches.sort((a, b) => b.rank - a.rank || b.record.id - a.record.id).map(({ record }) => record);
}

function hasAll(title: string, terms: string[]): boolean {
  const own = new Set([...termsIn(title), ...title]);
  return terms.every((term) => own.has(term));
}
