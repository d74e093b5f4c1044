import { existsSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readOwnJson } from "../base/json.ts";
import { definitionFiles, shipped } from "../base/paths.ts";
import { proxyRuleOf } from "../proxy/rule.ts";
import { sha256 } from "../store/files.ts";
import { VARIABLES } from "./environment.ts";
import type { Config } from "./schema.ts";
import type { Definitions, Settings } from "./settings.ts";

const SECRET_VARIABLE = /(_SECRET|_KEY|_TOKEN|_QUEUE_URL)$/;

/**
 * Loading zod and the YAML parser takes longer than all the rest of a CLI call,
 * so the checked result is kept until any file or variable behind it changes.
 */
export async function loadDefinitions(settings: Settings): Promise<Definitions> {
  const path = join(settings.home.root, ".definitions.json");
  const fingerprint = fingerprintOf(settings);
  const kept = readOwnJson<Kept>(path);
  if (kept?.fingerprint === fingerprint) {
    settings.locales.defaultLanguage = kept.config.language;
    return { ...kept, config: withSecrets(kept.config, settings, true) };
  }
  const definitions = (await import("./check-definitions.ts")).checkDefinitions(settings);
  keep(path, { ...definitions, fingerprint, config: withSecrets(definitions.config, settings, false) });
  return definitions;
}

function fingerprintOf({ home, env }: Settings): string {
  const paths = [
    shipped("default.yaml"),
    join(home.root, "config.yaml"),
    join(home.root, "holidays.yaml"),
    ...definitionFiles(home, "roles"),
    ...definitionFiles(home, "flows"),
  ];
  const files = paths.filter(existsSync).map((path) => [path, sha256(readFileSync(path))]);
  const variables = Object.keys(VARIABLES).map((name) =>
    SECRET_VARIABLE.test(name) ? Boolean(env[name]?.trim()) : env[name],
  );
  // This file's change time stands for the build, since a new build may check the settings differently.
  return sha256(JSON.stringify([statSync(fileURLToPath(import.meta.url)).ctimeMs, files, variables]));
}

/** Secrets that came from the environment are not written to disk. A proxy's address may hold one. */
function withSecrets(config: Config, { env }: Settings, isWanted: boolean): Config {
  const copy = structuredClone(config);
  for (const [name, key] of Object.entries(VARIABLES)) {
    const value = env[name]?.trim();
    if (!value || !SECRET_VARIABLE.test(name)) continue;
    const path = key.split(".");
    const section = path.slice(0, -1).reduce((outer: object, inner) => Reflect.get(outer, inner), copy);
    Reflect.set(section, path.at(-1) ?? "", isWanted ? value : "");
  }
  return { ...copy, proxy: isWanted ? proxyRuleOf(env) : {} };
}

type Kept = Definitions & { fingerprint: string };

function keep(path: string, kept: Kept): void {
  try {
    writeFileSync(`${path}.${process.pid}`, JSON.stringify(kept), { mode: 0o600 });
    renameSync(`${path}.${process.pid}`, path);
  } catch {
    // The home may not exist yet. Nothing is lost but speed.
  }
}
