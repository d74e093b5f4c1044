import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Home, shipped } from "../base/paths.ts";
import { isLanguage, type Locales } from "../base/text/locale.ts";
import { proxyRuleOf } from "../proxy/rule.ts";
import { type Environment, VARIABLES } from "./environment.ts";
import { withHolidayFile } from "./holiday-file.ts";
import { type Config, configSchema, ENTRY_KEYS } from "./schema.ts";
import { checkSettings, isMapping, type Mapping, parseMapping, readTextFile } from "./yaml-file.ts";

/** Also makes the configured language the default of `locales`, so that a bad config is explained in it. */
export function loadConfig(home: Home, env: Environment, locales: Locales): Config {
  const defaults = parseMapping(readTextFile(shipped("default.yaml")), shipped("default.yaml"));
  const path = join(home.root, "config.yaml");
  let merged = overlay(defaults, existsSync(path) ? parseMapping(readTextFile(path), path) : {});
  const variableFor = new Map<string, string>();
  for (const [variable, key] of Object.entries(VARIABLES)) {
    const value = env[variable]?.trim();
    if (value) merged = overlay(merged, nest(key, value));
    if (value || !valueAt(merged, key.split("."))) variableFor.set(key, variable);
  }
  const { language } = merged as Mapping;
  if (isLanguage(language)) locales.defaultLanguage = language;
  const config = checkSettings(configSchema, merged, {
    locale: locales.get(),
    whereSet: (key) => variableFor.get(key) ?? path,
    keysUnder: (keys) => ENTRY_KEYS[String(keys[0])] ?? Object.keys(valueAt(defaults, keys) ?? {}),
  });
  const calendar = withHolidayFile(config.calendar, join(home.root, "holidays.yaml"), locales.get());
  return { ...config, calendar, proxy: proxyRuleOf(env) };
}

/** A key left empty in YAML reads as null, and keeps its default. */
function overlay(base: unknown, over: unknown): Mapping {
  if (!isMapping(base) || !isMapping(over)) return (over ?? base) as Mapping;
  const keys = Object.keys({ ...base, ...over });
  return Object.fromEntries(keys.map((key) => [key, overlay(base[key], over[key])]));
}

function nest(key: string, value: unknown): unknown {
  return key.split(".").reduceRight((inner, name) => ({ [name]: inner }), value);
}

function valueAt(root: unknown, keys: PropertyKey[]): unknown {
  return keys.reduce((value, key) => (isMapping(value) ? value[String(key)] : undefined), root);
}
