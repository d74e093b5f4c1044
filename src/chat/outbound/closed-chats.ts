import type { Board } from "../../board/board.ts";
import type { Outgoing } from "./outbox.ts";
import { resend } from "./unsent.ts";

// No event says that a group is no longer muted, and the one for joining takes a scope. So what a closed chat
// refused is remembered, and goes as soon as that chat takes any other message.

function keyOf(chatId: string): string {
  return `refused_by:${chatId}`;
}

/** Answers to old questions would only puzzle the chat, so they are left out. */
export function noteRefusedByChat({ store }: Board, { id, chatId, purpose }: Outgoing): void {
  if (purpose === "answer" || purpose === "reminder") return;
  store.saveSetting(keyOf(chatId), [...new Set(store.setting<number[]>(keyOf(chatId))).add(id)]);
}

export function catchUpChat(board: Board, chatId: string): void {
  const { store } = board;
  const ids = store.setting<number[]>(keyOf(chatId));
  if (!ids) return;
  store.run("DELETE FROM settings WHERE key = ?", keyOf(chatId));
  const listed = "id IN (SELECT value FROM json_each(?))";
  const json = JSON.stringify(ids);
  resend(board, store.all(`SELECT * FROM outbox WHERE ${listed} AND state = 'failed' AND NOT is_dropped`, json));
  // Cards whose last edit was refused.
  store.run(
    `UPDATE outbox SET state = 'stale', attempts = 0, due_at = 0 WHERE ${listed} AND state = 'sent' AND error NOT NULL`,
    json,
  );
}
