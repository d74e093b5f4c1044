import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import type { Board } from "../board/board.ts";
import { objectsIn } from "../store/backup.ts";
import { sha256, writeDurably } from "../store/files.ts";

const NAMED = `SELECT value ->> 'name' AS name, value ->> 'hash' AS hash FROM versions, json_each(files_json)
  UNION SELECT name, hash FROM attachments`;

/** Copies the backup's stored files into the home, and returns the names of the board's files that neither has whole. */
export function bringObjects({ store, files }: Board, from: string, to: string): string[] {
  const damaged = new Set<string>();
  for (const name of objectsIn(from)) {
    const hash = name.replace("/", "");
    const isSound = (root: string): boolean =>
      existsSync(join(root, name)) && sha256(readFileSync(join(root, name))) === hash;
    if (isSound(to)) continue;
    if (isSound(from)) writeDurably(join(to, name), readFileSync(join(from, name)));
    // The home's backups share its copy, so to refuse this one would be to refuse them all.
    else if (existsSync(join(to, name))) damaged.add(hash);
    else throw new Refusal("backup_file_damaged", { path: join(from, name) });
  }
  const named = store.all<{ name: string; hash: string }>(NAMED);
  return named.filter(({ hash }) => damaged.has(hash) || !existsSync(files.pathOf(hash))).map(({ name }) => name);
}

export function reorderLostArchives({ store }: Board, home: Home): void {
  const archives = store.all<{ id: number; paths: string[] }>(
    "SELECT id, paths_json FROM archives WHERE paths_json IS NOT NULL",
  );
  store.transaction(() => {
    for (const { id, paths } of archives)
      if (!paths.every((path) => existsSync(join(home.files, path))))
        store.update("archives", id, { paths_json: null });
  });
}
