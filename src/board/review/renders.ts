import type { Board } from "../board.ts";

/** In place of a tool's name, for a file that is its source after a change in place. */
const EDIT = "edit";

/** That a tool made the file with this hash from that source. */
export interface Render {
  hash: string;
  tool: string;
  sourceName: string;
  sourceHash: string;
}

export function saveRender(board: Board, { hash, sourceHash, sourceName, tool }: Render): void {
  const sql = "INSERT OR REPLACE INTO renders (hash, source_hash, source_name, tool) VALUES (?, ?, ?, ?)";
  board.store.run(sql, hash, sourceHash, sourceName, tool);
}

export function rendersOf(board: Board, files: { hash: string }[]): Render[] {
  const sql = "SELECT * FROM renders WHERE tool <> ? AND hash IN (SELECT value FROM json_each(?))";
  return board.store.all(sql, EDIT, JSON.stringify(files.map(({ hash }) => hash)));
}

/** A remote worker hands its records to the bot, and keeps none. */
export function takeRenders(board: Board): Render[] {
  return board.store.all("DELETE FROM renders RETURNING *");
}

/** That the file with this hash is `before`, changed in place. */
export function saveEdit(board: Board, hash: string, before: { name: string; hash: string }): void {
  saveRender(board, { hash, sourceHash: before.hash, sourceName: before.name, tool: EDIT });
}

/** This hash and those of all that the file was before, nearest first. */
export function earlierHashes(board: Board, hash: string): string[] {
  const sql = `WITH RECURSIVE line (hash) AS (
                 SELECT ? UNION SELECT source_hash FROM renders JOIN line USING (hash) WHERE tool = ?
               ) SELECT hash FROM line`;
  return board.store.values(sql, hash, EDIT);
}

/** Whether the file, or what it was before some edits, was ever attached by a person. */
export function beganAsAttachment(board: Board, hash: string): boolean {
  const sql = "SELECT 1 FROM attachments WHERE source IS NULL AND hash IN (SELECT value FROM json_each(?))";
  return board.store.value(sql, JSON.stringify(earlierHashes(board, hash))) !== undefined;
}
