import { plannerTools } from "../planner.ts";
import type { Role } from "../roles.ts";
import { crewTools } from "./crew.ts";
import { documentTools } from "./documents.ts";
import { fileTools } from "./files.ts";
import { authorTools, commonTools, reviewTools } from "./kanban.ts";
import type { OptionalToolName } from "./names.ts";
import { shellTools } from "./shell.ts";
import type { Tool, ToolContext, Tools } from "./tool.ts";
import { webTools } from "./web.ts";

const OPTIONAL: Record<OptionalToolName, Tool> = { ...fileTools, ...webTools, ...documentTools, ...shellTools };

const READ_ONLY = ["kanban_show", "recall", "read_skill"];

/** An author is never offered a verdict, nor a reviewer `kanban_complete`. */
export function toolsFor(role: Role, context: ToolContext): Tools {
  const listed = Object.entries(OPTIONAL).filter(([name]) => role.tools.includes(name));
  const shared = Object.entries({ ...commonTools, ...crewTools });
  const own = context.task.options.isPlanning
    ? [...shared.filter(([name]) => READ_ONLY.includes(name)), ...Object.entries(plannerTools)]
    : [...shared, ...Object.entries(context.run.isReview ? reviewTools : authorTools)];
  return Object.fromEntries([...listed, ...own].filter(([, tool]) => tool.isAvailable?.(context) ?? true));
}
