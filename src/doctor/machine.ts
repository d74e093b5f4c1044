import { mkdirSync, rmSync, statfsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../base/paths.ts";
import type { Config } from "../config/schema.ts";
import { hasSandbox } from "../crew/sandbox/sandbox.ts";
import { type Finding, fail, note, ok } from "./finding.ts";

const MEGABYTE = 2 ** 20;
/** One delivery can take 30 MB several times over: stored, laid out for review, and archived. */
const LEAST_FREE_BYTES = 200 * MEGABYTE;
const LOW_FREE_BYTES = 1024 * MEGABYTE;

export function checkSandbox({ sandbox }: Config): Finding {
  if (hasSandbox()) return ok("sandbox", "sandbox");
  return note("sandbox", sandbox.allow_unsandboxed ? "unsandboxed" : "no_sandbox", "sandbox");
}

export async function checkFonts(): Promise<Finding> {
  const { hasChineseFont } = await import("../documents/make/fonts.ts");
  return (await hasChineseFont()) ? ok("fonts", "fonts") : note("fonts", "no_fonts", "fonts");
}

export function checkDisk({ root }: Home): Finding {
  mkdirSync(root, { recursive: true, mode: 0o700 });
  const trial = join(root, `.doctor.${process.pid}`);
  try {
    writeFileSync(trial, "trial", { flush: true });
  } finally {
    rmSync(trial, { force: true });
  }
  const { bavail, bsize } = statfsSync(root);
  return judgeSpace(root, bavail * bsize);
}

export function judgeSpace(path: string, freeBytes: number): Finding {
  const params = { path, free: Math.floor(freeBytes / MEGABYTE) };
  if (freeBytes >= LOW_FREE_BYTES) return ok("disk", "disk", params);
  return (freeBytes < LEAST_FREE_BYTES ? fail : note)("disk", "disk", "disk", params);
}

export function checkEnvFile({ root }: Home): Finding[] {
  const path = join(root, ".env");
  const mode = statSync(path, { throwIfNoEntry: false })?.mode ?? 0;
  return process.platform !== "win32" && mode & 0o077 ? [note("settings", "env_open", "env_open", { path })] : [];
}
