const WINDOW_MS = 100;
/** 200 a second, which no group of people reaches: it is a backlog after downtime. */
const EVENTS_IN_WINDOW = 20;

/** Tells when events are arriving faster than they can be handled. */
export class Flood {
  #count = 0;
  #windowEnds = 0;
  #until = 0;

  note(events: number): void {
    const now = performance.now();
    if (now > this.#windowEnds) [this.#count, this.#windowEnds] = [0, now + WINDOW_MS];
    this.#count += events;
    if (this.#count >= EVENTS_IN_WINDOW) this.#until = now + 2 * WINDOW_MS;
  }

  get isOn(): boolean {
    return performance.now() < this.#until;
  }
}
