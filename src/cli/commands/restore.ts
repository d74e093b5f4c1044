import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { Arguments } from "../../base/arguments.ts";
import { Refusal } from "../../base/refusal.ts";
import type { MessageKey } from "../../base/text/locale.ts";
import { oneLine } from "../../base/text/shorten.ts";
import { scheduleRef, taskRef } from "../../board/ids.ts";
import { loadDefinitions } from "../../config/definitions.ts";
import type { Settings } from "../../config/settings.ts";
import { backupsOf } from "../../store/backup.ts";
import { restore } from "../../upkeep/restore.ts";
import { print } from "../command.ts";
import { SYNTAX } from "../syntax.ts";

const MOST_LISTED = 20;

export async function main(settings: Settings, argv: string[]): Promise<number> {
  const { home, locales } = settings;
  const [typed] = new Arguments(SYNTAX.restore, argv).operands;
  await loadDefinitions(settings);
  const source = typed === undefined ? home.backups : existsSync(typed) ? resolve(typed) : join(home.backups, typed);
  const isFolder = statSync(source, { throwIfNoEntry: false })?.isDirectory();
  const latest = isFolder ? backupsOf({ backups: source }).at(-1) : undefined;
  if (latest) throw new Refusal("usage_which_backup", { path: latest });
  if (typed === undefined) throw new Refusal("no_backups", { path: home.backups });
  const { held, replaced, skipped, overtaken, open, lost } = await restore(settings, source);
  const locale = locales.get();
  const list = (key: MessageKey, lines: string[]): void => {
    if (lines.length === 0) return;
    const rest = lines.length > MOST_LISTED ? ["…"] : [];
    print([locale.text(key, { count: lines.length }), ...lines.slice(0, MOST_LISTED), ...rest].join("\n  "));
  };
  print(locale.text("restore.done", { source }));
  if (replaced) print(locale.text("restore.replaced", { path: replaced }));
  if (held > 0) print(locale.text("restore.held", { count: held }));
  if (skipped.length > 0) print(locale.text("restore.skipped", { schedules: skipped.map(scheduleRef) }));
  list("restore.overtaken", overtaken);
  list("restore.lost", lost);
  list(
    "restore.open",
    open.map(({ id, title }) => `${taskRef(id)} ${oneLine(title, 60)}`),
  );
  return 0;
}
