import { jsonrepair } from "jsonrepair";
import { UNREADABLE } from "./model.ts";
import { withoutLeadingThought } from "./thinking.ts";
import type { Schema } from "./tool-schema.ts";

/** `jsonrepair` copies its output again at each fault, so a longer text that needs it is asked for again. */
const REPAIR_CHARS = 16_000;
const STRING_OR_TRAILING_COMMA = /"[^"\\]*(?:\\.[^"\\]*)*"?|,(?=\s*[}\]])/gs;
/** How far `$ref` and `anyOf` are followed, since a server's schema may refer to itself. */
const SCHEMA_HOPS = 3;

/** A call's arguments as its tool expects them. Never closes what was cut off: half a file would be saved as whole. */
export function readArguments(given: unknown, schema: Schema, isTruncated: boolean): object {
  let input = given;
  // Some servers encode the arguments twice.
  for (let depth = 0; typeof input === "string" && depth < 2 && !isTruncated; depth++) input = readJson(input);
  if (!isObject(input)) return { [UNREADABLE]: true };
  return Object.fromEntries(
    Object.entries(decoded(input, [schema], schema) as object).map(([key, value]) => [
      key,
      typeof value === "string" ? withoutLeadingThought(value) : value,
    ]),
  );
}

/** Mends trailing commas, raw newlines, single quotes and fences. `undefined` if that is not enough. */
export function readJson(text: string): unknown {
  const source = withoutFence(text);
  try {
    // The two commonest faults are mended in one pass, so that a file of any length can have them.
    return JSON.parse(
      source.replace(STRING_OR_TRAILING_COMMA, (found) =>
        found === ","
          ? ""
          : found.replace(/\\.|[\n\r\t]/gs, (raw) => (raw.length > 1 ? raw : JSON.stringify(raw).slice(1, -1))),
      ),
    );
  } catch {
    return repaired(source);
  }
}

export function withoutFence(text: string): string {
  return text
    .trim()
    .replace(/^```(?:json)?|```$/g, "")
    .trim();
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function repaired(source: string): unknown {
  if (source.length > REPAIR_CHARS || !endsWhole(source)) return undefined;
  try {
    const mended = jsonrepair(source);
    const closings = (json: string): number => json.split(/[}\]]/).length;
    const isFaithful = substanceOf(mended) === substanceOf(source) && closings(mended) <= closings(source);
    return isFaithful ? JSON.parse(mended) : undefined;
  } catch {
    return undefined;
  }
}

/** Whether a closing bracket follows the end of a value. */
function endsWhole(source: string): boolean {
  const closing = /[}\]]"?$/.exec(source.slice(-2))?.[0];
  if (!closing) return false;
  const last = source.slice(0, -closing.length).trimEnd().replace(/,$/, "").trimEnd().slice(-1);
  return /["'\d\]}el]/.test(last);
}

/** All but JSON's own notation. A repair that changes this has changed the words, as by dropping the backslash of `\d`. */
function substanceOf(json: string): string {
  return json
    .replace(/\\[nrtbf"']|[\s"'“”‘’,:{}[\]]/g, "")
    .replace(/True|False|None/g, (word) => (word === "None" ? "null" : word.toLowerCase()));
}

/** Some servers send a list, an object or a number as a string of JSON, and a call written as text has only strings. */
function decoded(given: unknown, schemas: Schema[], root: Schema): unknown {
  const choices = schemas.flatMap((schema) => choicesOf(schema, root, SCHEMA_HOPS));
  if (choices.length === 0) return given;
  const value = typeof given === "string" ? fromString(given, choices) : given;
  if (Array.isArray(value)) {
    const items = choices.flatMap<Schema>((choice) => choice.items ?? []);
    return value.map((item) => decoded(item, items, root));
  }
  if (!isObject(value)) return value;
  const under = (key: string): Schema[] =>
    choices.flatMap<Schema>((choice) => choice.properties?.[key] ?? choice.additionalProperties ?? []);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, decoded(inner, under(key), root)]));
}

function fromString(text: string, choices: Schema[]): unknown {
  const takes = (type: string): boolean => choices.some((choice) => choice.type === type);
  const takesText = choices.some(({ type = "string" }) => type === "string");
  if (takesText && !takes("array") && !takes("object")) return text;
  const value = readJson(text);
  const type = Array.isArray(value) ? "array" : value === null ? "null" : typeof value;
  if (type === "array" || type === "object") return takes(type) ? value : text;
  return takesText || value === undefined ? text : value;
}

function choicesOf(schema: Schema, root: Schema, hops: number): Schema[] {
  if (!isObject(schema) || hops < 0) return [];
  const target = schema.$ref
    ?.split("/")
    .slice(1)
    .reduce<Schema | undefined>((outer, key) => outer?.[key] as Schema | undefined, root);
  const inner = target ? [target] : (schema.anyOf ?? schema.oneOf);
  return inner ? inner.flatMap((choice) => choicesOf(choice, root, hops - 1)) : [schema];
}
