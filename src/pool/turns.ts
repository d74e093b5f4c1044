interface Lane {
  running: number;
  /** The number of this chat's last turn, 0 if it has had none. */
  lastTurn: number;
  waiting: Set<() => void>;
}

/** Shares slots among chats. No chat gets them all, and a free one goes to the chat that has had the least. */
export class Turns {
  readonly #slots: number;
  readonly #lanes = new Map<string | null, Lane>();
  #running = 0;
  #turns = 0;

  constructor(slots: number) {
    this.#slots = slots;
  }

  /** Runs `work` in this chat's turn. Rejects with the signal's reason if it aborts during the wait. */
  async take<Result>(
    chat: string | null,
    signal: AbortSignal | undefined,
    work: () => Promise<Result>,
  ): Promise<Result> {
    signal?.throwIfAborted();
    const lane = this.#lanes.get(chat) ?? { running: 0, lastTurn: 0, waiting: new Set() };
    this.#lanes.set(chat, lane);
    const isAdmitted = await this.#wait(lane, signal);
    try {
      if (!isAdmitted) throw signal?.reason;
      return await work();
    } finally {
      if (isAdmitted) {
        lane.running--;
        this.#running--;
      }
      if (lane.running + lane.waiting.size === 0 && this.#lanes.get(chat) === lane) this.#lanes.delete(chat);
      this.#admitNext();
    }
  }

  /** Resolves to whether the turn came. */
  #wait(lane: Lane, signal: AbortSignal | undefined): Promise<boolean> {
    return new Promise((resolve) => {
      const leave = (): void => {
        lane.waiting.delete(admit);
        resolve(false);
      };
      const admit = (): void => {
        signal?.removeEventListener("abort", leave);
        resolve(true);
      };
      signal?.addEventListener("abort", leave, { once: true });
      lane.waiting.add(admit);
      this.#admitNext();
    });
  }

  #admitNext(): void {
    if (this.#running >= this.#slots) return;
    const [lane] = [...this.#lanes.values()]
      .filter(({ running, waiting }) => waiting.size > 0 && running < this.#slots - 1)
      .sort((a, b) => a.running - b.running || a.lastTurn - b.lastTurn);
    const [admit] = lane?.waiting ?? [];
    if (!lane || !admit) return;
    lane.waiting.delete(admit);
    lane.running++;
    lane.lastTurn = ++this.#turns;
    this.#running++;
    admit();
  }
}
