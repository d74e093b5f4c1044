import type { TestContext } from "vitest";

/** Skips a test that this machine cannot run, except under CI, where that is a failure. */
export function needs(context: TestContext, isThere: unknown, lack: string) {
  if (isThere) return;
  if (process.env.CI === "true") throw new Error(lack);
  context.skip(lack);
}
