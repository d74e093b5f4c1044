import { Refusal } from "../base/refusal.ts";
import type { Language } from "../base/text/locale.ts";
import { nearest } from "../base/text/nearest.ts";
import { PLANNER } from "../board/board.ts";
import type { McpServers } from "./mcp-servers.ts";

export interface Role {
  /** The name of its file. */
  id: string;
  names: string[];
  description: string;
  /** `model` and `fallback` replace the configured ones for this role. */
  model?: string;
  fallback?: string;
  /** Skills whose whole text goes in every brief. */
  skills: string[];
  /** Tools in addition to the board's own, which every role has. */
  tools: string[];
  prompt: string;
  runner: "builtin" | "acp" | "command";
  /** For the two runners that start a program: the program and its arguments. */
  command: string[];
  /** All that the program gets of the environment: `NAME`, `NAME=value` or `NAME=$OTHER`. */
  env: string[];
  /** Which of an ACP agent's requests are granted: all, none, or those for these kinds of tool. */
  permissions: "allow" | "deny" | string[];
  /** Host paths that the program sees in the sandbox, such as its login files. */
  read_paths: string[];
  write_paths: string[];
  /** Runs the program outside the sandbox. */
  unsafe_host: boolean;
  /** Whether its tasks go to `larkcrew worker` when there is a queue. */
  remote: boolean;
  mcp_servers: McpServers;
}

export class Roles {
  readonly all: Role[];

  constructor(all: Role[]) {
    this.all = all;
  }

  /** Finds a role by its id or by any of its names. */
  find(name: string): Role | undefined {
    const wanted = name.normalize("NFKC").trim().toLowerCase();
    const byName = (role: Role): boolean => role.names.some((known) => known.toLowerCase() === wanted);
    return this.all.find((role) => role.id === wanted) ?? this.all.find(byName);
  }

  get(name: string): Role {
    const role = this.find(name);
    if (role) return role;
    const choices = this.all.map(({ id }) => id);
    const known = [...choices, ...this.all.flatMap(({ names }) => names)];
    throw new Refusal("unknown_role", { name, nearest: nearest(name, known), choices });
  }

  /** A role that a task can be given to: any but the planner. */
  worker(name: string): Role {
    return new Roles(this.all.filter(({ id }) => id !== PLANNER)).get(name);
  }

  /** Its first Chinese name for Chinese readers, and its first other name for the rest. */
  displayName(id: string, language: Language): string {
    const names = this.all.find((role) => role.id === id)?.names ?? [];
    return names.find((name) => /\p{Script=Han}/u.test(name) === (language === "zh-CN")) ?? id;
  }
}
