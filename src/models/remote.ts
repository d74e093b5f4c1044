import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import {
  APICallError,
  jsonSchema,
  type LanguageModel,
  type LanguageModelUsage,
  type ModelMessage,
  type Schema,
  streamText,
  tool,
  zodSchema,
} from "ai";
import { fetch, type RequestInit } from "undici";
import type { ZodType } from "zod";
import { redactor } from "../base/log.ts";
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text/shorten.ts";
import type { Usage } from "../board/runs/budgets.ts";
import type { Config } from "../config/schema.ts";
import { dispatcherFor } from "../proxy/dispatcher.ts";
import { type ProxyRule, proxySecrets } from "../proxy/rule.ts";
import { compact, hasPictures, withoutPictures } from "./conversation.ts";
import { type Endpoint, labelOf } from "./endpoints.ts";
import { type Model, type ModelReply, type ModelRequest, ProviderError } from "./model.ts";
import { classifyProviderError } from "./provider-errors.ts";
import { tidyReply } from "./quirks.ts";

const HARDEST_COMPACTION = 3;
/** For a provider that reports no usage: budgets must still run out. */
const CHARS_PER_TOKEN = 2.5;
/** Reasons to finish with which an answer may stop anywhere, beyond those that the package knows. */
const GAVE_UP = /insufficient_system_resource|abort|error|sensitive|length/i;
/** Models that have said, since the process started, that they take no pictures at all. */
const blind = new Set<string>();

// The package would print these on standard output.
globalThis.AI_SDK_LOG_WARNINGS = false;

/** A provider's model for one run. It shortens a conversation that overflows, and drops pictures that are refused. */
export function remoteModel(endpoint: Endpoint, config: Config): Model {
  const redact = redactor([endpoint.key, ...proxySecrets(config.proxy)]);
  const label = labelOf(endpoint);
  let compaction = 0;
  let hasRefusedPicture = false;
  return async (request) => {
    for (let mayShow = endpoint.mayTakePictures && !hasRefusedPicture && !blind.has(label); ; ) {
      const messages = compact(mayShow ? request.messages : withoutPictures(request.messages), compaction);
      try {
        const reply = await streamStep(endpoint, { ...request, messages }, config);
        hasRefusedPicture ||= !mayShow;
        return reply;
      } catch (error) {
        request.signal.throwIfAborted();
        if (error instanceof Refusal) throw error;
        const { status, body, message } = describe(error);
        const kind = classifyProviderError(status, body);
        const text = oneLine(redact(message), 200);
        if (kind === "no_vision") blind.add(label);
        const mayBePicture = kind === "no_vision" || kind === "content_refused" || (kind === "other" && status);
        if (kind === "context_overflow" && compaction < HARDEST_COMPACTION) compaction++;
        else if (mayBePicture && hasPictures(messages)) mayShow = false;
        else if (kind === "content_refused") throw new Refusal("content_refused", { detail: text });
        else if (kind === "bad_key" || kind === "no_balance" || kind === "unknown_model")
          throw new ProviderError(kind, text);
        // With no status, the connection failed, stalled or was cut.
        else if (kind === "rate_limit" || kind === "outage" || (kind === "other" && !status))
          throw new ProviderError("outage", text, kind === "rate_limit");
        else throw new Error(text);
      }
    }
  };
}

function connect({ api, url, key, name }: Endpoint, proxy: ProxyRule): LanguageModel {
  const dispatcher = dispatcherFor(proxy, url);
  // Node's own `fetch` is another release of undici, and may not take this one's dispatcher.
  const proxied = (address: string, init: RequestInit): unknown => fetch(address, { ...init, dispatcher });
  const route = { baseURL: url, fetch: dispatcher && (proxied as typeof globalThis.fetch) };
  if (api === "anthropic") return createAnthropic({ ...route, apiKey: key })(name);
  return createOpenAICompatible({ name: "larkcrew", ...route, apiKey: key || undefined, includeUsage: true })(name);
}

const descriptions = new WeakMap<ZodType, Schema>();

/** The package would work each tool's JSON schema out again for every call. */
function described(input: ZodType): Schema {
  const schema = descriptions.get(input) ?? zodSchema(input);
  descriptions.set(input, schema);
  return schema;
}

async function streamStep(
  endpoint: Endpoint,
  { system, messages, tools, signal, onWaste }: ModelRequest,
  config: Config,
): Promise<ModelReply> {
  const price = config.prices[labelOf(endpoint)] ?? config.prices[endpoint.name];
  const priced = (usage: Omit<Usage, "cost">): Usage => ({ ...usage, cost: price ? costOf(usage, price) : null });
  let streamed = "";
  const stall = new AbortController();
  const timer = setTimeout(() => stall.abort(), config.model.stall_seconds * 1000);
  try {
    const definitions = Object.entries(tools).map(([name, { description, input, jsonSchema: schema }]) => [
      name,
      tool({ description, inputSchema: schema ? jsonSchema(schema) : described(input) }),
    ]);
    const result = streamText({
      model: connect(endpoint, config.proxy),
      system,
      messages: endpoint.api === "anthropic" ? withCacheMark(messages) : messages,
      tools: Object.fromEntries(definitions),
      maxOutputTokens: endpoint.maxOutputTokens,
      providerOptions: endpoint.reasoningEffort
        ? { larkcrew: { reasoningEffort: endpoint.reasoningEffort } }
        : undefined,
      maxRetries: 0,
      abortSignal: AbortSignal.any([signal, stall.signal]),
      // The stream carries the same error, and the default handler would print it with the request.
      onError: () => {},
    });
    for await (const part of result.fullStream) {
      timer.refresh();
      if (part.type === "text-delta" || part.type === "reasoning-delta") streamed += part.text;
      if (part.type === "tool-input-delta") streamed += part.delta;
      if (part.type === "error") throw part.error;
      if (part.type === "abort") throw new Error("the model stopped answering");
    }
    const [response, calls, finishReason, rawFinishReason] = await Promise.all([
      result.response,
      result.toolCalls,
      result.finishReason,
      result.rawFinishReason,
    ]);
    // A stream that just ends, with no reason given, may have been cut anywhere.
    const isTruncated =
      finishReason === "length" ||
      finishReason === "content-filter" ||
      !rawFinishReason ||
      GAVE_UP.test(rawFinishReason);
    const said = response.messages.filter((message) => message.role === "assistant");
    const sent = new Map(calls.map(({ toolCallId, input }) => [toolCallId, input]));
    const usage = usageOf(await result.usage, [system, messages], said);
    return {
      messages: tidyReply(said, sent, Object.keys(tools), isTruncated),
      isTruncated,
      usage: priced(usage),
    };
  } catch (error) {
    if (streamed)
      onWaste(priced({ inputTokens: estimate([system, messages]), outputTokens: estimate(streamed), cachedTokens: 0 }));
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/** Other providers cache a repeated prefix by themselves; Anthropic must be told where it ends. */
function withCacheMark(messages: ModelMessage[]): ModelMessage[] {
  const providerOptions = { anthropic: { cacheControl: { type: "ephemeral" } } };
  return messages.map((message, at) => (at === messages.length - 1 ? { ...message, providerOptions } : message));
}

function estimate(value: unknown): number {
  return Math.ceil(JSON.stringify(value, (key, inner) => (key === "image" ? "" : inner)).length / CHARS_PER_TOKEN);
}

function usageOf(usage: LanguageModelUsage, asked: unknown, said: unknown): Omit<Usage, "cost"> {
  // DeepSeek counts its cache hits under a name of its own.
  const cached = usage.inputTokenDetails.cacheReadTokens || Number(usage.raw?.prompt_cache_hit_tokens ?? 0);
  return {
    inputTokens: usage.inputTokens || estimate(asked),
    outputTokens: usage.outputTokens || estimate(said),
    cachedTokens: cached,
  };
}

function costOf(
  { inputTokens, outputTokens, cachedTokens }: Omit<Usage, "cost">,
  price: Config["prices"][string],
): number {
  const input = (inputTokens - cachedTokens) * price.input + cachedTokens * (price.cached_input ?? price.input);
  return (input + outputTokens * price.output) / 1e6;
}

function describe(error: unknown): { status: number | undefined; body: string; message: string } {
  const message =
    typeof error === "object" && error !== null && "message" in error ? String(error.message) : String(error);
  if (!APICallError.isInstance(error))
    return { status: undefined, body: error instanceof Error ? message : JSON.stringify(error), message };
  const status = error.statusCode && error.statusCode >= 300 ? error.statusCode : undefined;
  return { status, body: error.responseBody ?? message, message: status ? `HTTP ${status} ${message}` : message };
}
