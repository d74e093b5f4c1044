import type { ModelMessage } from "ai";
import { hasFailedCall, textOf, toolsCalled } from "../../models/conversation.ts";
import type { ToolCall } from "../../models/model.ts";
import { REMARK_CHARS } from "../hand-in/hand-in.ts";
import { LEAVES_WORK_ALONE } from "../tools/index.ts";
import { HANDING_IN } from "./unread-news.ts";

/** Why this call would hand in less than the model believes, if it would. */
export function prematureHandIn({ name }: ToolCall, messages: ModelMessage[]): string | undefined {
  if (!HANDING_IN.includes(name)) return undefined;
  if (hasFailedCall(messages))
    return "your run goes on, because a call before this one failed. Put that right if it matters, then end your run.";
  const called = toolsCalled(messages);
  const isFirstTry = called.indexOf(name) === called.lastIndexOf(name);
  const hasOnlyTalked =
    called.every((tool) => LEAVES_WORK_ALONE.test(tool)) &&
    messages.some((message) => message.role === "assistant" && textOf([message]).length > REMARK_CHARS);
  return name === "kanban_complete" && isFirstTry && hasOnlyTalked
    ? "you have written no file, and nobody reads your replies. If the piece is in one, save it with write_file. Then call this again."
    : undefined;
}
