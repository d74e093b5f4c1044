import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Refusal } from "../base/refusal.ts";
import { decodeText } from "../base/text/decode.ts";
import type { Phrase } from "../base/text/locale.ts";
import { type Environment, parseDotEnv } from "../config/environment.ts";

export type Values = Record<string, string>;

/** Sets these variables and keeps every other line. The file is replaced whole or not at all. */
export function saveVariables(link: string, values: Values): void {
  const path = existsSync(link) ? realpathSync(link) : link;
  const before = readText(path);
  const wanted = { ...parseDotEnv(before), ...values };
  // Editing by line would damage a value that spans lines, so the result is read back first.
  const after = [rewrite(before, values), append(before, values)].find((text) =>
    isDeepStrictEqual(parseDotEnv(text), wanted),
  );
  if (after === undefined) throw new Refusal("env_not_editable", { path });
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, after, { mode: 0o600, flag: "wx", flush: true });
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** A warning for each saved variable that the bot would take from somewhere else. */
export function overridesOf(values: Values, real: Environment, cwd: string): Phrase[] {
  const path = join(cwd, ".env");
  const near = parseDotEnv(readText(path));
  return Object.entries(values).flatMap(([name, value]): Phrase[] => {
    const winner = real[name] ?? near[name];
    if (winner === undefined || winner.trim() === value) return [];
    return [{ key: name in real ? "setup.overridden_by_env" : "setup.overridden_by_file", params: { name, path } }];
  });
}

function readText(path: string): string {
  return existsSync(path) ? decodeText(readFileSync(path), path) : "";
}

function rewrite(text: string, values: Values): string {
  const left = { ...values };
  const edited = text.replace(/^[ \t]*(export[ \t]+)?(\w+)[ \t]*=.*/gm, (line, prefix = "", name: string) => {
    if (!Object.hasOwn(values, name)) return line;
    delete left[name];
    return prefix + assignment(name, values[name] ?? "");
  });
  return append(edited, left);
}

function append(text: string, values: Values): string {
  const end = text.includes("\r\n") ? "\r\n" : "\n";
  const lines = Object.entries(values).map(([name, value]) => assignment(name, value) + end);
  return text + (text === "" || text.endsWith("\n") ? "" : end) + lines.join("");
}

function assignment(name: string, value: string): string {
  return /^[\w.:/@+-]+$/.test(value) ? `${name}=${value}` : `${name}='${value}'`;
}
