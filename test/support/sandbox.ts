import type { TestContext } from "vitest";
import { hasSandbox } from "../../src/crew/sandbox.ts";

/** Skips where bubblewrap does not work, except under CI, where that is a failure. */
export function needSandbox(context: TestContext) {
  if (hasSandbox()) return;
  const reason = "bubblewrap is not installed, or cannot make namespaces here";
  if (process.env.CI === "true") throw new Error(reason);
  context.skip(reason);
}
