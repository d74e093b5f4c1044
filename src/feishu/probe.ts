import type * as Lark from "@larksuiteoapi/node-sdk";
import { z } from "zod";
import { MessengerError } from "../chat/messenger.ts";
import type { Probe } from "./scopes.ts";
import { createSdkClient, loadSdk, type SdkOptions } from "./sdk.ts";

export type ScopeState = "granted" | "missing" | "unknown";

const SCOPE_MISSING = [99991672, 1061073];
const ACTIVE = 2;

const tokenSchema = z.object({ tenant_access_token: z.string().min(1) });
const botSchema = z.object({ bot: z.object({ app_name: z.string().catch(""), activate_status: z.number() }) });

/** Asks Feishu how an app is set up, and sends nothing to any chat. */
export class AppProbe {
  readonly #options: SdkOptions;
  readonly #sdk: Lark.Client;
  #auth: ReturnType<typeof Lark.withTenantToken> | undefined;

  constructor(options: SdkOptions) {
    this.#options = options;
    this.#sdk = createSdkClient(options);
  }

  /** Comes first. Throws unless Feishu takes the credentials. */
  async signIn(): Promise<void> {
    const data = { app_id: this.#options.appId, app_secret: this.#options.appSecret };
    const answer = tokenSchema.safeParse(await this.#sdk.auth.tenantAccessToken.internal({ data })).data;
    if (!answer) throw new MessengerError("outage", "answer lacks a token");
    this.#auth = loadSdk().withTenantToken(answer.tenant_access_token);
  }

  async bot(): Promise<{ name: string; status: number; isActive: boolean }> {
    const answer = await this.#sdk.request({ method: "GET", url: "/open-apis/bot/v3/info" }, this.#auth);
    const bot = botSchema.safeParse(answer).data?.bot;
    if (!bot) throw new MessengerError("operator", "answer lacks a bot");
    return { name: bot.app_name, status: bot.activate_status, isActive: bot.activate_status === ACTIVE };
  }

  /** Scopes are checked before arguments, so a complaint about the made-up id shows that the scope is there. */
  async scope(probe: Probe): Promise<ScopeState> {
    const [method, path] = probe.split(" ");
    try {
      await this.#sdk.request({ method, url: `/open-apis${path}`, data: {} }, this.#auth);
      return "granted";
    } catch (error) {
      if (!(error instanceof MessengerError)) throw error;
      if (SCOPE_MISSING.includes(error.code ?? 0)) return "missing";
      return error.code === undefined || error.isPassing || error.trouble === "operator" ? "unknown" : "granted";
    }
  }

  /** Asks for the long connection's address but never opens it: a second client would take events from the bot. */
  async findSocket(): Promise<void> {
    const data = { AppID: this.#options.appId, AppSecret: this.#options.appSecret };
    await this.#sdk.request({ method: "POST", url: "/callback/ws/endpoint", data });
  }
}
