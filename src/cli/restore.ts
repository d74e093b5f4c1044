import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { loadDefinitions } from "../config/definitions.ts";
import type { Settings } from "../runtime.ts";
import { backupsOf } from "../store/backup.ts";
import { Refusal } from "../store/refusal.ts";
import { Arguments } from "../text/arguments.ts";
import { restore } from "../upkeep/restore.ts";
import { print } from "./command.ts";
import { RESTORE } from "./commands.ts";

export async function main(settings: Settings, argv: string[]): Promise<number> {
  const { home, locales } = settings;
  const [typed] = new Arguments(RESTORE, argv).operands;
  await loadDefinitions(settings);
  if (typed === undefined) {
    const latest = backupsOf(home).at(-1);
    throw latest
      ? new Refusal("usage_which_backup", { path: latest })
      : new Refusal("no_backups", { path: home.backups });
  }
  const source = existsSync(typed) ? resolve(typed) : join(home.backups, typed);
  const { held, replaced } = await restore(settings, source);
  const locale = locales.get();
  print(locale.text("restore.done", { source }));
  if (replaced) print(locale.text("restore.replaced", { path: replaced }));
  if (held > 0) print(locale.text("restore.held", { count: held }));
  return 0;
}
