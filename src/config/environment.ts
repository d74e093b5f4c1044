import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { type Home, homeAt } from "../base/paths.ts";
import { decodeText } from "../base/text/decode.ts";
import { proxyRuleOf } from "../proxy/rule.ts";

export type Environment = Record<string, string | undefined>;

/** The config key that each variable sets. */
export const VARIABLES: Record<string, string> = {
  LARKCREW_HOST: "server.host",
  LARKCREW_PORT: "server.port",
  LARKCREW_PUBLIC_URL: "web.public_url",
  LARKCREW_METRICS_TOKEN: "metrics.token",
  FEISHU_APP_ID: "feishu.app_id",
  FEISHU_APP_SECRET: "feishu.app_secret",
  FEISHU_ENCRYPT_KEY: "feishu.encrypt_key",
  FEISHU_VERIFICATION_TOKEN: "feishu.verification_token",
  FEISHU_DOMAIN: "feishu.domain",
  FEISHU_CONNECTION_MODE: "feishu.connection_mode",
  LARKCREW_MODEL_URL: "model.url",
  LARKCREW_MODEL_KEY: "model.key",
  LARKCREW_MODEL: "model.name",
  DEEPSEEK_API_KEY: "providers.deepseek.key",
  DASHSCOPE_API_KEY: "providers.dashscope.key",
  MOONSHOT_API_KEY: "providers.moonshot.key",
  OPENAI_API_KEY: "providers.openai.key",
  ANTHROPIC_API_KEY: "providers.anthropic.key",
  ARK_API_KEY: "providers.ark.key",
  ZAI_API_KEY: "providers.glm.key",
  MINIMAX_API_KEY: "providers.minimax.key",
  LARKCREW_QUEUE_URL: "queue.url",
  LARKCREW_SERVER_URL: "queue.server_url",
  LARKCREW_SEARCH_PROVIDER: "search.provider",
  LARKCREW_SEARCH_KEY: "search.key",
  LARKCREW_SEARCH_URL: "search.url",
  LARKCREW_IMAGES_URL: "images.url",
  LARKCREW_IMAGES_KEY: "images.key",
  LARKCREW_IMAGES_MODEL: "images.model",
};

/** The real environment wins over `.env` in the working folder, which wins over `.env` in the home. */
export function readEnvironment(real: Environment, cwd: string): { env: Environment; home: Home } {
  const near = overlay(readDotEnv(cwd), real);
  const home = homeAt(near.LARKCREW_HOME || undefined);
  return { env: overlay(readDotEnv(home.root), near), home };
}

/** A proxy variable has two spellings, and either one in `over` replaces both. */
function overlay(base: Environment, over: Environment): Environment {
  const spellings = Object.entries(proxyRuleOf(over)).flatMap(([name, value]) => [
    [name, value],
    [name.toLowerCase(), value],
  ]);
  return { ...base, ...over, ...Object.fromEntries(spellings) };
}

/** Node's parser joins a line that has no `=`, even one of spaces, to the next name, which is then lost. */
export function parseDotEnv(text: string): Environment {
  const tidy = text.replace(/\r\n?/g, "\n").replace(/^[^\S\n]+(?=#|$)/gm, "");
  const entries = Object.entries(parseEnv(tidy) as Environment);
  return Object.fromEntries(entries.map(([name, value]) => [name.replace(/^.*\n\s*(export\s+)?/s, ""), value]));
}

function readDotEnv(folder: string): Environment {
  const path = join(folder, ".env");
  return existsSync(path) ? parseDotEnv(decodeText(readFileSync(path), path)) : {};
}
