import { setTimeout as sleep } from "node:timers/promises";
import type { Hold } from "../board/holds.ts";
import { type Model, ProviderError } from "./model.ts";

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 60_000;
/** A call that fails this often while others get through is at fault itself. */
const LONE_FAILURES = 4;

/**
 * One provider's backoff, shared by every run that uses it. Runs wait out the trouble in place,
 * so an outage costs them neither an attempt nor the steps that they have already paid for.
 */
export class ProviderPause {
  readonly #now: () => number;
  readonly #onChange: (hold: Hold | undefined) => void;
  #pauses = 0;
  #resumeAt = 0;
  #successes = 0;

  constructor(now: () => number, onChange: (hold: Hold | undefined) => void) {
    this.#now = now;
    this.#onChange = onChange;
  }

  around(model: Model): Model {
    return async (request) => {
      let loneFailures = 0;
      for (let tries = 0; ; tries++) {
        const successesBefore = this.#successes;
        // A call not yet tried waits only briefly: the trouble may be one other task's alone.
        const wait = Math.min(this.#resumeAt - this.#now(), tries === 0 ? FIRST_PAUSE_MS : LONGEST_PAUSE_MS);
        if (wait > 0) await sleep(wait, undefined, { signal: request.signal });
        try {
          const reply = await model(request);
          this.#recover();
          return reply;
        } catch (error) {
          if (!(error instanceof ProviderError)) throw error;
          if (error.status !== 429 && this.#successes > successesBefore && ++loneFailures >= LONE_FAILURES) throw error;
          this.#pause(error);
        }
      }
    };
  }

  #pause({ kind, message }: ProviderError): void {
    // Runs that fail together make one pause, not one each.
    if (this.#resumeAt > this.#now()) return;
    this.#resumeAt = this.#now() + Math.min(FIRST_PAUSE_MS * 2 ** this.#pauses, LONGEST_PAUSE_MS);
    // Only the first error is shown: later ones differ by request id, and each change is a card edit.
    if (this.#pauses++ === 0) this.#onChange({ kind, detail: message });
  }

  #recover(): void {
    if (this.#pauses > 0) this.#onChange(undefined);
    this.#pauses = 0;
    this.#resumeAt = 0;
    this.#successes++;
  }
}
