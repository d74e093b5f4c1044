import { z } from "zod";
import { fix } from "./schema.ts";

/** With no double underscore, so that `mcp__<server>__<tool>` can mean only one tool. */
const SERVER_NAME = /^(?=.{1,24}$)[a-z\d]+([_-][a-z\d]+)*$/i;
const textList = z.array(z.string(fix("fix.text_list")), fix("fix.text_list"));

// Roles are cached on disk, so variables stay names here. Their values are looked up when a run starts.
const shape = {
  command: textList.min(1, fix("fix.text_list")).optional(),
  env: z.array(z.string(fix("fix.mcp_env")).regex(/^[a-z_]\w*$/i, fix("fix.mcp_env")), fix("fix.mcp_env")).optional(),
  url: z
    .string(fix("fix.url"))
    .regex(/^(https?:\/\/\S+|\$\{\w+\}\S*)$/, fix("fix.url"))
    .optional(),
  headers: z.record(z.string(), z.string(fix("fix.text")), fix("fix.mcp_headers")).optional(),
  tools: textList.optional(),
  timeout_seconds: z
    .number(fix("fix.mcp_timeout"))
    .positive(fix("fix.mcp_timeout"))
    .max(86_400, fix("fix.mcp_timeout"))
    .default(60),
};

const serverSchema = z.looseObject(shape, fix("fix.mcp_server")).superRefine((server, context) => {
  const { command, env, url, headers } = server;
  if (command ? url || headers : !url || env) context.addIssue(fix("fix.mcp_server").error);
  for (const key of Object.keys(server).filter((key) => !Object.hasOwn(shape, key)))
    context.addIssue({ code: "custom", path: [key], message: fix("fix.mcp_key").error });
});

export const mcpServersSchema = z
  .record(z.string().regex(SERVER_NAME), serverSchema, fix("fix.mcp_servers"))
  .default({});

export type McpServer = z.infer<typeof serverSchema>;
export type McpServers = z.infer<typeof mcpServersSchema>;
