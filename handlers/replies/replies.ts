import { taskRef } from "../../src/board/ids.ts";
import { mayManage, standingOf } from "../../src/board/permissions.ts";
import { getRequest } from "../../src/board/requests.ts";
import { type Round, roundHeading, roundsHolding } from "../../src/board/review/rounds.ts";
import { unblockTask } from "../../src/board/tasks/blocks.ts";
import { findTask } from "../../src/board/tasks/tasks.ts";
import type { Turn } from "../../src/chat/context.ts";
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
export function onProse(turn: Turn): void {
  const reading = readVerdict(turn.text);
  const quotesUs = turn.message.threadId === null && turn.quoted()?.requestId;
  if (
    (turn.isAddressed && (isPlanSentence(turn) || managesSchedule(turn, turn.text))) ||
    ((turn.isAddressed || quotesUs) && handsOnReview(turn)) ||
    (turn.message.threadId !== null && isToColleague(turn)) ||
    answersPrompt(turn, reading) ||
    isToColleague(turn) ||
    ((turn.isAddressed || requestsInContext(turn).length > 0) && restoresVersion(turn, turn.text)) ||
    answersNamedQuestion(turn, reading) ||
    answersPlanner(turn, reading)
  )
    return;

  const isVerdict = reading !== undefined && reading.decision !== "unsure";
  if (turn.isAddressed || quotesUs) {
    if (isVerdict) giveVerdict(turn, reading);
    else remark(turn, reading);
  } else if (reading) overhear(turn, reading);
  else noticeFileInThread(turn);
}

/** In a thread a file can be neither quoted nor addressed to us, so one posted under an open review gets the offer. */
function noticeFileInThread(turn: Turn): void {
  const hasFile = turn.message.threadId !== null && turn.message.resources.some(({ type }) => type === "file");
  const round = hasFile ? reviewRepliedTo(turn) : undefined;
  if (round?.state === "open" && mayManage(turn.board, turn.actor, round.requestId)) keepAndAsk(turn, round);
}

/** With a review waiting as well, 改 is for the review. */
export function isAnswer(turn: Turn): boolean {
  return (followsQuestion(turn) || followsPlanner(turn)) && reviewsWaitingHere(turn).length === 0;
}

/** `T2 用红色`, while T2's agent waits for an answer. */
function answersNamedQuestion(turn: Turn, reading: Reading | undefined): boolean {
  const subject = turn.isAddressed ? taskNamedFirst(turn) : undefined;
  const { rest } = takeRef(turn.text);
  const isNoAnswer = rest === "" || isQuestion(turn) || isNeverMind(rest) || reading?.decision === "reject";
  if (subject?.task?.block?.kind !== "question" || isNoAnswer) return false;
  const { id, requestId } = subject.task;
  unblockTask(turn.board, turn.actor, id, withAttachments(turn, subject));
  turn.answer("task.retrying", { ref: taskRef(id) }, { requestId, taskId: id });
  return true;
}

/** `@周梅 你看看`, even under one of our cards. */
function isToColleague({ isAddressed, text }: Turn): boolean {
  return !isAddressed && /^@_user_\d+\s+\S/.test(text);
}

/** Said near our work but not to us. People also talk to each other, so only the plainest words decide anything. */
function overhear(turn: Turn, reading: Reading): void {
  const isFormal = reading.decision === "reject" || (reading.decision === "approve" && !reading.isCasual);
  if (isFormal && reading.decision === "approve" && answersLostCard(turn)) return;
  const isAboutOurWork = requestsInContext(turn).length > 0;
  const [round, another] = isFormal !== isAboutOurWork ? reviewsIMayJudge(turn) : [];
  if (isFormal && isAboutOurWork) giveVerdict(turn, reading);
  // A lone 通过 may be about anything, but a reviewer who meant ours should not wait in vain.
  else if (round && isFormal) turn.answer("verdict.did_you_mean", { ref: roundHeading(turn.board, round).ref });
  else if (round && !another) keepAndAsk(turn, round);
}

function reviewsIMayJudge(turn: Turn): Round[] {
  const { board, actor } = turn;
  return reviewsWaitingHere(turn).filter(
    (round) => round.state === "open" && standingOf(board, actor, getRequest(board, round.requestId)) === "reviewer",
  );
}

function remark(turn: Turn, reading: Reading | undefined): void {
  const named = taskNamedFirst(turn);
  const subject = named ?? subjectInContext(turn);
  const hasFiles = turn.message.resources.length > 0;
  const reviewed = hasFiles && !named ? reviewRepliedTo(turn) : undefined;
  if (reviewed) keepAndAsk(turn, reviewed);
  else if (hasFiles && subject) commentOn(turn, subject, withAttachments(turn, subject));
  else if (turn.text === "") hint(turn, hasFiles || turn.message.withheld === "merge_forward");
  else if (turn.isAddressed && isQuestion(turn) && turn.message.quotedId === null) tellPlanner(turn, turn.text);
  else if (reading?.ref) giveVerdict(turn, reading);
  else if (named?.task) keep(turn, named, roundsHolding(turn.board, named.task.id).at(-1));
  else
    keep(
      turn,
      subject,
      roundRemarkedOn(
        turn,
        Boolean(subject) ||
          ASKS_FOR_TWEAK.test(turn.text) ||
          isCourtesy(turn.text) ||
          (reading !== undefined && !isQuestion(turn)),
      ),
    );
}

function reviewRepliedTo(turn: Turn): Round | undefined {
  const round = roundRemarkedOn(turn, requestsInContext(turn).length > 0);
  return round?.state === "open" || round?.state === "approved" ? round : undefined;
}

function keep(turn: Turn, subject: Subject | undefined, round: Round | undefined): void {
  // 好的 on an open review may mean "approved" or "I'll look", so there it gets the question.
  if (isCourtesy(turn.text) && round?.state !== "open") return;
  if (round?.state === "open" || round?.state === "approved") keepAndAsk(turn, round);
  else if (subject) commentOn(turn, subject, turn.spelled(turn.text));
  else if (turn.isAddressed) tellPlanner(turn, turn.text);
}

/** `T2 怎么样了？` wants an answer, not to be filed as a comment. `T2 能改短一点吗` is a polite order. */
function isQuestion({ text }: Turn): boolean {
  const isOrder = /(?:能|能否|可以|可否)(?:再|帮忙|帮我)?[改加删换把去用]|\b(?:can|could) you (?!tell)/i.test(text);
  return /[?？吗呢]$|怎么样了?$|进[展度](?:如何|怎样)?$/.test(text) && takeRef(text).rest.length > 3 && !isOrder;
}

/** `T2 标题太长了`. */
function taskNamedFirst(turn: Turn): Subject | undefined {
  const { ref } = takeRef(turn.text);
  const task = ref?.kind === "task" && /^[tｔ]/i.test(turn.text) ? findTask(turn.board, ref.id) : undefined;
  return task?.chatId === turn.chat.id ? { requestId: task.requestId, task } : undefined;
}

function roundRemarkedOn(turn: Turn, isAboutWork: boolean): Round | undefined {
  const [waiting, another] = isAboutWork ? reviewsWaitingHere(turn) : [];
  return quotedRound(turn) ?? (another ? undefined : waiting);
}

function hint(turn: Turn, hasFiles: boolean): void {
  if (!turn.isAddressed) return;
  if (turn.message.withheld === "folder") turn.answer("refusal.input_unsupported", { kind: "folder" });
  else turn.answer(hasFiles ? "chat.file_hint" : "chat.hint");
}
