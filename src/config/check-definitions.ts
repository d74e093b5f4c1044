import { loadFlows } from "./flow-files.ts";
import { loadConfig } from "./load.ts";
import { loadRoles } from "./role-files.ts";
import { Roles } from "./roles.ts";
import type { Definitions, Settings } from "./settings.ts";
import { inFile } from "./yaml-file.ts";

export function checkDefinitions({ home, env, locales }: Settings): Definitions {
  const config = loadConfig(home, env, locales);
  const locale = locales.get();
  const roles = new Roles(loadRoles(home, locale));
  const caps = inFile("role_concurrency", locale, () =>
    Object.entries(config.role_concurrency).map(([name, cap]) => [roles.get(name).id, cap] as const),
  );
  return {
    config: { ...config, role_concurrency: Object.fromEntries(caps) },
    roles: roles.all,
    flows: loadFlows(home, roles, locale),
  };
}
