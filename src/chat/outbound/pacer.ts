/** Allows at most `limit` uses of each key in any window. */
export class Pacer {
  readonly #limit: number;
  readonly #windowMs: number;
  readonly #uses = new Map<string, number[]>();

  constructor(limit: number, windowMs: number) {
    this.#limit = limit;
    this.#windowMs = windowMs;
  }

  /** The earliest time at which the key may be used again. */
  freeAt(key: string): number {
    const oldest = this.#uses.get(key)?.at(-this.#limit);
    return oldest === undefined ? 0 : oldest + this.#windowMs;
  }

  use(key: string, now: number): void {
    const uses = [...(this.#uses.get(key) ?? []), now].slice(-this.#limit);
    // Re-inserting keeps the map in order of last use, so idle keys are found at its front.
    this.#uses.delete(key);
    this.#uses.set(key, uses);
    for (const [other, times] of this.#uses) {
      if ((times.at(-1) ?? 0) + this.#windowMs > now) break;
      this.#uses.delete(other);
    }
  }
}
