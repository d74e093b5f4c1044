import { z } from "zod";
import { explain } from "../../base/text/locale.ts";
import { type ToolCall, UNREADABLE } from "../../models/model.ts";
import type { Picture, Tool, ToolContext, Tools } from "./tool.ts";

export interface ToolResult {
  text: string;
  isError: boolean;
  picture?: Picture;
}

/** Never throws: an unknown tool, bad arguments and a failing tool all become text that the model can act on. */
export function callTool(tools: Tools, call: ToolCall, context: ToolContext): Promise<ToolResult> {
  return callIn(tools, call, context, (error) => forModel(error, context));
}

/** The same for tools that belong to no run. */
export async function callIn<Context>(
  tools: Record<string, Tool<unknown, Context>>,
  call: Pick<ToolCall, "name" | "input">,
  context: Context,
  explain: (error: unknown) => string,
): Promise<ToolResult> {
  const failure = (text: string): ToolResult => ({ text: `Error: ${text}`, isError: true });
  const tool = Object.hasOwn(tools, call.name) ? tools[call.name] : undefined;
  if (!tool) return failure(`there is no tool ${call.name}. You have: ${Object.keys(tools).join(", ")}.`);
  if (Object.hasOwn(Object(call.input), UNREADABLE)) {
    return failure(
      "the arguments are not valid JSON, or were cut off. Send the call again; write a long file in parts.",
    );
  }
  const input = tool.input.safeParse(call.input);
  if (!input.success) return failure(`bad arguments.\n${z.prettifyError(input.error)}`);
  try {
    const output = await tool.run(input.data, context);
    return { ...(typeof output === "string" ? { text: output } : output), isError: false };
  } catch (error) {
    return failure(explain(error));
  }
}

/** In English, and without the host's paths. */
export function forModel(error: unknown, { locales, workspace }: ToolContext): string {
  const text = explain(error, locales.get("en"));
  return text.replaceAll(workspace.root, ".");
}
