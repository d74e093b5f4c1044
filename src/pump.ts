import type { Log } from "./log.ts";
import type { Store } from "./store/store.ts";

/** SQLite cannot signal another process's commit, and asking it costs microseconds. */
const POLL_MS = 100;
const RETRY_MS = 1000;

/** Runs whatever reacts to the store after each commit, this process's or another's. */
export class Pump {
  readonly #log: Log;
  readonly #steps: Record<string, () => void>;
  readonly #poll: NodeJS.Timeout;
  #scheduled: NodeJS.Immediate | undefined;
  #retry: NodeJS.Timeout | undefined;
  #isStopped = false;

  constructor(store: Store, log: Log, steps: Record<string, () => void>) {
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
    if (this.#isStopped) return;
    this.#scheduled ??= setImmediate(() => {
      this.#scheduled = undefined;
      for (const [name, step] of Object.entries(this.#steps)) this.#guard(name, step);
    });
  }

  get isIdle(): boolean {
    return this.#scheduled === undefined;
  }

  stop(): void {
    this.#isStopped = true;
    clearInterval(this.#poll);
    clearImmediate(this.#scheduled);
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
