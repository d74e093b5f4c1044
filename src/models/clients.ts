import type { LanguageModel } from "ai";
import { type RequestInit as ProxiedInit, fetch as proxiedFetch } from "undici";
import { dispatcherFor } from "../proxy/dispatcher.ts";
import type { ProxyRule } from "../proxy/rule.ts";
import type { Endpoint } from "./endpoints.ts";
import type { Api } from "./presets.ts";

interface Route {
  baseURL: string;
  apiKey: string;
  fetch: typeof fetch;
}

/** Each package is loaded when a provider first needs it. */
const CLIENTS: Record<Api, (route: Route) => Promise<(model: string) => LanguageModel>> = {
  openai: async (route) =>
    (await import("@ai-sdk/openai-compatible")).createOpenAICompatible({
      ...route,
      name: "larkcrew",
      includeUsage: true,
    }),
  responses: async (route) => (await import("@ai-sdk/openai")).createOpenAI(route).responses,
  anthropic: async (route) => (await import("@ai-sdk/anthropic")).createAnthropic(route),
  deepseek: async (route) => (await import("@ai-sdk/deepseek")).createDeepSeek(route),
  moonshot: async (route) => (await import("@ai-sdk/moonshotai")).createMoonshotAI(route),
};

const TAIL_BYTES = 2000;

export interface Client {
  model: LanguageModel;
  /** The end of the response's body. The packages hide a stream's `[DONE]`, and a refusal sent with status 200. */
  tail: () => string;
}

/** A client for one request. */
export async function clientFor({ api, url, key, name, extra }: Endpoint, proxy: ProxyRule): Promise<Client> {
  const dispatcher = dispatcherFor(proxy, url);
  let tail = Buffer.alloc(0);
  const send: typeof fetch = async (address, init) => {
    const hasExtra = Object.keys(extra).length > 0;
    const request = hasExtra
      ? { ...init, body: JSON.stringify({ ...JSON.parse(String(init?.body)), ...extra }) }
      : init;
    // Node's own `fetch` is another release of undici, and may not take this one's dispatcher.
    const response = dispatcher
      ? ((await proxiedFetch(String(address), { ...(request as ProxiedInit), dispatcher })) as unknown as Response)
      : await fetch(address, request);
    if (!response.ok || !response.body) return response;
    const watch = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, stream) {
        tail = Buffer.concat([tail, chunk]).subarray(-TAIL_BYTES);
        stream.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(watch), { headers: [...response.headers] });
  };
  const provider = await CLIENTS[api]({ baseURL: url, apiKey: key, fetch: send });
  return { model: provider(name), tail: () => tail.toString() };
}
