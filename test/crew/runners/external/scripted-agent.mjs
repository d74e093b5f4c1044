// An ACP agent that takes only stdio MCP servers, and behaves as its argument says.
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

/** JSON-RPC over lines. Returns a function that sends a request. */
function peer(input, output, handlers = {}) {
  const waiting = [];
  const send = (message) => output.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  createInterface({ input }).on("line", async (line) => {
    const { id, method, params, result } = JSON.parse(line);
    if (!method) return waiting[id](result);
    const answer = await handlers[method](params);
    if (id !== undefined) send(answer.error ? { id, ...answer } : { id, result: answer });
  });
  return {
    notify: (method, params) => send({ method, params }),
    ask: (method, params) => new Promise((resolve) => send({ id: waiting.push(resolve) - 1, method, params })),
  };
}

let board;
const sessionId = "one";
const say = (text) =>
  client.notify("session/update", {
    sessionId,
    update: { sessionUpdate: "agent_message_chunk", content: { type: "text", text } },
  });
const options = ["allow_always", "allow_once", "reject_once"].map((kind) => ({ kind, optionId: kind, name: kind }));
const mayI = async (kind, title) =>
  (await client.ask("session/request_permission", { sessionId, options, toolCall: { toolCallId: title, kind, title } }))
    .outcome.optionId;

const turns = {
  async asks() {
    const answers = [
      await mayI("edit", "Write"),
      await mayI("execute", "echo larkcrew kanban_complete"),
      await mayI("other", "mcp__larkcrew__kanban_complete"),
    ];
    writeFileSync("out.txt", "done");
    await board.ask("tools/call", { name: "kanban_complete", arguments: { summary: answers.join() } });
  },
  talks(prompt) {
    writeFileSync("out.txt", "done");
    if (prompt.includes("test -f ok") && !prompt.includes("# Task")) writeFileSync("ok", "");
    for (const piece of ["Looks ", "good"]) say(piece);
  },
  idles() {},
  crashes() {
    console.error("out of credit");
    process.exit(3);
  },
  hangs() {
    say("Thinking");
    return new Promise(() => {});
  },
};

const mode = process.argv[2];
const client = peer(process.stdin, process.stdout, {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: {} }),
  async "session/new"({ mcpServers: [{ command, args, env }] }) {
    if (mode === "stranger") return { error: { code: -32000, message: "Authentication required" } };
    const server = spawn(command, args, { env: Object.fromEntries(env.map(({ name, value }) => [name, value])) });
    board = peer(server.stdout, server.stdin);
    await board.ask("initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "scripted", version: "1" },
    });
    board.notify("notifications/initialized");
    return { sessionId };
  },
  async "session/prompt"({ prompt }) {
    await turns[mode](prompt[0].text);
    return { stopReason: "end_turn" };
  },
  "session/cancel": () => writeFileSync("cancelled", ""),
});
