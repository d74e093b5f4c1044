import type { Role } from "../config/roles.ts";
import type { Config } from "../config/schema.ts";
import { type Api, PRESETS, type Preset, type PresetName } from "./presets.ts";

export interface Endpoint {
  provider: string;
  /** The variable that holds its key, for telling people what to mend. */
  variable: string;
  api: Api;
  url: string;
  key: string;
  name: string;
  /** False where we know that it takes no pictures; otherwise they are tried. */
  mayTakePictures: boolean;
  maxOutputTokens?: number;
  /** Unset where the provider is trusted to say when its context is full. */
  contextTokens?: number;
  /** Further fields of every request. */
  extra: Record<string, unknown>;
}

/** The name under which `model.url` is a provider. */
const CUSTOM = "custom";
/** Anthropic's API requires a limit, and its package gives 4,096 to every model that is not Claude. */
const ANTHROPIC_OUTPUT_TOKENS = 32_000;

/** `model.url` if it is set, else the first provider that has a key. */
function defaultProvider(config: Config): string {
  if (config.model.url) return CUSTOM;
  return Object.keys(config.providers).find((name) => config.providers[name]?.key) ?? "";
}

function presetNamed(name: string): Preset | undefined {
  return Object.hasOwn(PRESETS, name) ? PRESETS[name as PresetName] : undefined;
}

function presetAt(url: string): Preset | undefined {
  const root = (address: string): string => address.replace(/\/v1$/, "");
  return Object.values(PRESETS).find((preset) => root(preset.url) === root(url));
}

function readSpec(config: Config, spec: string): { provider: string; name: string } {
  const whole = spec || config.model.name;
  const [prefix = "", ...rest] = whole.split(":");
  // The server at `model.url` may have a model called `glm`, so a preset that the config lacks does not hide it.
  const isProvider = Object.hasOwn(config.providers, prefix) || (!config.model.url && presetNamed(prefix));
  return isProvider ? { provider: prefix, name: rest.join(":") } : { provider: defaultProvider(config), name: whole };
}

/** Reads `provider:model`, a provider alone, or a model of the default provider. `undefined` if it is not set up. */
export function endpointNamed(config: Config, spec: string): Endpoint | undefined {
  const { provider, name } = readSpec(config, spec);
  const isCustom = provider === CUSTOM;
  const own: Config["providers"][string] | undefined = isCustom
    ? { url: config.model.url, key: config.model.key, model: name }
    : config.providers[provider];
  if (!own) return undefined;
  const named = presetNamed(provider);
  const url = own.url || named?.url;
  const model = name || own.model || named?.model;
  // A server that the user runs may have a preset's name, and needs no key.
  if (!url || !model || (named && !own.key && !(own.url && own.model))) return undefined;
  const official = presetAt(url);
  const preset = official ?? named;
  const api = own.api ?? official?.api ?? named?.apiElsewhere ?? named?.api ?? "openai";
  const general = provider === readSpec(config, "").provider ? config.model : undefined;
  return {
    provider,
    variable: isCustom ? "LARKCREW_MODEL_KEY" : (named?.variable ?? `providers.${provider}.key`),
    api,
    url,
    key: own.key,
    name: model,
    mayTakePictures: model === preset?.model ? preset.vision : true,
    maxOutputTokens:
      own.max_output_tokens ||
      general?.max_output_tokens ||
      preset?.maxOutputTokens ||
      (api === "anthropic" ? ANTHROPIC_OUTPUT_TOKENS : undefined),
    contextTokens: own.context_tokens || general?.context_tokens || undefined,
    extra: { ...preset?.extra, ...general?.extra, ...own.extra },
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
  if (!role.model || endpointNamed(config, role.model)) return undefined;
  const { provider } = readSpec(config, role.model);
  const preset = presetNamed(provider);
  return preset && { provider, variable: preset.variable };
}

export function labelOf({ provider, name }: Endpoint): string {
  return provider === CUSTOM ? name : `${provider}:${name}`;
}
