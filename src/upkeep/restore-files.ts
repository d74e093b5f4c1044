import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import type { Board } from "../board/board.ts";
import { archivesMade, recordArchive } from "../board/review/archives.ts";
import { filesOnBoard } from "../board/review/versions.ts";
import { objectsIn, soundCopy } from "../store/backup.ts";
import { writeDurably } from "../store/files.ts";

/** Copies the backup's stored files into the home, and returns the names of the board's files that neither has whole. */
export function bringObjects(board: Board, from: string, to: string): string[] {
  const damaged = new Set<string>();
  for (const name of objectsIn(from)) {
    const hash = name.replace("/", "");
    if (soundCopy(to, hash)) continue;
    const bytes = soundCopy(from, hash);
    if (bytes) writeDurably(join(to, name), bytes);
    // The home's backups share its copy, so to refuse this one would be to refuse them all.
    else if (existsSync(join(to, name))) damaged.add(hash);
    else throw new Refusal("backup_file_damaged", { path: join(from, name) });
  }
  return filesOnBoard(board)
    .filter(({ hash }) => damaged.has(hash) || !existsSync(board.files.pathOf(hash)))
    .map(({ name }) => name);
}

export function reorderLostArchives(board: Board, home: Home): void {
  board.store.transaction(() => {
    for (const { id, paths } of archivesMade(board))
      if (paths?.some((path) => !existsSync(join(home.files, path)))) recordArchive(board, id, null);
  });
}
