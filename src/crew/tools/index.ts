import type { Run } from "../../board/runs.ts";
import type { Role } from "../roles.ts";
import { fileTools } from "./files.ts";
import { authorTools, commonTools, reviewTools } from "./kanban.ts";
import type { OptionalToolName } from "./names.ts";
import type { Tool, Tools } from "./tool.ts";

const OPTIONAL: Record<OptionalToolName, Tool> = { ...fileTools };

/** An author is never offered a verdict, nor a reviewer `kanban_complete`. */
export function toolsFor(role: Role, run: Run): Tools {
  const listed = Object.entries(OPTIONAL).filter(([name]) => role.tools.includes(name));
  return { ...Object.fromEntries(listed), ...commonTools, ...(run.isReview ? reviewTools : authorTools) };
}
