const EVENTS = 8;
const WINDOW_MS = 250;

/**
 * Tells when events are coming thick and fast. The bar is low, because a busy process accepts only one new connection
 * in each turn of its loop, and so sees few of the events that are waiting.
 */
export class Flood {
  readonly #times: number[] = [];

  note(): void {
    if (this.#times.push(performance.now()) > EVENTS) this.#times.shift();
  }

  get isOn(): boolean {
    return this.#times.length === EVENTS && performance.now() - (this.#times[0] as number) < WINDOW_MS;
  }
}
