import type { ModelMessage } from "ai";
import { LAST_TIME } from "../../board/plans/recurring.ts";
import { stepsOf } from "../../board/runs/steps.ts";
import { linkKey, linksIn } from "../../fetch/links.ts";
import { successfulCalls, toolsCalled } from "../../models/conversation.ts";
import type { HandInContext } from "../tools/tool.ts";
import { hasSeenSource, peoplesWords, unreadSources } from "./sources.ts";

const WEB_TOOLS = ["web_search", "fetch_url"];
/** Tools that show nothing new. They are listed, and not the others, because a role's MCP tools can have any name. */
const NO_LOOK =
  /^(?:kanban_(?!show)|make_|edit_|(?:send_message|mailbox_send|recall|read_skill|(?:write|delete)_file|list_files)$)/;

/** No look at all, a broken search, or a watched page that no longer opens would otherwise pass for a quiet week for good. */
export function checkHasLooked({ board, roles, task, run }: HandInContext): void {
  const named = linksIn(peoplesWords(board, task).join("\n")).map(linkKey);
  const unread = unreadSources(board, task.id);
  const missed = unread.filter(({ url }) => named.includes(linkKey(url))).map(({ url }) => url);
  const messages = stepsOf<ModelMessage>(board, run.id).flatMap((step) => step.messages);
  const hasTriedWeb = unread.length > 0 || toolsCalled(messages).some((name) => WEB_TOOLS.includes(name));
  if (missed.length > 0 || (hasTriedWeb && !hasSeenSource(board, task.id)))
    throw new Error(
      `you could not read ${missed.join(", ") || "anything on the web"}, so there may be news. Hand in without nothing_new, and say what you could not check.`,
    );
  // A later step is given its parents' results, and an outside agent looks with tools that are not seen here.
  if (hasTriedWeb || run.inputs.parents.length > 0 || roles.find(run.role ?? "")?.runner !== "builtin") return;
  const looks = successfulCalls(messages).filter(({ toolName }) => !NO_LOOK.test(toolName));
  if (looks.every(({ input }) => JSON.stringify(input).includes(LAST_TIME)))
    throw new Error(
      "you have looked at nothing new, so there may be news. Look first. If you cannot, hand in without nothing_new, and say so.",
    );
}
