import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { APICallError, type LanguageModel, streamText, tool } from "ai";
import { redactor } from "../log.ts";
import { errorText, oneLine } from "../text/shorten.ts";
import { type Model, type ModelReply, type ModelRequest, ProviderError } from "./model.ts";

export interface Endpoint {
  url: string;
  key: string;
  name: string;
}

const STALL_MS = 120_000;
/** A wrong key, an empty balance, no access, no such model. */
const REFUSING_STATUSES = [401, 402, 403, 404];

// The package would print these on standard output.
globalThis.AI_SDK_LOG_WARNINGS = false;

/** A model behind any OpenAI-compatible endpoint. */
export function remoteModel({ url, key, name }: Endpoint): Model {
  const provider = createOpenAICompatible({
    name: "larkcrew",
    baseURL: url,
    apiKey: key || undefined,
    includeUsage: true,
  });
  const redact = redactor([key]);
  return async (request) => {
    try {
      return await streamStep(provider(name), request);
    } catch (error) {
      request.signal.throwIfAborted();
      throw classify(error, oneLine(redact(describe(error)), 200));
    }
  };
}

async function streamStep(
  model: LanguageModel,
  { system, messages, tools, signal }: ModelRequest,
): Promise<ModelReply> {
  const stall = new AbortController();
  const timer = setTimeout(() => stall.abort(), STALL_MS);
  try {
    const definitions = Object.entries(tools).map(([name, { description, input }]) => [
      name,
      tool({ description, inputSchema: input }),
    ]);
    const result = streamText({
      model,
      system,
      messages,
      tools: Object.fromEntries(definitions),
      maxRetries: 0,
      abortSignal: AbortSignal.any([signal, stall.signal]),
      // The stream carries the same error, and the default handler would print it with the request.
      onError: () => {},
    });
    for await (const part of result.fullStream) {
      timer.refresh();
      if (part.type === "error") throw part.error;
      if (part.type === "abort") throw new Error("the model stopped answering");
    }
    return {
      messages: (await result.response).messages.filter(({ role }) => role === "assistant"),
      text: await result.text,
      calls: (await result.toolCalls).map((call) => ({ id: call.toolCallId, name: call.toolName, input: call.input })),
      isTruncated: (await result.finishReason) === "length",
    };
  } finally {
    clearTimeout(timer);
  }
}

function describe(error: unknown): string {
  const status = APICallError.isInstance(error) && error.statusCode ? `HTTP ${error.statusCode} ` : "";
  return (
    status + (typeof error === "object" && error !== null && "message" in error ? error.message : errorText(error))
  );
}

function classify(error: unknown, message: string): Error {
  if (!APICallError.isInstance(error)) return new Error(message);
  if (REFUSING_STATUSES.includes(error.statusCode ?? 0)) return new ProviderError("model_refused", message);
  return error.isRetryable ? new ProviderError("outage", message, error.statusCode) : new Error(message);
}
