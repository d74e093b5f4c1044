import type { ModelMessage } from "ai";
import { hasFailedCall, textOf, toolsCalled } from "../../models/conversation.ts";
import type { ToolCall } from "../../models/model.ts";
import { REMARK_CHARS } from "../hand-in/hand-in.ts";
import { leavesWorkAlone } from "../tools/tool.ts";
import type { Assignment } from "./runner.ts";

/** Why this call would hand in less than the model believes, if it would. */
export function prematureHandIn(
  { name }: ToolCall,
  messages: ModelMessage[],
  { tools, context }: Assignment,
): string | undefined {
  if (!tools[name]?.handsIn) return undefined;
  if (hasFailedCall(messages))
    return "your run goes on, because a call before this one failed. Put that right if it matters, then end your run.";
  const called = toolsCalled(messages);
  const isFirstTry = called.indexOf(name) === called.lastIndexOf(name);
  const hasOnlyTalked =
    called.every((tool) => !tools[tool] || leavesWorkAlone(tools[tool])) &&
    messages.some((message) => message.role === "assistant" && textOf([message]).length > REMARK_CHARS);
  return !context.run.isReview && isFirstTry && hasOnlyTalked
    ? "you have written no file, and nobody reads your replies. If the piece is in one, save it with write_file. Then call this again."
    : undefined;
}
