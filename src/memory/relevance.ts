import type { Board } from "../board/board.ts";
import { findCandidates } from "./candidates.ts";
import { isForm, keywordsIn } from "./keywords.ts";
import { type Filed, getFiled, type Memory, withoutTopic } from "./memory.ts";
import type { Partition } from "./search-index.ts";
import { termsIn } from "./terms.ts";

/** A request in parts, the most telling first. */
export interface Wanted {
  title: string;
  goal?: string;
  body?: string;
}

const PART_WEIGHTS = { title: 1, goal: 0.8, body: 0.5 } as const;
const FORM_WEIGHT = 0.4;
const PART_CHARS = 400;
const PART_TERMS = 24;
/** A record is about the same thing if it has this much of one part's weight, or the request this much of its title. */
const LEAST_SHARE = 0.3;
const LEAST_SHARE_OF_TITLE = 0.5;
/** Terms that no record has would weigh most by rarity, so they are discounted: a rewording is full of them. */
const UNKNOWN_WORD = 0.6;
const UNKNOWN_GUESS = 0.2;
/** Records below this share of the best score are dropped. */
const LEAST_SCORE = 0.5;
const REJECTED_BY_PERSON = 1.6;
const REJECTED_BY_AGENT = 1.15;

/** The records that are about the same thing, the best first. */
export function relevantTo(
  board: Board,
  partitions: Partition[],
  wanted: Wanted,
  excluded: Set<number> = new Set<number>(),
): Memory[] {
  const terms = new Map<string, number>();
  const guesses = new Set<string>();
  const parts = Object.entries(PART_WEIGHTS).map(([name, weight]) => {
    const keywords = keywordsIn(wanted[name as keyof Wanted]?.slice(0, PART_CHARS) ?? "").slice(0, PART_TERMS);
    for (const { term, isGuess } of keywords.filter((keyword) => !terms.has(keyword.term))) {
      terms.set(term, isForm(term) ? weight * FORM_WEIGHT : weight);
      if (isGuess) guesses.add(term);
    }
    return keywords.map(({ term }) => term);
  });
  const { records, weights, unknown } = findCandidates(board, partitions, terms, excluded);
  for (const term of unknown) {
    weights.set(term, (weights.get(term) as number) * (guesses.has(term) ? UNKNOWN_GUESS : UNKNOWN_WORD));
  }
  const scored = records.flatMap(({ id, partition }) => {
    const record = getFiled(board, id);
    const found = termsFound(record, weights);
    if (!isAboutTheSame(record, parts, found, weights)) return [];
    const boost = partition.isRejected ? REJECTED_BY_PERSON : record.rejections.length > 0 ? REJECTED_BY_AGENT : 1;
    return { record, score: boost * sum([...found.keys()], found) };
  });
  scored.sort((a, b) => b.score - a.score || b.record.id - a.record.id);
  const least = (scored[0]?.score ?? 0) * LEAST_SCORE;
  return scored.filter(({ score }) => score >= least).map(({ record }) => withoutTopic(record));
}

/** The wanted terms that the record has, each weighed by where it stands. */
function termsFound(record: Filed, weights: Map<string, number>): Map<string, number> {
  const places: [string, number][] = [
    [record.title, 1],
    [[record.topic, ...record.rejections].join("\n"), 0.8],
    [[...record.tried, ...record.failed, record.worked].join("\n"), 0.5],
  ];
  const found = new Map<string, number>();
  for (const [text, factor] of places) {
    for (const term of termsIn(text)) {
      const weight = weights.get(term);
      if (weight !== undefined && !found.has(term)) found.set(term, weight * factor);
    }
  }
  return found;
}

function isAboutTheSame(
  record: Filed,
  parts: string[][],
  found: Map<string, number>,
  weights: Map<string, number>,
): boolean {
  // A single shared word counts as chance, unless it is half of the request.
  const least = [...found.keys()].filter((term) => !isForm(term)).length > 1 ? LEAST_SHARE : 0.5;
  if (parts.some((terms) => terms.length > 0 && sum(terms, found) >= least * sum(terms, weights))) return true;
  const title = keywordsIn(record.title);
  const shared = title.filter(({ term }) => found.has(term)).length;
  return shared > 0 && shared >= title.length * (shared > 1 ? LEAST_SHARE_OF_TITLE : 1);
}

function sum(terms: string[], weights: Map<string, number>): number {
  return terms.reduce((total, term) => total + (weights.get(term) ?? 0), 0);
}
