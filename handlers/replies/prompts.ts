import { Refusal } from "../../src/base/refusal.ts";
import { oneLine } from "../../src/base/text/shorten.ts";
import { taskRef } from "../../src/board/ids.ts";
import { getRequest, headingOf, planOf } from "../../src/board/requests.ts";
import { getRound, roundHeading } from "../../src/board/review/rounds.ts";
import { tasksBehind } from "../../src/board/review/verdicts.ts";
import { completeAsPerson } from "../../src/board/runs/manual-runs.ts";
import { acceptAsItIs, unblockTask } from "../../src/board/tasks/blocks.ts";
import { getTask, type Task } from "../../src/board/tasks/tasks.ts";
import type { Purpose } from "../../src/chat/cards/kinds.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { takeRef } from "../../src/chat/language/parse.ts";
import { isCourtesy, isHesitant, isNeverMind, type Reading } from "../../src/chat/language/verdict-words.ts";
import { isOpenBlocker } from "../../src/chat/notices/plans.ts";
import { isOpenTaskPrompt } from "../../src/chat/notices/task-prompts.ts";
import { forgetAddressee, type Outgoing } from "../../src/chat/outbound/outbox.ts";
import { promptsAwaiting } from "../../src/chat/situation/open-prompts.ts";
import { reviewsWaitingHere } from "../../src/chat/situation/round-lookup.ts";
import { personsWork } from "../../src/crew/hand-in/hand-in.ts";
import { resume } from "../../src/verbs/plan.ts";
import { runVerb } from "../commands/kanban.ts";
import { withAttachments } from "../commands/tasks.ts";
import { readOwnFiles } from "../inputs/inputs.ts";
import { approve, type PendingVerdict, reject } from "../review/verdicts.ts";

// Answers to what the bot has asked of a person.

interface Answer {
  ctx: MessageContext;
  prompt: Outgoing;
  /** Otherwise it is only the next thing that the person said, and must be read more warily. */
  isQuoted: boolean;
  text: string;
  reading: Reading | undefined;
}

/** Said by someone who has been given a task and has not done it. */
const PUTS_IT_OFF =
  /^(?:请?稍等|等一?[下等会]|我(?:先|来)?看[看一下]|正?在[做写弄]了)|(?:给你|发你|[做干]不了|没空|没时间)[吧啊哈。.!！~]*$|^(?:hold on|one (?:moment|sec)|on it|i['’]ll|i can['’]t)\b/i;
const LONGEST_EXCUSE = 30;

/** Each returns false when the message turns out to be something other than an answer. */
const READERS: Partial<Record<Purpose, (answer: Answer) => boolean>> = {
  reason_prompt: readReason,
  which_prompt: readChoice,
  question: readDecision,
  assignment: readWork,
  plan_blocker: readResolution,
};

export function answersPrompt(ctx: MessageContext, reading: Reading | undefined): boolean {
  const prompt = promptAnswered(ctx);
  const isQuoted = ctx.message.threadId === null && ctx.message.quotedId !== null;
  return Boolean(prompt && READERS[prompt.purpose]?.({ ctx, prompt, isQuoted, text: ctx.spelled(ctx.text), reading }));
}

/** A thread's root counts as quoted only while nothing below it asks for an answer, and not in other people's talk. */
function promptAnswered(ctx: MessageContext): Outgoing | undefined {
  const quoted = ctx.quoted();
  const isTalk = ctx.message.threadId !== null && !ctx.isAddressed && !isAskedOf(ctx, quoted);
  return promptsAwaiting(ctx)[0] ?? (isTalk ? undefined : quoted);
}

/** A plan's blocker has no addressee, and calls on the requester. */
function isAskedOf({ board, actor }: MessageContext, prompt: Outgoing | undefined): boolean {
  return actor.id === (prompt?.addressee ?? (prompt?.requestId && getRequest(board, prompt.requestId).requester));
}

export function followsQuestion(ctx: MessageContext): boolean {
  const [prompt] = promptsAwaiting(ctx);
  return prompt?.purpose === "question" && getTask(ctx.board, prompt.taskId ?? 0).block?.kind === "question";
}

/** Where nothing is quoted, a bare 继续 still answers a question or a blocker, unless it has a pause to lift. */
export function orAsAnswer(command: Command): Command {
  if (command.name !== "resume") return command;
  return {
    ...command,
    run(ctx, args) {
      const [prompt] = args === "" && /^\p{L}/u.test(ctx.text) ? promptsAwaiting(ctx) : [];
      const isPaused = planOf(ctx.board, prompt?.requestId ?? 0)?.status === "paused";
      const isAnswer = prompt?.purpose === "plan_blocker" || (prompt?.purpose === "question" && !isPaused);
      if (!isAnswer || !answersPrompt(ctx, undefined)) command.run(ctx, args);
    },
  };
}

function readReason({ ctx, prompt, isQuoted, text, reading }: Answer): boolean {
  const round = getRound(ctx.board, prompt.roundId ?? 0);
  // Unquoted words only ever send back a review that is still open, and only when said to the bot.
  if (!isQuoted && (round.state !== "open" || !ctx.isAddressed)) return false;
  if (isNeverMind(text)) {
    forgetAddressee(ctx.board, prompt);
    return true;
  }
  if (reading?.decision === "approve" || reading?.ref || isCourtesy(text) || text === "") return false;
  const reason = reading?.decision === "reject" ? ctx.spelled(reading.reason) : text;
  const isSentBack = reject(
    ctx,
    round,
    reason,
    prompt.taskId === null ? undefined : { kind: "task", id: prompt.taskId },
  );
  if (isSentBack && !isQuoted) {
    const params = { ref: roundHeading(ctx.board, round).ref, reason: oneLine(reason, 100) };
    ctx.answer("verdict.took_reason", params, { requestId: round.requestId });
  }
  return true;
}

/** `T2`, after "which one do you mean?". */
function readChoice({ ctx, prompt }: Answer): boolean {
  const { ref, rest } = takeRef(ctx.text);
  if (!ref || !/^[\p{P}\s]*$/u.test(rest) || /[?？]/.test(rest) || prompt.addressee !== ctx.actor.id) return false;
  const { reason, roundIds } = prompt.memo as PendingVerdict;
  const round = roundIds
    .map((id) => getRound(ctx.board, id))
    .find((choice) =>
      ref.kind === "plan"
        ? planOf(ctx.board, choice.requestId)?.id === ref.id
        : tasksBehind(ctx.board, choice).some(({ id }) => id === ref.id),
    );
  if (!round) return false;
  forgetAddressee(ctx.board, prompt);
  if (reason === undefined) approve(ctx, round);
  else reject(ctx, round, reason, ref);
  return true;
}

function readDecision(answer: Answer): boolean {
  const { ctx, prompt, isQuoted, text, reading } = answer;
  if (!isOpenTaskPrompt(ctx.board, prompt)) return false;
  const task = getTask(ctx.board, prompt.taskId ?? 0);
  const subject = { requestId: task.requestId, task };
  const ref = taskRef(task.id);
  if (task.block?.kind === "question") {
    if (!isQuoted && isForSomethingElse(answer, task)) return false;
    if (!isQuoted && text !== "") checkIsOnlyQuestion(ctx);
    const words = withAttachments(ctx, subject);
    if (words === "") return false;
    unblockTask(ctx.board, ctx.actor, task.id, words);
    // With no quote and no thread it may have been meant as a new request, so they see how it was taken.
    if (!isQuoted && ctx.message.threadId === null)
      ctx.answer("question.took_answer", { ref }, { requestId: task.requestId, taskId: task.id });
    return true;
  }
  const isItsThread = ctx.isAddressed && ctx.message.threadId !== null && !isForSomethingElse(answer, task);
  if (!(isQuoted || isItsThread) || text === "") return false;
  if (task.block?.kind === "rejections" && reading?.decision === "approve") acceptAsItIs(ctx.board, ctx.actor, task.id);
  else if (isCourtesy(text) || isNeverMind(text) || /[?？]$/.test(text))
    ctx.answer("question.which_way", { ref }, { requestId: task.requestId, taskId: task.id });
  else {
    unblockTask(ctx.board, ctx.actor, task.id, withAttachments(ctx, subject));
    ctx.answer("task.retrying", { ref }, { requestId: task.requestId, taskId: task.id });
  }
  return true;
}

/** Steps that run side by side ask side by side, and the answer must not simply go to the last of them. */
function checkIsOnlyQuestion(ctx: MessageContext): void {
  const asking = promptsAwaiting(ctx)
    .filter(({ purpose }) => purpose === "question")
    .map((row) => getTask(ctx.board, row.taskId ?? 0))
    .reverse();
  const lines = asking.flatMap(({ id, block }) =>
    block?.kind === "question" ? `${taskRef(id)} ${oneLine(block.text, 30)}` : [],
  );
  if (lines.length > 1)
    throw new Refusal("which_question", { list: lines.join("\n"), ref: taskRef(asking[0]?.id ?? 0) });
}

function isForSomethingElse({ ctx, reading }: Answer, task: Task): boolean {
  if (takeRef(ctx.text).ref || reading?.ref) return true;
  const [review] = reading && reading.decision !== "unsure" ? reviewsWaitingHere(ctx) : [];
  if (review && reading?.decision === "approve" && reading.isCasual) {
    throw new Refusal("answer_or_verdict", { task: taskRef(task.id), ref: roundHeading(ctx.board, review).ref });
  }
  return review !== undefined;
}

function readResolution({ ctx, prompt, isQuoted, text, reading }: Answer): boolean {
  const isVerdict = reading !== undefined && reading.decision !== "unsure";
  // In its thread, people also judge the plan's work.
  if (!isQuoted && isVerdict && (reading.ref || reviewsWaitingHere(ctx).length > 0)) return false;
  if (!isOpenBlocker(ctx.board, prompt) || text === "" || /^(收到|谢谢|thanks)/i.test(text) || isHesitant(text))
    return false;
  runVerb(ctx, resume, [`--answer=${text}`, headingOf(ctx.board, prompt.requestId ?? 0).ref], {
    requestId: prompt.requestId,
  });
  return true;
}

/** A person hands in their task as text or files. */
function readWork({ ctx, prompt, isQuoted, text, reading }: Answer): boolean {
  if (!isOpenTaskPrompt(ctx.board, prompt)) return false;
  const task = getTask(ctx.board, prompt.taskId ?? 0);
  const hasFiles = ctx.message.resources.length > 0;
  if (task.assignee !== `@${ctx.actor.id}` || !(isQuoted || hasFiles || (ctx.isAddressed && ctx.message.threadId)))
    return false;
  // 收到, 可以 and "when is it due?" are not the work.
  if (
    !hasFiles &&
    (text === "" ||
      /^(好的?|收到|行|嗯+|没问题|ok(ay)?|sure|got it|will do)([\s,，。.!！].{0,30})?$/i.test(text) ||
      isCourtesy(text) ||
      (text.length <= LONGEST_EXCUSE && PUTS_IT_OFF.test(text)) ||
      reading?.decision === "approve" ||
      /^.{0,40}[?？吗]$/.test(text))
  )
    return false;
  completeAsPerson(ctx.board, ctx.actor, task.id, personsWork(ctx.board, task, text, readOwnFiles(ctx)));
  return true;
}
