import { phraseOf } from "../../src/base/text/locale.ts";
import { taskRef } from "../../src/board/ids.ts";
import { mayManage } from "../../src/board/permissions.ts";
import type { Act } from "../../src/board/planner/acts.ts";
import { addAct } from "../../src/board/planner/acts.ts";
import type { SpeechContext } from "../../src/board/planner/conversation.ts";
import { askPlanner, closePlanning } from "../../src/board/planner/planning.ts";
import { headingOf, planOf } from "../../src/board/requests.ts";
import { getRound, roundHeading } from "../../src/board/review/rounds.ts";
import type { Task } from "../../src/board/tasks/tasks.ts";
import { hasWork } from "../../src/board/tasks/tasks.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import { isGuest } from "../../src/chat/inbound/access.ts";
import type { Asked } from "../../src/chat/situation/open-prompts.ts";
import type { Pending } from "../../src/chat/situation/pending.ts";
import { quotedRound, reviewsWaitingHere } from "../../src/chat/situation/round-lookup.ts";
import { requestsInContext, subjectInContext } from "../../src/chat/situation/subjects.ts";
import { continueRequest, whyNoPlanner, withQuote } from "../commands/planner.ts";
import { takeReviewers } from "../commands/work.ts";
import { originOf, readInputs, readOwnFiles } from "../inputs/inputs.ts";
import { namingFiles } from "../inputs/material.ts";
import { keepAndAsk } from "../review/verdicts.ts";
import type { Situation } from "./situation.ts";
import { thinkingIn } from "./situation.ts";

// Words that no rule is certain of go to the planner, with what they quoted and what they most likely mean.

/** The command that a reply to each kind of prompt usually stands for. */
const MEANINGS: Partial<Record<Pending["kind"], string>> = {
  review: "revise",
  draft: "revise",
  start: "revise",
  reason: "reject",
  question: "answer",
  blocker: "answer",
  failures: "retry",
  rejections: "retry",
  assignment: "submit",
};

const MOST_GUESSES = 3;

export function hear(ctx: MessageContext, situation: Situation): void {
  const { board, actor, chatText } = ctx;
  const lack = whyNoPlanner(ctx);
  const [first] = situation.asked;
  // With no model, a remark on a review is kept there, where one tap makes it a tweak.
  if (lack && first?.kind === "review") {
    keepAndAsk(ctx, getRound(board, first.row.roundId as number));
    return;
  }
  const context = contextOf(ctx, situation);
  const quoted = situation.asked.flatMap((one) => (one.isQuoted ? (meaningOf(ctx, one) ?? []) : []));
  const guesses = guessesOf(ctx, situation).filter((command) => !quoted.includes(command));
  if (lack && quoted.length + guesses.length === 0 && isGuest(ctx.services, ctx.message)) throw lack;
  const requestId = lack ? undefined : requestContinued(ctx, first);
  const task = requestId === undefined ? newRequest(ctx, context) : continued(ctx, requestId, context);
  addMeanings(ctx, task, "quote", quoted);
  addMeanings(
    ctx,
    task,
    lack ? "quote" : "guess",
    quoted.length + guesses.length > 0 ? guesses : [`/write ${ctx.text}`],
  );
  if (!lack) return;
  const { key, params } = phraseOf(lack);
  closePlanning(board, actor, task, "cancelled", { kind: "answer", text: chatText.text(key, params) });
}

/** Answers with buttons, and asks no model. */
export function offer(ctx: MessageContext, text: string, commands: string[]): void {
  const speech = { text: ctx.spelled(ctx.text) || "📎", threadId: ctx.message.threadId };
  const task = askPlanner(ctx.board, ctx.actor, speech, originOf(ctx), []);
  addMeanings(ctx, task, "quote", commands);
  closePlanning(ctx.board, ctx.actor, task, "done", { kind: "answer", text });
}

/** `undefined` where the prompt does not wait for this speaker. */
export function meaningOf({ board, actor, text }: MessageContext, asked: Asked): string | undefined {
  const { kind, people, requestId, row } = asked;
  const isTheirs =
    kind === "question" ||
    people.includes(actor.id) ||
    (kind !== "assignment" && requestId !== null && mayManage(board, actor, requestId));
  const ref = kind === "reason" && row.taskId ? taskRef(row.taskId) : asked.ref;
  return isTheirs && MEANINGS[kind] ? `/${MEANINGS[kind]} ${ref} ${text}`.trim() : undefined;
}

function guessesOf(ctx: MessageContext, { asked }: Situation): string[] {
  const { board, text } = ctx;
  const round = quotedRound(ctx);
  const rounds = round ? [round] : reviewsWaitingHere(ctx);
  const subject = rounds.length === 0 && asked.length === 0 ? subjectInContext(ctx) : undefined;
  return [
    ...asked.flatMap((one) => meaningOf(ctx, one) ?? []),
    ...(asked.some(({ kind }) => kind === "reason") ? [] : rounds).map(
      (one) => `/revise ${roundHeading(board, one).ref} ${text}`,
    ),
    ...(subject ? [`/comment ${headingOf(board, subject.requestId).ref} ${text}`] : []),
  ].slice(0, MOST_GUESSES);
}

function addMeanings(ctx: MessageContext, task: Task, origin: Act["origin"], commands: string[]): void {
  for (const text of commands)
    addAct(ctx.board, { taskId: task.id, origin, command: ctx.spelled(text), message: { ...ctx.message, text } });
}

/** An afterthought, the answer to the planner's question, and a change to the quoted draft stay in their request. */
function requestContinued(ctx: MessageContext, asked: Asked | undefined): number | undefined {
  const isOnDraft = (asked?.kind === "draft" || asked?.kind === "start") && asked.isQuoted;
  const id = thinkingIn(ctx)?.requestId ?? (isOnDraft || asked?.kind === "planner_question" ? asked.requestId : null);
  return id !== null && (!planOf(ctx.board, id) || mayManage(ctx.board, ctx.actor, id)) ? id : undefined;
}

function newRequest(ctx: MessageContext, context: SpeechContext): Task {
  const { quotedText, files } = readInputs(ctx, { isForPlanner: true });
  const text = withQuote(ctx, ctx.spelled(ctx.text) || namingFiles([], files), quotedText);
  const origin = originOf(ctx, takeReviewers(ctx, ctx.text).reviewers);
  return askPlanner(ctx.board, ctx.actor, { text, threadId: ctx.message.threadId, context }, origin, files);
}

function continued(ctx: MessageContext, requestId: number, context: SpeechContext): Task {
  const files = readOwnFiles(ctx);
  const speech = { text: namingFiles([ctx.spelled(ctx.text)], files), threadId: ctx.message.threadId, context };
  return continueRequest(ctx, requestId, speech, files);
}

function contextOf(ctx: MessageContext, { asked }: Situation): SpeechContext {
  const { board, message } = ctx;
  const row = ctx.quoted();
  const [requestId] = row?.requestId ? [row.requestId] : requestsInContext(ctx).slice(-1);
  const isWork = requestId !== undefined && hasWork(board, requestId);
  const ref = row?.taskId ? taskRef(row.taskId) : isWork ? headingOf(board, requestId).ref : undefined;
  return {
    message,
    quoted:
      row || isWork ? { purpose: row?.purpose ?? "request", ref, isThread: message.threadId !== null } : undefined,
    asked: asked.map(({ kind, ref: of, isQuoted }) => ({ kind, ref: of, isQuoted })),
  };
}
