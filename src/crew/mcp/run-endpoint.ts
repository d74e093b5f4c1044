import { Hono } from "hono";
import { type Listener, listen } from "../../base/http.ts";
import type { Assignment } from "../runners/runner.ts";
import type { RunSession } from "./run-session.ts";
import { RunTokens } from "./run-tokens.ts";

const MCP_PATH = "/mcp";

/** The way in for agents that run outside this process: each run's tools, over MCP. */
export class RunEndpoint {
  readonly routes = new Hono();
  /** Where a server has mounted `routes`. Without one, the endpoint listens on loopback when first needed. */
  serverUrl: string | undefined;
  readonly #tokens = new RunTokens<RunSession>();
  #own: Promise<Listener> | undefined;

  constructor() {
    this.routes.all(MCP_PATH, (c) => {
      const session = this.#tokens.find(c.req.header("authorization"));
      if (session && !session.isOver) return session.answer(c.req.raw);
      return c.json({ error: "unauthorized" }, 401, { "www-authenticate": "Bearer" });
    });
  }

  async admit(assignment: Assignment): Promise<{ url: string; token: string; revoke: () => void }> {
    const { RunSession } = await import("./run-session.ts");
    if (!this.serverUrl) this.#own ??= listen(this.routes, { host: "127.0.0.1", port: 0 });
    const origin = this.serverUrl ?? (await this.#own)?.url;
    return { url: origin + MCP_PATH, ...this.#tokens.issue(new RunSession(assignment)) };
  }

  async close(): Promise<void> {
    await (await this.#own)?.close();
  }
}
