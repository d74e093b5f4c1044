import { verbatimInReview } from "../../board/review/versions.ts";
import type { Role } from "../../config/roles.ts";
import type { OptionalToolName } from "../../config/tool-names.ts";
import { crewTools } from "./crew.ts";
import { documentTools } from "./documents.ts";
import { fileTools } from "./files.ts";
import { authorTools, commonTools, reviewTools } from "./kanban.ts";
import { plannerTools } from "./planner.ts";
import { shellTools } from "./shell.ts";
import type { Tool, ToolContext, Tools } from "./tool.ts";
import { webTools } from "./web.ts";

const OPTIONAL: Record<OptionalToolName, Tool> = { ...fileTools, ...webTools, ...documentTools, ...shellTools };

/** All that need the board, whoever they are offered to. */
export const BOARD_TOOLS: Tools = { ...commonTools, ...crewTools, ...authorTools, ...reviewTools, ...plannerTools };

const READ_ONLY = ["kanban_show", "recall", "read_skill"];

export const LEAVES_WORK_ALONE = /^(?:read_|list_files|web_search|fetch_url|recall|kanban_(?!create))/;

/** An author is never offered a verdict, nor a reviewer `kanban_complete`. */
export function toolsFor(role: Role, context: ToolContext): Tools {
  const listed = Object.entries(OPTIONAL).filter(([name]) => role.tools.includes(name));
  const shared = Object.entries({ ...commonTools, ...crewTools });
  const own = context.task.options.isPlanning
    ? [...shared.filter(([name]) => READ_ONLY.includes(name)), ...Object.entries(plannerTools)]
    : [...shared, ...Object.entries(context.run.isReview ? reviewTools : authorTools)];
  const onlyLooks = verbatimInReview(context.board, context.task) !== undefined;
  const offered = [...listed, ...own].filter(([name]) => !onlyLooks || LEAVES_WORK_ALONE.test(name));
  return Object.fromEntries(offered.filter(([, tool]) => tool.isAvailable?.(context) ?? true));
}
