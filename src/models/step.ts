import { InvalidResponseDataError, jsonSchema, type ModelMessage, streamText, tool } from "ai";
import type { Config } from "../config/schema.ts";
import { clientFor } from "./clients.ts";
import type { Endpoint } from "./endpoints.ts";
import type { ModelReply, ModelRequest } from "./model.ts";
import { classifyProviderError } from "./provider-errors.ts";
import { type Part, tidyReply } from "./quirks.ts";
import { schemaOf } from "./tool-schema.ts";
import { estimateConversation, estimateTokens, priced } from "./usage.ts";

/** The reasons to finish that mean a whole answer. With any other it may have stopped anywhere. */
const FINISHED = /^(stop|tool_calls|function_call|end_turn|tool_use|stop_sequence|eos|eos_token)$/i;
/** For each model that has answered since the process started: whether it has ever said why an answer ended. */
const givesReasons = new Map<string, boolean>();

// The package would print these on standard output.
globalThis.AI_SDK_LOG_WARNINGS = false;

/** One request, and its streamed answer. Throws whatever the provider or the connection did. */
export async function streamStep(endpoint: Endpoint, request: ModelRequest, config: Config): Promise<ModelReply> {
  const { system, messages, tools, signal, onWaste } = request;
  const client = await clientFor(endpoint, config.proxy);
  const definitions = Object.entries(tools).map(([name, one]) => [
    name,
    tool({
      description: one.description,
      inputSchema: jsonSchema(schemaOf(one) as object),
      // Left unsaid, the Responses API makes a schema strict, and so every optional argument required.
      strict: endpoint.api === "responses" ? false : undefined,
    }),
  ]);
  let streamed = "";
  const stall = new AbortController();
  const timer = setTimeout(() => stall.abort(), config.model.stall_seconds * 1000);
  try {
    const result = streamText({
      model: client.model,
      system,
      messages: endpoint.api === "anthropic" ? withCacheMark(messages.map(withPlainIds)) : messages,
      tools: Object.fromEntries(definitions),
      maxOutputTokens: endpoint.maxOutputTokens,
      // OpenAI then keeps no conversation, and its reasoning travels, encrypted, in our saved steps.
      providerOptions: { openai: { store: false } },
      maxRetries: 0,
      abortSignal: AbortSignal.any([signal, stall.signal]),
      // The stream carries the same error, and the default handler would print it with the request.
      onError: () => {},
    });
    // The calls' arguments as they came, since the package blanks those that are not JSON.
    const inputs: unknown[] = [];
    for await (const part of result.fullStream) {
      timer.refresh();
      if (part.type === "text-delta" || part.type === "reasoning-delta") streamed += part.text;
      if (part.type === "tool-input-delta") streamed += part.delta;
      if (part.type === "tool-call") inputs.push(part.input);
      if (part.type === "error" && !isMissingReason(part.error)) throw part.error;
      if (part.type === "abort") throw new Error("the model stopped answering");
    }
    // The Responses API gives a reason only for an answer that is not whole.
    const isComplete = ["stop", "tool-calls"].includes(await result.finishReason);
    const reason = (await result.rawFinishReason) || (isComplete ? "stop" : undefined);
    if (!reason && streamed === "" && inputs.length === 0) throw new Error(`no answer: ${client.tail()}`);
    if (reason && classifyProviderError(undefined, reason) === "context_overflow") throw new Error(reason);
    const isFiltered = (await result.finishReason) === "content-filter";
    const isTruncated = !isWhole(endpoint, reason, client.tail()) || isFiltered;

    let calls = 0;
    const said = (await result.response).messages
      .flatMap(({ role, content }) => (role === "assistant" ? (content as Part[]) : []))
      .map((part) => (part.type === "tool-call" ? { ...part, input: inputs[calls++] } : part));
    const usage = await result.usage;
    const tokens = {
      // Budgets must also run out where a provider reports no usage.
      inputTokens: usage.inputTokens || estimatePrompt(request),
      outputTokens: usage.outputTokens || estimateTokens(streamed),
      // A relay of DeepSeek passes on its own name for cache hits.
      cachedTokens: usage.inputTokenDetails.cacheReadTokens || Number(usage.raw?.prompt_cache_hit_tokens ?? 0),
    };
    const schemas = new Map(Object.entries(tools).map(([name, one]) => [name, schemaOf(one)]));
    return { ...tidyReply(said, schemas, isTruncated), usage: priced(tokens, endpoint, config) };
  } catch (error) {
    if (streamed) {
      const tokens = { inputTokens: estimatePrompt(request), outputTokens: estimateTokens(streamed), cachedTokens: 0 };
      onWaste(priced(tokens, endpoint, config));
    }
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

export function estimatePrompt({ system, tools, messages }: ModelRequest): number {
  const offered = Object.entries(tools).map(([name, one]) => [name, one.description, schemaOf(one)]);
  return estimateTokens([system, offered]) + estimateConversation(messages);
}

function isMissingReason(error: unknown): boolean {
  return InvalidResponseDataError.isInstance(error) && error.message.includes("without a finish reason");
}

/**
 * A stream that ends with no reason may have been cut by a relay. It counts as whole only from a server that has
 * answered before, has never given a reason, and has closed this stream with `[DONE]`.
 */
function isWhole({ url, name }: Endpoint, reason: string | undefined, tail: string): boolean {
  const earlier = givesReasons.get(`${url} ${name}`);
  givesReasons.set(`${url} ${name}`, earlier === true || reason !== undefined);
  return reason ? FINISHED.test(reason) : earlier === false && tail.trimEnd().endsWith("[DONE]");
}

/** Anthropic refuses the ids that Kimi gives its calls, such as `functions.read_file:0`, when it takes over as the fallback. */
function withPlainIds(message: ModelMessage): ModelMessage {
  if (typeof message.content === "string") return message;
  const content = message.content.map((part) =>
    "toolCallId" in part ? { ...part, toolCallId: part.toolCallId.replace(/[^\w-]/g, "_") } : part,
  );
  return { ...message, content } as ModelMessage;
}

/** Other providers cache a repeated prefix by themselves; Anthropic must be told where it ends. */
function withCacheMark(messages: ModelMessage[]): ModelMessage[] {
  const providerOptions = { anthropic: { cacheControl: { type: "ephemeral" } } };
  return messages.map((message, at) => (at === messages.length - 1 ? { ...message, providerOptions } : message));
}
