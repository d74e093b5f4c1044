import { z } from "zod";
import { Refusal } from "../../store/refusal.ts";
import { type Locale, phraseOf } from "../../text/locale.ts";
import { errorText } from "../../text/shorten.ts";
import type { ToolCall } from "../model.ts";
import type { ToolContext, Tools } from "./tool.ts";

export interface ToolResult {
  text: string;
  isError: boolean;
}

/** Never throws: an unknown tool, bad arguments and a failing tool all become text that the model can act on. */
export async function callTool(
  tools: Tools,
  call: ToolCall,
  context: ToolContext,
  english: Locale,
): Promise<ToolResult> {
  const failure = (text: string): ToolResult => ({ text: `Error: ${text}`, isError: true });
  const tool = Object.hasOwn(tools, call.name) ? tools[call.name] : undefined;
  if (!tool) return failure(`there is no tool ${call.name}. You have: ${Object.keys(tools).join(", ")}.`);
  if (typeof call.input === "string") return failure("the arguments are not valid JSON. Send the call again.");
  const input = tool.input.safeParse(call.input);
  if (!input.success) return failure(`bad arguments.\n${z.prettifyError(input.error)}`);
  try {
    return { text: await tool.run(input.data, context), isError: false };
  } catch (error) {
    // The host's paths are none of the model's business.
    const text = error instanceof Refusal ? english.say(phraseOf(error)) : errorText(error);
    return failure(text.replaceAll(context.workspace.root, "."));
  }
}
