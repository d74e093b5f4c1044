import { createRequire } from "node:module";
import { Readable } from "node:stream";
import type * as Lark from "@larksuiteoapi/node-sdk";
import { z } from "zod";
import { MessengerError } from "../chat/messenger.ts";
import { parseJson } from "./content.ts";
import { errorFor } from "./errors.ts";

export interface SdkOptions {
  appId: string;
  appSecret: string;
  /** `feishu`, `lark` or a URL. */
  domain: string;
  timeoutMs: number;
}

const DOMAINS: Record<string, string> = { feishu: "https://open.feishu.cn", lark: "https://open.larksuite.com" };
/** Files take longer than messages: 30 MB needs minutes on a slow line. */
const TRANSFER_TIMEOUT_FACTOR = 20;
const answerSchema = z.object({ code: z.number(), msg: z.string().catch("") });

// The SDK's own logger prints the app secret and bearer tokens.
const ignore = (): void => {};
const SILENT: Lark.Logger = { error: ignore, warn: ignore, info: ignore, debug: ignore, trace: ignore };

/** `require` loads the SDK in half the time and memory that `import` takes. */
export function loadSdk(): typeof Lark {
  return createRequire(import.meta.url)("@larksuiteoapi/node-sdk");
}

export function createSdkClient({ appId, appSecret, domain, timeoutMs }: SdkOptions): Lark.Client {
  const sdk = loadSdk();
  const origin = DOMAINS[domain.toLowerCase()] ?? domain.replace(/\/+$/, "");
  const isLoopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(origin).hostname);

  async function request(options: Lark.HttpRequestOptions<unknown>): Promise<unknown> {
    const isStream = options.responseType === "stream";
    const isTransfer = isStream || String(options.headers?.["Content-Type"]).startsWith("multipart/");
    const signal = AbortSignal.timeout(timeoutMs * (isTransfer ? TRANSFER_TIMEOUT_FACTOR : 1));
    const config = { ...options, signal, ...(isLoopback && { proxy: false as const }) };
    const body: unknown = await sdk.defaultHttpInstance.request(config).catch(async (error: unknown) => {
      throw await withoutSecrets(error, signal);
    });
    const answer = answerSchema.safeParse(body).data;
    if (!isStream && answer?.code !== 0) throw errorFor({ status: 200, ...answer });
    return body;
  }

  return new sdk.Client({
    appId,
    appSecret,
    domain: origin,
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
