import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => NAMES.map((name) => join(folder, name)))
  .find((candidate) => existsSync(candidate));

const NOT_FOUND = "Chromium is not on PATH";

/** Why browser tests are skipped here, if they are. Under CI they never are: `launchBrowser` fails instead. */
export const browserSkipReason: string | undefined =
  executablePath || process.env.CI === "true" ? undefined : NOT_FOUND;

export async function launchBrowser(): Promise<Browser> {
  if (!executablePath) throw new Error(`${NOT_FOUND}. Install it to run the browser tests.`);
  return chromium.launch({
    executablePath,
    // Without these, Chromium calls its maker's servers as it starts.
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}
