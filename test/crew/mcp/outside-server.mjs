// An MCP server for roles to use. Run as a program, it serves stdio.
import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

export const SCHEMA = {
  type: "object",
  properties: { city: { $ref: "#/$defs/city" }, days: { anyOf: [{ type: "integer", minimum: 1 }, { type: "null" }] } },
  required: ["city"],
  $defs: { city: { type: "string", pattern: "^.+市$", description: "城市" } },
};
const said = (text) => ({ content: [{ type: "text", text }] });
const answers = {
  weather: ({ city }) => said(`${city} 晴`),
  self: () => said(JSON.stringify({ pid: process.pid, cwd: process.cwd(), env: process.env })),
  flood: () => said("字".repeat(100_000)),
  hang: () => new Promise(() => {}),
  fail: () => ({ ...said("no such city"), isError: true }),
  "a.b": () => said("dot"),
  "a/b": () => said("slash"),
  ["long".repeat(30)]: () => ({ content: [], structuredContent: { long: true } }),
};

export function outsideServer() {
  const server = new Server({ name: "outside", version: "1" }, { capabilities: { tools: {} } });
  const tools = Object.keys(answers).map((name) => ({
    name,
    inputSchema: name === "weather" ? SCHEMA : { type: "object" },
  }));
  server.setRequestHandler("tools/list", ({ params }) =>
    params?.cursor ? { tools: tools.slice(2) } : { tools: tools.slice(0, 2), nextCursor: "rest" },
  );
  server.setRequestHandler("tools/call", ({ params }) => answers[params.name](params.arguments));
  return server;
}

if (process.argv[2] === "stdio") serveStdio(outsideServer);
