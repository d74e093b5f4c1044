import type { ModelMessage } from "ai";
import { shorten } from "../base/text/shorten.ts";
import type { ToolCall } from "./model.ts";

const UNSEEN = "(This model cannot see pictures. Judge from the picture's source, and say that you did not see it.)";
/** For each level of compaction: how many of the latest messages are spared, and the characters left to older texts and to the rest. */
const LEVELS = [
  { spared: 6, older: 600, any: 40_000 },
  { spared: 2, older: 200, any: 12_000 },
  { spared: 2, older: 60, any: 4000 },
];

function partsOf({ content }: ModelMessage): Exclude<ModelMessage["content"], string>[number][] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

export function textOf(messages: ModelMessage[]): string {
  return messages
    .flatMap(partsOf)
    .map((part) => (part.type === "text" ? part.text : ""))
    .join("")
    .trim();
}

/** The calls that have been asked for and have no result yet. */
export function unansweredCalls(messages: ModelMessage[]): ToolCall[] {
  const parts = messages
    .slice(
      Math.max(
        0,
        messages.findLastIndex(({ role }) => role === "assistant"),
      ),
    )
    .flatMap(partsOf);
  const calls = parts.flatMap((part) =>
    part.type === "tool-call" ? { id: part.toolCallId, name: part.toolName, input: part.input } : [],
  );
  // By position, because some servers give every call the same id.
  return calls.slice(parts.filter(({ type }) => type === "tool-result").length);
}

/** Whether a call of the latest reply has already ended in an error. */
export function hasFailedCall(messages: ModelMessage[]): boolean {
  return messages
    .slice(messages.findLastIndex(({ role }) => role === "assistant"))
    .flatMap(partsOf)
    .some((part) => part.type === "tool-result" && part.output.type === "error-text");
}

export function toolsCalled(messages: ModelMessage[]): string[] {
  return messages.flatMap(partsOf).flatMap((part) => (part.type === "tool-call" ? part.toolName : []));
}

/** The calls that ended without an error, paired with their results by position. */
export function successfulCalls(messages: ModelMessage[]): { toolName: string; input: unknown }[] {
  const parts = messages.flatMap(partsOf);
  const outputs = parts.flatMap((part) => (part.type === "tool-result" ? part.output.type : []));
  return parts.filter((part) => part.type === "tool-call").filter((_, at) => outputs[at] === "text");
}

export function hasPictures(messages: ModelMessage[]): boolean {
  return messages.flatMap(partsOf).some(({ type }) => type === "image");
}

export function withoutPictures(messages: ModelMessage[]): ModelMessage[] {
  return messages.map((message) => (hasPictures([message]) ? { role: "user", content: UNSEEN } : message));
}

/** DeepSeek and Kimi want reasoning on every turn, even on one that a fallback made. Some of their models refuse an empty string. */
export function withReasoning(messages: ModelMessage[]): ModelMessage[] {
  return messages.map((message) => {
    const parts = partsOf(message);
    if (message.role !== "assistant" || parts.some((part) => part.type === "reasoning" && part.text)) return message;
    return { ...message, content: [{ type: "reasoning", text: " " }, ...parts] } as ModelMessage;
  });
}

/** Claude signs its thinking and OpenAI encrypts it, and it is refused once it or what came before it has changed. */
export function withoutSealedThinking(messages: ModelMessage[]): ModelMessage[] {
  return messages.map((message) => {
    if (message.role !== "assistant") return message;
    const content = partsOf(message)
      .filter((part) => part.type !== "reasoning" || !(part.providerOptions?.anthropic || part.providerOptions?.openai))
      // OpenAI refuses a call that keeps its item's id and has lost its reasoning.
      .map((part) => ({ ...part, providerOptions: undefined }));
    return { ...message, content } as ModelMessage;
  });
}

/** Cuts what the agent can read again from its folder: old tool results and arguments first, the brief last. */
export function compact(messages: ModelMessage[], level: number): ModelMessage[] {
  const rule = LEVELS[level - 1];
  if (!rule) return messages;
  return messages.flatMap((message, at) => {
    const isOld = at < messages.length - rule.spared && message.role !== "user";
    if (hasPictures([message])) return at < messages.length - rule.spared ? [] : message;
    const limit = isOld ? rule.older : rule.any;
    const cut = (key: string, value: unknown): unknown =>
      typeof value === "string" && value.length > limit && !/^(toolCallId|toolName)$/.test(key)
        ? `${shorten(value, limit)} [cut to save space; read it again if you need it]`
        : value;
    return JSON.parse(JSON.stringify(message, cut));
  });
}
