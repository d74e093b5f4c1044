import type { Board } from "../board/board.ts";
import { getFiled, type Memory, withoutTopic } from "./memory.ts";
import { relevantTo } from "./relevance.ts";
import { newestWith, shelvesOf } from "./shelves.ts";
import { runsIn, termsIn, termsOfRun } from "./terms.ts";

const QUERY_CHARS = 200;
/** How many of each shelf's newest matches are ranked. */
const RANKED = 50;

/**
 * The chat's records that have every word: those with the words in their title first, then those that a person
 * rejected, then the newest. If none has them all, as when a whole sentence is typed, those about the same thing.
 */
export function recall(board: Board, chatId: string | null, words: string, limit: number): Memory[] {
  const asked = words.trim().slice(0, QUERY_CHARS);
  const phrases = [...new Set(runsIn(asked))].map(termsOfRun);
  const shelves = shelvesOf(board, chatId);
  if (phrases.length === 0 || !(limit >= 1)) return [];

  const matches = shelves.flatMap((shelf) =>
    newestWith(board, shelf, phrases, Math.min(shelf.size, Math.max(RANKED, Math.floor(limit)))).map((id) => {
      const record = withoutTopic(getFiled(board, id));
      return { record, rank: 2 * Number(hasAll(record.title, phrases.flat())) + Number(shelf.isRejected) };
    }),
  );
  if (matches.length === 0) return relevantTo(board, shelves, { title: asked }).slice(0, limit);
  matches.sort((a, b) => b.rank - a.rank || b.record.id - a.record.id);
  return matches.slice(0, limit).map(({ record }) => record);
}

function hasAll(title: string, terms: string[]): boolean {
  const own = new Set([...termsIn(title), ...title]);
  return terms.every((term) => own.has(term));
}
