import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { type Context, Hono } from "hono";
import { type ChatMessage, toChatMessage } from "../content/message.ts";
import { Refusal } from "../refusal.ts";
import { randomHex } from "../tenant/ids.ts";
import type { Tenant } from "../tenant/tenant.ts";
import { readBody } from "./body.ts";
import { copyEndpoints } from "./copies.ts";
import { documentEndpoints } from "./documents.ts";
import type { CallName, Endpoint, Outcome } from "./endpoint.ts";
import { exportEndpoints } from "./exports.ts";
import { fileEndpoints } from "./files.ts";
import { RateWindow } from "./rate-window.ts";
import { readEndpoints } from "./reading.ts";
import { sendEndpoints } from "./sending.ts";
import { Tokens } from "./tokens.ts";

export interface ApiCall {
  method: string;
  path: string;
  name: CallName;
  /** Feishu's code, or -1 for a call that it never acted on. */
  code: number;
}

export type Fault =
  | { code: number; status?: number; msg?: string; headers?: Record<string, string> }
  | { hang: true }
  /** Cuts the connection before acting. */
  | { drop: true }
  /** Acts, awaits the hook, then answers or cuts the connection. A call that is refused skips the hook. */
  | { afterAccepting: (message?: ChatMessage) => Promise<void> | void; loseAnswer?: boolean };

export type Interceptor = (call: { name: CallName; path: string; body: Record<string, unknown> }) => Fault | undefined;

type Env = { Bindings: HttpBindings };

const CALLS_KEPT = 10_000;
const TOO_FREQUENT = 99991400;
const QUOTA_SPENT = 99991403;

/** What every API call passes through: injected faults, the token, scopes, app-wide limits and the call log. */
export class Gateway {
  readonly routes = new Hono<Env>();
  readonly calls: ApiCall[] = [];
  readonly interceptors = new Set<Interceptor>();
  readonly tokens: Tokens;
  readonly #tenant: Tenant;
  readonly #perSecond: RateWindow;
  readonly #perMinute: RateWindow;
  readonly #callsByMonth = new Map<string, number>();

  constructor(tenant: Tenant) {
    this.#tenant = tenant;
    this.tokens = new Tokens(tenant);
    this.#perSecond = new RateWindow(1000, tenant.now);
    this.#perMinute = new RateWindow(60_000, tenant.now);
    const token: Endpoint = {
      name: "token",
      method: "POST",
      path: "/auth/v3/tenant_access_token/internal",
      handle: ({ body }) => ({ json: this.tokens.issue(body) }),
    };
    const families = [sendEndpoints, fileEndpoints, readEndpoints, documentEndpoints, exportEndpoints, copyEndpoints];
    for (const endpoint of [token, ...families.flatMap((family) => family(tenant))]) {
      this.routes.on(endpoint.method, endpoint.path, (c) => this.#serve(c, endpoint));
    }
    this.routes.all("*", (c) => {
      this.#record(c, "unknown").code = 404;
      return c.text("404 page not found", 404);
    });
  }

  async #serve(c: Context<Env>, endpoint: Endpoint): Promise<Response> {
    const { body, size } = await readBody(c.env.incoming);
    const call = this.#record(c, endpoint.name);
    const fault = this.#findFault(call, body);
    if (fault && "drop" in fault) return cut(c);
    if (fault && "hang" in fault) return new Promise(() => {});
    if (fault && "code" in fault) {
      return this.#refuse(call, new Refusal(fault.code, fault.msg ?? "injected fault", fault.headers), fault.status);
    }

    let outcome: Outcome;
    try {
      const metered = endpoint.name !== "token";
      if (metered) this.#admit(endpoint, c.req.header("authorization"));
      outcome = endpoint.handle({ params: c.req.param(), query: c.req.query(), body, size });
      if (metered) this.#callsByMonth.set(this.#month(), this.#callsThisMonth() + 1);
    } catch (error) {
      if (error instanceof Refusal) return this.#refuse(call, error);
      throw error;
    }
    call.code = 0;

    if (fault) {
      const message = "message" in outcome ? outcome.message : undefined;
      await fault.afterAccepting(message && toChatMessage(this.#tenant, message));
      if (fault.loseAnswer) return cut(c);
    }
    if ("bytes" in outcome) return new Response(new Uint8Array(outcome.bytes), { headers: outcome.headers });
    return c.json({ code: 0, msg: "success", ...outcome.json });
  }

  #record(c: Context<Env>, name: CallName): ApiCall {
    const call = { method: c.req.method, path: c.req.path, name, code: -1 };
    if (this.calls.push(call) > CALLS_KEPT) this.calls.shift();
    return call;
  }

  #findFault({ name, path }: ApiCall, body: unknown): Fault | undefined {
    for (const interceptor of this.interceptors) {
      const fault = interceptor({ name, path, body: body instanceof Object ? { ...body } : {} });
      if (fault) return fault;
    }
    return undefined;
  }

  #admit({ name, scopes }: Endpoint, authorization: string | undefined): void {
    const { limits } = this.#tenant;
    this.tokens.check(authorization);
    if (scopes && !this.#tenant.hasAnyScope(scopes)) {
      throw new Refusal(99991672, `Access denied. One of the following scopes is required: [${scopes.join(", ")}].`);
    }
    if (this.#callsThisMonth() >= limits.monthlyCalls) {
      throw new Refusal(QUOTA_SPENT, "This month's API call quota has been exceeded.");
    }
    takeAppCall(this.#perSecond, name, limits.appCallsPerSecond);
    takeAppCall(this.#perMinute, name, limits.appCallsPerMinute);
  }

  #month(): string {
    return new Date(this.#tenant.now()).toISOString().slice(0, "2026-01".length);
  }

  #callsThisMonth(): number {
    return this.#callsByMonth.get(this.#month()) ?? 0;
  }

  #refuse(call: ApiCall, { code, message, headers }: Refusal, status?: number): Response {
    call.code = code;
    const usual = code === TOO_FREQUENT || code === QUOTA_SPENT ? 429 : 400;
    return Response.json(
      { code, msg: message, error: { log_id: randomHex(34) } },
      { status: status ?? (this.#tenant.switches.errorsAsHttp200 ? 200 : usual), headers },
    );
  }
}

function takeAppCall(window: RateWindow, name: CallName, limit: number): void {
  const waitMs = window.take(name, limit);
  if (waitMs === 0) return;
  throw new Refusal(TOO_FREQUENT, "request trigger frequency limit", {
    "x-ogw-ratelimit-limit": String(limit),
    "x-ogw-ratelimit-reset": String(Math.ceil(waitMs / 1000)),
  });
}

function cut(c: Context<Env>): Response {
  c.env.incoming.socket.destroy();
  return RESPONSE_ALREADY_SENT;
}
