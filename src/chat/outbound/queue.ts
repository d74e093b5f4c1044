import type { Board } from "../../board/board.ts";
import { findChat } from "../../board/chats.ts";
import { LONGEST_RETRY_MS } from "./send-failures.ts";

// Which of a chat's new messages goes next. They go oldest first, but only the order within a lane is promised:
// a request's cards and files are one lane, and so are the answers to one message. A lane that is stuck is passed.

/** A failed message keeps its place for this many tries, about two seconds, so that a hiccup reorders nothing. */
const TRIES_IN_PLACE = 3;

/** The first unsent message of a lane. */
export interface Head {
  id: number;
  lane: string;
  attempts: number;
  dueAt: number;
}

/** Of the chat's oldest `limit` unsent messages, or of all with -1. */
export function laneHeads({ store }: Board, chatId: string, limit: number): Head[] {
  const lane = `iif(request_id IS NULL OR purpose = 'answer',
                    json_array(chat_id, request_id, reply_to, view), json_array(chat_id, request_id))`;
  const unsent = `SELECT id, ${lane} AS lane, attempts, due_at FROM outbox
                  WHERE state = 'pending' AND chat_id = ? ORDER BY id LIMIT ?`;
  return store.all(
    `SELECT min(id) AS id, lane, attempts, due_at FROM (${unsent}) GROUP BY lane ORDER BY 1`,
    chatId,
    limit,
  );
}

/** The message to send now, else the one that will be due first. `isBusy` says that a lane has a call under way. */
export function nextToSend(board: Board, chatId: string, isBusy: (lane: string) => boolean): Head | undefined {
  const now = board.now();
  const free = (limit: number): Head[] => laneHeads(board, chatId, limit).filter(({ lane }) => !isBusy(lane));
  // An untried message that is not due is waiting for its reading copy.
  const isAside = ({ attempts, dueAt }: Head): boolean => attempts >= TRIES_IN_PLACE || (attempts === 0 && dueAt > now);
  // The usual case reads one row, however long the chat's line is.
  const [oldest] = free(1);
  if (oldest && !isAside(oldest)) return oldest;
  const heads = free(-1);
  const first = heads.find((head) => !isAside(head));
  if (first && first.dueAt <= now) return first;
  return heads.filter((head) => head === first || isAside(head)).sort((a, b) => a.dueAt - b.dueAt)[0];
}

/** One index seek a chat, however long their lines are. */
export function chatsWithWork(board: Board, appId: string): string[] {
  const chatsWith = (state: string, index: string): string => {
    const first = `SELECT min(chat_id) FROM outbox INDEXED BY ${index} WHERE state = '${state}'`;
    return `${state}(id) AS (${first} UNION ALL SELECT (${first} AND chat_id > ${state}.id) FROM ${state} WHERE id NOT NULL)`;
  };
  const sql = `WITH RECURSIVE ${chatsWith("pending", "outbox_unsent")}, ${chatsWith("stale", "outbox_stale")}
               SELECT id FROM (SELECT id FROM pending UNION SELECT id FROM stale) WHERE id NOT NULL`;
  return board.store.values<string>(sql).filter((id) => findChat(board, id)?.appId === appId);
}

export function nextToEdit({ store }: Board, chatId: string): Head | undefined {
  const sql = `SELECT id, chat_id AS lane, attempts, due_at FROM outbox
               WHERE state = 'stale' AND chat_id = ? ORDER BY due_at LIMIT 1`;
  return store.get(sql, chatId);
}

/** Waits are stored as times of the wall clock. When that is set back, they move with it and so keep their length. */
export function moveWaitsBack({ store }: Board, ms: number): void {
  for (const state of ["pending", "stale"])
    store.run(
      `UPDATE outbox SET due_at = max(due_at - ?, 0), unconfirmed_since = unconfirmed_since - ? WHERE state = '${state}'`,
      ms,
      ms,
    );
}

/** For a clock that was set back while the bot was stopped: no wait is ever made longer than the longest back-off. */
export function endOverlongWaits({ store, now }: Board): void {
  store.run("UPDATE outbox SET unconfirmed_since = ? WHERE state = 'pending' AND unconfirmed_since > ?", now(), now());
  for (const state of ["pending", "stale"])
    store.run(`UPDATE outbox SET due_at = 0 WHERE state = '${state}' AND due_at > ?`, now() + LONGEST_RETRY_MS);
}
