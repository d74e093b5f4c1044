import { APICallError } from "ai";
import { redactor } from "../base/log.ts";
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text/shorten.ts";
import type { Config } from "../config/schema.ts";
import { proxySecrets } from "../proxy/rule.ts";
import { compact, hasPictures, withoutPictures, withoutSealedThinking, withReasoning } from "./conversation.ts";
import { type Endpoint, labelOf } from "./endpoints.ts";
import { type Model, type ModelRequest, ProviderError, RequestRefused } from "./model.ts";
import { classifyProviderError, type ProviderFault } from "./provider-errors.ts";
import { estimatePrompt, streamStep } from "./step.ts";

/**
 * The refusals that a changed request can get past: how many changes `adjusted` has for each, and whether they
 * last for the run or, being facts about the model, until the process ends.
 */
const REMEDIES: Partial<Record<ProviderFault, { steps: number; lasts: "run" | "process" }>> = {
  context_overflow: { steps: 3, lasts: "run" },
  thinking_bound: { steps: 1, lasts: "run" },
  no_vision: { steps: 1, lasts: "process" },
  reasoning_missing: { steps: 1, lasts: "process" },
  output_limit: { steps: 3, lasts: "process" },
  tools_need_responses: { steps: 2, lasts: "process" },
};

/** How many steps of each remedy are in force. */
type Steps = Partial<Record<ProviderFault, number>>;

/** For each model, the lasting steps that have led to an answer. */
const learned = new Map<string, Steps>();
/** The least share of `context_tokens` that is left for the answer. */
const ANSWER_SHARE = 0.25;
const LEAST_OUTPUT_TOKENS = 4000;

/** A provider's model for one run. Where a refusal has a remedy, it changes the request and asks again. */
export function remoteModel(endpoint: Endpoint, config: Config): Model {
  const redact = redactor([endpoint.key, ...proxySecrets(config.proxy)]);
  const id = `${endpoint.url} ${endpoint.name}`;
  const taken: Steps = {};
  let hasRefusedPicture = !endpoint.mayTakePictures;
  return async (original) => {
    for (let hidesPictures = hasRefusedPicture; ; ) {
      const steps = { ...learned.get(id), ...taken, ...(hidesPictures && { no_vision: 1 }) };
      const [target, request] = adjusted(endpoint, original, steps);
      const takeStep = (fault: ProviderFault): boolean => {
        const step = (steps[fault] ?? 0) + 1;
        if (step > (REMEDIES[fault]?.steps ?? 0)) return false;
        taken[fault] = step;
        return true;
      };
      const fitted = withinContext(target, request);
      if (!fitted) {
        if (takeStep("context_overflow")) continue;
        throw new RequestRefused(
          `${labelOf(endpoint)}: about ${estimatePrompt(request)} tokens and an answer do not fit in context_tokens (${endpoint.contextTokens})`,
        );
      }
      try {
        const reply = await streamStep(fitted, request, config);
        hasRefusedPicture = hidesPictures;
        const lasting = Object.entries(taken).filter(
          ([fault]) => REMEDIES[fault as ProviderFault]?.lasts === "process",
        );
        learned.set(id, { ...learned.get(id), ...Object.fromEntries(lasting) });
        return reply;
      } catch (error) {
        request.signal.throwIfAborted();
        if (error instanceof Refusal) throw error;
        const { status, body, message } = describe(error);
        const fault = classifyProviderError(status, body);
        if (takeStep(fault)) continue;
        const mayBePicture = fault === "content_refused" || (fault === "other" && status);
        if (!mayBePicture || !hasPictures(request.messages))
          throw failureOf(fault, status, oneLine(redact(message), 200));
        hidesPictures = true;
      }
    }
  };
}

function adjusted(endpoint: Endpoint, request: ModelRequest, steps: Steps): [Endpoint, ModelRequest] {
  const { context_overflow: compaction = 0, output_limit: halvings = 0, tools_need_responses: detour } = steps;
  let { messages } = request;
  if (steps.no_vision) messages = withoutPictures(messages);
  if (steps.thinking_bound || compaction > 0) messages = withoutSealedThinking(messages);
  if (steps.reasoning_missing) messages = withReasoning(messages);
  // Many servers count the limit on the answer against the context, so a full context lowers it too.
  const limit = endpoint.maxOutputTokens;
  const lowered = limit && Math.max(limit >> (halvings + compaction), Math.min(limit, LEAST_OUTPUT_TOKENS));
  // A relay may lack the Responses API, so Chat Completions without reasoning is tried first.
  const extra = detour === 1 ? { reasoning_effort: "none", ...endpoint.extra } : endpoint.extra;
  return [
    { ...endpoint, maxOutputTokens: lowered, extra, api: detour === 2 ? "responses" : endpoint.api },
    { ...request, messages: compact(messages, compaction) },
  ];
}

/** Ollama cuts a prompt that is too long and says nothing. `undefined` if this one is, else the answer gets what is left. */
function withinContext(endpoint: Endpoint, request: ModelRequest): Endpoint | undefined {
  const { contextTokens, maxOutputTokens } = endpoint;
  if (!contextTokens) return endpoint;
  const room = contextTokens - estimatePrompt(request);
  if (room < Math.min(contextTokens * ANSWER_SHARE, maxOutputTokens ?? contextTokens)) return undefined;
  return { ...endpoint, maxOutputTokens: maxOutputTokens && Math.min(maxOutputTokens, room) };
}

function failureOf(fault: ProviderFault, status: number | undefined, text: string): Error {
  if (fault === "content_refused") return new Refusal("content_refused", { detail: text });
  if (fault === "bad_key" || fault === "no_balance" || fault === "unknown_model") return new ProviderError(fault, text);
  // With no status, the connection failed, stalled or was cut.
  if (fault === "rate_limit" || fault === "outage" || (fault === "other" && !status))
    return new ProviderError("outage", text, fault === "rate_limit");
  return new RequestRefused(text);
}

function describe(error: unknown): { status: number | undefined; body: string; message: string } {
  const message =
    typeof error === "object" && error !== null && "message" in error ? String(error.message) : String(error);
  if (!APICallError.isInstance(error))
    return { status: undefined, body: error instanceof Error ? message : JSON.stringify(error), message };
  const status = error.statusCode && error.statusCode >= 300 ? error.statusCode : undefined;
  return { status, body: error.responseBody ?? message, message: status ? `HTTP ${status} ${message}` : message };
}
