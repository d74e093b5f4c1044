import { Refusal } from "../base/refusal.ts";
import type { Locale } from "../base/text/locale.ts";
import { nearest } from "../base/text/nearest.ts";
import { forTerminal } from "../base/text/table.ts";
import type { Runtime } from "../runtime.ts";

export interface Shell {
  runtime: Runtime;
  locale: Locale;
}

/** Returns the exit code; nothing means 0. */
export type Main = (shell: Shell, argv: string[]) => Promise<number | undefined>;

export function print(text: string): void {
  process.stdout.write(`${forTerminal(text)}\n`);
}

export function printError(text: string): void {
  process.stderr.write(`${forTerminal(text)}\n`);
}

export function wantsHelp(argv: string[]): boolean {
  const flags = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  return flags.includes("--help") || flags.includes("-h");
}

export function unknownCommand(word: string, choices: string[]): Refusal {
  return new Refusal("usage_unknown_command", { word, nearest: nearest(word, choices) });
}

/** Resolves at the first SIGINT or SIGTERM. Later ones are ignored: npm passes on a Ctrl-C that the terminal also sent. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    process.on("SIGINT", () => resolve());
    process.on("SIGTERM", () => resolve());
  });
}

/** How long a stop may take. A call that is still unanswered then is abandoned, and made again at the next start. */
const STOP_WITHIN_MS = 8000;

export async function exitSoonAfter(stopped: Promise<void>): Promise<void> {
  await stopped;
  setTimeout(() => process.exit(0), STOP_WITHIN_MS).unref();
}
