import type { CallToolResult, Tool as ListedTool } from "@modelcontextprotocol/client";
import { z } from "zod";
import { shorten } from "../../base/text/shorten.ts";
import { verbatimInReview } from "../../board/review/versions.ts";
import type { Role } from "../../config/roles.ts";
import type { Caller } from "../../pool/pool.ts";
import { sha256 } from "../../store/files.ts";
import type { Runner } from "../runners/runner.ts";
import { pictureOf } from "../tools/files.ts";
import { callerOf, defineTool, type Tool, type ToolOutput } from "../tools/tool.ts";
import { Connection } from "./connection.ts";

/** The strictest of the providers' limits. */
const NAME_CHARS = 64;
const DESCRIPTION_CHARS = 4000;
const RESULT_CHARS = 20_000;

/** Adds the tools of the role's MCP servers, which live as long as the run. */
export function withMcpServers(role: Role, runner: Runner): Runner {
  return async (assignment) => {
    const { context } = assignment;
    // A person's own version is only looked at, and nothing says what an outside tool changes.
    if (verbatimInReview(context.board, context.task)) return runner(assignment);
    const connections = Object.entries(role.mcp_servers).map(([name, server]) => new Connection(name, server, context));
    try {
      const offered = await Promise.all(
        connections.map(async (connection) =>
          (await connection.open(context.signal)).map((tool) => [
            offeredName(connection.name, tool.name),
            toolOf(connection, tool),
          ]),
        ),
      );
      return await runner({ ...assignment, tools: { ...assignment.tools, ...Object.fromEntries(offered.flat()) } });
    } finally {
      await Promise.all(connections.map((connection) => connection.close()));
    }
  };
}

/** A name that must be altered ends in a hash of the real one, so it is distinct, and the same in every run. */
function offeredName(server: string, tool: string): string {
  const whole = `mcp__${server}__${tool}`;
  const safe = whole.replace(/[^\w-]/g, "_");
  if (safe === whole && whole.length <= NAME_CHARS) return whole;
  const mark = `_${sha256(whole).slice(0, 8)}`;
  return safe.slice(0, NAME_CHARS - mark.length) + mark;
}

function toolOf(connection: Connection, { name, title, description, inputSchema }: ListedTool): Tool {
  return defineTool({
    description: shorten(connection.redact(description || title || name), DESCRIPTION_CHARS),
    input: z.record(z.string(), z.unknown()),
    // Some providers refuse an object without `properties`.
    jsonSchema: { properties: {}, ...inputSchema },
    run: async (input, context) =>
      outputOf(connection, await connection.call(name, input, context.signal), callerOf(context)),
  });
}

async function outputOf(connection: Connection, result: CallToolResult, caller: Caller): Promise<ToolOutput> {
  const { content, structuredContent, isError } = result;
  const image = content.find((part) => part.type === "image");
  // A picture that cannot be read costs only itself, not the text beside it.
  const shown =
    image && (await pictureOf("The result", Buffer.from(image.data, "base64"), caller).catch(() => undefined));
  const parts = content.map((part) => (shown && part === image ? shown.text : textOf(part)));
  if (structuredContent !== undefined && !content.some(({ type }) => type === "text"))
    parts.push(JSON.stringify(structuredContent));
  const whole = connection.redact(parts.join("\n")) || "(no output)";
  const kept = shorten(whole, RESULT_CHARS);
  const text = kept === whole ? whole : `${kept}\n\n[Cut at ${RESULT_CHARS} characters. Ask for less at a time.]`;
  if (isError) throw new Error(text);
  return shown ? { text, picture: shown.picture } : text;
}

function textOf(part: CallToolResult["content"][number]): string {
  if (part.type === "text") return part.text;
  if (part.type === "resource_link") return `${part.name}: ${part.uri}`;
  if (part.type !== "resource") return `[${part.mimeType}, not shown]`;
  return "text" in part.resource ? part.resource.text : `[${part.resource.uri}, not shown]`;
}
