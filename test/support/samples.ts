import { existsSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "vitest";
import { PACKAGE_ROOT } from "../../src/config/paths.ts";

/** Reference data lives beside the checkout. Without it a test skips, except under CI, where it fails. */
export function samplesFolder(context: TestContext, name: string) {
  const path = join(PACKAGE_ROOT, "..", "shared", name);
  if (existsSync(path)) return path;
  const reason = `../shared/${name} is absent`;
  if (process.env.CI === "true") throw new Error(reason);
  return context.skip(reason);
}
