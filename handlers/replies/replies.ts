import { taskRef } from "../../src/board/ids.ts";
import { mayManage, standingOf } from "../../src/board/permissions.ts";
import { getRequest } from "../../src/board/requests.ts";
import { type Round, roundHeading, roundsHolding } from "../../src/board/review/rounds.ts";
import { unblockTask } from "../../src/board/tasks/blocks.ts";
import { findTask } from "../../src/board/tasks/tasks.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import { takeRef } from "../../src/chat/language/parse.ts";
import { isCourtesy, isNeverMind, type Reading, readVerdict } from "../../src/chat/language/verdict-words.ts";
import { quotedRound, reviewsWaitingHere } from "../../src/chat/situation/round-lookup.ts";
import { requestsInContext, type Subject, subjectInContext } from "../../src/chat/situation/subjects.ts";
import { isPlanSentence, tellPlanner } from "../commands/plans.ts";
import { managesSchedule } from "../commands/schedules.ts";
import { handsOnReview } from "../commands/signing.ts";
import { commentOn, withAttachments } from "../commands/tasks.ts";
import { answersLostCard } from "../review/lost-cards.ts";
import { restoresVersion } from "../review/tweaks.ts";
import { giveVerdict, keepAndAsk } from "../review/verdicts.ts";
import { answersPlanner, followsPlanner } from "./planner-replies.ts";
import { answersPrompt, followsQuestion } from "./prompts.ts";

/** `改标题短一点` or `把封面换成蓝色`, and not `改天再说` or `改一下这份合同`. */
const ASKS_FOR_TWEAK =
  /^(?:请|帮我|再)?(?:(?:修?改一?下?|把)(?:标题|题目|开头|结尾|正文|摘要|封面|配图|语气|第.{1,2}段)|改[成短长])/;

/** Everything that is not a command: verdicts, answers, remarks on the work, and chatter. */
export function onProse(ctx: MessageContext): void {
  const reading = readVerdict(ctx.text);
  const quotesUs = ctx.message.threadId === null && ctx.quoted()?.requestId;
  if (
    (ctx.isAddressed && (isPlanSentence(ctx) || managesSchedule(ctx, ctx.text))) ||
    ((ctx.isAddressed || quotesUs) && handsOnReview(ctx)) ||
    (ctx.message.threadId !== null && isToColleague(ctx)) ||
    answersPrompt(ctx, reading) ||
    isToColleague(ctx) ||
    ((ctx.isAddressed || requestsInContext(ctx).length > 0) && restoresVersion(ctx, ctx.text)) ||
    answersNamedQuestion(ctx, reading) ||
    answersPlanner(ctx, reading)
  )
    return;

  const isVerdict = reading !== undefined && reading.decision !== "unsure";
  if (ctx.isAddressed || quotesUs) {
    if (isVerdict) giveVerdict(ctx, reading);
    else remark(ctx, reading);
  } else if (reading) overhear(ctx, reading);
  else noticeFileInThread(ctx);
}

/** In a thread a file can be neither quoted nor addressed to us, so one posted under an open review gets the offer. */
function noticeFileInThread(ctx: MessageContext): void {
  const hasFile = ctx.message.threadId !== null && ctx.message.resources.some(({ type }) => type === "file");
  const round = hasFile ? reviewRepliedTo(ctx) : undefined;
  if (round?.state === "open" && mayManage(ctx.board, ctx.actor, round.requestId)) keepAndAsk(ctx, round);
}

/** With a review waiting as well, 改 is for the review. */
export function isAnswer(ctx: MessageContext): boolean {
  return (followsQuestion(ctx) || followsPlanner(ctx)) && reviewsWaitingHere(ctx).length === 0;
}

/** `T2 用红色`, while T2's agent waits for an answer. */
function answersNamedQuestion(ctx: MessageContext, reading: Reading | undefined): boolean {
  const subject = ctx.isAddressed ? taskNamedFirst(ctx) : undefined;
  const { rest } = takeRef(ctx.text);
  const isNoAnswer = rest === "" || isQuestion(ctx) || isNeverMind(rest) || reading?.decision === "reject";
  if (subject?.task?.block?.kind !== "question" || isNoAnswer) return false;
  const { id, requestId } = subject.task;
  unblockTask(ctx.board, ctx.actor, id, withAttachments(ctx, subject));
  ctx.answer("task.retrying", { ref: taskRef(id) }, { requestId, taskId: id });
  return true;
}

/** `@周梅 你看看`, even under one of our cards. */
function isToColleague({ isAddressed, text }: MessageContext): boolean {
  return !isAddressed && /^@_user_\d+\s+\S/.test(text);
}

/** Said near our work but not to us. People also talk to each other, so only the plainest words decide anything. */
function overhear(ctx: MessageContext, reading: Reading): void {
  const isFormal = reading.decision === "reject" || (reading.decision === "approve" && !reading.isCasual);
  if (isFormal && reading.decision === "approve" && answersLostCard(ctx)) return;
  const isAboutOurWork = requestsInContext(ctx).length > 0;
  const [round, another] = isFormal !== isAboutOurWork ? reviewsIMayJudge(ctx) : [];
  if (isFormal && isAboutOurWork) giveVerdict(ctx, reading);
  // A lone 通过 may be about anything, but a reviewer who meant ours should not wait in vain.
  else if (round && isFormal) ctx.answer("verdict.did_you_mean", { ref: roundHeading(ctx.board, round).ref });
  else if (round && !another) keepAndAsk(ctx, round);
}

function reviewsIMayJudge(ctx: MessageContext): Round[] {
  const { board, actor } = ctx;
  return reviewsWaitingHere(ctx).filter(
    (round) => round.state === "open" && standingOf(board, actor, getRequest(board, round.requestId)) === "reviewer",
  );
}

function remark(ctx: MessageContext, reading: Reading | undefined): void {
  const named = taskNamedFirst(ctx);
  const subject = named ?? subjectInContext(ctx);
  const hasFiles = ctx.message.resources.length > 0;
  const reviewed = hasFiles && !named ? reviewRepliedTo(ctx) : undefined;
  if (reviewed) keepAndAsk(ctx, reviewed);
  else if (hasFiles && subject) commentOn(ctx, subject, withAttachments(ctx, subject));
  else if (ctx.text === "") hint(ctx, hasFiles || ctx.message.withheld === "merge_forward");
  else if (ctx.isAddressed && isQuestion(ctx) && ctx.message.quotedId === null) tellPlanner(ctx, ctx.text);
  else if (reading?.ref) giveVerdict(ctx, reading);
  else if (named?.task) keep(ctx, named, roundsHolding(ctx.board, named.task.id).at(-1));
  else
    keep(
      ctx,
      subject,
      roundRemarkedOn(
        ctx,
        Boolean(subject) ||
          ASKS_FOR_TWEAK.test(ctx.text) ||
          isCourtesy(ctx.text) ||
          (reading !== undefined && !isQuestion(ctx)),
      ),
    );
}

function reviewRepliedTo(ctx: MessageContext): Round | undefined {
  const round = roundRemarkedOn(ctx, requestsInContext(ctx).length > 0);
  return round?.state === "open" || round?.state === "approved" ? round : undefined;
}

function keep(ctx: MessageContext, subject: Subject | undefined, round: Round | undefined): void {
  // 好的 on an open review may mean "approved" or "I'll look", so there it gets the question.
  if (isCourtesy(ctx.text) && round?.state !== "open") return;
  if (round?.state === "open" || round?.state === "approved") keepAndAsk(ctx, round);
  else if (subject) commentOn(ctx, subject, ctx.spelled(ctx.text));
  else if (ctx.isAddressed) tellPlanner(ctx, ctx.text);
}

/** `T2 怎么样了？` wants an answer, not to be filed as a comment. `T2 能改短一点吗` is a polite order. */
function isQuestion({ text }: MessageContext): boolean {
  const isOrder = /(?:能|能否|可以|可否)(?:再|帮忙|帮我)?[改加删换把去用]|\b(?:can|could) you (?!tell)/i.test(text);
  return /[?？吗呢]$|怎么样了?$|进[展度](?:如何|怎样)?$/.test(text) && takeRef(text).rest.length > 3 && !isOrder;
}

/** `T2 标题太长了`. */
function taskNamedFirst(ctx: MessageContext): Subject | undefined {
  const { ref } = takeRef(ctx.text);
  const task = ref?.kind === "task" && /^[tｔ]/i.test(ctx.text) ? findTask(ctx.board, ref.id) : undefined;
  return task?.chatId === ctx.chat.id ? { requestId: task.requestId, task } : undefined;
}

function roundRemarkedOn(ctx: MessageContext, isAboutWork: boolean): Round | undefined {
  const [waiting, another] = isAboutWork ? reviewsWaitingHere(ctx) : [];
  return quotedRound(ctx) ?? (another ? undefined : waiting);
}

function hint(ctx: MessageContext, hasFiles: boolean): void {
  if (!ctx.isAddressed) return;
  if (ctx.message.withheld === "folder") ctx.answer("refusal.input_unsupported", { kind: "folder" });
  else ctx.answer(hasFiles ? "chat.file_hint" : "chat.hint");
}
