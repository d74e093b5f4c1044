import type { ModelMessage } from "ai";
import type { Usage } from "../board/runs/budgets.ts";
import type { Config } from "../config/schema.ts";
import { hasPictures, withoutPictures } from "./conversation.ts";
import { type Endpoint, labelOf } from "./endpoints.ts";

/** A Chinese character or three Latin ones, which errs on the high side for both. */
const BYTES_PER_TOKEN = 3;
const PICTURE_TOKENS = 1500;

export function estimateTokens(value: unknown): number {
  return Math.ceil(Buffer.byteLength(JSON.stringify(value)) / BYTES_PER_TOKEN);
}

export function estimateConversation(messages: ModelMessage[]): number {
  const pictures = messages.filter((message) => hasPictures([message])).length;
  return estimateTokens(withoutPictures(messages)) + pictures * PICTURE_TOKENS;
}

export function priced(tokens: Omit<Usage, "cost">, endpoint: Endpoint, { prices }: Config): Usage {
  const price = prices[labelOf(endpoint)] ?? prices[endpoint.name];
  if (!price) return { ...tokens, cost: null };
  const { inputTokens, outputTokens, cachedTokens } = tokens;
  const input = (inputTokens - cachedTokens) * price.input + cachedTokens * (price.cached_input ?? price.input);
  return { ...tokens, cost: (input + outputTokens * price.output) / 1e6 };
}
