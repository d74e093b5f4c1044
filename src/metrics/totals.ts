import type { Board } from "../board/board.ts";
import { latestEventId } from "../board/events.ts";

/** A metric's values, by their labels as Prometheus writes them. */
export type Samples = Map<string, number>;

export function labels(values: Record<string, string | null>): string {
  const pairs = Object.entries(values).map(([name, value]) => `${name}=${JSON.stringify(value ?? "")}`);
  return `{${pairs.join(",")}}`;
}

const LIVE_RUNS = "SELECT id FROM runs INDEXED BY runs_live WHERE ended_at IS NULL";
const NEWLY_ENDED = `(SELECT id, role, outcome FROM runs WHERE id > ? AND ended_at IS NOT NULL UNION ALL
  SELECT id, role, outcome FROM runs WHERE id IN (SELECT value FROM json_each(?)) AND ended_at IS NOT NULL) AS ended`;

/** Counts since the process started. Each update reads only what is new, so a long history costs nothing. */
export class Totals {
  readonly runs: Samples = new Map();
  readonly tokens: Samples = new Map();
  readonly deliveries: Samples = new Map(
    ["created", "partial", "sent", "failed", "void"].map((state) => [labels({ state }), 0]),
  );
  readonly #board: Board;
  #seen: { event: number; run: number; liveRuns: number[] };

  constructor(board: Board) {
    this.#board = board;
    this.#seen = this.#position();
  }

  get liveRuns(): number {
    return this.#seen.liveRuns.length;
  }

  /** Call it in a read transaction, or another process's commit could fall between the counts and the position. */
  update(): void {
    const { store } = this.#board;
    const since = [this.#seen.run, JSON.stringify(this.#seen.liveRuns)];
    const runs = store.all<{ role: string | null; outcome: string; count: number }>(
      `SELECT role, outcome, count(*) AS count FROM ${NEWLY_ENDED} GROUP BY 1, 2`,
      ...since,
    );
    const tokens = store.all<{ role: string | null; input: number; output: number; cached: number }>(
      `SELECT ended.role, sum(input_tokens) AS input, sum(output_tokens) AS output, sum(cached_tokens) AS cached
       FROM ${NEWLY_ENDED} CROSS JOIN usage ON run_id = ended.id GROUP BY 1`,
      ...since,
    );
    const deliveries = store.all<{ state: string; count: number }>(
      `SELECT coalesce(payload_json ->> 'state', 'created') AS state, count(*) AS count FROM events
       WHERE id > ? AND kind IN ('delivery_created', 'delivery_changed') GROUP BY 1`,
      this.#seen.event,
    );
    this.#seen = this.#position();
    for (const { count, ...kind } of runs) add(this.runs, labels(kind), count);
    for (const { state, count } of deliveries) add(this.deliveries, labels({ state }), count);
    for (const { role, ...byKind } of tokens)
      for (const [kind, count] of Object.entries(byKind)) add(this.tokens, labels({ role, kind }), count);
  }

  #position(): { event: number; run: number; liveRuns: number[] } {
    const { store } = this.#board;
    return store.db.transaction(() => ({
      event: latestEventId(this.#board),
      run: store.value<number>("SELECT max(id) FROM runs") ?? 0,
      liveRuns: store.values<number>(LIVE_RUNS),
    }))();
  }
}

function add(samples: Samples, key: string, count: number): void {
  samples.set(key, (samples.get(key) ?? 0) + count);
}
