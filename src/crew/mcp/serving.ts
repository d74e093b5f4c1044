import { type CallToolResult, type Tool as ListedTool, Server } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { ToolResult } from "../tools/call.ts";
import type { Tool } from "../tools/tool.ts";
import { IDENTITY } from "./identity.ts";

export interface Offer {
  tools: Record<string, Pick<Tool, "description" | "input" | "jsonSchema" | "isReadOnly">>;
  instructions?: string;
  /** Checks the arguments itself, so that a mistake comes back as text that a model can act on. */
  call(name: string, input: unknown, signal: AbortSignal): Promise<ToolResult>;
}

export function serverFor({ tools, instructions, call }: Offer): Server {
  const server = new Server(IDENTITY, { capabilities: { tools: {} }, instructions });
  server.setRequestHandler("tools/list", () => ({
    tools: Object.entries(tools).map(([name, { description, input, jsonSchema, isReadOnly }]) => ({
      name,
      description,
      inputSchema: (jsonSchema ??
        z.toJSONSchema(input, { io: "input", target: "draft-7" })) as ListedTool["inputSchema"],
      ...(isReadOnly && { annotations: { readOnlyHint: true } }),
    })),
  }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) =>
    resultOf(await call(params.name, params.arguments ?? {}, mcpReq.signal)),
  );
  return server;
}

function resultOf({ text, isError, picture }: ToolResult): CallToolResult {
  const content: CallToolResult["content"] = [{ type: "text", text }];
  if (picture) content.push({ type: "image", data: picture.bytes.toString("base64"), mimeType: picture.mediaType });
  return { content, isError };
}
