import type { Board } from "../board/board.ts";
import { CHAT_ROLES, definitionsOf } from "../board/chat-definitions.ts";
import { type Flow, overlaid } from "./flows.ts";
import { type Role, Roles } from "./roles.ts";

// The crew as one chat sees it: the host's roles and flows, and the chat's own over them.

/** All that a chat can say of a role. Whatever else a role file could set is fixed by `BARE_ROLE`. */
export type ChatRole = Pick<Role, "id" | "names" | "description" | "skills" | "prompt"> & { tools?: string[] };

/** What every chat's role is made from. The dispatcher counts their slots as this one role's. */
export const BARE_ROLE: Role = {
  id: CHAT_ROLES,
  names: [],
  description: "",
  skills: [],
  tools: [],
  prompt: "",
  runner: "builtin",
  command: [],
  env: [],
  permissions: "deny",
  read_paths: [],
  write_paths: [],
  unsafe_host: false,
  remote: false,
  mcp_servers: {},
};

const SHELL = "run_command";
const DEFAULT_TOOLS_OF = ["writer", "researcher"];

/** Never the shell, nor a tool that the host has taken from all its own roles. */
export function toolsOpenToChats(roles: Role[]): string[] {
  return [...new Set(roles.flatMap(({ tools }) => tools))].filter((tool) => tool !== SHELL);
}

export function forChat<Parts extends { board: Board; roles: Roles; flows: Flow[] }>(
  parts: Parts,
  chatId: string | null | undefined,
): Parts {
  if (!chatId) return parts;
  const { board, roles, flows } = parts;
  const own = definitionsOf<ChatRole>(board, chatId, "role").map((role) => inFull(role, roles.all));
  // A role that the host adds later never takes a name from a chat.
  const taken = new Roles(own);
  const hosts = roles.all.filter(({ id }) => !own.some((role) => role.id.toLowerCase() === id));
  return {
    ...parts,
    roles: new Roles([
      ...hosts.map((role) => ({ ...role, names: role.names.filter((name) => !taken.find(name)) })),
      ...own,
    ]),
    flows: overlaid(flows, definitionsOf<Flow>(board, chatId, "flow")),
  };
}

function inFull({ id, names, description, skills, tools, prompt }: ChatRole, hosts: Role[]): Role {
  const usual = hosts.filter((role) => DEFAULT_TOOLS_OF.includes(role.id));
  return {
    ...BARE_ROLE,
    id,
    names: [id, ...names],
    description,
    skills,
    tools: tools ? toolsOpenToChats(hosts).filter((tool) => tools.includes(tool)) : toolsOpenToChats(usual),
    prompt: `You are the crew's ${id}. The team that you work for describes the role so:\n\n${prompt}`,
  };
}
