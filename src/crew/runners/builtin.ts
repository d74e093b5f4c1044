import type { ModelMessage, ToolResultPart } from "ai";
import { getRun } from "../../board/runs.ts";
import type { Locale } from "../../text/locale.ts";
import type { Model, ModelReply } from "../model.ts";
import { callTool } from "../tools/call.ts";
import type { Runner } from "./runner.ts";

const MAX_NUDGES = 2;

/** The model loop: ask, run the tools that it calls in order, repeat until one of them ends the run. */
export function builtinRunner(model: Model, maxSteps: number, english: Locale): Runner {
  return async ({ system, brief, tools, context, news }) => {
    const { board, run, signal } = context;
    const messages: ModelMessage[] = [{ role: "user", content: brief }];
    let nudges = 0;
    for (let step = 0; step < maxSteps; step++) {
      const latest = news();
      if (latest) messages.push({ role: "user", content: latest });
      const reply = await model({ system, messages, tools, signal });
      messages.push(...reply.messages);

      const results: ToolResultPart[] = [];
      for (const call of reply.calls) {
        signal.throwIfAborted();
        const { text, isError } = await callTool(tools, call, context, english);
        if (getRun(board, run.id).endedAt !== null) return { kind: "ended" };
        const output = { type: isError ? "error-text" : "text", value: text } as const;
        results.push({ type: "tool-result", toolCallId: call.id, toolName: call.name, output });
      }
      if (results.length > 0) messages.push({ role: "tool", content: results });
      else if (reply.text.trim() && !reply.isTruncated && !run.isReview)
        return { kind: "prose", text: reply.text.trim() };
      else if (nudges++ < MAX_NUDGES) messages.push({ role: "user", content: nudge(reply, run.isReview) });
      else return { kind: "failed", why: run.isReview ? "no_verdict" : "no_answer" };
    }
    return { kind: "failed", why: "too_many_steps" };
  };
}

function nudge(reply: ModelReply, isReview: boolean): string {
  if (reply.isTruncated) return "Your reply was cut off. Use the tools, and write long text in several smaller steps.";
  return isReview
    ? "That is not a verdict. Call kanban_approve or kanban_request_changes."
    : "Your reply was empty. Do the task with the tools, then call kanban_complete.";
}
