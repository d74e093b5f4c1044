import { z } from "zod";

export const mcpServersSchema = z.record(z.string(), z.unknown()).default({});
export type McpServers = z.infer<typeof mcpServersSchema>;
