import type { Actor, Board } from "./board.ts";
import type { EventKind, EventPayloads, PayloadArgument } from "./event-payloads.ts";
import { restartWaits } from "./tasks/wait-start.ts";

export type { EventKind };

interface EventRow {
  id: number;
  requestId: number | null;
  taskId: number | null;
  runId: number | null;
  actor: string;
  actorKind: Actor["kind"];
  createdAt: number;
}

/** Testing `kind` narrows `payload`. History imported from another board has no request, and any payload or none. */
export type BoardEvent<Kind extends EventKind = EventKind> = {
  [One in Kind]: EventRow & { kind: One; payload: EventPayloads[One] };
}[Kind];

type FieldOf<Payload> = Payload extends object ? keyof Payload : never;

/** The payload's fields whatever its kind, for code that shows events of every kind, imported ones included. */
export function factsOf({ payload }: BoardEvent): Partial<Record<FieldOf<BoardEvent["payload"]>, unknown>> {
  return payload ?? {};
}

export interface EventSubject {
  requestId?: number;
  taskId?: number | null;
  runId?: number | null;
}

export function logEvent<Kind extends EventKind>(
  board: Board,
  actor: Actor,
  kind: Kind,
  subject: EventSubject,
  ...[payload]: PayloadArgument<Kind>
): number {
  const { requestId, taskId, runId } = subject;
  restartWaits(board, kind, requestId, taskId);
  const by = { actor: actor.id, actorKind: actor.kind, createdAt: board.now() };
  return board.store.insert("events", { kind, requestId, taskId, runId, payload, ...by });
}

export function eventsAfter(board: Board, cursor: number, limit: number): BoardEvent[] {
  return board.store.all("SELECT * FROM events WHERE id > ? ORDER BY id LIMIT ?", cursor, limit);
}

export function eventsOf(board: Board, taskId: number): BoardEvent[] {
  return board.store.all("SELECT * FROM events WHERE task_id = ? ORDER BY id", taskId);
}

export function requestEvents<Kind extends EventKind>(board: Board, requestId: number, kind: Kind): BoardEvent<Kind>[] {
  return board.store.all("SELECT * FROM events WHERE request_id = ? AND kind = ? ORDER BY id", requestId, kind);
}

export function requestEventsAfter(board: Board, requestId: number, eventId: number): BoardEvent[] {
  return board.store.all("SELECT * FROM events WHERE request_id = ? AND id > ? ORDER BY id", requestId, eventId);
}

export function lastEventId(board: Board, taskId: number, ...kinds: EventKind[]): number | undefined {
  const sql =
    "SELECT id FROM events WHERE task_id = ? AND kind IN (SELECT value FROM json_each(?)) ORDER BY id DESC LIMIT 1";
  return board.store.value(sql, taskId, JSON.stringify(kinds));
}

export function latestEventId(board: Board): number {
  return board.store.value<number>("SELECT max(id) FROM events") ?? 0;
}

/** The requests that were reopened, unblocked or put to the planner after that event. */
export function requestsSetGoingAfter(board: Board, eventId: number): number[] {
  const sql = `SELECT DISTINCT request_id FROM events NOT INDEXED WHERE id > ?
               AND (kind IN ('reopened', 'unblocked') OR (kind = 'created' AND payload_json ->> 'assignee' = 'planner'))`;
  return board.store.values(sql, eventId);
}

/** The chats with newer events or model steps. `*` stands for a hold or a budget, which may concern any chat. */
export function chatsChangedAfter(board: Board, eventId: number, stepId: number): (string | null)[] {
  const sql = `SELECT iif(kind IN ('hold_changed', 'budget_changed'), '*', coalesce(chat_id, payload_json ->> 'chat_id'))
    FROM events LEFT JOIN requests ON requests.id = request_id WHERE events.id > ?
    UNION SELECT chat_id FROM steps JOIN runs ON runs.id = steps.run_id JOIN tasks ON tasks.id = task_id WHERE steps.id > ?`;
  return board.store.values(sql, eventId, stepId);
}

export function chatsWithNews(board: Board, after: number): (string | null)[] {
  const sql = "SELECT DISTINCT chat_id FROM events CROSS JOIN requests ON requests.id = request_id WHERE events.id > ?";
  return board.store.values(sql, after);
}

export function hasEventAfter(board: Board, after: number, kind: EventKind): boolean {
  return board.store.value("SELECT 1 FROM events WHERE id > ? AND kind = ? LIMIT 1", after, kind) === 1;
}

/** The started plans with an event after the first id, up to the second. */
export function plansWithNews(board: Board, after: number, upTo: number): number[] {
  const sql = `SELECT DISTINCT plans.id FROM events CROSS JOIN plans USING (request_id)
               WHERE events.id > ? AND events.id <= ? AND status <> 'draft' AND kind <> 'heartbeat'`;
  return board.store.values(sql, after, upTo);
}

const FOLLOW_BATCH = 200;

/**
 * Hands a follower the next events past its cursor. Its writes and the cursor commit together,
 * so each event takes effect once whenever the process dies.
 */
export function follow(board: Board, follower: string, react: (events: BoardEvent[]) => void): void {
  const key = `cursor:${follower}`;
  const events = eventsAfter(board, board.store.setting<number>(key) ?? 0, FOLLOW_BATCH);
  const last = events.at(-1);
  if (!last) return;
  board.store.transaction(() => {
    react(events);
    board.store.saveSetting(key, last.id);
  });
}
