import { setTimeout as sleep } from "node:timers/promises";
import type { Hold } from "../board/runs/holds.ts";
import { type Endpoint, labelOf } from "./endpoints.ts";
import { type Model, type ModelReply, type ModelRequest, ProviderError, RequestRefused } from "./model.ts";

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 60_000;
/** A call that fails this often while others get through is at fault itself. */
const LONE_FAILURES = 4;

interface Health {
  pauses: number;
  /** By the monotonic clock, so that a pause keeps its length when the wall clock is set back. */
  resumeAt: number;
  successes: number;
  hold?: Hold;
}

/**
 * Each model's backoff, shared by every run that uses it. Runs go to their fallback or wait out the trouble
 * in place, so an outage costs them neither an attempt nor the steps that they have already paid for.
 */
export class Failover {
  readonly #onChange: () => void;
  readonly #health = new Map<string, Health>();

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Why none of these can be used just now, if none can. */
  holdOn(endpoints: Endpoint[]): Hold | undefined {
    const holds = endpoints.map((endpoint) => this.#healthOf(endpoint).hold);
    return holds.every(Boolean) ? holds[0] : undefined;
  }

  across(endpoints: Endpoint[], connect: (endpoint: Endpoint) => Model): Model {
    const choices = endpoints.map((endpoint) => ({
      endpoint,
      health: this.#healthOf(endpoint),
      model: connect(endpoint),
    }));
    return async (request) => {
      let loneFailures = 0;
      for (let tries = 0; ; tries++) {
        const resumeAt = Math.max(performance.now(), Math.min(...choices.map(({ health }) => health.resumeAt)));
        const { endpoint, health, model } = choices.find(
          (choice) => choice.health.resumeAt <= resumeAt,
        ) as (typeof choices)[0];
        const successesBefore = health.successes;
        // A call not yet tried waits only briefly: the trouble may be one other task's alone.
        const wait = Math.min(resumeAt - performance.now(), tries === 0 ? FIRST_PAUSE_MS : LONGEST_PAUSE_MS);
        if (wait > 0) await sleep(wait, undefined, { signal: request.signal });
        try {
          const reply = await model(request);
          this.#recover(health);
          return reply;
        } catch (error) {
          const fallback = choices[choices.findIndex((choice) => choice.model === model) + 1];
          if (error instanceof RequestRefused && fallback) return askOnce(fallback.model, request, error);
          if (!(error instanceof ProviderError)) throw error;
          if (!error.isRateLimit && health.successes > successesBefore && ++loneFailures >= LONE_FAILURES) throw error;
          this.#pause(health, {
            kind: error.kind,
            detail: error.message,
            model: labelOf(endpoint),
            variable: endpoint.variable,
          });
        }
      }
    };
  }

  #healthOf(endpoint: Endpoint): Health {
    const health = this.#health.get(labelOf(endpoint)) ?? { pauses: 0, resumeAt: 0, successes: 0 };
    this.#health.set(labelOf(endpoint), health);
    return health;
  }

  #pause(health: Health, hold: Hold): void {
    // Runs that fail together make one pause, not one each.
    if (health.resumeAt > performance.now()) return;
    health.resumeAt = performance.now() + Math.min(FIRST_PAUSE_MS * 2 ** health.pauses++, LONGEST_PAUSE_MS);
    // Later errors of a kind differ only by request id, and each change is a card edit.
    if (health.hold?.kind === hold.kind) return;
    health.hold = hold;
    this.#onChange();
  }

  #recover(health: Health): void {
    const wasHeld = health.hold !== undefined;
    Object.assign(health, { pauses: 0, resumeAt: 0, successes: health.successes + 1, hold: undefined });
    if (wasHeld) this.#onChange();
  }
}

/** An unknown refusal may be one request's fault, so it pauses no model. If the fallback fails too, the refusal stands. */
function askOnce(fallback: Model, request: ModelRequest, refusal: RequestRefused): Promise<ModelReply> {
  return fallback(request).catch((error: unknown) => {
    throw error instanceof ProviderError || error instanceof RequestRefused ? refusal : error;
  });
}
