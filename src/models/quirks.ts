import { randomUUID } from "node:crypto";
import type { AssistantContent } from "ai";
import { readArguments } from "./arguments.ts";
import type { ModelReply } from "./model.ts";
import { withoutThinking } from "./thinking.ts";
import type { Schema } from "./tool-schema.ts";
import { callsInText, looksLikeCall } from "./written-calls.ts";

// What real models get wrong, put right in one place before anything else sees their reply.

export type Part = Exclude<AssistantContent, string>[number];

const VERDICT_TOOLS = ["kanban_approve", "kanban_request_changes"];

/** Reasoning parts stay, each in its place: DeepSeek, Kimi and Claude refuse a later request that lacks or moves them. */
export function tidyReply(said: Part[], tools: Map<string, Schema>, isTruncated: boolean): ModelReply {
  const names = [...tools.keys()];
  const text = withoutThinking(said.map((part) => (part.type === "text" ? part.text : "")).join(""));
  const hasCalls = said.some(({ type }) => type === "tool-call");
  const { calls, rest } = hasCalls || isTruncated ? { calls: [], rest: text } : callsInText(text, names);
  // Amid prose a verdict may be only a quotation, perhaps from the very file under review.
  const mayBeQuoted = rest !== "" && calls.some(({ name }) => VERDICT_TOOLS.includes(name));
  // None of the calls is made if one cannot be read: the others may hand in a file that it was to write.
  if (!hasCalls && !isTruncated && (mayBeQuoted || looksLikeCall(rest, names)))
    return { messages: [], isTruncated, hasUnreadableCall: true };

  const written = calls.map(
    ({ name, input }): Part => ({
      type: "tool-call",
      toolCallId: `call_${randomUUID().slice(0, 8)}`,
      toolName: name,
      input,
    }),
  );
  const firstText = said.find(({ type }) => type === "text");
  const content = [...said, ...written].flatMap((part): Part[] => {
    if (part.type === "tool-call")
      return [{ ...part, input: readArguments(part.input, tools.get(part.toolName) ?? {}, isTruncated) }];
    if (part.type === "text") return part === firstText && rest !== "" ? [{ ...part, text: rest }] : [];
    return part.type === "reasoning" ? [part] : [];
  });
  // Providers refuse an empty assistant message, so none is kept.
  const isEmpty = content.every(({ type }) => type === "reasoning");
  return { messages: isEmpty ? [] : [{ role: "assistant", content }], isTruncated };
}
