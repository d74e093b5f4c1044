import { type Board, SYSTEM } from "../board.ts";
import { logEvent } from "../events.ts";
import type { Round } from "./rounds.ts";
import { noteAwaited } from "./stages.ts";

// New reviewers count at once. Their lists and the open cards catch up a batch at a time, the newest first.

const UNFINISHED = "restaging";
const BATCH = 25;

/** By chat: the round below which there is still catching up to do. */
type Unfinished = Record<string, number>;

export function applyReviewerChange(board: Board, chatId: string, before: number = Number.MAX_SAFE_INTEGER): void {
  const sql = `SELECT * FROM rounds INDEXED BY rounds_by_closing WHERE chat_id = ? AND closed_at IS NULL AND id < ?
               ORDER BY id DESC LIMIT ?`;
  board.store.transaction(() => {
    const rounds = board.store.all<Round>(sql, chatId, before, BATCH);
    for (const round of rounds) {
      noteAwaited(board, round);
      logEvent(board, SYSTEM, "restaged", { requestId: round.requestId }, { round_id: round.id });
    }
    board.store.saveSetting(UNFINISHED, {
      ...board.store.setting<Unfinished>(UNFINISHED),
      [chatId]: rounds[BATCH - 1]?.id,
    });
  });
}

/** Catches up one batch. Its commit wakes the caller for the next. */
export function continueReviewerChanges(board: Board): void {
  const [next] = Object.entries(board.store.setting<Unfinished>(UNFINISHED) ?? {});
  if (next) applyReviewerChange(board, ...next);
}
