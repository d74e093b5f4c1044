import type { Board } from "./board/board.ts";
import { type Environment, readEnvironment } from "./config/environment.ts";
import { loadConfig } from "./config/load.ts";
import type { Home } from "./config/paths.ts";
import { loadRoles } from "./config/role-files.ts";
import type { Config } from "./config/schema.ts";
import { Roles } from "./crew/roles.ts";
import { FileStore } from "./store/files.ts";
import { openStore } from "./store/open.ts";
import { Locales } from "./text/locale.ts";

/** A home, opened: what every command starts from. */
export interface Runtime {
  home: Home;
  config: Config;
  locales: Locales;
  roles: Roles;
  board: Board;
}

export interface Settings {
  env: Environment;
  home: Home;
  locales: Locales;
}

export function locate(realEnv: Environment, cwd: string): Settings {
  const { env, home } = readEnvironment(realEnv, cwd);
  return { env, home, locales: new Locales(home.root) };
}

export async function openRuntime({ env, home, locales }: Settings, now: () => number = Date.now): Promise<Runtime> {
  const config = loadConfig(home, env, locales);
  const roles = new Roles(loadRoles(home, locales.get()));
  const store = openStore(home.database);
  const board: Board = { store, files: new FileStore(home.objects), now, limits: config.limits, admins: config.admins };
  return { home, config, locales, roles, board };
}

/** The Feishu app that this shell speaks for: the configured one, else the one that `serve` last ran as. */
export function currentAppId({ config, board }: Runtime): string | undefined {
  return config.feishu.app_id || board.store.setting<string>("app_id");
}

export interface FeishuSettings {
  appId: string;
  appSecret: string;
  encryptKey: string;
  verificationToken: string;
  domain: string;
  timeoutMs: number;
}

export function credentialsOf({ feishu }: Config): FeishuSettings {
  return {
    appId: feishu.app_id,
    appSecret: feishu.app_secret,
    encryptKey: feishu.encrypt_key,
    verificationToken: feishu.verification_token,
    domain: feishu.domain,
    timeoutMs: feishu.timeout_seconds * 1000,
  };
}

export function secretsOf({ feishu, model }: Config): string[] {
  return [feishu.app_secret, feishu.encrypt_key, feishu.verification_token, model.key];
}
