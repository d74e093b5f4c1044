import { basename } from "node:path";
import { z } from "zod";
import type { Role } from "../crew/roles.ts";
import { OPTIONAL_TOOL_NAMES } from "../crew/tools/names.ts";
import { Refusal } from "../store/refusal.ts";
import type { Locale } from "../text/locale.ts";
import { mcpServersSchema } from "./mcp-servers.ts";
import { definitionFiles, type Home } from "./paths.ts";
import { fix } from "./schema.ts";
import { checkSettings, type Mapping, parseMapping, readTextFile } from "./yaml-file.ts";

const frontMatterSchema = z.strictObject({
  names: z.array(z.string(fix("fix.text_list")), fix("fix.text_list")).default([]),
  description: z.string(fix("fix.text")).default(""),
  model: z.string(fix("fix.text")).optional(),
  fallback: z.string(fix("fix.text")).optional(),
  skills: z.array(z.string(fix("fix.text_list")), fix("fix.text_list")).default([]),
  runner: z.enum(["builtin", "acp", "command"], fix("fix.runner")).default("builtin"),
  command: z.array(z.string(fix("fix.text_list")), fix("fix.text_list")).default([]),
  mcp_servers: mcpServersSchema,
  remote: z.boolean(fix("fix.boolean")).default(false),
  tools: z
    .array(z.enum(OPTIONAL_TOOL_NAMES, fix("fix.tool")), fix("fix.text_list"))
    .default(["read_file", "write_file", "edit_file", "delete_file", "list_files"]),
});

/** A user's file for a shipped role replaces only the keys that it sets, and the prompt if it has one. */
export function loadRoles(home: Home, locale: Locale): Role[] {
  const merged = new Map<string, { path: string; settings: Mapping; prompt: string }>();
  for (const path of definitionFiles(home, "roles")) {
    const id = basename(path, ".md").toLowerCase();
    if (!/^[\p{L}\p{N}_-]+$/u.test(id)) throw new Refusal("bad_role_name", { path });
    const { settings, body } = splitFrontMatter(readTextFile(path), path);
    const base = merged.get(id);
    merged.set(id, { path, settings: { ...base?.settings, ...settings }, prompt: body || base?.prompt || "" });
  }
  return [...merged].map(([id, { path, settings, prompt }]) => {
    const source = { locale, whereSet: () => path, keysUnder: () => Object.keys(frontMatterSchema.shape) };
    return { id, prompt, ...checkSettings(frontMatterSchema, settings, source) };
  });
}

export function splitFrontMatter(text: string, path: string): { settings: Mapping; body: string } {
  const [head = "", yaml = ""] = /^---[ \t]*\r?\n((?:.*\r?\n)*?)---[ \t]*(?:\r?\n|$)/.exec(text) ?? [];
  return { settings: parseMapping(yaml, path), body: text.slice(head.length).trim() };
}
