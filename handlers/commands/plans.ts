import { Refusal } from "../../src/base/refusal.ts";
import { planRef } from "../../src/board/ids.ts";
import { askPlanner, exchangeOf } from "../../src/board/plans/planning.ts";
import { getRequest, type Plan, planOf } from "../../src/board/requests.ts";
import { holdOn } from "../../src/board/runs/holds.ts";
import { attachmentsOf } from "../../src/board/tasks/attachments.ts";
import type { Task } from "../../src/board/tasks/tasks.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import { checkNotGuest } from "../../src/chat/inbound/access.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { takeRef, trimSeparators } from "../../src/chat/language/parse.ts";
import { isGoAhead } from "../../src/chat/language/verdict-words.ts";
import { requestsInContext } from "../../src/chat/situation/subjects.ts";
import { readRecurrence } from "../../src/plans/pace.ts";
import { createPlanVerb, pause, resume, start } from "../../src/verbs/plan.ts";
import type { Verb } from "../../src/verbs/verb.ts";
import { originOf, readInputs, readOwnFiles } from "../inputs/inputs.ts";
import { REVIEWERS_IN_WORDS, runLine } from "./kanban.ts";
import { takeReviewers } from "./work.ts";

const ASKS_FOR_PLAN = /^create a plan (?:for|to)\s+(?=\S)/i;
const ASKS_TO_RESUME = /^(?:resume the open plan|继续(?:未完成的|之前的)?计划)[\s.。!！]*$/i;

export const planCommand: Command = { name: "plan", aliases: ["计划"], run: plan };

export const planSteering: Command[] = [
  steering(start, ["开始", "开始吧", "开始执行", "启动"]),
  steering(pause, ["暂停"]),
  steering(resume, ["继续"]),
];

function plan(ctx: MessageContext, args: string): void {
  if (args === "") throw new Refusal("empty_request", { command: "plan" });
  // A goal is free text, in which most dashes are not flags.
  if (/(?:--|—|–)pace\b/.test(args) && hasPlanner(ctx))
    runLine(ctx, createPlanVerb, withPaceLast(ctx, withReviewerFlag(args)));
  else tellPlanner(ctx, args);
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

/** Takes its plan from the quoted card when none is named. */
function steering(verb: Verb, aliases: string[]): Command {
  return {
    name: verb.name,
    aliases,
    isDrastic: true,
    isOrdinaryWord: true,
    run(ctx, args) {
      const isNamed = takeRef(args).ref !== undefined;
      const [quoted, another] = isNamed ? [] : plansInContext(ctx);
      if (!isNamed && !quoted && requestsInContext(ctx).length > 0)
        throw new Refusal("not_a_plan", { command: verb.name });
      runLine(ctx, verb, quoted && !another ? `${planRef(quoted.id)} ${args}` : args);
    },
  };
}

function plansInContext(ctx: MessageContext): Plan[] {
  return requestsInContext(ctx).flatMap((id) => planOf(ctx.board, id) ?? []);
}

/** The sentences that stand for commands. Returns whether it was one. */
export function isPlanSentence(ctx: MessageContext): boolean {
  const [, before, draft, after] = /^(.*?)\s*(p-?\d+)\s*(.*)$/i.exec(ctx.text.length > 80 ? "" : ctx.text) ?? [];
  const isGo = draft !== undefined && isGoAhead(`${before}${after}`);
  if (isGo || ASKS_TO_RESUME.test(ctx.text)) checkNotGuest(ctx.services, ctx.message);
  if (ASKS_FOR_PLAN.test(ctx.text)) plan(ctx, ctx.text.replace(ASKS_FOR_PLAN, ""));
  else if (ASKS_TO_RESUME.test(ctx.text)) runLine(ctx, resume, "");
  else if (isGo) runLine(ctx, start, draft);
  else return false;
  return true;
}

/** Says what to set if no model would ever answer. */
function hasPlanner(ctx: MessageContext): boolean {
  checkNotGuest(ctx.services, ctx.message);
  const hold = holdOn(ctx.board, "planner");
  if (hold?.kind === "no_model" && hold.exceptApp !== ctx.chat.appId) throw new Refusal("planner_needs_model");
  return true;
}

/** A new request. `continued` is a finished exchange that these words follow up, whose files and reviewers they keep. */
export function tellPlanner(ctx: MessageContext, words: string, continued?: Task): void {
  const { board, actor, chatText } = ctx;
  hasPlanner(ctx);
  const { reviewers, text } = takeReviewers(ctx, words);
  const { quotedText, files } = continued
    ? { quotedText: "", files: [...attachmentsOf(board, continued), ...readOwnFiles(ctx)] }
    : readInputs(ctx);
  const before = continued && exchangeOf(continued);
  const whole = [before, text, quotedText && chatText.text("task.quoted", { text: quotedText })]
    .filter(Boolean)
    .join("\n\n");
  const named = reviewers.length > 0 || !continued ? reviewers : getRequest(board, continued.requestId).reviewers;
  askPlanner(board, actor, whole, originOf(ctx, named), files, continued?.options.pace);
}
