import type { Board } from "../board.ts";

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
  const sql = "SELECT * FROM renders WHERE hash IN (SELECT value FROM json_each(?))";
  return board.store.all(sql, JSON.stringify(files.map(({ hash }) => hash)));
}

/** A remote worker hands its records to the bot, and keeps none. */
export function takeRenders(board: Board): Render[] {
  return board.store.all("DELETE FROM renders RETURNING *");
}
