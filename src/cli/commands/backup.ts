import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { Arguments } from "../../base/arguments.ts";
import { Refusal } from "../../base/refusal.ts";
import { loadDefinitions } from "../../config/definitions.ts";
import type { Settings } from "../../config/settings.ts";
import { backupName, backupsOf, DATABASE, trimDailyBackups } from "../../store/backup.ts";
import { backUp } from "../../upkeep/back-up.ts";
import { print } from "../command.ts";
import { SYNTAX } from "../syntax.ts";

/** Prints only the backup's path, for a script to carry away. */
export async function main(settings: Settings, argv: string[]): Promise<number> {
  const { home } = settings;
  // The settings are read only for their language: broken settings must not stop a backup.
  await loadDefinitions(settings).catch(() => {});
  const args = new Arguments(SYNTAX.backup, argv);
  const folder = resolve(args.operands[0] ?? home.backups);
  if (args.has("list")) {
    for (const path of backupsOf({ backups: folder })) print(path);
    return 0;
  }
  const keep = args.integer("daily", 1);
  // An existing folder receives the backup as a subfolder. A new path becomes the backup itself.
  const isParent = keep || folder === home.backups || (existsSync(folder) && !existsSync(join(folder, DATABASE)));
  const target = isParent ? join(folder, backupName(keep ? "daily" : "manual", Date.now())) : folder;
  if (!existsSync(home.database)) throw new Refusal("nothing_to_back_up", { home: home.root });
  const trouble = backUp(home, target);
  if (keep) trimDailyBackups(folder, keep);
  print(target);
  if (trouble) throw trouble;
  return 0;
}
