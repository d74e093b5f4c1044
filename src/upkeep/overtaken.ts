import { statSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../base/paths.ts";
import type { Board } from "../board/board.ts";
import { taskRef } from "../board/ids.ts";
import { findRound, openRoundsInChats, type Round, roundHeading, versionsIn } from "../board/review/rounds.ts";
import type { Store } from "../store/store.ts";
import { fromReplaced } from "./carry-over.ts";

/**
 * A review that the backup has open may have been decided since, and the chat shown a later version. An approval
 * meant for that one must not deliver this one, so its card counts as unsent. Returns the ids of their work.
 */
export function holdOvertakenReviews(board: Board, home: Home, reason: string): string[] {
  const { store } = board;
  const open = openRoundsInChats(board);
  const isClosedIn = (old: Store, { id }: Round): boolean =>
    (findRound({ ...board, store: old }, id)?.state ?? "open") !== "open";
  const overtaken =
    fromReplaced(home, (old) => open.filter((round) => isClosedIn(old, round))) ??
    open.filter((round) => mayBeWorkedOnSince(board, home, round));
  for (const { id } of overtaken) {
    store.run(
      `UPDATE outbox SET state = 'failed', error = ?, uuid = lower(hex(randomblob(16))), message_id = NULL,
       shown_at = NULL, unconfirmed_since = NULL WHERE round_id = ? AND purpose = 'review' AND state <> 'void'`,
      reason,
      id,
    );
  }
  return overtaken.map((round) => roundHeading(board, round).ref);
}

/** A task's folder is made afresh for each new version. A home without it cannot tell. */
function mayBeWorkedOnSince(board: Board, home: Home, { id, openedAt }: Round): boolean {
  return versionsIn(board, id).some(({ taskId }) => {
    const folder = statSync(join(home.tasks, taskRef(taskId)), { throwIfNoEntry: false });
    return !folder || folder.mtimeMs > openedAt;
  });
}
