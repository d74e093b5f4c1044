import type { Home } from "./base/paths.ts";
import { Refusal } from "./base/refusal.ts";
import { Locales } from "./base/text/locale.ts";
import type { Board } from "./board/board.ts";
import { findChat, meetChat } from "./board/chats.ts";
import { loadDefinitions } from "./config/definitions.ts";
import { type Environment, readEnvironment } from "./config/environment.ts";
import type { Flow } from "./config/flows.ts";
import { Roles } from "./config/roles.ts";
import type { Config } from "./config/schema.ts";
import type { Settings } from "./config/settings.ts";
import { type ProxyRule, proxySecrets } from "./proxy/rule.ts";
import { FileStore } from "./store/files.ts";
import { openHomeStore } from "./store/open.ts";

/** A home, opened: what every command starts from. */
export interface Runtime {
  home: Home;
  /** The real environment over the `.env` files. It holds secrets, so pass on only what is asked for by name. */
  env: Environment;
  config: Config;
  locales: Locales;
  roles: Roles;
  flows: Flow[];
  board: Board;
}

export function locate(realEnv: Environment, cwd: string): Settings {
  const { env, home } = readEnvironment(realEnv, cwd);
  return { env, home, locales: new Locales(home.root) };
}

export async function openRuntime(settings: Settings, now: () => number = Date.now): Promise<Runtime> {
  const { home, env, locales } = settings;
  const { config, roles, flows } = await loadDefinitions(settings);
  const store = openHomeStore(home);
  const board: Board = {
    store,
    files: new FileStore(home.objects),
    now,
    limits: config.limits,
    admins: config.admins,
    currentApp: () => config.feishu.app_id || store.setting<string>("app_id"),
    hasRole: (id) => roles.some((role) => role.id === id),
  };
  return { home, env, config, locales, roles: new Roles(roles), flows, board };
}

/** Makes sure that a chat named in a shell is one that the configured app, else the one last served, can write to. */
export function reachChat({ board }: Runtime, chatId: string): void {
  const appId = board.currentApp?.();
  if (!appId) throw new Refusal("no_feishu");
  if (!/^oc_[\w-]+$/.test(chatId)) throw new Refusal("unknown_chat", { chat: chatId });
  const known = findChat(board, chatId);
  if (known && known.appId !== appId) throw new Refusal("chat_of_other_app", { chat: chatId });
  meetChat(board, chatId, appId);
}

export interface FeishuSettings {
  appId: string;
  appSecret: string;
  encryptKey: string;
  verificationToken: string;
  domain: string;
  mode: "webhook" | "websocket";
  timeoutMs: number;
  proxy: ProxyRule;
}

export function credentialsOf({ feishu, proxy }: Config): FeishuSettings {
  return {
    appId: feishu.app_id,
    appSecret: feishu.app_secret,
    encryptKey: feishu.encrypt_key,
    verificationToken: feishu.verification_token,
    domain: feishu.domain,
    mode: feishu.connection_mode || (feishu.encrypt_key === "" ? "websocket" : "webhook"),
    timeoutMs: feishu.timeout_seconds * 1000,
    proxy,
  };
}

export function secretsOf({ feishu, model, providers, search, images, proxy, queue, metrics }: Config): string[] {
  const keys = [model, search, images, ...Object.values(providers)].map(({ key }) => key);
  return [
    feishu.app_secret,
    feishu.encrypt_key,
    feishu.verification_token,
    metrics.token,
    ...keys,
    ...proxySecrets(proxy),
    queue.url && new URL(queue.url).password,
  ];
}
