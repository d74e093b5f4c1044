import type { Role } from "../config/roles.ts";
import type { Config } from "../config/schema.ts";
import { PRESETS, type Preset } from "./presets.ts";

export interface Endpoint {
  provider: string;
  /** The variable that holds its key, for telling people what to mend. */
  variable: string;
  api: "openai" | "anthropic";
  url: string;
  key: string;
  name: string;
  /** False where we know that it takes no pictures; otherwise they are tried. */
  mayTakePictures: boolean;
  maxOutputTokens?: number;
  reasoningEffort?: string;
}

/** The name under which `model.url` is a provider. */
const CUSTOM = "custom";

/** `model.url` if it is set, else the first provider that has a key. */
function defaultProvider(config: Config): string | undefined {
  if (config.model.url) return CUSTOM;
  return Object.keys(config.providers).find((name) => config.providers[name]?.key);
}

/** Reads `provider:model`, a provider alone, or a model of the default provider. `undefined` if it is not set up. */
export function endpointNamed(config: Config, spec: string): Endpoint | undefined {
  const [prefix = "", ...rest] = spec.split(":");
  const isProvider = Object.hasOwn(config.providers, prefix);
  if (spec === "" && config.model.name) return endpointNamed(config, config.model.name);
  const provider = isProvider ? prefix : defaultProvider(config);
  const name = isProvider ? rest.join(":") : spec;
  if (provider === CUSTOM) {
    const { url, key } = config.model;
    return { provider, variable: "LARKCREW_MODEL_KEY", api: "openai", url, key, name, mayTakePictures: true };
  }
  const own = config.providers[provider ?? ""];
  const preset: Preset | undefined = PRESETS[provider as keyof typeof PRESETS];
  const [url, model] = [own?.url || preset?.url, name || own?.model || preset?.model];
  if (!provider || !own || !url || !model || (preset && !own.key)) return undefined;
  const known = model === preset?.model ? preset : undefined;
  return {
    provider,
    variable: preset?.variable ?? `providers.${provider}.key`,
    api: own.api ?? preset?.api ?? "openai",
    url,
    key: own.key,
    name: model,
    mayTakePictures: known?.vision ?? true,
    maxOutputTokens: known?.maxOutputTokens,
    reasoningEffort: known?.reasoningEffort,
  };
}

/** The role's model, or a task's own in its place, then the fallback. */
export function endpointsFor(config: Config, role: Role, own?: string): Endpoint[] {
  const fallback = role.fallback ?? config.model.fallback;
  return [own ?? role.model ?? "", ...(fallback ? [fallback] : [])].flatMap(
    (spec) => endpointNamed(config, spec) ?? [],
  );
}

/** The provider that a role names, if all that it lacks is its key. */
export function keylessProvider(config: Config, role: Role): { provider: string; variable: string } | undefined {
  const [provider = ""] = (role.model ?? "").split(":");
  const preset = Object.hasOwn(PRESETS, provider) ? PRESETS[provider as keyof typeof PRESETS] : undefined;
  return preset && !config.providers[provider]?.key ? { provider, variable: preset.variable } : undefined;
}

export function labelOf({ provider, name }: Endpoint): string {
  return provider === CUSTOM ? name : `${provider}:${name}`;
}
