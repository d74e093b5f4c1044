/** The start and the end of a stream, in bounded memory. */
export class Excerpt {
  readonly #keptBytes: number;
  #head = Buffer.alloc(0);
  #tail = Buffer.alloc(0);
  #size = 0;

  constructor(keptBytes: number = 8000) {
    this.#keptBytes = keptBytes;
  }

  /** Returns the size so far. */
  add(chunk: Buffer): number {
    const room = this.#keptBytes - this.#head.length;
    if (room > 0) this.#head = Buffer.concat([this.#head, chunk.subarray(0, room)]);
    this.#tail = Buffer.concat([this.#tail, chunk.subarray(room)]).subarray(-this.#keptBytes);
    this.#size += chunk.length;
    return this.#size;
  }

  text(): string {
    const left = this.#size - this.#head.length - this.#tail.length;
    return left > 0
      ? `${this.#head}\n[${left} bytes left out]\n${this.#tail}`
      : Buffer.concat([this.#head, this.#tail]).toString();
  }
}
