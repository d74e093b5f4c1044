import { getRound } from "../../board/review/rounds.ts";
import type { Purpose } from "../cards/kinds.ts";
import type { MessageContext } from "../context.ts";
import { isOpenBlocker } from "../notices/plans.ts";
import { isOpenTaskPrompt } from "../notices/task-prompts.ts";
import { messagesOfRequests, type Outgoing, promptsTo } from "../outbound/outbox.ts";
import { requestsInContext } from "./subjects.ts";

/** How long the next thing that a person says to the bot, quoting nothing, counts as their answer. */
const PROMPT_WINDOW_MS = 10 * 60_000;
const CALLS: Purpose[] = ["question", "assignment", "plan_blocker"];

/** What a message that quotes nothing may be the answer to, the latest first. */
export function promptsAwaiting(ctx: MessageContext): Outgoing[] {
  const { board, chat, message } = ctx;
  if (message.threadId === null && (message.quotedId !== null || !ctx.isAddressed)) return [];
  const own = promptsTo(board, chat.id, message.senderId);
  const asked = [...new Map([...own, ...callsInThread(ctx)].map((row) => [row.id, row])).values()];
  if (asked.some(({ state }) => state === "pending")) ctx.awaitConfirmations();
  const here = asked.filter((row) => isInTime(ctx, row)).sort((a, b) => b.id - a.id);
  // A call stays open whatever came after it. A passing question is overtaken by the next.
  return here.filter((row, at) => (isCall(row) ? isStillOpen(ctx, row) : at === 0 && isStillOpen(ctx, row)));
}

/** Anyone may answer a call by quoting it, and in its thread an @ does for the quote. */
function callsInThread(ctx: MessageContext): Outgoing[] {
  const { board, actor, message } = ctx;
  if (message.threadId === null) return [];
  return messagesOfRequests(board, requestsInContext(ctx), CALLS).filter(
    ({ purpose, addressee }) => addressee === actor.id || (ctx.isAddressed && purpose !== "assignment"),
  );
}

function isCall({ purpose }: Outgoing): boolean {
  return CALLS.includes(purpose);
}

function isStillOpen({ board }: MessageContext, row: Outgoing): boolean {
  if (row.purpose === "plan_blocker") return isOpenBlocker(board, row);
  if (row.purpose === "reason_prompt") return getRound(board, row.roundId ?? 0).state === "open";
  return !isCall(row) || isOpenTaskPrompt(board, row);
}

function isInTime({ chat, message }: MessageContext, prompt: Outgoing): boolean {
  // A message that a thread was later opened on is stored with no thread.
  const isRoot = message.threadId !== null && prompt.messageId === message.quotedId;
  if (!prompt.shownAt || !(isRoot || prompt.threadId === message.threadId) || prompt.shownAt > message.writtenAt)
    return false;
  // In a thread or a direct chat an open question is plainly what comes next, however late.
  const waitsOn = isCall(prompt) && (chat.isDirect || message.threadId !== null);
  return waitsOn || message.writtenAt - prompt.shownAt < PROMPT_WINDOW_MS;
}
