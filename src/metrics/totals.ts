import type { Board } from "../board/board.ts";
import type { Position } from "../board/reports/activity.ts";
import { activitySince, positionOf } from "../board/reports/activity.ts";

/** A metric's values, by their labels as Prometheus writes them. */
export type Samples = Map<string, number>;

export function labels(values: Record<string, string | null>): string {
  const pairs = Object.entries(values).map(([name, value]) => `${name}=${JSON.stringify(value ?? "")}`);
  return `{${pairs.join(",")}}`;
}

/** Counts since the process started. Each update reads only what is new, so a long history costs nothing. */
export class Totals {
  readonly runs: Samples = new Map();
  readonly tokens: Samples = new Map();
  readonly deliveries: Samples = new Map(
    ["created", "partial", "sent", "failed", "void"].map((state) => [labels({ state }), 0]),
  );
  readonly #board: Board;
  #seen: Position;

  constructor(board: Board) {
    this.#board = board;
    this.#seen = positionOf(this.#board);
  }

  get liveRuns(): number {
    return this.#seen.liveRuns.length;
  }

  /** Call it in a read transaction, or another process's commit could fall between the counts and the position. */
  update(): void {
    const { runs, tokens, deliveries } = activitySince(this.#board, this.#seen);
    this.#seen = positionOf(this.#board);
    for (const { count, ...kind } of runs) add(this.runs, labels(kind), count);
    for (const { state, count } of deliveries) add(this.deliveries, labels({ state }), count);
    for (const { role, ...byKind } of tokens)
      for (const [kind, count] of Object.entries(byKind)) add(this.tokens, labels({ role, kind }), count);
  }
}

function add(samples: Samples, key: string, count: number): void {
  samples.set(key, (samples.get(key) ?? 0) + count);
}
