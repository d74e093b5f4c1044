import { basename, isAbsolute } from "node:path";
import { stringify } from "yaml";
import { z } from "zod";
import { definitionFiles, expandTilde, type Home, shipped } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import type { Locale } from "../base/text/locale.ts";
import { type ChatRole, toolsOpenToChats } from "./chat-crew.ts";
import { mcpServersSchema } from "./mcp-servers.ts";
import { type Role, Roles } from "./roles.ts";
import { fix } from "./schema.ts";
import { OPTIONAL_TOOL_NAMES } from "./tool-names.ts";
import { isBotsOwn, parseVariable } from "./variables.ts";
import { checkSettings, type Mapping, parseMapping, readTextFile } from "./yaml-file.ts";

const TOOL_KINDS = [
  "read",
  "edit",
  "delete",
  "move",
  "search",
  "execute",
  "think",
  "fetch",
  "switch_mode",
  "other",
] as const;

const variable = z
  .string(fix("fix.variable"))
  .regex(/^[A-Za-z_]\w*(=[^\0]*)?$/, fix("fix.variable"))
  .refine((entry) => !isBotsOwn(parseVariable(entry).from ?? ""), fix("fix.own_secret"));
const hostPath = z
  .string(fix("fix.absolute_path"))
  .refine((path) => isAbsolute(expandTilde(path)), fix("fix.absolute_path"));

const frontMatterSchema = z.strictObject({
  names: z.array(z.string(fix("fix.text_list")), fix("fix.text_list")).default([]),
  description: z.string(fix("fix.text")).default(""),
  model: z.string(fix("fix.text")).optional(),
  fallback: z.string(fix("fix.text")).optional(),
  skills: z.array(z.string(fix("fix.text_list")), fix("fix.text_list")).default([]),
  runner: z.enum(["builtin", "acp", "command"], fix("fix.runner")).default("builtin"),
  command: z.array(z.string(fix("fix.text_list")), fix("fix.text_list")).default([]),
  env: z.array(variable, fix("fix.text_list")).default([]),
  permissions: z
    .union([z.enum(["allow", "deny"]), z.array(z.enum(TOOL_KINDS))], fix("fix.permissions"))
    .default("allow"),
  read_paths: z.array(hostPath, fix("fix.text_list")).default([]),
  write_paths: z.array(hostPath, fix("fix.text_list")).default([]),
  unsafe_host: z.boolean(fix("fix.boolean")).default(false),
  mcp_servers: mcpServersSchema,
  remote: z.boolean(fix("fix.boolean")).default(false),
  tools: z
    .array(z.enum(OPTIONAL_TOOL_NAMES, fix("fix.tool")), fix("fix.text_list"))
    .default(["read_file", "write_file", "edit_file", "delete_file", "list_files"]),
});

const roleSchema = frontMatterSchema
  .refine(({ runner, mcp_servers }) => runner === "builtin" || Object.keys(mcp_servers).length === 0, {
    path: ["mcp_servers"],
    ...fix("fix.builtin_only"),
  })
  .refine(({ runner, command }) => runner === "builtin" || Boolean(command[0]), {
    path: ["command"],
    ...fix("fix.command"),
  })
  .refine(({ runner, command }) => runner === "command" || !command.some((word) => word.includes("{prompt}")), {
    path: ["command"],
    ...fix("fix.prompt_argument"),
  });

/** Roles that the first release lacked. A home may have had a role of that id or name before, and it stays the user's. */
const ADDED_LATER = ["analyst"];

/** A user's file for a shipped role replaces only the keys that it sets, and the prompt if it has one. */
export function loadRoles(home: Home, locale: Locale): Role[] {
  const merged = new Map<string, { path: string; settings: Mapping; prompt: string }>();
  const yielding = new Set(ADDED_LATER);
  for (const path of definitionFiles(home, "roles")) {
    const id = basename(path, ".md").toLowerCase();
    if (!/^[\p{L}\p{N}_-]+$/u.test(id)) throw new Refusal("bad_role_name", { path });
    const { settings, body } = splitFrontMatter(readTextFile(path), path);
    if (merged.has(id) && yielding.has(id) && (body !== "" || "runner" in settings)) {
      yielding.delete(id);
      merged.delete(id);
    }
    const base = merged.get(id);
    merged.set(id, { path, settings: { ...base?.settings, ...settings }, prompt: body || base?.prompt || "" });
  }
  const roles = [...merged].map(([id, { path, settings, prompt }]) => {
    const source = { locale, whereSet: () => path, keysUnder: () => Object.keys(frontMatterSchema.shape) };
    return { id, prompt, ...checkSettings(roleSchema, settings, source) };
  });
  return roles.flatMap((role) => {
    if (!yielding.has(role.id)) return role;
    const others = new Roles(roles.filter((other) => other !== role));
    const isShipped = merged.get(role.id)?.path === shipped("roles", `${role.id}.md`);
    if (isShipped && others.find(role.id)) return [];
    return { ...role, names: role.names.filter((name) => !others.find(name)) };
  });
}

const textList = z.array(z.string(fix("fix.text_list")), fix("fix.text_list"));
const chatRoleSchema = z
  .object({ names: textList, description: z.string(fix("fix.text")), tools: textList, skills: textList })
  .partial();

/** Reads texts that may each be a role file. `ignored` names the settings and tools in them that a chat cannot give. */
export function readChatRole(
  texts: string[],
  hosts: Roles,
  locale: Locale,
): z.infer<typeof chatRoleSchema> & { prompt: string; ignored: string[] } {
  const where = "/role";
  const parts = texts.map((text) => splitFrontMatter(text, where));
  const settings: Mapping = Object.assign({}, ...parts.map((part) => part.settings).reverse());
  const read = checkSettings(chatRoleSchema, settings, { locale, whereSet: () => where, keysUnder: () => [] });
  const open = toolsOpenToChats(hosts.all);
  return {
    ...read,
    tools: read.tools?.filter((tool) => open.includes(tool)),
    prompt: parts.flatMap(({ body }) => body || []).join("\n\n"),
    ignored: [
      ...Object.keys(settings).filter((key) => !Object.hasOwn(chatRoleSchema.shape, key)),
      ...(read.tools ?? []).filter((tool) => !open.includes(tool)),
    ],
  };
}

export function roleFileOf({ names, description, tools, skills, prompt }: ChatRole): string {
  const settings = { ...(names.length > 0 && { names }), description, tools, ...(skills.length > 0 && { skills }) };
  return `---\n${stringify(settings, { lineWidth: 0 })}---\n${prompt}`;
}

function splitFrontMatter(text: string, path: string): { settings: Mapping; body: string } {
  const [head = "", yaml = ""] = /^---[ \t]*\r?\n((?:.*\r?\n)*?)---[ \t]*(?:\r?\n|$)/.exec(text) ?? [];
  return { settings: parseMapping(yaml, path), body: text.slice(head.length).trim() };
}
