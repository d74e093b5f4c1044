import type { Log } from "./log.ts";
import type { Store } from "./store/store.ts";

/** SQLite cannot signal another process's commit, and asking it costs microseconds. */
const POLL_MS = 100;
const RETRY_MS = 1000;
/** In a flood of events, a pass is followed by a rest this many times as long. Feishu waits only 3 s for its answer. */
const REST_IN_FLOOD = 5;
const LONGEST_REST_MS = 500;

/** Runs whatever reacts to the store after each commit, this process's or another's. */
export class Pump {
  readonly #log: Log;
  readonly #steps: Record<string, () => void>;
  readonly #poll: NodeJS.Timeout;
  #scheduled: NodeJS.Immediate | undefined;
  readonly #isFlooded: () => boolean;
  #resting: NodeJS.Timeout | undefined;
  #restUntil = 0;
  #retry: NodeJS.Timeout | undefined;
  #isPassing = false;
  /** During the pass under way, which therefore needs another after it. */
  #wasWoken = false;
  #isStopped = false;

  constructor(store: Store, log: Log, steps: Record<string, () => void>, isFlooded: () => boolean = () => false) {
    this.#isFlooded = isFlooded;
    this.#log = log;
    this.#steps = steps;
    store.onCommit(() => this.wake());
    let seen = store.foreignChanges();
    this.#poll = setInterval(() => {
      this.#guard("poll", () => {
        const current = store.foreignChanges();
        if (current !== seen) this.wake();
        seen = current;
      });
    }, POLL_MS);
    this.wake();
  }

  wake(): void {
    this.#wasWoken = this.#isPassing;
    if (this.#isStopped || this.#isPassing || !this.isIdle) return;
    const rest = this.#isFlooded() ? this.#restUntil - performance.now() : 0;
    if (rest > 0) this.#resting = setTimeout(() => this.#pass(), rest);
    else this.#scheduled = setImmediate(() => this.#pass());
  }

  #pass(): void {
    const start = performance.now();
    this.#isPassing = true;
    this.#wasWoken = false;
    this.#scheduled = this.#resting = undefined;
    for (const [name, step] of Object.entries(this.#steps)) this.#guard(name, step);
    const end = performance.now();
    this.#restUntil = end + Math.min((end - start) * REST_IN_FLOOD, LONGEST_REST_MS);
    this.#isPassing = false;
    if (this.#wasWoken) this.wake();
  }

  get isIdle(): boolean {
    return this.#scheduled === undefined && this.#resting === undefined;
  }

  stop(): void {
    this.#isStopped = true;
    clearInterval(this.#poll);
    clearImmediate(this.#scheduled);
    clearTimeout(this.#resting);
    clearTimeout(this.#retry);
  }

  /** One failing step holds up no other, and is tried again soon. */
  #guard(step: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#log.error({ err: error, step }, "a step failed and will be tried again");
      clearTimeout(this.#retry);
      this.#retry = setTimeout(() => this.wake(), RETRY_MS);
    }
  }
}
