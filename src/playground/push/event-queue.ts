import type { Store, Table } from "../tenant/store.ts";
import { type Envelope, envelopeSchema } from "./envelopes.ts";
import type { Receiver } from "./receiver.ts";

/** Events that the bot has not yet acknowledged. Each is retried by itself, so later ones can overtake it. */
export class EventQueue {
  readonly #pending: Table<Envelope>;
  readonly #retryDelaysMs: readonly number[];
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #attempts = new Set<Promise<number>>();
  #receiver: Receiver | undefined;
  #closed = false;

  constructor(store: Store, retryDelaysMs: readonly number[]) {
    this.#pending = store.table("event", envelopeSchema);
    this.#retryDelaysMs = retryDelaysMs;
  }

  get receiver(): Receiver | undefined {
    return this.#receiver;
  }

  get size(): number {
    return this.#pending.all().length;
  }

  /** Separate from `push`, so that an event can be stored in one transaction with its cause. */
  add(envelope: Envelope): Envelope {
    return this.#pending.set(envelope.header.event_id, envelope);
  }

  /** Makes one attempt at an added event, and gives its HTTP status: 0 if there was no answer, or no bot yet. */
  async push(envelope: Envelope, retries: number = 0): Promise<number> {
    const attempt = this.#attempt(envelope, retries);
    this.#attempts.add(attempt);
    try {
      return await attempt;
    } finally {
      this.#attempts.delete(attempt);
    }
  }

  /** Pushes what is waiting, oldest first, without waiting for its next retry. */
  async connect(receiver: Receiver): Promise<void> {
    this.#receiver = receiver;
    const waiting = this.#pending.all();
    await Promise.all(this.#attempts);
    for (const envelope of waiting) await this.push(envelope);
  }

  close(): void {
    this.#closed = true;
    this.#receiver = undefined;
    for (const timer of this.#timers.values()) clearTimeout(timer);
  }

  async #attempt(envelope: Envelope, retries: number): Promise<number> {
    const id = envelope.header.event_id;
    if (!this.#receiver || !this.#pending.get(id)) return 0;
    this.#cancelRetry(id);
    const answer = await this.#receiver.deliver(envelope);
    const status = "status" in answer ? answer.status : 0;
    if (this.#closed) return status;
    const delay = this.#retryDelaysMs[retries];
    if (status === 200 || delay === undefined) this.#pending.delete(id);
    else this.#timers.set(id, setTimeout(() => void this.push(envelope, retries + 1), delay).unref());
    return status;
  }

  #cancelRetry(id: string): void {
    clearTimeout(this.#timers.get(id));
    this.#timers.delete(id);
  }
}
