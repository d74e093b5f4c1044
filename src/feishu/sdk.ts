import { createRequire } from "node:module";
import { Readable } from "node:stream";
import type * as Lark from "@larksuiteoapi/node-sdk";
import { parseJson } from "../base/json.ts";
import { MessengerError } from "../chat/messenger.ts";
import { agentFor } from "../proxy/agent.ts";
import { type ProxyRule, proxyFor } from "../proxy/rule.ts";
import { answerSchema, errorFor } from "./errors.ts";

export interface SdkOptions {
  appId: string;
  appSecret: string;
  /** `feishu`, `lark` or a URL. */
  domain: string;
  timeoutMs: number;
  proxy?: ProxyRule;
}

const DOMAINS: Record<string, string> = { feishu: "https://open.feishu.cn", lark: "https://open.larksuite.com" };
/** Files take longer than messages: 30 MB needs minutes on a slow line. */
const TRANSFER_TIMEOUT_FACTOR = 20;

// The SDK's own logger prints the app secret and bearer tokens.
const ignore = (): void => {};
export const SILENT: Lark.Logger = { error: ignore, warn: ignore, info: ignore, debug: ignore, trace: ignore };

/** `require` loads the SDK in half the time and memory that `import` takes. */
export function loadSdk(): typeof Lark {
  return createRequire(import.meta.url)("@larksuiteoapi/node-sdk");
}

export function originOf(domain: string): string {
  return DOMAINS[domain.toLowerCase()] ?? domain.replace(/\/+$/, "");
}

type Requester = (options: Lark.HttpRequestOptions<unknown>, stop?: AbortSignal) => Promise<unknown>;

/** Calls Feishu under the proxy rule and a deadline. Any failure, or any code but 0, is a `MessengerError`. */
export function createRequester({ domain, timeoutMs, proxy }: SdkOptions): Requester {
  const sdk = loadSdk();
  const origin = originOf(domain);
  const isProxied = proxyFor(proxy, origin) !== undefined;

  return async (options, stop) => {
    const isStream = options.responseType === "stream";
    const isTransfer = isStream || String(options.headers?.["Content-Type"]).startsWith("multipart/");
    const timeout = AbortSignal.timeout(timeoutMs * (isTransfer ? TRANSFER_TIMEOUT_FACTOR : 1));
    const signal = stop ? AbortSignal.any([timeout, stop]) : timeout;
    const agent = isProxied ? agentFor(proxy, origin, signal) : undefined;
    // Left to itself, the HTTP client would follow the process's variables by a rule of its own.
    const config = { ...options, signal, proxy: false as const, httpAgent: agent, httpsAgent: agent };
    const body: unknown = await sdk.defaultHttpInstance.request(config).catch(async (error: unknown) => {
      throw await withoutSecrets(error, timeout);
    });
    const answer = answerSchema.safeParse(body).data;
    if (!isStream && answer?.code !== 0) throw errorFor({ status: 200, ...answer });
    return body;
  };
}

export function createSdkClient(options: SdkOptions): Lark.Client {
  const request = createRequester(options);
  return new (loadSdk().Client)({
    appId: options.appId,
    appSecret: options.appSecret,
    domain: originOf(options.domain),
    logger: SILENT,
    // Its cache keeps a rejected token, and is shared by every client in the process.
    disableTokenCache: true,
    httpInstance: { request } as Lark.HttpInstance,
  });
}

interface HttpFailure {
  code?: string;
  response?: { status: number; data: unknown; headers: Record<string, string | undefined> };
}

/** The HTTP client's errors carry the request, secrets included, so none is passed on or kept as a cause. */
async function withoutSecrets(error: unknown, timeout: AbortSignal): Promise<MessengerError> {
  const { response, code } = error as HttpFailure;
  if (!response) return new MessengerError("outage", timeout.aborted ? "timeout" : (code ?? "network error"));
  const { status, data, headers } = response;
  const body = data instanceof Readable ? parseJson((await data.toArray().catch(() => [])).join("")) : data;
  const resetSeconds = Number(headers["x-ogw-ratelimit-reset"]) || undefined;
  return errorFor({ status, resetSeconds, ...answerSchema.safeParse(body).data });
}
