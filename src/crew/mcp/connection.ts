import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  type CallToolResult,
  Client,
  type Tool as ListedTool,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { fetch, type RequestInit } from "undici";
import { redactor } from "../../base/log.ts";
import { Refusal } from "../../base/refusal.ts";
import { errorText, oneLine } from "../../base/text/shorten.ts";
import type { McpServer } from "../../config/mcp-servers.ts";
import { dispatcherFor } from "../../proxy/dispatcher.ts";
import { proxySecrets } from "../../proxy/rule.ts";
import type { ToolContext } from "../tools/tool.ts";
import { IDENTITY } from "./identity.ts";

/** A first start may have to download the server. */
const LEAST_START_MS = 60_000;
const GOODBYE_MS = 2000;
const STDERR_KEPT = 20_000;

/** One run's connection to one of its role's servers. */
export class Connection {
  readonly name: string;
  readonly #server: McpServer;
  readonly #context: ToolContext;
  readonly #client: Client;
  readonly #secrets: string[];
  #transport: StdioClientTransport | StreamableHTTPClientTransport | undefined;
  #folder: string | undefined;
  #stderr = "";

  constructor(name: string, server: McpServer, context: ToolContext) {
    this.name = name;
    this.#server = server;
    this.#context = context;
    this.#secrets = proxySecrets(context.config.proxy);
    // Over stdio an older server may never answer the question about its version.
    this.#client = new Client(IDENTITY, { versionNegotiation: { mode: server.url ? "auto" : "legacy" } });
  }

  /** Returns the tools that the role may use. Call `close` whether or not it succeeds. */
  async open(signal: AbortSignal): Promise<ListedTool[]> {
    const { url, tools: wanted, timeout_seconds } = this.#server;
    const options = { signal, timeout: Math.max(LEAST_START_MS, timeout_seconds * 1000) };
    try {
      this.#transport = url ? this.#overHttp(this.#filled(url)) : this.#overStdio();
      await this.#client.connect(this.#transport, options);
      const { tools } = await this.#client.listTools(undefined, options);
      const choices = tools.map(({ name }) => name);
      const missing = wanted?.find((name) => !choices.includes(name));
      if (missing) throw new Refusal("mcp_no_such_tool", { server: this.name, name: missing, choices });
      return tools.filter(({ name }) => wanted?.includes(name) ?? true);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      const stderr = oneLine(this.redact(this.#stderr), STDERR_KEPT).slice(-300);
      const detail = [oneLine(this.#explain(error), 200), stderr].filter(Boolean).join(": ");
      throw new Refusal("mcp_cannot_start", { server: this.name, detail });
    }
  }

  async call(name: string, input: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    try {
      return await this.#client.callTool(
        { name, arguments: input },
        { signal, timeout: this.#server.timeout_seconds * 1000 },
      );
    } catch (error) {
      throw new Error(`MCP server ${this.name}: ${oneLine(this.#explain(error), 2000)}`);
    }
  }

  /** Hides the values that the server was given, which it may repeat. */
  redact(text: string): string {
    return redactor(this.#secrets)(text);
  }

  /** Never throws: the run's outcome is already decided. */
  async close(): Promise<void> {
    const transport = this.#transport;
    if (transport instanceof StreamableHTTPClientTransport) {
      const giveUp = setTimeout(() => void transport.close(), GOODBYE_MS);
      await transport.terminateSession().catch(() => {});
      clearTimeout(giveUp);
    }
    await Promise.allSettled([this.#client.close(), transport?.close()]);
    if (this.#folder) await rm(this.#folder, { recursive: true, force: true }).catch(() => {});
  }

  #overStdio(): StdioClientTransport {
    const [command = "", ...args] = this.#server.command ?? [];
    const env = Object.fromEntries((this.#server.env ?? []).map((name) => [name, this.#variable(name)]));
    // The server gets an empty folder. In the home it could load the bot's `.env`, and in the task's folder an agent's code.
    this.#folder = mkdtempSync(join(tmpdir(), "larkcrew-mcp-"));
    const transport = new StdioClientTransport({ command, args, env, cwd: this.#folder, stderr: "pipe" });
    transport.stderr?.on("data", (chunk: Buffer) => {
      this.#stderr = (this.#stderr + chunk).slice(-STDERR_KEPT);
    });
    return transport;
  }

  #overHttp(url: string): StreamableHTTPClientTransport {
    const headers = Object.entries(this.#server.headers ?? {}).map(([name, value]) => [name, this.#filled(value)]);
    // Node's own `fetch` is another release of undici, and may not take this one's dispatcher.
    const proxied = (address: string | URL, init: RequestInit): unknown =>
      fetch(address, { ...init, dispatcher: dispatcherFor(this.#context.config.proxy, String(address)) });
    return new StreamableHTTPClientTransport(new URL(url), {
      requestInit: { headers: Object.fromEntries(headers) },
      fetch: proxied as typeof globalThis.fetch,
    });
  }

  #filled(template: string): string {
    return template.replace(/\$\{(\w+)\}/g, (_, name: string) => this.#variable(name));
  }

  #variable(name: string): string {
    const value = this.#context.env[name];
    if (typeof value !== "string" || value === "") throw new Refusal("mcp_variable_unset", { server: this.name, name });
    this.#secrets.push(value);
    return value;
  }

  #explain(error: unknown): string {
    const cause = error instanceof Error && error.cause ? ` (${errorText(error.cause)})` : "";
    return this.redact(errorText(error) + cause);
  }
}
