import { Refusal } from "../../src/base/refusal.ts";
import { planRef } from "../../src/board/ids.ts";
import { askToRevise, continueExchange, dropExchange, recentPlanning } from "../../src/board/plans/planning.ts";
import { findPlan, getRequest, type Plan, planOf } from "../../src/board/requests.ts";
import { attachFile } from "../../src/board/tasks/attachments.ts";
import { findTask, getTask, isOpen, planningTasksOf, type Task, tasksOf } from "../../src/board/tasks/tasks.ts";
import { liveView } from "../../src/chat/cards/live.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import { type Named, parseCommand, type Ref, takeRef } from "../../src/chat/language/parse.ts";
import { isAssent, isCourtesy, isGoAhead, isNeverMind, type Reading } from "../../src/chat/language/verdict-words.ts";
import { retireView } from "../../src/chat/outbound/outbox.ts";
import { requestsInContext } from "../../src/chat/situation/subjects.ts";
import { start } from "../../src/verbs/plan.ts";
import { runLine } from "../commands/kanban.ts";
import { tellPlanner } from "../commands/plans.ts";
import { readOwnFiles } from "../inputs/inputs.ts";

/** A draft is revised by the same word as a tweak. */
export const REVISE: Named = { name: "revise", aliases: ["改", "修改", "改一下", "tweak"] };

/** How long the next thing that a person says is taken to go on from the planner's last card. */
const CONVERSATION_MS = 10 * 60_000;

interface StartMemo {
  asksToStart?: boolean;
}

/** A reply to the planner's card: its draft, its question or its answer. Returns whether it was one. */
export function answersPlanner(ctx: MessageContext, reading: Reading | undefined): boolean {
  if (revisesDraft(ctx)) return true;
  const { ref, rest } = takeRef(ctx.text);
  // `P1 再加一张海报`.
  const named = ctx.isAddressed && ref?.kind === "plan" && rest !== "" ? draftNamed(ctx, ref) : undefined;
  if (named) return answersDraft(ctx, named, rest, reading, true);
  const { requestId, isQuoted = false } = plannersCard(ctx) ?? {};
  if (requestId === undefined || ctx.text === "" || reading?.ref) return false;
  const draft = planOf(ctx.board, requestId);
  if (draft) return draft.status === "draft" && answersDraft(ctx, draft, ctx.text, reading, isQuoted);
  const last = tasksOf(ctx.board, requestId).length === 0 ? planningTasksOf(ctx.board, requestId).at(-1) : undefined;
  const isQuestion = last?.options.reply?.isQuestion === true;
  if (!last || (!isQuoted && (!isQuestion || (reading && reading.decision !== "unsure")))) return false;
  const isUnfinished = isQuestion || isOpen(last);
  if (isNeverMind(ctx.text)) {
    if (isUnfinished) dropExchange(ctx.board, ctx.actor, last, ctx.chatText.text("planner.dropped"));
  } else if (isQuestion || !isCourtesy(ctx.text)) {
    if (isUnfinished) goOn(ctx, last);
    else tellPlanner(ctx, ctx.text, last);
  }
  return true;
}

export function followsPlanner(ctx: MessageContext): boolean {
  const { board, chat, message } = ctx;
  const { requestId, isQuoted } = plannersCard(ctx) ?? {};
  if (requestId === undefined) return false;
  const isPlainlyNext = isQuoted || (ctx.isAddressed && (chat.isDirect || message.threadId !== null));
  if (tasksOf(board, requestId).length > 0) return isPlainlyNext && planOf(board, requestId)?.status === "draft";
  return planningTasksOf(board, requestId).at(-1)?.options.reply?.isQuestion === true;
}

function goOn(ctx: MessageContext, last: Task): void {
  // The question stays where it is, and what comes of the answer appears below it.
  if (!isOpen(last)) retireView(ctx.board, liveView(last.requestId));
  continueExchange(ctx.board, ctx.actor, last, ctx.spelled(ctx.text));
  attachOwnFiles(ctx, last.requestId);
}

function attachOwnFiles(ctx: MessageContext, requestId: number): void {
  for (const file of readOwnFiles(ctx)) attachFile(ctx.board, ctx.actor, { requestId }, file);
}

/** `改 P1 再加一张海报`. The id may be a step's, or left to the planner's last card. */
function revisesDraft(ctx: MessageContext): boolean {
  const parsed = parseCommand(ctx.text, [REVISE]);
  if (parsed.kind !== "command" || !(parsed.hasSlash || ctx.isAddressed)) return false;
  const { ref, rest } = takeRef(parsed.args);
  const draft = ref ? draftNamed(ctx, ref) : planOf(ctx.board, plannersCard(ctx)?.requestId ?? 0);
  if (draft?.status !== "draft") return false;
  if (rest === "") throw new Refusal("tweak_needs_words", { ref: planRef(draft.id) });
  // The planner knows a draft's steps by their titles.
  revise(ctx, draft, ref?.kind === "task" ? `[${getTask(ctx.board, ref.id).title}] ${rest}` : rest);
  return true;
}

function revise(ctx: MessageContext, draft: Plan, text: string): void {
  askToRevise(ctx.board, ctx.actor, draft.id, ctx.spelled(text));
  attachOwnFiles(ctx, draft.requestId);
}

function draftNamed({ board, chat }: MessageContext, { kind, id }: Ref): Plan | undefined {
  const plan = kind === "plan" ? findPlan(board, id) : planOf(board, findTask(board, id)?.requestId ?? 0);
  return plan?.status === "draft" && getRequest(board, plan.requestId).chatId === chat.id ? plan : undefined;
}

function plannersCard(ctx: MessageContext): { requestId: number; isQuoted: boolean } | undefined {
  const { board, chat, message, actor } = ctx;
  if (message.threadId !== null) return plannersCardInThread(ctx);
  const quotedId = ctx.quoted()?.requestId;
  if (quotedId) return { requestId: quotedId, isQuoted: true };
  if (message.quotedId !== null || !ctx.isAddressed) return undefined;
  const last = recentPlanning(board, chat.id, message.writtenAt - CONVERSATION_MS, 20).find(
    ({ createdBy, requestId }) => createdBy === actor.id && getRequest(board, requestId).threadId === null,
  );
  return last && { requestId: last.requestId, isQuoted: false };
}

/** Whoever asked goes on as in a conversation. Anyone else has to address the bot. */
function plannersCardInThread(ctx: MessageContext): { requestId: number; isQuoted: boolean } | undefined {
  const { board, actor } = ctx;
  const requestId = requestsInContext(ctx).findLast(
    (id) =>
      (planOf(board, id)?.status === "draft" || planningTasksOf(board, id).length > 0) &&
      (ctx.isAddressed || getRequest(board, id).requester === actor.id),
  );
  return requestId === undefined ? undefined : { requestId, isQuoted: false };
}

function answersDraft(
  ctx: MessageContext,
  draft: Plan,
  text: string,
  reading: Reading | undefined,
  isQuoted: boolean,
): boolean {
  const { message } = ctx;
  const [ref, requestId] = [planRef(draft.id), draft.requestId];
  // Unquoted, a verdict is for a review.
  if (!isQuoted && reading && reading.decision !== "unsure" && !(reading.decision === "approve" && reading.isCasual))
    return false;
  const isYes = isAssent(text) || reading?.decision === "approve";
  const quoted = message.threadId === null ? ctx.quoted() : undefined;
  const wasAsked = quoted?.requestId === requestId && (quoted.memo as StartMemo | null)?.asksToStart === true;
  if ((isGoAhead(text) && (isQuoted || ctx.isAddressed)) || (isYes && wasAsked)) runLine(ctx, start, ref);
  else if (isYes)
    ctx.answer("draft.start_now", { ref }, { requestId, memo: { asksToStart: true } satisfies StartMemo });
  else if (isNeverMind(text)) ctx.answer("draft.drop_it", { ref }, { requestId });
  else if (isCourtesy(text)) return true;
  // In a group's main flow, words that quote nothing may as well be a new request.
  else if (!isQuoted && !(ctx.isAddressed && (ctx.chat.isDirect || message.threadId !== null))) return false;
  else revise(ctx, draft, text);
  return true;
}
