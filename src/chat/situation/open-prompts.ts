import { hasSpokenSince } from "../../board/planner/conversation.ts";
import { lastSaidIn } from "../../board/planner/exchange.ts";
import type { Purpose } from "../cards/kinds.ts";
import type { MessageContext } from "../context.ts";
import type { Outgoing } from "../outbound/outbox.ts";
import { messagesOfRequests, promptsTo } from "../outbound/outbox.ts";
import type { Pending } from "./pending.ts";
import { pendingOn } from "./pending.ts";
import { exchangesInContext } from "./subjects.ts";

/** For this long, what a person says to the bot without quoting may be their answer to what it asked. */
export const PROMPT_WINDOW_MS = 10 * 60_000;
/** These wait whatever is said after them. Any other prompt is overtaken by the next. */
const LASTING: Purpose[] = ["question", "assignment", "plan_blocker", "live", "review"];

export interface Asked extends Pending {
  row: Outgoing;
  /** It is quoted, or the thread is its own. Otherwise it is merely recent. */
  isQuoted: boolean;
}

/** What the quoted message waits for. With no quote, what was asked of the speaker here, the latest first. */
export function promptsAwaiting(ctx: MessageContext): Asked[] {
  const { board, message } = ctx;
  const isInThread = message.threadId !== null;
  const rows = isInThread || message.quotedId === null ? promptsHere(ctx) : [ctx.quoted() ?? []].flat();
  const asked = rows.flatMap((row) => {
    const pending = pendingOn(board, row);
    return pending && !isLeftBehind(ctx, pending) ? { ...pending, row, isQuoted: message.quotedId !== null } : [];
  });
  // Anyone may answer by quoting, and in a thread an @ does for the quote.
  // Reviewers talk among themselves in a review's thread, so that asks nothing of them until they use the @.
  const isTheirs = ({ kind, people }: Asked): boolean => kind !== "review" && people.includes(message.senderId);
  return asked.filter((one) => !isInThread || ctx.isAddressed || isTheirs(one));
}

/**
 * Unquoted words are joined to the planner's question only if it is about the person's latest message. Its card stands
 * under the message that it is about, however late the question is written into it.
 */
function isLeftBehind({ board, message }: MessageContext, { kind, requestId }: Pending): boolean {
  const said = kind === "planner_question" && message.quotedId === null && lastSaidIn(board, requestId as number);
  return said ? hasSpokenSince(board, message.senderId, said) : false;
}

function promptsHere(ctx: MessageContext): Outgoing[] {
  const { board, chat, message } = ctx;
  if (message.threadId === null && !ctx.isAddressed) return [];
  const ofThread = message.threadId === null ? [] : messagesOfRequests(board, exchangesInContext(ctx), LASTING);
  const rows = [
    ...new Map([...promptsTo(board, chat.id, message.senderId), ...ofThread].map((row) => [row.id, row])).values(),
  ];
  if (rows.some(({ state }) => state === "pending")) ctx.awaitConfirmations();
  return rows
    .filter((row) => isInTime(ctx, row))
    .sort((a, b) => b.id - a.id)
    .filter(({ purpose }, at) => at === 0 || LASTING.includes(purpose));
}

function isInTime({ chat, message }: MessageContext, prompt: Outgoing): boolean {
  // A message that a thread was later opened on is stored with no thread.
  const isRoot = message.threadId !== null && prompt.messageId === message.quotedId;
  if (!prompt.shownAt || !(isRoot || prompt.threadId === message.threadId) || prompt.shownAt > message.writtenAt)
    return false;
  // In a thread or a direct chat an open question is plainly what comes next, however late.
  const waitsOn = LASTING.includes(prompt.purpose) && (chat.isDirect || message.threadId !== null);
  return waitsOn || message.writtenAt - prompt.shownAt < PROMPT_WINDOW_MS;
}
