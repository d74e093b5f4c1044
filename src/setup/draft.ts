import { join } from "node:path";
import { shipped } from "../base/paths.ts";
import { isLanguage } from "../base/text/locale.ts";
import { VARIABLES } from "../config/environment.ts";
import { type Config, configSchema } from "../config/schema.ts";
import type { Settings } from "../config/settings.ts";
import { isMapping, type Mapping, parseMapping, readTextFile } from "../config/yaml-file.ts";
import { proxyRuleOf } from "../proxy/rule.ts";

/**
 * The settings as far as they can be read, with `changes` on top. It never refuses, so a value may break its rule:
 * set-up is how such settings get mended. Also takes up the configured language.
 */
export function readDraft({ home, env, locales }: Settings, changes: Record<string, string> = {}): Config {
  let merged = overlay(readYaml(shipped("default.yaml")), readYaml(join(home.root, "config.yaml")));
  for (const [variable, key] of Object.entries(VARIABLES)) {
    const value = changes[variable] ?? (env[variable]?.trim() || undefined);
    merged = overlay(
      merged,
      key.split(".").reduceRight<unknown>((inner, name) => ({ [name]: inner }), value),
    );
  }
  const sections = Object.entries(configSchema.shape).map(([key, schema]) => {
    const value = (merged as Mapping)[key];
    return [key, schema.safeParse(value).data ?? value];
  });
  const config = { ...Object.fromEntries(sections), proxy: proxyRuleOf(env) } as Config;
  // A provider of the user's own has no default to fall back on.
  for (const [name, provider] of Object.entries(config.providers))
    config.providers[name] = overlay({ key: "" }, provider) as typeof provider;
  if (isLanguage(config.language)) locales.defaultLanguage = config.language;
  return config;
}

function readYaml(path: string): Mapping {
  try {
    return parseMapping(readTextFile(path), path);
  } catch {
    return {};
  }
}

/** A value of the wrong type keeps the default. */
function overlay(base: unknown, over: unknown): unknown {
  if (!isMapping(base)) return base === undefined || typeof base === typeof over ? (over ?? base) : base;
  if (!isMapping(over)) return base;
  return Object.fromEntries(Object.keys({ ...base, ...over }).map((key) => [key, overlay(base[key], over[key])]));
}
