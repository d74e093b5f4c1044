import type { Board } from "../board/board.ts";
import type { Filed } from "./memory.ts";
import { termsToIndex } from "./terms.ts";

// The FTS5 index. Every token starts with its shelf's id, so a search never reads, or pays for, another chat's.

/** A part of the index. A chat's rejected records have their own, so that newer, uneventful ones cannot crowd them out. */
export interface Partition {
  id: number;
  /** Holds the records that a person rejected. */
  isRejected: boolean;
  size: number;
}

export function partitionsOf(board: Board, chatId: string | null): Partition[] {
  return board.store.all("SELECT id, is_rejected, size FROM memory_shelves WHERE chat_id IS ? AND size > 0", chatId);
}

export function addToIndex(board: Board, record: Filed, chatId: string | null, isRejected: boolean): void {
  const { store } = board;
  const sql = "SELECT id FROM memory_shelves WHERE chat_id IS ? AND is_rejected = ?";
  const partitionId =
    store.value<number>(sql, chatId, Number(isRejected)) ??
    store.insert("memory_shelves", { chat_id: chatId, is_rejected: isRejected });
  const { title, topic, tried, failed, worked, rejections } = record;
  const terms = termsToIndex([title, topic, ...tried, ...failed, worked, ...rejections].join("\n"));
  store.run("INSERT INTO memory_index (rowid, terms) VALUES (?, ?)", record.id, tokens(partitionId, terms));
  store.run("UPDATE memory_shelves SET size = size + 1 WHERE id = ?", partitionId);
  store.update("memories", record.id, { shelf_id: partitionId });
}

export function removeFromIndex({ store }: Board, id: number): void {
  store.run("UPDATE memory_shelves SET size = size - 1 WHERE id = (SELECT shelf_id FROM memories WHERE id = ?)", id);
  store.run("DELETE FROM memory_index WHERE rowid = ?", id);
}

/** The ids of the newest records that have every phrase. */
export function newestWith(board: Board, partition: Partition, phrases: string[][], limit: number): number[] {
  const query = phrases.map((terms) => `"${tokens(partition.id, terms)}"`).join(" ");
  // One row of JSON costs far less than thousands of rows.
  const sql = `SELECT json_group_array(rowid) FROM
    (SELECT rowid FROM memory_index WHERE memory_index MATCH ? ORDER BY rowid DESC LIMIT ?)`;
  return JSON.parse(board.store.value<string>(sql, query, limit) as string);
}

/** The ids of the shelf's oldest and newest records. */
export function spanOf(board: Board, partition: Partition): { first: number; last: number } {
  const end = (which: "min" | "max"): number =>
    board.store.value<number>(`SELECT ${which}(id) FROM memories WHERE shelf_id = ?`, partition.id) ?? 0;
  return { first: end("min"), last: end("max") };
}

function tokens(partitionId: number, terms: string[]): string {
  return terms.map((term) => `${partitionId}x${term}`).join(" ");
}
