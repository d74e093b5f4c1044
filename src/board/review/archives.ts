import type { Board } from "../board.ts";

/** A finished version's copies under `workspace/files/`. */
export interface Archive {
  /** The version's id. */
  id: number;
  paths: string[] | null;
  createdAt: number;
}

export function orderArchive(board: Board, versionId: number | null): void {
  if (versionId === null) return;
  board.store.run("INSERT OR IGNORE INTO archives (id, created_at) VALUES (?, ?)", versionId, board.now());
}

export function archivesToMake(board: Board): Archive[] {
  return board.store.all("SELECT * FROM archives WHERE paths_json IS NULL ORDER BY id");
}

export function archivesMade(board: Board): Archive[] {
  return board.store.all("SELECT * FROM archives WHERE paths_json IS NOT NULL");
}

/** `null` orders the archive again. */
export function recordArchive(board: Board, versionId: number, paths: string[] | null): void {
  board.store.transaction(() => board.store.update("archives", versionId, { paths_json: paths }));
}

export function archivedPaths(board: Board, taskId: number): string[] {
  const sql = "SELECT archives.* FROM versions JOIN archives USING (id) WHERE task_id = ? ORDER BY id";
  return [...new Set(board.store.all<Archive>(sql, taskId).flatMap(({ paths }) => paths ?? []))];
}
