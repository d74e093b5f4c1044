import type { Board } from "../board/board.ts";
import { chatsChangedAfter, latestEventId } from "../board/events.ts";
import { latestStepId } from "../board/runs/steps.ts";

interface Watcher {
  chatId: string | null;
  tell: () => void;
}

/** Tells open pages that their chat's part of the board has changed, and nothing of what. */
export class Changes {
  readonly #board: Board;
  readonly #watchers = new Set<Watcher>();
  #seen = { event: 0, step: 0 };

  constructor(board: Board) {
    this.#board = board;
  }

  /** Returns how to stop. */
  watch(watcher: Watcher): () => void {
    if (this.#watchers.size === 0) this.#seen = this.#latest();
    this.#watchers.add(watcher);
    return () => void this.#watchers.delete(watcher);
  }

  /** Call it after each commit. */
  look(): void {
    if (this.#watchers.size === 0) return;
    const { event, step } = this.#seen;
    this.#seen = this.#latest();
    const chats = chatsChangedAfter(this.#board, event, step);
    if (chats.length === 0) return;
    for (const { chatId, tell } of this.#watchers)
      if (chatId === null || chats.includes(chatId) || chats.includes("*")) tell();
  }

  #latest(): { event: number; step: number } {
    return { event: latestEventId(this.#board), step: latestStepId(this.#board) };
  }
}
