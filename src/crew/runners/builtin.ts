import type { ModelMessage, ToolResultPart } from "ai";
import { getRun } from "../../board/runs.ts";
import { saveStep } from "../../board/steps.ts";
import type { Locale } from "../../text/locale.ts";
import type { Model, ModelReply } from "../model.ts";
import { callTool } from "../tools/call.ts";
import type { Runner } from "./runner.ts";

const MAX_NUDGES = 2;

/** The model loop: ask, run the tools that it calls in order, repeat until one of them ends the run. */
export function builtinRunner(model: Model, maxSteps: number, english: Locale): Runner {
  return async ({ system, brief, tools, context, news, handInProse }) => {
    const { board, run, signal } = context;
    const messages: ModelMessage[] = [{ role: "user", content: brief }];
    let saved = 0;
    const save = (): void => {
      saveStep(board, run.id, messages.slice(saved));
      saved = messages.length;
    };
    let nudges = 0;
    for (let step = 0; step < maxSteps; step++) {
      const latest = news();
      if (latest) messages.push({ role: "user", content: latest });
      const reply = await model({ system, messages, tools, signal });
      messages.push(...reply.messages);
      save();

      const results: ToolResultPart[] = [];
      for (const call of reply.calls) {
        signal.throwIfAborted();
        const { text, isError } = await callTool(tools, call, context, english);
        if (getRun(board, run.id).endedAt !== null) return { kind: "ended" };
        const output = { type: isError ? "error-text" : "text", value: text } as const;
        results.push({ type: "tool-result", toolCallId: call.id, toolName: call.name, output });
      }
      const prose = reply.isTruncated || run.isReview ? "" : reply.text.trim();
      if (results.length > 0) messages.push({ role: "tool", content: results });
      else if (prose && (await handInProse(prose))) return { kind: "ended" };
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
    : "Nobody reads your replies. Do the task with the tools and call kanban_complete, or ask with kanban_block.";
}
