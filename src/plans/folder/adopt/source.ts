import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { z } from "zod";
import { parseJson } from "../../../base/json.ts";
import { errorText } from "../../../base/text/shorten.ts";
import { refusal, type Say, type WordKey, type WordParams } from "../words.ts";

const MAX_FILE_BYTES = 64 * 2 ** 20;

/** A plan of any generation, in the terms that they share. */
export interface ForeignPlan {
  title: string;
  goal: string;
  tasks: SourceTask[];
  /** What binds every task, and can be carried over only as text. */
  rules: string[];
  notes: string[];
}

export interface SourceTask {
  key: string;
  title: string;
  parents: string[];
  prose: string;
  acceptance: string;
  commands: string[];
  needsPerson: boolean;
  /** Set for a finished task: what is known of it. */
  summary?: string;
}

/** Another agent's plan folder, read-only. */
export class Source {
  readonly path: string;
  readonly say: Say;

  constructor(path: string, say: Say) {
    this.path = path;
    this.say = say;
  }

  refusal(key: WordKey, params?: WordParams): Error {
    return refusal(this.say, key, { folder: this.path, ...params });
  }

  /** Plain files only: a link could bring any file of this machine into a chat. */
  files(folder: string = ""): string[] {
    const path = join(this.path, folder);
    return this.#reading(folder || ".", () => {
      if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [];
      const entries = readdirSync(path, { withFileTypes: true });
      return entries.flatMap((entry) => (entry.isFile() ? entry.name : [])).sort();
    });
  }

  text(name: string, folder: string = ""): string | undefined {
    if (!this.files(folder).includes(name)) return undefined;
    const path = join(this.path, folder, name);
    return this.#reading(name, () => {
      if (statSync(path).size > MAX_FILE_BYTES) throw new Error("> 64 MB");
      return readFileSync(path, "utf8").replace(/^\uFEFF/, "");
    });
  }

  json<Value>(file: string, text: string | undefined, schema: z.ZodType<Value>): Value {
    if (text === undefined) throw this.refusal("refuse.missing", { file });
    const result = schema.safeParse(parseJson(text));
    if (result.success) return result.data;
    throw this.refusal("refuse.invalid", { file, field: result.error.issues[0]?.path.join(".") || "JSON" });
  }

  #reading<Result>(file: string, read: () => Result): Result {
    try {
      return read();
    } catch (error) {
      throw this.refusal("refuse.unreadable", { file, problem: errorText(error) });
    }
  }
}

/** The part of a Markdown text under the first heading that matches. */
export function sectionOf(markdown: string, heading: RegExp): string | undefined {
  let isFenced = false;
  const lines = markdown.split(/\r?\n/).map((text) => {
    if (/^\s*(```|~~~)/.test(text)) isFenced = !isFenced;
    return { text, depth: isFenced ? 0 : (/^(#+)\s/.exec(text)?.[1]?.length ?? 0) };
  });
  const start = lines.findIndex(({ text, depth }) => depth > 0 && heading.test(text));
  const top = lines[start]?.depth;
  if (top === undefined) return undefined;
  const end = lines.findIndex(({ depth }, at) => at > start && depth > 0 && depth <= top);
  const body = lines.slice(start + 1, end < 0 ? undefined : end).map(({ text }) => text);
  return body.join("\n").trim();
}
