import { Refusal } from "../../src/base/refusal.ts";
import { planRef } from "../../src/board/ids.ts";
import { askToRevise, continueExchange, dropExchange, recentPlanning } from "../../src/board/plans/planning.ts";
import { findPlan, getRequest, type Plan, planOf } from "../../src/board/requests.ts";
import { attachFile } from "../../src/board/tasks/attachments.ts";
import { findTask, getTask, isOpen, planningTasksOf, type Task, tasksOf } from "../../src/board/tasks/tasks.ts";
import { liveView } from "../../src/chat/cards/live.ts";
import type { Turn } from "../../src/chat/context.ts";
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
export function answersPlanner(turn: Turn, reading: Reading | undefined): boolean {
  if (revisesDraft(turn)) return true;
  const { ref, rest } = takeRef(turn.text);
  // `P1 再加一张海报`.
  const named = turn.isAddressed && ref?.kind === "plan" && rest !== "" ? draftNamed(turn, ref) : undefined;
  if (named) return answersDraft(turn, named, rest, reading, true);
  const { requestId, isQuoted = false } = plannersCard(turn) ?? {};
  if (requestId === undefined || turn.text === "" || reading?.ref) return false;
  const draft = planOf(turn.board, requestId);
  if (draft) return draft.status === "draft" && answersDraft(turn, draft, turn.text, reading, isQuoted);
  const last = tasksOf(turn.board, requestId).length === 0 ? planningTasksOf(turn.board, requestId).at(-1) : undefined;
  const isQuestion = last?.options.reply?.isQuestion === true;
  if (!last || (!isQuoted && (!isQuestion || (reading && reading.decision !== "unsure")))) return false;
  const isUnfinished = isQuestion || isOpen(last);
  if (isNeverMind(turn.text)) {
    if (isUnfinished) dropExchange(turn.board, turn.actor, last, turn.voice.text("planner.dropped"));
  } else if (isQuestion || !isCourtesy(turn.text)) {
    if (isUnfinished) goOn(turn, last);
    else tellPlanner(turn, turn.text, last);
  }
  return true;
}

export function followsPlanner(turn: Turn): boolean {
  const { board, chat, message } = turn;
  const { requestId, isQuoted } = plannersCard(turn) ?? {};
  if (requestId === undefined) return false;
  const isPlainlyNext = isQuoted || (turn.isAddressed && (chat.isDirect || message.threadId !== null));
  if (tasksOf(board, requestId).length > 0) return isPlainlyNext && planOf(board, requestId)?.status === "draft";
  return planningTasksOf(board, requestId).at(-1)?.options.reply?.isQuestion === true;
}

function goOn(turn: Turn, last: Task): void {
  // The question stays where it is, and what comes of the answer appears below it.
  if (!isOpen(last)) retireView(turn.board, liveView(last.requestId));
  continueExchange(turn.board, turn.actor, last, turn.spelled(turn.text));
  attachOwnFiles(turn, last.requestId);
}

function attachOwnFiles(turn: Turn, requestId: number): void {
  for (const file of readOwnFiles(turn)) attachFile(turn.board, turn.actor, { requestId }, file);
}

/** `改 P1 再加一张海报`. The id may be a step's, or left to the planner's last card. */
function revisesDraft(turn: Turn): boolean {
  const parsed = parseCommand(turn.text, [REVISE]);
  if (parsed.kind !== "command" || !(parsed.hasSlash || turn.isAddressed)) return false;
  const { ref, rest } = takeRef(parsed.args);
  const draft = ref ? draftNamed(turn, ref) : planOf(turn.board, plannersCard(turn)?.requestId ?? 0);
  if (draft?.status !== "draft") return false;
  if (rest === "") throw new Refusal("tweak_needs_words", { ref: planRef(draft.id) });
  // The planner knows a draft's steps by their titles.
  revise(turn, draft, ref?.kind === "task" ? `[${getTask(turn.board, ref.id).title}] ${rest}` : rest);
  return true;
}

function revise(turn: Turn, draft: Plan, text: string): void {
  askToRevise(turn.board, turn.actor, draft.id, turn.spelled(text));
  attachOwnFiles(turn, draft.requestId);
}

function draftNamed({ board, chat }: Turn, { kind, id }: Ref): Plan | undefined {
  const plan = kind === "plan" ? findPlan(board, id) : planOf(board, findTask(board, id)?.requestId ?? 0);
  return plan?.status === "draft" && getRequest(board, plan.requestId).chatId === chat.id ? plan : undefined;
}

function plannersCard(turn: Turn): { requestId: number; isQuoted: boolean } | undefined {
  const { board, chat, message, actor } = turn;
  if (message.threadId !== null) return plannersCardInThread(turn);
  const quotedId = turn.quoted()?.requestId;
  if (quotedId) return { requestId: quotedId, isQuoted: true };
  if (message.quotedId !== null || !turn.isAddressed) return undefined;
  const last = recentPlanning(board, chat.id, message.writtenAt - CONVERSATION_MS, 20).find(
    ({ createdBy, requestId }) => createdBy === actor.id && getRequest(board, requestId).threadId === null,
  );
  return last && { requestId: last.requestId, isQuoted: false };
}

/** Whoever asked goes on as in a conversation. Anyone else has to address the bot. */
function plannersCardInThread(turn: Turn): { requestId: number; isQuoted: boolean } | undefined {
  const { board, actor } = turn;
  const requestId = requestsInContext(turn).findLast(
    (id) =>
      (planOf(board, id)?.status === "draft" || planningTasksOf(board, id).length > 0) &&
      (turn.isAddressed || getRequest(board, id).requester === actor.id),
  );
  return requestId === undefined ? undefined : { requestId, isQuoted: false };
}

function answersDraft(turn: Turn, draft: Plan, text: string, reading: Reading | undefined, isQuoted: boolean): boolean {
  const { message } = turn;
  const [ref, requestId] = [planRef(draft.id), draft.requestId];
  // Unquoted, a verdict is for a review.
  if (!isQuoted && reading && reading.decision !== "unsure" && !(reading.decision === "approve" && reading.isCasual))
    return false;
  const isYes = isAssent(text) || reading?.decision === "approve";
  const quoted = message.threadId === null ? turn.quoted() : undefined;
  const wasAsked = quoted?.requestId === requestId && (quoted.memo as StartMemo | null)?.asksToStart === true;
  if ((isGoAhead(text) && (isQuoted || turn.isAddressed)) || (isYes && wasAsked)) runLine(turn, start, ref);
  else if (isYes)
    turn.answer("draft.start_now", { ref }, { requestId, memo: { asksToStart: true } satisfies StartMemo });
  else if (isNeverMind(text)) turn.answer("draft.drop_it", { ref }, { requestId });
  else if (isCourtesy(text)) return true;
  // In a group's main flow, words that quote nothing may as well be a new request.
  else if (!isQuoted && !(turn.isAddressed && (turn.chat.isDirect || message.threadId !== null))) return false;
  else revise(turn, draft, text);
  return true;
}
