/** Thrown when an operation has nothing to act on. */
export class NoTarget extends Error {}

/** A move's choices, all read from one generated number, so that dropping a move leaves the others' rolls alone. */
export class Dice {
  #rest: number;

  constructor(roll: number) {
    this.#rest = roll;
  }

  below(sides: number): number {
    const face = this.#rest % sides;
    this.#rest = Math.floor(this.#rest / sides);
    return face;
  }

  oneIn(sides: number): boolean {
    return this.below(sides) === sides - 1;
  }

  pick<Item>(items: readonly Item[]): Item {
    if (items.length === 0) throw new NoTarget();
    return items[this.below(items.length)] as Item;
  }

  /** Mostly an item that suits, now and then any, so that refusals are tried too. */
  aim<Item>(items: readonly Item[], suits: (item: Item) => boolean): Item {
    return this.pick(this.oneIn(6) ? items : items.filter(suits));
  }

  upTo<Item>(most: number, items: readonly Item[]): Item[] {
    const length = items.length === 0 ? 0 : this.below(most + 1);
    return [...new Set(Array.from({ length }, () => this.pick(items)))];
  }
}
