import { giveWay } from "../../base/give-way.ts";
import type { Log } from "../../base/log.ts";
import { errorText } from "../../base/text/shorten.ts";
import type { Board } from "../../board/board.ts";
import { sha256 } from "../../store/files.ts";
import { commitSoon } from "../../store/group-commit.ts";
import { isStorageFault } from "../../store/open.ts";
import type { ChatEvent, Message, Toast } from "../message.ts";
import { hasUnconfirmed } from "../outbound/outbox.ts";
import { noteArrival } from "./arrivals.ts";
import { type Facts, factKey, type Lookup, MissingFact, type Need } from "./facts.ts";

export interface InboxParts {
  board: Board;
  log: Log;
  appId: string;
  lookUp: Lookup;
}

export interface EventHandler {
  /** Such an event is acknowledged and never stored. */
  isUnwanted?(event: ChatEvent): boolean;
  handle(event: ChatEvent, facts: Facts): Toast | undefined;
  /** Tells the sender that their event could not be handled. */
  apologise(event: ChatEvent): Toast | undefined;
}

interface Row {
  id: number;
  key: string;
  event: ChatEvent;
  need: Need | null;
  facts: Facts;
  receivedAt: number;
}

/** Events handled in one commit; small enough that acknowledgements are not kept waiting. */
const BATCH = 25;

/** Commits events before they are acknowledged, then handles each exactly once. */
export class Inbox {
  readonly #parts: InboxParts;
  readonly #lookups = new Map<number, Promise<void>>();
  readonly #stopping = new AbortController();
  readonly #kindsSeen = new Set<ChatEvent["kind"]>();
  #handler: EventHandler | undefined;

  constructor(parts: InboxParts) {
    this.#parts = parts;
  }

  /** Until this is called, events are only stored. */
  handleWith(handler: EventHandler): void {
    this.#handler = handler;
  }

  /** Resolves once the event is on disk. A click is also handled, since its toast is the answer. */
  async receive(event: ChatEvent): Promise<Toast | undefined> {
    const { board, appId } = this.#parts;
    giveWay.noteEvent();
    await commitSoon(board.store, () => {
      if (!this.#handler?.isUnwanted?.(event)) storeEvent(board, appId, event, keyOf(event), twinKeyOf(event));
      if (!this.#kindsSeen.has(event.kind)) noteArrival(board, appId, event.kind);
    });
    this.#kindsSeen.add(event.kind);
    if (event.kind !== "click") return undefined;
    // What was said in that chat before the click goes first: of two verdicts, the first wins.
    const rows = this.#parts.board.store.all<Row>(
      `SELECT * FROM inbox INDEXED BY inbox_open WHERE state IN ('pending', 'waiting') AND app_id = ?
       AND state = 'pending' AND event_json ->> 'chatId' = ? ORDER BY id`,
      this.#parts.appId,
      event.chatId,
    );
    return this.#handleAll(rows).get(keyOf(event));
  }

  /** Handles the next batch. Its commit wakes the caller again for the one after. */
  drain(): void {
    if (this.#stopping.signal.aborted) return;
    for (const row of this.#rows("waiting", -1)) this.#pursue(row);
    this.#handleAll(this.#rows("pending", BATCH));
  }

  stop(): void {
    this.#stopping.abort();
  }

  #rows(state: "pending" | "waiting", limit: number): Row[] {
    const sql =
      "SELECT * FROM inbox WHERE state IN ('pending', 'waiting') AND app_id = ? AND state = ? ORDER BY id LIMIT ?";
    return this.#parts.board.store.all(sql, this.#parts.appId, state, limit);
  }

  #handleAll(rows: Row[]): Map<string, Toast | undefined> {
    const handler = this.#handler;
    if (!handler || rows.length === 0) return new Map();
    return this.#parts.board.store.transaction(() => new Map(rows.map((row) => [row.key, this.#handle(handler, row)])));
  }

  #handle(handler: EventHandler, row: Row): Toast | undefined {
    const { store } = this.#parts.board;
    try {
      const toast = store.transaction(() => handler.handle(row.event, row.facts));
      // Only the key is kept: most of what a group says is none of the bot's business.
      store.update("inbox", row.id, { state: "done", event_json: {}, need_json: null, facts_json: {} });
      return toast;
    } catch (error) {
      if (isStorageFault(error)) throw error;
      if (error instanceof MissingFact) {
        store.update("inbox", row.id, { state: "waiting", need_json: error.need });
        return undefined;
      }
      this.#parts.log.error({ err: error, inbox: row.id }, "a handler failed; its event is set aside");
      store.update("inbox", row.id, { state: "failed", error: errorText(error) });
      return this.#apologise(handler, row);
    }
  }

  #apologise(handler: EventHandler, row: Row): Toast | undefined {
    try {
      return this.#parts.board.store.transaction(() => handler.apologise(row.event));
    } catch (error) {
      if (isStorageFault(error)) throw error;
      return undefined;
    }
  }

  #pursue(row: Row): void {
    const { board, lookUp, log } = this.#parts;
    const need = row.need as Need;
    const learn = (fact: unknown): void => {
      const facts = { ...row.facts, [factKey(need)]: fact };
      board.store.transaction(() => board.store.update("inbox", row.id, { state: "pending", facts_json: facts }));
    };
    if (need.kind === "confirmations") {
      if (!hasUnconfirmed(board, row.event.chatId, row.receivedAt, need.of)) learn({ value: true });
    } else if (need.kind === "turn") {
      if (!hasEarlierOpen(this.#parts, row)) learn({ value: true });
    } else if (!this.#lookups.has(row.id)) {
      const { signal } = this.#stopping;
      const lookup = lookUp(need, signal)
        .then((fact) => void (signal.aborted || learn(fact)))
        .catch(
          (error: unknown) => void (signal.aborted || log.error({ err: error, inbox: row.id }, "a look-up failed")),
        )
        .finally(() => this.#lookups.delete(row.id));
      this.#lookups.set(row.id, lookup);
    }
  }
}

function hasEarlierOpen({ board, appId }: InboxParts, { id, event }: Row): boolean {
  const sql = `SELECT 1 FROM inbox INDEXED BY inbox_open WHERE state IN ('pending', 'waiting')
               AND app_id = ? AND id < ? AND event_json ->> 'chatId' = ?`;
  return board.store.value(sql, appId, id, event.chatId) === 1;
}

/** Does nothing if either key is already known. */
export function storeEvent(board: Board, appId: string, event: ChatEvent, key: string, twinKey: string | null): void {
  const sql =
    "INSERT OR IGNORE INTO inbox (key, twin_key, app_id, state, event_json, received_at) VALUES (?, ?, ?, 'pending', ?, ?)";
  board.store.run(sql, key, twinKey, appId, JSON.stringify(event), board.now());
}

/** A message can come again under a new event id, so its own id is what counts. */
function keyOf(event: ChatEvent): string {
  return `${event.kind}:${event.id}`;
}

/** Direct messages have been seen to come again under a new message id as well. */
function twinKeyOf(event: ChatEvent): string | null {
  if (event.kind !== "message" || !event.isDirect) return null;
  return sha256(JSON.stringify([event.chatId, event.writtenAt, event.text, event.resources, event.quotedId]));
}

/** The chat's messages that are waiting for a fact. */
export function heldMessages(board: Board, chatId: string): Message[] {
  const sql = `SELECT event_json FROM inbox INDEXED BY inbox_open WHERE state IN ('pending', 'waiting')
               AND state = 'waiting' AND event_json ->> 'chatId' = ?`;
  return board.store.all<{ event: Message }>(sql, chatId).map(({ event }) => event);
}
