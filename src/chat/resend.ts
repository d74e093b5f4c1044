import type { Board } from "../board/board.ts";
import { moveDelivery } from "../board/deliveries.ts";
import { messagesOfRound, type Outgoing } from "./outbox.ts";

/** Puts a request's failed messages back in line. False if it had none. */
export function resendFailed(board: Board, requestId: number): boolean {
  const rows = board.store.all<Outgoing>(
    `UPDATE outbox SET state = 'pending', attempts = 0, due_at = 0, error = NULL, upload_key = NULL
     WHERE request_id = ? AND state = 'failed' AND purpose <> 'answer' RETURNING *`,
    requestId,
  );
  for (const row of rows) updateDelivery(board, row);
  return rows.length > 0;
}

/** A delivery is made only when Feishu has taken every message of it. */
export function updateDelivery(board: Board, { purpose, roundId }: Outgoing, error?: string): void {
  if (purpose !== "delivery" || roundId === null) return;
  const rows = messagesOfRound(board, roundId, "delivery");
  const failed = rows.find((row) => row.state === "failed");
  const shown = rows.filter((row) => row.shownAt !== null).length;
  if (failed) moveDelivery(board, roundId, "failed", error ?? failed.error);
  else moveDelivery(board, roundId, shown === rows.length ? "sent" : shown > 0 ? "partial" : "pending");
}
