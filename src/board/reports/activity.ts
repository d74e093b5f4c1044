import type { Board } from "../board.ts";
import { latestEventId } from "../events.ts";
import { liveLeases } from "../runs/runs.ts";

/** A moment in the board's history. */
export interface Position {
  event: number;
  run: number;
  liveRuns: number[];
}

export interface Activity {
  runs: { role: string | null; outcome: string; count: number }[];
  tokens: { role: string | null; input: number; output: number; cached: number }[];
  deliveries: { state: string; count: number }[];
}

const NEWLY_ENDED = `(SELECT id, role, outcome FROM runs WHERE id > ? AND ended_at IS NOT NULL UNION ALL
  SELECT id, role, outcome FROM runs WHERE id IN (SELECT value FROM json_each(?)) AND ended_at IS NOT NULL) AS ended`;

export function positionOf(board: Board): Position {
  return board.store.db.transaction(() => ({
    event: latestEventId(board),
    run: board.store.value<number>("SELECT max(id) FROM runs") ?? 0,
    liveRuns: [...liveLeases(board).keys()],
  }))();
}

/** The runs that have ended and the deliveries that have moved. It reads nothing older. */
export function activitySince({ store }: Board, position: Position): Activity {
  const since = [position.run, JSON.stringify(position.liveRuns)];
  const tokens = `SELECT ended.role, sum(input_tokens) AS input, sum(output_tokens) AS output, sum(cached_tokens) AS cached
    FROM ${NEWLY_ENDED} CROSS JOIN usage ON run_id = ended.id GROUP BY 1`;
  const deliveries = `SELECT coalesce(payload_json ->> 'state', 'created') AS state, count(*) AS count FROM events
    WHERE id > ? AND kind IN ('delivery_created', 'delivery_changed') GROUP BY 1`;
  return {
    runs: store.all(`SELECT role, outcome, count(*) AS count FROM ${NEWLY_ENDED} GROUP BY 1, 2`, ...since),
    tokens: store.all(tokens, ...since),
    deliveries: store.all(deliveries, position.event),
  };
}
