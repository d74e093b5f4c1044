import type { ModelMessage } from "ai";
import { stepsOf } from "../../board/runs/steps.ts";
import { linkKey, linksIn } from "../../fetch/links.ts";
import { toolsCalled } from "../../models/conversation.ts";
import type { HandInContext } from "../tools/tool.ts";
import { hasSeenSource, peoplesWords, unreadSources } from "./sources.ts";

const WEB_TOOLS = ["web_search", "fetch_url"];

/** A broken search, or a watched page that no longer opens, would otherwise pass for a quiet week for good. */
export function checkHasLooked({ board, task, run }: HandInContext): void {
  const named = linksIn(peoplesWords(board, task).join("\n")).map(linkKey);
  const unread = unreadSources(board, task.id);
  const missed = unread.filter(({ url }) => named.includes(linkKey(url))).map(({ url }) => url);
  const called = toolsCalled(stepsOf<ModelMessage>(board, run.id).flatMap(({ messages }) => messages));
  const hasTriedWeb = unread.length > 0 || called.some((name) => WEB_TOOLS.includes(name));
  if (missed.length > 0 || (hasTriedWeb && !hasSeenSource(board, task.id)))
    throw new Error(
      `you could not read ${missed.join(", ") || "anything on the web"}, so there may be news. Hand in without nothing_new, and say what you could not check.`,
    );
}
