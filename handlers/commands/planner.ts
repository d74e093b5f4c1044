import { Refusal } from "../../src/base/refusal.ts";
import { PLANNER } from "../../src/board/board.ts";
import { findAct } from "../../src/board/planner/acts.ts";
import { saidIn, setAside } from "../../src/board/planner/conversation.ts";
import { awaitedOf } from "../../src/board/planner/exchange.ts";
import type { Speech } from "../../src/board/planner/planning.ts";
import { askPlanner, continueExchange } from "../../src/board/planner/planning.ts";
import { holdOn } from "../../src/board/runs/holds.ts";
import { attachFile } from "../../src/board/tasks/attachments.ts";
import type { Task } from "../../src/board/tasks/tasks.ts";
import { liveView } from "../../src/chat/cards/live.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import { isGuest } from "../../src/chat/inbound/access.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { trimSeparators } from "../../src/chat/language/parse.ts";
import type { Message } from "../../src/chat/message.ts";
import { retireView } from "../../src/chat/outbound/outbox.ts";
import { readRecurrence } from "../../src/plans/pace.ts";
import type { StoredFile } from "../../src/store/files.ts";
import { createPlanVerb } from "../../src/verbs/plan.ts";
import { originOf, readInputs } from "../inputs/inputs.ts";
import { runLine } from "../verbs.ts";
import { REVIEWERS_IN_WORDS, takeReviewers } from "./work.ts";

export const planCommand: Command = {
  name: "plan",
  aliases: ["计划"],
  guide: "TEXT: starts a separate request. Only for a message that is no part of the request or draft in your brief",
  inWords: "run",
  phrase: (text) => /^create a plan (?:for|to)\s+(\S.*)$/is.exec(text)?.[1],
  run: plan,
};

function plan(ctx: MessageContext, args: string): void {
  if (args === "") throw new Refusal("empty_request", { command: "plan" });
  const lack = whyNoPlanner(ctx);
  if (lack) throw lack;
  const act = ctx.message.act && findAct(ctx.board, ctx.message.act.id);
  // Words are set apart once, or a planner could hand them to itself for ever.
  if (act && (saidIn(ctx.board, act.taskId)?.context?.message as Message | undefined)?.act)
    throw new Refusal("already_a_request");
  if (act) setAside(ctx.board, act.taskId);

  // A goal is free text, in which most dashes are not flags.
  if (/(?:--|—|–)pace\b/.test(args)) runLine(ctx, createPlanVerb, withPaceLast(ctx, withReviewerFlag(args)));
  else tellPlanner(ctx, args);
}

/** Makes a new request of the words. */
export function tellPlanner(ctx: MessageContext, words: string): void {
  const { reviewers, text } = takeReviewers(ctx, words);
  const { quotedText, files } = readInputs(ctx, { isForPlanner: true });
  askPlanner(ctx.board, ctx.actor, speechOf(ctx, withQuote(ctx, text, quotedText)), originOf(ctx, reviewers), files);
}

/** The planner can act only on what a person has just said, so not on a schedule's words. */
export function speechOf({ message }: MessageContext, text: string): Speech {
  return { text, threadId: message.threadId, context: message.scheduleId ? undefined : { message } };
}

export function withQuote({ chatText }: MessageContext, text: string, quotedText: string): string {
  return [text, quotedText && chatText.text("task.quoted", { text: quotedText })].filter(Boolean).join("\n\n");
}

export function continueRequest(ctx: MessageContext, requestId: number, speech: Speech, files: StoredFile[]): Task {
  const { board, actor } = ctx;
  // The planner's question stays where it is, and what comes of the answer appears below it.
  if (awaitedOf(board, requestId) === "question") retireView(board, liveView(requestId));
  for (const file of files) attachFile(board, actor, { requestId }, file);
  return continueExchange(board, actor, requestId, speech);
}

export function whyNoPlanner({ board, chat, services, message }: MessageContext): Refusal | undefined {
  if (isGuest(services, message)) return new Refusal("review_only");
  const hold = holdOn(board, PLANNER);
  return hold?.kind === "no_model" && hold.exceptApp !== chat.appId ? new Refusal("planner_needs_model") : undefined;
}

/** `请 @a 审核` may end the goal or the whole line. */
function withReviewerFlag(args: string): string {
  return args
    .split(/(?=(?:--|—|–)pace\b)/)
    .map((part) => part.replace(REVIEWERS_IN_WORDS, (words) => ` --reviewer ${words.match(/@_user_\d+/g)?.join(" ")} `))
    .join("");
}

/** Put first, the flag's words would run on into the goal. */
function withPaceLast(ctx: MessageContext, args: string): string {
  const [, after] = /^(?:--|—|–)pace[\s=]+([^"'“‘「].*)$/s.exec(args) ?? [];
  if (!after) return args;
  const { phrase, rest } = readRecurrence(ctx.services, after);
  if (trimSeparators(rest) === "") throw new Refusal("empty_request", { command: "plan" });
  return `${trimSeparators(rest)} --pace ${phrase}`;
}
