import type { McpDoor } from "../../mcp/door.ts";
import type { Role } from "../roles.ts";
import type { Runner } from "./runner.ts";

export function externalRunner(role: Role, _door: McpDoor): Runner {
  throw new Error(role.runner);
}
