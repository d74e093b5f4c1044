import { parse } from "yaml";
import type { z } from "zod";
import { Refusal } from "../base/refusal.ts";
import { readText } from "../base/text/decode.ts";
import { type Locale, phraseOf } from "../base/text/locale.ts";
import { nearest } from "../base/text/nearest.ts";

export type Mapping = Record<string, unknown>;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function readTextFile(path: string): string {
  return readText(path).replace(/\r\n?/g, "\n");
}

export function parseMapping(source: string, path: string): Mapping {
  let parsed: unknown;
  try {
    parsed = parse(source, { logLevel: "error" }) ?? {};
  } catch (error) {
    // Past its first line the message quotes the file, which may hold secrets.
    throw new Refusal("bad_yaml", { path, problem: (error as Error).message.split(/:?\n/, 1)[0] ?? "" });
  }
  if (!isMapping(parsed)) throw new Refusal("not_a_mapping", { path });
  return parsed;
}

export interface Source {
  locale: Locale;
  /** Where the key was set: a file or a variable. */
  whereSet: (key: string) => string;
  keysUnder: (path: PropertyKey[]) => string[];
}

/** Parses settings, or refuses with one line for each bad key and its fix. */
export function checkSettings<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  source: Source,
): z.infer<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { locale } = source;
  const line = (path: PropertyKey[], fix: string): string =>
    locale.text("fix.line", { key: path.join("."), where: source.whereSet(path.join(".")), fix });
  const lines = result.error.issues.flatMap((issue) => {
    if (issue.code !== "unrecognized_keys") {
      return line(issue.path, locale.has(issue.message) ? locale.text(issue.message) : issue.message);
    }
    return issue.keys.map((key) =>
      line(
        [...issue.path, key],
        locale.text("fix.unknown_key", { nearest: nearest(key, source.keysUnder(issue.path)) }),
      ),
    );
  });
  throw new Refusal("bad_settings", { problems: [...new Set(lines)].join("\n") });
}

/** Runs a check whose refusals would not otherwise say where the fault is. */
export function inFile<Result>(where: string, locale: Locale, check: () => Result): Result {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal("bad_settings", { problems: `  ${where}: ${locale.say(phraseOf(error))}` });
  }
}
