import { giveWay } from "../base/give-way.ts";
import type { Log } from "../base/log.ts";
import type { Store } from "../store/store.ts";

/** SQLite cannot signal another process's commit, and asking it costs microseconds. */
const POLL_MS = 100;
const RETRY_MS = 1000;
/** Long enough for a run that has just started to send its first request. */
const BOOKKEEPING_DELAY_MS = 20;

type ReactionSet = Record<string, () => void>;

export interface Reactions {
  /** What a person or a task is waiting for. */
  urgent: ReactionSet;
  /** Records, which follow a moment later. */
  bookkeeping: ReactionSet;
}

/** Runs whatever reacts to the store after each commit, this process's or another's. */
export class Pump {
  readonly #log: Log;
  readonly #reactions: Reactions;
  readonly #poll: NodeJS.Timeout;
  /** The passes that are due, each with the way to call it off. */
  readonly #due = new Map<ReactionSet, () => void>();
  #retry: NodeJS.Timeout | undefined;
  #isStopped = false;

  constructor(store: Store, log: Log, reactions: Reactions) {
    this.#log = log;
    this.#reactions = reactions;
    store.onCommit(() => this.wake());
    let seen = store.foreignChanges();
    this.#poll = setInterval(() => {
      giveWay.tick(POLL_MS);
      this.#guard("poll", () => {
        const current = store.foreignChanges();
        if (current !== seen) this.wake();
        seen = current;
      });
    }, POLL_MS);
    this.wake();
  }

  wake(): void {
    this.#schedule(this.#reactions.urgent, 0);
    this.#schedule(this.#reactions.bookkeeping, BOOKKEEPING_DELAY_MS);
  }

  get isIdle(): boolean {
    return this.#due.size === 0;
  }

  stop(): void {
    this.#isStopped = true;
    clearInterval(this.#poll);
    clearTimeout(this.#retry);
    for (const callOff of this.#due.values()) callOff();
  }

  #schedule(reactions: ReactionSet, delayMs: number): void {
    if (this.#isStopped || this.#due.has(reactions)) return;
    if (delayMs > 0) {
      const timer = setTimeout(() => this.#pass(reactions), delayMs);
      this.#due.set(reactions, () => clearTimeout(timer));
    } else {
      const immediate = setImmediate(() => this.#pass(reactions));
      this.#due.set(reactions, () => clearImmediate(immediate));
    }
  }

  #pass(reactions: ReactionSet): void {
    this.#due.delete(reactions);
    const restMs = giveWay.pass(() => {
      for (const [name, reaction] of Object.entries(reactions)) this.#guard(name, reaction);
    });
    if (restMs > 0) this.#schedule(reactions, restMs);
  }

  /** One failing step holds up no other, and is tried again soon. */
  #guard(reaction: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#log.error({ err: error, step: reaction }, "a step failed and will be tried again");
      clearTimeout(this.#retry);
      this.#retry = setTimeout(() => this.wake(), RETRY_MS);
    }
  }
}
