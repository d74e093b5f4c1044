import assert from "node:assert/strict";
import { join } from "node:path";
import type { Board } from "../../src/board/board.ts";
import { memoriesFor, recall as recallWords } from "../../src/memory/index.ts";
import { CHAT, openBoard } from "../board/open-board.ts";
import { randomFrom } from "../support/random.ts";
import { type Benchmark, type Finding, percentile, spread, timed } from "./benchmark.ts";
import { filerOf, openTask, writerOf } from "./recall-corpus.ts";
import { HELD_OUT_PAIRS, type Pair, TUNING_PAIRS, UNRELATED } from "./recall-pairs.ts";

const SIZES = [200, 100_000];
const TARGET_MS = 50;
const QUERIES = 500;
const BRIEF_CHARS = 2000;
const PAIRS = [...TUNING_PAIRS, ...HELD_OUT_PAIRS];

export const recall: Benchmark = {
  title: "memory of one chat: speed, and how often a reworded request (model-written) finds its record",
  async run(folder) {
    return SIZES.flatMap((size) => {
      const board = openBoard(join(folder, `recall-${size}.db`));
      const taskIds = fill(board, size);
      const findings = [...(size === SIZES.at(-1) ? speed(board, size) : []), quality(board, size, taskIds)];
      board.store.close();
      return findings;
    });
  },
};

/** The pairs' records are the oldest, so that being recent never helps them. Returns their tasks by title. */
function fill(board: Board, size: number): Map<string, number> {
  board.store.db.exec("PRAGMA synchronous = OFF");
  const file = filerOf(board);
  const taskIds = board.store.transaction(() => new Map(PAIRS.map(([title]) => [title, file(title)])));
  const perCommit = 100;
  for (let count = PAIRS.length; count < size; count += perCommit) {
    board.store.transaction(() => Array.from({ length: Math.min(perCommit, size - count) }, () => file()));
  }
  assert.equal(board.store.value("SELECT count(*) FROM memories"), size);
  return taskIds;
}

function speed(board: Board, size: number): Finding[] {
  const write = writerOf(randomFrom(2));
  const task = openTask(board);
  const words = [
    () => "的",
    () => write.word().slice(0, 1),
    write.word,
    () => `${write.word()} ${write.word()} ${write.word()}`,
    write.title,
    write.sentence,
    // Every pair of characters is common, and no record has the whole.
    () => "产品的产品的产品",
    () => "小红书",
  ];
  const search = (index: number) => recallWords(board, CHAT, (words[index % words.length] as () => string)(), 10);
  const brief = (index: number) => {
    const body = Array.from({ length: index % 10 }, write.sentence).join("");
    return memoriesFor(board, { ...task, title: write.title(), body }, BRIEF_CHARS).records;
  };
  return Object.entries({ recall: search, memoriesFor: brief }).map(([name, ask]) => {
    assert(ask(0).length > 0, `${name} found nothing`);
    const times = Array.from({ length: QUERIES }, (_, index) => timed(() => ask(index)));
    return {
      figures: `${name}, ${size.toLocaleString("en")} records: ${spread(times)}`,
      target: `p99 at most ${TARGET_MS} ms`,
      isMet: percentile(times, 99) <= TARGET_MS,
    };
  });
}

function quality(board: Board, size: number, taskIds: Map<string, number>): Finding {
  const task = openTask(board);
  const briefed = (title: string) => memoriesFor(board, { ...task, title }, BRIEF_CHARS).records;
  const found = (pairs: Pair[]): string => {
    const hits = pairs.filter(([title, asked]) => briefed(asked).some(({ taskId }) => taskId === taskIds.get(title)));
    return `${hits.length} of ${pairs.length}`;
  };
  const noisy = UNRELATED.filter((title) => briefed(title).length > 0).length;
  return {
    figures:
      `among ${size.toLocaleString("en")} records, in the brief: ${found(HELD_OUT_PAIRS)} held-out pairs, ` +
      `${found(TUNING_PAIRS)} tuning pairs; ${noisy} of ${UNRELATED.length} unrelated requests got a record`,
  };
}
