import type { ModelMessage } from "ai";
import { oneLine } from "../base/text/shorten.ts";
import { runsOf } from "../board/runs/runs.ts";
import { stepsOf } from "../board/runs/steps.ts";
import type { Task } from "../board/tasks/tasks.ts";
import { runTable } from "./describe.ts";
import type { VerbContext } from "./verb.ts";

const CHARS_PER_LINE = 300;

/** Each run of a task, with what its agent said, called and was told. */
export function runLog(context: VerbContext, task: Task): string {
  const { board } = context;
  const runs = runsOf(board, task.id).map((run) => {
    const messages = stepsOf<ModelMessage>(board, run.id).flatMap((step) => step.messages);
    return [
      runTable(context, [run]),
      ...messages.flatMap(linesOf).map((line) => `  ${oneLine(line, CHARS_PER_LINE)}`),
    ].join("\n");
  });
  return runs.join("\n\n");
}

function linesOf({ role, content }: ModelMessage): string[] {
  if (typeof content === "string") return [`${role}: ${content}`];
  return content.flatMap((part) => {
    if (part.type === "tool-call") return `→ ${part.toolName} ${JSON.stringify(part.input)}`;
    if (part.type === "tool-result") return `← ${"value" in part.output ? part.output.value : ""}`;
    return part.type === "text" && part.text.trim() ? `${role}: ${part.text}` : [];
  });
}
