import { type Actor, type Board, SYSTEM } from "../board.ts";
import { getRound, logRoundEvent, type Round } from "./rounds.ts";

export interface Delivery {
  /** Also the id of its round. */
  id: number;
  /** `void` was withdrawn before all of it had been sent. */
  state: "pending" | "partial" | "sent" | "failed" | "void";
  error: string | null;
  createdAt: number;
}

export function findDelivery(board: Board, roundId: number): Delivery | undefined {
  return board.store.get("SELECT * FROM deliveries WHERE id = ?", roundId);
}

/** With no chat there is nothing to send, and the archive is the delivery. */
export function insertDelivery(board: Board, actor: Actor, round: Round): void {
  board.store.insert("deliveries", { id: round.id, state: round.chatId ? "pending" : "sent", created_at: board.now() });
  logRoundEvent(board, actor, round, "delivery_created");
}

/** `sent` and `void` are final. */
export function moveDelivery(
  board: Board,
  roundId: number,
  state: Delivery["state"],
  error: string | null = null,
): void {
  board.store.transaction(() => {
    const changed = board.store.run(
      "UPDATE deliveries SET state = ?, error = ? WHERE id = ? AND state NOT IN ('sent', 'void', ?)",
      state,
      error,
      roundId,
      state,
    );
    if (changed) logRoundEvent(board, SYSTEM, getRound(board, roundId), "delivery_changed", { state, error });
  });
}

export function hasDelivery(board: Board, taskId: number, versionId: number | null): boolean {
  const sql = `SELECT 1 FROM round_items JOIN deliveries ON id = round_id
               WHERE task_id = ? AND version_id = ? AND state <> 'void'`;
  return board.store.value(sql, taskId, versionId) === 1;
}
