import { findChat } from "../../board/chats.ts";
import { getRound } from "../../board/review/rounds.ts";
import { MessengerError } from "../messenger.ts";
import { alertOfScope } from "../notices/alerts.ts";
import type { SenderParts } from "../outbound/parts.ts";

/** More than one for each new copy, so that a folder which is over the limit shrinks to it. */
const REMOVED_AT_ONCE = 2;

/**
 * Makes room for one more reading copy, since Feishu allows 1,500 documents in a folder. The oldest go first, but
 * never one whose review is still open. A failure here does not stop the new copy, and the next one tries again.
 */
export async function removeOldCopies(parts: SenderParts): Promise<void> {
  const { board, config, appId, messenger, log } = parts;
  const all = board.store.all<{ id: number; token: string }>(
    "SELECT id, token FROM reading_copies WHERE token NOT NULL ORDER BY id",
  );
  if (all.length < config.feishu.copies_kept) return;
  // Copies made through another app, such as the playground's, are in that app's folder.
  const kept = all.flatMap((copy) => {
    const { chatId, state } = getRound(board, copy.id);
    return findChat(board, chatId ?? "")?.appId === appId ? { ...copy, state } : [];
  });
  const excess = Math.min(kept.length + 1 - config.feishu.copies_kept, REMOVED_AT_ONCE);
  for (const { id, token } of kept.filter(({ state }) => state !== "open").slice(0, Math.max(excess, 0))) {
    try {
      await messenger.copies.remove(token);
    } catch (error) {
      if (!(error instanceof MessengerError)) throw error;
      if (error.trouble === "scope") board.store.transaction(() => alertOfScope(parts, "doc_cleanup", error));
      if (error.reason !== "out_of_reach")
        return log.warn({ round: id, ...error.forLog }, "could not delete an old reading copy");
    }
    // A card that is sent again then goes with a DOCX, as for a copy that was never made.
    board.store.transaction(() =>
      board.store.update("reading_copies", id, { state: "failed", token: null, url: null }),
    );
  }
}
