// The board's tools for an agent that takes only stdio MCP servers: each line is posted to the bot.
// It runs inside the sandbox, where no package is visible, so it imports none.

const { LARKCREW_MCP_URL: url = "", LARKCREW_RUN_TOKEN: token = "" } = process.env;
const headers: Record<string, string> = {
  authorization: `Bearer ${token}`,
  accept: "application/json, text/event-stream",
  "content-type": "application/json",
};

async function relay(line: string): Promise<void> {
  let id: unknown;
  try {
    ({ id } = JSON.parse(line));
    const response = await fetch(url, { method: "POST", headers, body: line });
    const body = await response.text();
    if (!response.ok) throw new Error(`HTTP ${response.status}: ${body}`);
    const isStream = response.headers.get("content-type")?.includes("event-stream");
    const messages = isStream ? [...body.matchAll(/^data: ?([^\r\n]*)/gm)].map(([, data = ""]) => data) : [body];
    for (const message of messages.filter(Boolean)) {
      const version = JSON.parse(message).result?.protocolVersion;
      if (version) headers["mcp-protocol-version"] = version;
      console.log(message);
    }
  } catch (error) {
    if (id !== undefined)
      console.log(JSON.stringify({ jsonrpc: "2.0", id, error: { code: -32603, message: String(error) } }));
  }
}

let pending = "";
for await (const chunk of process.stdin.setEncoding("utf8")) {
  const lines = (pending + chunk).split("\n");
  pending = lines.pop() ?? "";
  for (const line of lines) void relay(line);
}
