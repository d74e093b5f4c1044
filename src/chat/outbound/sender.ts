import { CHAT_APP } from "../../board/chats.ts";
import type { Outgoing } from "./outbox.ts";
import { Pacer } from "./pacer.ts";
import type { SenderParts } from "./parts.ts";
import { transmit } from "./transmit.ts";

const PAUSE_MS = 1000;

/** The app-wide limits hold for each API apart. Counting sends and replies together also keeps uploads within theirs. */
function apiOf({ state }: Outgoing): string {
  return state === "stale" ? "edit" : "send";
}

/** Decides which outbox row goes next: in order within a chat, and no chat waiting for another. */
export class Sender {
  readonly #parts: SenderParts;
  readonly #busy = new Map<string, Promise<void>>();
  // Feishu's limits, over slightly longer windows because it counts on arrival.
  readonly #perChat = new Pacer(5, 1100);
  readonly #perSecond = new Pacer(50, 1100);
  readonly #perMinute = new Pacer(1000, 61_000);
  #notBefore = 0;
  #timer: NodeJS.Timeout | undefined;
  #isStopped = false;

  constructor(parts: SenderParts) {
    this.#parts = parts;
  }

  wake(): void {
    clearTimeout(this.#timer);
    if (this.#isStopped) return;
    const now = this.#parts.board.now();
    let soonest = Number.POSITIVE_INFINITY;
    for (const chatId of this.#chatsWithWork()) {
      const next = this.#busy.has(chatId) ? undefined : this.#nextIn(chatId);
      if (next && next.at <= now) this.#start(next.row, now);
      else if (next) soonest = Math.min(soonest, next.at);
    }
    if (Number.isFinite(soonest)) this.#wakeAt(soonest);
  }

  #wakeAt(time: number): void {
    clearTimeout(this.#timer);
    if (!this.#isStopped) this.#timer = setTimeout(() => this.wake(), time - this.#parts.board.now());
  }

  /** All that is left, if anything, has failed at least once and is waiting to be tried again. */
  get isIdle(): boolean {
    return this.#busy.size === 0 && this.#chatsWithWork().every((chatId) => this.#nextIn(chatId)?.row.attempts !== 0);
  }

  /** Resolves when the calls under way have ended and been recorded. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    clearTimeout(this.#timer);
    await Promise.all(this.#busy.values());
  }

  /** One index seek a chat, however long their lines are. */
  #chatsWithWork(): string[] {
    const chatsWith = (state: string, index: string): string => {
      const first = `SELECT min(chat_id) FROM outbox INDEXED BY ${index} WHERE state = '${state}'`;
      return `${state}(id) AS (${first} UNION ALL SELECT (${first} AND chat_id > ${state}.id) FROM ${state} WHERE id NOT NULL)`;
    };
    return this.#parts.board.store.values(
      `WITH RECURSIVE ${chatsWith("pending", "outbox_unsent")}, ${chatsWith("stale", "outbox_stale")}
       SELECT chat_id FROM (SELECT id AS chat_id FROM pending UNION SELECT id FROM stale) WHERE ${CHAT_APP} = ?`,
      this.#parts.appId,
    );
  }

  /** New messages keep their order; edits go in the gaps between them. */
  #nextIn(chatId: string): { row: Outgoing; at: number } | undefined {
    const { store } = this.#parts.board;
    const earliest = (row: Outgoing): number =>
      Math.max(this.#notBefore, row.dueAt, this.#perSecond.freeAt(apiOf(row)), this.#perMinute.freeAt(apiOf(row)));
    const unsent = store.get<Outgoing>(
      "SELECT * FROM outbox WHERE state = 'pending' AND chat_id = ? ORDER BY id LIMIT 1",
      chatId,
    );
    const stale = store.get<Outgoing>(
      "SELECT * FROM outbox WHERE state = 'stale' AND chat_id = ? ORDER BY due_at LIMIT 1",
      chatId,
    );
    const send = unsent && { row: unsent, at: Math.max(earliest(unsent), this.#perChat.freeAt(chatId)) };
    const edit = stale && { row: stale, at: earliest(stale) };
    if (!send || !edit) return send ?? edit;
    return send.at <= Math.max(edit.at, this.#parts.board.now()) ? send : edit;
  }

  #start(row: Outgoing, now: number): void {
    const { board, log } = this.#parts;
    this.#perSecond.use(apiOf(row), now);
    this.#perMinute.use(apiOf(row), now);
    const work = transmit(this.#parts, row)
      .then((failure) => {
        // Only the app-wide limit comes with a time to wait, and it holds for every chat.
        if (failure?.trouble === "busy" && failure.retryAfterMs) this.#notBefore = board.now() + failure.retryAfterMs;
      })
      .catch((error: unknown) => {
        this.#notBefore = board.now() + PAUSE_MS;
        log.error({ err: error, outbox: row.id }, "could not record a send; it will be tried again");
      })
      .finally(() => {
        if (row.state === "pending") this.#perChat.use(row.chatId, board.now());
        this.#busy.delete(row.chatId);
        // In a flood the next commit wakes it, at the pace that acknowledgements leave.
        if (!this.#parts.isFlooded?.()) this.wake();
        else this.#wakeAt(board.now() + PAUSE_MS);
      });
    this.#busy.set(row.chatId, work);
  }
}
