import type { Home } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { filesOnBoard } from "../board/review/versions.ts";
import { brandFiles } from "../memory/brand.ts";
import { rememberedFiles } from "../memory/files.ts";
import { makeBackup } from "../store/backup.ts";
import { checkIntact, openHomeStore } from "../store/open.ts";

const NAMES_SHOWN = 10;

/** Makes the backup, and returns what to tell whoever asked for it if stored files were damaged or missing. */
export function backUp(home: Home, target: string): Refusal | undefined {
  const store = openHomeStore(home);
  try {
    // Copies of a damaged database would push out the good ones.
    checkIntact(store);
    const files = [...filesOnBoard({ store }), ...rememberedFiles({ store }), ...brandFiles({ store })];
    const nameOf = new Map(files.map(({ hash, name }) => [hash, name]));
    const { mended, lost } = makeBackup(store.db, home, target, [...nameOf.keys()]);
    const hashes = lost.length > 0 ? lost : mended;
    if (hashes.length === 0) return undefined;
    const names = hashes.slice(0, NAMES_SHOWN).map((hash) => nameOf.get(hash) ?? hash);
    return new Refusal(lost.length > 0 ? "backup_lacks_files" : "backup_mended_files", { count: hashes.length, names });
  } finally {
    store.close();
  }
}
