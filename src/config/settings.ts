import type { Home } from "../base/paths.ts";
import type { Locales } from "../base/text/locale.ts";
import type { Environment } from "./environment.ts";
import type { Flow } from "./flows.ts";
import type { Role } from "./roles.ts";
import type { Config } from "./schema.ts";

/** What is known before any settings file is read, and so also while one is broken. */
export interface Settings {
  env: Environment;
  home: Home;
  locales: Locales;
}

/** Everything read from settings files, checked. */
export interface Definitions {
  config: Config;
  roles: Role[];
  flows: Flow[];
}
