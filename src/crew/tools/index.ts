import { verbatimInReview } from "../../board/review/versions.ts";
import type { Role } from "../../config/roles.ts";
import type { OptionalToolName } from "../../config/tool-names.ts";
import { isCalledFor } from "./called-for.ts";
import { chatTools } from "./chat.ts";
import { crewTools } from "./crew.ts";
import { dataTools } from "./documents/data.ts";
import { documentTools } from "./documents/documents.ts";
import { pageTools } from "./documents/pages.ts";
import { fileTools } from "./files.ts";
import { authorTools, authorToolsFor, commonTools, reviewTools } from "./kanban.ts";
import { plannerTools } from "./planner.ts";
import { shellTools } from "./shell.ts";
import type { Tool, ToolContext, Tools } from "./tool.ts";
import { leavesWorkAlone } from "./tool.ts";
import { webTools } from "./web.ts";

/** The tools that a role file may list. They need only the folder or the web, so a remote worker runs them itself. */
export const OPTIONAL_TOOLS: Tools = {
  ...fileTools,
  ...webTools,
  ...documentTools,
  ...pageTools,
  ...dataTools,
  ...shellTools,
} satisfies Record<OptionalToolName, Tool>;

/** The tools that need the board, and so always run on the bot. */
export const BOARD_TOOLS: Tools = {
  ...commonTools,
  ...crewTools,
  ...chatTools,
  ...authorTools,
  ...reviewTools,
  ...plannerTools,
};

/** An author is never offered a verdict, nor a reviewer `kanban_complete`. */
export function toolsFor(role: Role, context: ToolContext): Tools {
  const listed = Object.entries(OPTIONAL_TOOLS)
    .filter(([name]) => role.tools.includes(name))
    .map(([name, tool]): [string, Tool] => [name, { ...tool, isUnlisted: !isCalledFor(name, role, context) }]);
  const shared = Object.entries({ ...commonTools, ...crewTools, ...chatTools });
  const own =
    context.task.kind === "planner"
      ? [...shared.filter(([, tool]) => tool.isReadOnly), ...Object.entries(plannerTools)]
      : [...shared, ...Object.entries(context.run.isReview ? reviewTools : authorToolsFor(context))];
  const onlyLooks = verbatimInReview(context.board, context.task) !== undefined;
  // What varies with the files comes last, so that a provider's cache keeps the start.
  const offered = [...own, ...listed].filter(([, tool]) => !onlyLooks || leavesWorkAlone(tool));
  return Object.fromEntries(offered.filter(([, tool]) => tool.isAvailable?.(context) ?? true));
}
