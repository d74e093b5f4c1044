import type { Board } from "../board/board.ts";
import { latestEventId } from "../board/events.ts";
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
    // A hold or a day's budget has no chat, and may change what any task waits for.
    const chats = this.#board.store.values<string | null>(
      `SELECT iif(kind IN ('hold_changed', 'budget_changed'), '*', coalesce(chat_id, payload_json ->> 'chat_id'))
       FROM events LEFT JOIN requests ON requests.id = request_id WHERE events.id > ?
       UNION SELECT chat_id FROM steps JOIN runs ON runs.id = steps.run_id JOIN tasks ON tasks.id = task_id WHERE steps.id > ?`,
      event,
      step,
    );
    if (chats.length === 0) return;
    for (const { chatId, tell } of this.#watchers)
      if (chatId === null || chats.includes(chatId) || chats.includes("*")) tell();
  }

  #latest(): { event: number; step: number } {
    return { event: latestEventId(this.#board), step: latestStepId(this.#board) };
  }
}
