import { z } from "zod";
import type { ToolDescription } from "./model.ts";

/** The part of JSON Schema that is read here. Other keywords pass through. */
export interface Schema {
  type?: string | string[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  additionalProperties?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  $ref?: string;
  [keyword: string]: unknown;
}

const schemas = new WeakMap<object, Schema>();

/**
 * A tool's arguments as a model is shown them. Our tools take null for an optional argument, which the schema leaves
 * unsaid. An outside server's schema keeps its nulls, since they may mean something there.
 */
export function schemaOf({ input, jsonSchema }: ToolDescription): Schema {
  const schema =
    schemas.get(jsonSchema ?? input) ??
    plain((jsonSchema ?? z.toJSONSchema(input, { io: "input", target: "draft-7" })) as Schema, !jsonSchema);
  schemas.set(jsonSchema ?? input, schema);
  return schema;
}

function plain(schema: Schema, hidesNulls: boolean, isOptional: boolean = false): Schema {
  if (typeof schema !== "object" || schema === null) return schema;
  if (Array.isArray(schema)) return schema.map((inner) => plain(inner, hidesNulls)) as unknown as Schema;
  const { anyOf, ...rest } = schema;
  const kept: Schema = Object.fromEntries(Object.entries(rest).filter(([keyword, value]) => !isNoise(keyword, value)));
  for (const keyword of ["items", "additionalProperties", "oneOf", "allOf"])
    if (kept[keyword]) kept[keyword] = plain(kept[keyword] as Schema, hidesNulls);
  for (const keyword of ["properties", "definitions", "$defs"]) {
    const named = Object.entries((kept[keyword] ?? {}) as Record<string, Schema>).map(([name, inner]) => [
      name,
      plain(inner, hidesNulls, keyword === "properties" && !kept.required?.includes(name)),
    ]);
    if (kept[keyword]) kept[keyword] = Object.fromEntries(named);
  }
  const choices = anyOf ?? (Array.isArray(kept.type) ? kept.type.map((type) => ({ type })) : undefined);
  if (!choices) return kept;
  if (!anyOf) delete kept.type;
  const all = choices.flatMap<Schema>((choice) => {
    const inner = plain(choice, hidesNulls);
    if (inner.anyOf && inner.description) kept.description ??= inner.description;
    return inner.anyOf ?? inner;
  });
  const shown = hidesNulls && isOptional && all.length > 1 ? all.filter(({ type }) => type !== "null") : all;
  return shown.length === 1 ? { ...shown[0], ...kept } : { ...kept, anyOf: shown };
}

/** Keywords that every value meets, or that no model needs to be told. */
function isNoise(keyword: string, value: unknown): boolean {
  if (keyword === "minimum" || keyword === "maximum") return Math.abs(Number(value)) === Number.MAX_SAFE_INTEGER;
  if (keyword === "minLength") return value === 1;
  if (keyword === "propertyNames") return JSON.stringify(plain(value as Schema, false)) === '{"type":"string"}';
  if (keyword === "additionalProperties") return JSON.stringify(value) === "{}";
  return keyword === "$schema";
}
