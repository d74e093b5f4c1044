import { setImmediate as nextTurn } from "node:timers/promises";

/**
 * A flood is this many events within the window. The bar is low, because a busy process accepts only one new
 * connection in each turn of its loop, and so sees few of the events that are waiting.
 */
const FLOOD = { events: 8, windowMs: 250 };
/** In a flood, a pass of the pump is followed by a rest this many times as long. */
const REST_FACTOR = 10;
const LONGEST_REST_MS = 500;
const SENDER_PAUSE_MS = 1000;
/** A tick this late shows that something held the event loop. The events that waited are then answered first. */
const STALL = { lateMs: 50, restMs: 10 };
/** How long runs may keep starting work in one turn of the event loop. */
const RUNS_SHARE_MS = 10;

/**
 * Feishu waits only 3 s for an acknowledgement, so everything else on the main thread gives way to them, here and
 * nowhere else: the inbox notes each event, the pump rests, the sender pauses, and runs take turns.
 */
export class GiveWay {
  readonly #now: () => number;
  readonly #arrivals: number[] = [];
  #restUntil = 0;
  #tickDueAt = Number.POSITIVE_INFINITY;
  #shareEndsAt: number | undefined;

  constructor(now: () => number) {
    this.#now = now;
  }

  noteEvent(): void {
    if (this.#arrivals.push(this.#now()) > FLOOD.events) this.#arrivals.shift();
  }

  /** Called from a timer that repeats this often. */
  tick(everyMs: number): void {
    this.#tickDueAt = this.#now() + everyMs;
  }

  /** Runs a pass of the pump and returns 0, or returns how long it must rest first. */
  pass(work: () => void): number {
    const start = this.#now();
    if (start > this.#tickDueAt + STALL.lateMs) {
      // Once for each stall, so that the pump never depends on the next tick.
      this.#tickDueAt = Number.POSITIVE_INFINITY;
      return STALL.restMs;
    }
    if (start < this.#restUntil && this.#isFlooded()) return this.#restUntil - start;
    work();
    const end = this.#now();
    this.#restUntil = end + Math.min((end - start) * REST_FACTOR, LONGEST_REST_MS);
    return 0;
  }

  /** How long the sender waits after a call. In a flood it leaves its waking to the pump, which rests. */
  senderPauseMs(): number {
    return this.#isFlooded() ? SENDER_PAUSE_MS : 0;
  }

  /** Waits in line for a turn of the event loop that runs have not used up, so that a burst of model replies is spread. */
  async turn(): Promise<void> {
    do {
      // Even with time left: runs that resume together would all look at the clock before any had worked.
      await nextTurn();
      if (this.#shareEndsAt === undefined) {
        this.#shareEndsAt = this.#now() + RUNS_SHARE_MS;
        void nextTurn().then(() => (this.#shareEndsAt = undefined));
      }
    } while (this.#now() > this.#shareEndsAt);
  }

  #isFlooded(): boolean {
    const oldest = this.#arrivals.at(-FLOOD.events);
    return oldest !== undefined && this.#now() - oldest < FLOOD.windowMs;
  }
}

/** One for the process, like the event loop that it shares out. */
export const giveWay: GiveWay = new GiveWay(() => performance.now());
