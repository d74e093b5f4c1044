#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { usageOf } from "../base/arguments.ts";
import { PACKAGE_ROOT } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { type Locale, Locales, phraseOf } from "../base/text/locale.ts";
import { errorText } from "../base/text/shorten.ts";
import { table } from "../base/text/table.ts";
import { loadDefinitions } from "../config/definitions.ts";
import type { Settings } from "../config/settings.ts";
import { locate, openRuntime } from "../runtime.ts";
import { isDamage, isStorageFault } from "../store/open.ts";
import { print, printError, unknownCommand, wantsHelp } from "./command.ts";
import { COMMANDS } from "./commands/index.ts";

const EXIT_REFUSED = 1;
const EXIT_USAGE = 2;
const LINGER_MS = 200;

let locales = new Locales();

async function run([name, ...argv]: string[]): Promise<number> {
  if (name === "--version" || name === "-V") {
    print(JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8")).version);
    return 0;
  }
  const settings = locate(process.env, process.cwd());
  locales = settings.locales;
  const command = COMMANDS.find((known) => known.name === name);
  const hasOwnHelp = name === "kanban" || name === "plan";
  if (!command || (wantsHelp(argv) && !hasOwnHelp)) return explain(settings, name, command);
  if ("loadRepair" in command) {
    const code = await (await command.loadRepair()).main(settings, argv);
    // A call that was given up on may still hold its socket open.
    process.stdout.write("", () => setTimeout(() => process.exit(code), LINGER_MS).unref());
    return code;
  }
  const runtime = await openRuntime(settings);
  try {
    return (await (await command.load()).main({ runtime, locale: locales.get().forShell() }, argv)) ?? 0;
  } finally {
    runtime.board.store.close();
  }
}

/** Help is wanted most when the home is broken, so the settings are read only for their language. */
async function explain(settings: Settings, name: string | undefined, command?: (typeof COMMANDS)[0]): Promise<number> {
  await loadDefinitions(settings).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
  });
  const locale = locales.get().forShell();
  if (command) print(`larkcrew ${usageOf(command)}\n${locale.text(`command.${command.name}`)}`);
  else if (name === undefined || name === "help" || wantsHelp([name])) print(overview(locale));
  else
    throw unknownCommand(
      name,
      COMMANDS.map((known) => known.name),
    );
  return name === undefined ? EXIT_USAGE : 0;
}

function overview(locale: Locale): string {
  const rows = COMMANDS.map(({ name }) => [`larkcrew ${name}`, locale.text(`command.${name}`)]);
  return `${locale.text("cli.about")}\n\n${table(rows)}\n\n${locale.text("cli.more_help")}`;
}

function report(error: unknown): number {
  // The home's own wording may be what is broken.
  const isBadLocale = error instanceof Refusal && error.code === "bad_locale";
  const locale = isBadLocale ? new Locales().get(locales.defaultLanguage) : locales.get();
  if (isDamage(error)) return report(new Refusal("database_damaged", { path: "larkcrew.db" }));
  if (error instanceof Refusal) {
    printError(locale.forShell().say(phraseOf(error)));
    return error.code.startsWith("usage_") ? EXIT_USAGE : EXIT_REFUSED;
  }
  const isSystemError = isStorageFault(error) || (error instanceof Error && "syscall" in error);
  if (!isSystemError) throw error;
  printError(locale.text("cli.system_error", { error: errorText(error) }));
  return EXIT_REFUSED;
}

// `larkcrew kanban list | head` closes the pipe early, which is no error.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : EXIT_REFUSED));
process.exitCode = await run(process.argv.slice(2)).catch(report);
