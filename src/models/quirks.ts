import { randomUUID } from "node:crypto";
import type { AssistantContent, AssistantModelMessage, ModelMessage } from "ai";
import { jsonrepair } from "jsonrepair";
import { UNREADABLE } from "./model.ts";
import { withoutLeadingThought, withoutThinking } from "./thinking.ts";

// What real models get wrong, put right in one place before anything else sees their reply.

type Part = Exclude<AssistantContent, string>[number];
interface WrittenCall {
  name: string;
  input: unknown;
}

const VERDICT_TOOLS = ["kanban_approve", "kanban_request_changes"];

/**
 * `sent` has each call's arguments as they came, since the SDK blanks those that are not JSON.
 * Reasoning parts stay: DeepSeek and Kimi refuse a later request that lacks their `reasoning_content`.
 */
export function tidyReply(
  said: AssistantModelMessage[],
  sent: Map<string, unknown>,
  toolNames: string[],
  isTruncated: boolean,
): ModelMessage[] {
  const parts = said.flatMap(({ content }): Part[] =>
    typeof content === "string" ? [{ type: "text", text: content }] : content,
  );
  let text = withoutThinking(parts.map((part) => (part.type === "text" ? part.text : "")).join(""));
  const calls = parts.flatMap((part): Part[] =>
    part.type === "tool-call"
      ? [{ ...part, input: readArguments(sent.get(part.toolCallId) ?? part.input, isTruncated) }]
      : [],
  );
  const written = calls.length === 0 && !isTruncated ? callsInText(text, toolNames) : undefined;
  for (const { name, input } of written?.calls ?? []) {
    calls.push({
      type: "tool-call",
      toolCallId: `call_${randomUUID().slice(0, 8)}`,
      toolName: name,
      input: readArguments(input, false),
    });
  }
  text = written?.rest ?? text;
  // Providers refuse an empty assistant message, so none is kept.
  if (text === "" && calls.length === 0) return [];
  const reasoning = parts.filter((part) => part.type === "reasoning");
  return [{ role: "assistant", content: [...reasoning, ...(text ? [{ type: "text", text } as const] : []), ...calls] }];
}

/** Mends trailing commas, raw newlines, fences and double encoding. Never closes what was cut off: half a file would be saved as whole. */
function readArguments(given: unknown, isTruncated: boolean): unknown {
  let input = given;
  for (let depth = 0; typeof input === "string" && depth < 2; depth++) {
    const source = input.trim().replace(/^```(?:json)?\s*|\s*```$/g, "");
    if (isTruncated || !/["\d\]}el]\s*,?\s*\}"?$|^\{\s*\}$|'\s*\}$/.test(source)) break;
    try {
      const mended = jsonrepair(source);
      if (substanceOf(mended) !== substanceOf(source)) break;
      input = JSON.parse(mended);
    } catch {
      break;
    }
  }
  if (typeof input !== "object" || input === null) return { [UNREADABLE]: true };
  return Object.fromEntries(
    Object.entries(input).map(([key, value]) => [
      key,
      typeof value === "string" ? withoutLeadingThought(value) : value,
    ]),
  );
}

/** All but JSON's own notation. A repair that changes this has changed the words, as by dropping the backslash of `\d`. */
function substanceOf(json: string): string {
  return json
    .replace(/\\[nrtbf"']|[\s"'“”‘’,:{}[\]]/g, "")
    .replace(/True|False|None/g, (word) => (word === "None" ? "null" : word.toLowerCase()));
}

/** Served without their tool parser, models write calls in their template's own notation. */
const NOTATIONS: [pattern: RegExp, read: (match: RegExpMatchArray) => WrittenCall | undefined][] = [
  // Qwen3-Coder
  [
    /(?:<tool_call>\s*)?<function=([\w-]+)>([\s\S]*?)<\/function>(?:\s*<\/tool_call>)?/g,
    ([, name = "", body = ""]) => ({
      name,
      input: parameters(body, /<parameter=([\w-]+)>\n?([\s\S]*?)\n?<\/parameter>/g),
    }),
  ],
  // Claude, and DeepSeek's DSML
  [
    /<(?:｜DSML｜)?invoke name="([\w-]+)">([\s\S]*?)<\/(?:｜DSML｜)?invoke>/g,
    ([, name = "", body = ""]) => ({
      name,
      input: parameters(body, /<(?:｜DSML｜)?parameter name="([\w-]+)"[^>]*>([\s\S]*?)<\/(?:｜DSML｜)?parameter>/g),
    }),
  ],
  // DeepSeek V3
  [
    /<｜tool▁call▁begin｜>(?:function<｜tool▁sep｜>)?([\w-]+)(?:<｜tool▁sep｜>)?([\s\S]*?)<｜tool▁call▁end｜>/g,
    ([, name = "", input]) => ({ name, input }),
  ],
  // Kimi
  [
    /<\|tool_call_begin\|>\s*functions\.([\w-]+):\d+\s*<\|tool_call_argument_begin\|>([\s\S]*?)<\|tool_call_end\|>/g,
    ([, name = "", input]) => ({ name, input }),
  ],
  // Hermes and Qwen; then any model that answers with nothing but the JSON
  [/<tool_call>([\s\S]*?)<\/tool_call>/g, ([, json]) => jsonCall(json)],
  [/^(?:```(?:json)?\s*)?(\{[\s\S]*\})(?:\s*```)?$/g, ([, json]) => jsonCall(json)],
];
const WRAPPERS =
  /<\/?(?:｜DSML｜)?(?:function|tool)_calls>|<｜tool▁calls▁(?:begin|end)｜>|<\|tool_calls_section_(?:begin|end)\|>/g;

function callsInText(text: string, toolNames: string[]): { calls: WrittenCall[]; rest: string } | undefined {
  for (const [pattern, read] of NOTATIONS) {
    const isMarked = !pattern.source.startsWith("^");
    const calls = [...text.matchAll(pattern)]
      .flatMap((match) => read(match) ?? [])
      .filter(({ name }) => isMarked || toolNames.includes(name));
    if (calls.length === 0) continue;
    const rest = text.replace(pattern, "").replace(WRAPPERS, "").trim();
    // Amid prose a verdict may be only a quotation, perhaps from the very file under review.
    return rest !== "" && calls.some(({ name }) => VERDICT_TOOLS.includes(name)) ? undefined : { calls, rest };
  }
  return undefined;
}

function jsonCall(json: string | undefined): WrittenCall | undefined {
  const call = readArguments(json, false) as Record<string, unknown>;
  return typeof call.name === "string"
    ? { name: call.name, input: call.arguments ?? call.parameters ?? {} }
    : undefined;
}

function parameters(body: string, pattern: RegExp): object {
  const textual = ["content", "old", "new", "text", "summary", "body", "markdown", "svg"];
  const read = (name: string, value: string): unknown => {
    try {
      return textual.includes(name) ? value : JSON.parse(value);
    } catch {
      return value;
    }
  };
  return Object.fromEntries([...body.matchAll(pattern)].map(([, name = "", value = ""]) => [name, read(name, value)]));
}
