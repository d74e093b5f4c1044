import type * as Lark from "@larksuiteoapi/node-sdk";
import { z } from "zod";
import { MessengerError } from "../../chat/messenger.ts";
import { classify, parseAnswer } from "../errors.ts";
import { createSdkClient, loadSdk, type SdkOptions } from "../sdk.ts";
import type { Family } from "./family.ts";

type Auth = ReturnType<typeof Lark.withTenantToken>;
type Route = `${"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} /${string}`;

const TOKEN_MARGIN_MS = 5 * 60_000;
const MAX_PAGES = 200;

const tokenSchema = z.object({ tenant_access_token: z.string().min(1), expire: z.number() });

/** A text field that Feishu may leave out. */
export const words: z.ZodCatch<z.ZodString> = z.string().catch("");

/** One app's way into Feishu's API: it keeps the token, and counts the calls that Feishu meters. */
export class Connection {
  readonly options: SdkOptions;
  readonly sdk: Lark.Client;
  readonly #now: () => number;
  #calls = 0;
  #token: { auth: Promise<Auth>; renewAt: number } | undefined;

  constructor(options: SdkOptions, now: () => number = Date.now) {
    this.options = options;
    this.#now = now;
    this.sdk = createSdkClient(options);
  }

  takeCallCount(): number {
    const count = this.#calls;
    this.#calls = 0;
    return count;
  }

  /** Makes a call with the token, and once more with a new one if Feishu rejects it. */
  async call<Result>(request: (auth: Auth) => Promise<Result>): Promise<Result> {
    const auth = this.signIn();
    const result = await auth.then(request).catch(async (error: unknown) => {
      if (!(error instanceof MessengerError && error.reason === "token")) throw error;
      if (this.#token?.auth === auth) this.#token = undefined;
      return request(await this.signIn());
    });
    this.#calls++;
    return result;
  }

  /** Callers that find no token share one request for it. */
  signIn(): Promise<Auth> {
    if (this.#token && this.#now() < this.#token.renewAt) return this.#token.auth;
    const data = { app_id: this.options.appId, app_secret: this.options.appSecret };
    const auth = this.sdk.auth.tenantAccessToken
      .internal({ data })
      .then((answer) => {
        const { tenant_access_token, expire } = parseAnswer(tokenSchema, answer);
        token.renewAt = this.#now() + expire * 1000 - TOKEN_MARGIN_MS;
        return loadSdk().withTenantToken(tenant_access_token);
      })
      .catch((error: MessengerError) => {
        this.#token = undefined;
        // The call that wanted the token was never made: it neither took effect nor was itself refused.
        throw new MessengerError(error.isPassing ? "busy" : "operator", error.message, error);
      });
    const token = { auth, renewAt: Number.POSITIVE_INFINITY };
    this.#token = token;
    return auth;
  }
}

/** A family's calls. Each failure is a `MessengerError`, classified by the family's own codes. */
export class Calls {
  readonly #connection: Connection;
  readonly #family: Family;

  constructor(connection: Connection, family: Family) {
    this.#connection = connection;
    this.#family = family;
  }

  /** For the SDK's typed methods. */
  sdk<Result>(request: (sdk: Lark.Client, auth: Auth) => Promise<Result>): Promise<Result> {
    return this.#connection
      .call((auth) => request(this.#connection.sdk, auth))
      .catch((error: unknown) => {
        throw error instanceof MessengerError ? classify(error, this.#family.errors) : error;
      });
  }

  /** Any route under `/open-apis`. Returns the answer's `data`, which must have the given fields. */
  async request<Shape extends z.ZodRawShape>(
    route: Route,
    options: { params?: object; data?: object; headers?: Record<string, string> },
    fields: Shape,
  ): Promise<z.infer<z.ZodObject<Shape>>> {
    const [method, path] = route.split(" ");
    const answer = await this.sdk((sdk, auth) => sdk.request({ method, url: `/open-apis${path}`, ...options }, auth));
    return parseAnswer(z.object(fields), answer.data ?? {});
  }

  /** A list, a page at a time. The SDK's own iterator takes an error for the end of the list. */
  async *pages<Item>(path: `/${string}`, params: object, item: z.ZodType<Item>): AsyncGenerator<Item[]> {
    const fields = { items: z.array(item).nullish(), has_more: z.boolean().nullish(), page_token: words };
    let token: string | undefined;
    for (let count = 0; count < MAX_PAGES; count++) {
      const page = await this.request(`GET ${path}`, { params: { ...params, page_token: token } }, fields);
      yield page.items ?? [];
      if (!page.has_more) return;
      if (!page.page_token || page.page_token === token) break;
      token = page.page_token;
    }
    // Part of a list must not pass for all of it.
    throw new MessengerError("permanent", "the list has no end");
  }

  async list<Item>(path: `/${string}`, params: object, item: z.ZodType<Item>): Promise<Item[]> {
    const items: Item[] = [];
    for await (const page of this.pages(path, { ...params, page_size: 100 }, item)) items.push(...page);
    return items;
  }
}
