import type { Role } from "../crew/roles.ts";
import type { Runner } from "../crew/runners/runner.ts";

export function withMcpServers(_role: Role, runner: Runner): Runner {
  return runner;
}
