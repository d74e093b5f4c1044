import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { TestContext } from "vitest";
import { PACKAGE_ROOT } from "../../src/base/paths.ts";
import { hasSandbox } from "../../src/crew/sandbox/sandbox.ts";
import { missingOfficeParts } from "../../src/documents/programs/libreoffice.ts";

export function findProgram(...names: string[]) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

export const CHROMIUM = findProgram("chromium", "chromium-browser", "google-chrome", "google-chrome-stable");
export const REDIS = findProgram("redis-server", "valkey-server");

const NEEDS = {
  chromium: [() => CHROMIUM, "Chromium is not on PATH"],
  bubblewrap: [hasSandbox, "bubblewrap is not installed, or cannot make namespaces here"],
  redis: [() => REDIS, "neither redis-server nor valkey-server is on PATH"],
  libreoffice: [() => missingOfficeParts().length === 0, "LibreOffice Writer, Calc or Impress is not installed"],
  tesseract: [() => findProgram("tesseract"), "tesseract is not on PATH"],
  openssl: [() => findProgram("openssl"), "openssl is not on PATH"],
  prlimit: [() => findProgram("prlimit"), "prlimit is not on PATH"],
  ps: [() => findProgram("ps"), "ps is not on PATH"],
} as const;

/** Skips a test that this machine cannot run, except under CI, where that is a failure. */
function skipUnless(context: TestContext, isThere: unknown, lack: string) {
  if (isThere) return;
  if (process.env.CI === "true") throw new Error(`${lack}, and no test may skip under CI=true`);
  context.skip(lack);
}

export function needs(context: TestContext, ...names: (keyof typeof NEEDS)[]) {
  for (const [isThere, lack] of names.map((name) => NEEDS[name])) skipUnless(context, isThere(), lack);
}

export async function needsChineseFont(context: TestContext) {
  const { hasChineseFont } = await import("../../src/documents/make/fonts.ts");
  skipUnless(context, await hasChineseFont(), "no Chinese font is installed");
}

/** Reference data lives beside the checkout, so a fresh clone has none. */
export function findSamples(name: string) {
  return [join(PACKAGE_ROOT, "..", "shared", name)].find(existsSync);
}

export function samplesFolder(context: TestContext, name: string) {
  const path = findSamples(name);
  skipUnless(context, path, `../shared/${name} is absent`);
  return path as string;
}
