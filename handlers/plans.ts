import { attachFile, attachmentsOf } from "../src/board/attachments.ts";
import { holdOn } from "../src/board/holds.ts";
import { planRef } from "../src/board/ids.ts";
import { askPlanner, askToRevise, recentPlanning } from "../src/board/planning.ts";
import { getRequest, type Plan, planOf } from "../src/board/requests.ts";
import { planningTasksOf, type Task, tasksOf } from "../src/board/tasks.ts";
import { takeRef } from "../src/chat/parse.ts";
import type { Command } from "../src/chat/router.ts";
import { requestsInContext } from "../src/chat/subjects.ts";
import type { Turn } from "../src/chat/turn.ts";
import { isAssent, isCourtesy, isNeverMind, type Reading } from "../src/chat/verdict-words.ts";
import type { Verb } from "../src/kanban/verb.ts";
import { createPlanVerb, pause, resume, start } from "../src/plans/verbs.ts";
import { Refusal } from "../src/store/refusal.ts";
import { originOf, readInputs, readOwnFiles } from "./inputs.ts";
import { runLine } from "./kanban.ts";
import { takeReviewers } from "./work.ts";

/** How long the next thing that a person says is taken to go on from the planner's last card. */
const CONVERSATION_MS = 10 * 60_000;
const ASKS_FOR_PLAN = /^create a plan (?:for|to)\s+(?=\S)/i;
const ASKS_TO_RESUME = /^(?:resume the open plan|继续(?:未完成的|之前的)?计划)[\s.。!！]*$/i;

export const planCommand: Command = { name: "plan", aliases: ["计划"], run: plan };

export const planSteering: Command[] = [
  steering(start, ["开始", "开始吧", "开始执行", "启动"]),
  steering(pause, ["暂停"]),
  steering(resume, ["继续"]),
];

function plan(turn: Turn, args: string): void {
  if (args === "") throw new Refusal("empty_request", { command: "plan" });
  // A goal is free text, in which most dashes are not flags.
  if (/(?:--|—|–)pace\b/.test(args) && hasPlanner(turn)) runLine(turn, createPlanVerb, args);
  else tellPlanner(turn, args);
}

/** Takes its plan from the quoted card when none is named. */
function steering(verb: Verb, aliases: string[]): Command {
  return {
    name: verb.name,
    aliases,
    isDrastic: true,
    isOrdinaryWord: true,
    run(turn, args) {
      const [quoted, another] = takeRef(args).ref ? [] : plansInContext(turn);
      runLine(turn, verb, quoted && !another ? `${planRef(quoted.id)} ${args}` : args);
    },
  };
}

function plansInContext(turn: Turn): Plan[] {
  return requestsInContext(turn).flatMap((id) => planOf(turn.board, id) ?? []);
}

/** The two sentences that stand for commands. Returns whether it was one. */
export function isPlanSentence(turn: Turn): boolean {
  if (ASKS_FOR_PLAN.test(turn.text)) plan(turn, turn.text.replace(ASKS_FOR_PLAN, ""));
  else if (ASKS_TO_RESUME.test(turn.text)) runLine(turn, resume, "");
  else return false;
  return true;
}

/** Says what to set if no model would ever answer. */
function hasPlanner(turn: Turn): boolean {
  const hold = holdOn(turn.board, "planner");
  if (hold?.kind === "no_model" && hold.exceptApp !== turn.chat.appId) throw new Refusal("planner_needs_model");
  return true;
}

/** `continued` is the exchange that these words answer, whose files and reviewers they keep. */
export function tellPlanner(turn: Turn, words: string, continued?: Task): void {
  const { board, actor, voice } = turn;
  hasPlanner(turn);
  const { reviewers, text } = takeReviewers(turn, words);
  const { quotedText, files } = continued
    ? { quotedText: "", files: [...attachmentsOf(board, continued), ...readOwnFiles(turn)] }
    : readInputs(turn);
  const before = continued && `${continued.body || continued.title}\n\n> ${continued.options.reply?.text ?? ""}`;
  const whole = [before, text, quotedText && voice.text("task.quoted", { text: quotedText })]
    .filter(Boolean)
    .join("\n\n");
  const named = reviewers.length > 0 || !continued ? reviewers : getRequest(board, continued.requestId).reviewers;
  askPlanner(board, actor, whole, originOf(turn, named), files, continued?.options.pace);
}

/** A reply to the planner's card: its draft, its question or its answer. Returns whether it was one. */
export function answersPlanner(turn: Turn, reading: Reading | undefined): boolean {
  const { requestId, isQuoted } = plannersCard(turn) ?? {};
  if (requestId === undefined || turn.text === "" || reading?.ref) return false;
  const draft = planOf(turn.board, requestId);
  if (draft) return draft.status === "draft" && answersDraft(turn, draft, reading, isQuoted === true);
  const exchange =
    tasksOf(turn.board, requestId).length === 0 ? planningTasksOf(turn.board, requestId).at(-1) : undefined;
  const isQuestion = exchange?.options.reply?.isQuestion === true;
  if (!exchange || (!isQuoted && (!isQuestion || (reading && reading.decision !== "unsure")))) return false;
  if (!isNeverMind(turn.text) && (isQuestion || !isCourtesy(turn.text))) tellPlanner(turn, turn.text, exchange);
  return true;
}

function plannersCard(turn: Turn): { requestId: number; isQuoted: boolean } | undefined {
  const { board, chat, message, actor } = turn;
  const quotedId = message.threadId === null ? turn.quoted()?.requestId : undefined;
  if (quotedId) return { requestId: quotedId, isQuoted: true };
  if (message.threadId === null && (message.quotedId !== null || !turn.isAddressed)) return undefined;
  const since = message.threadId ? 0 : message.writtenAt - CONVERSATION_MS;
  const last = recentPlanning(board, chat.id, since, 20).find(
    ({ createdBy, requestId }) => createdBy === actor.id && getRequest(board, requestId).threadId === message.threadId,
  );
  return last && { requestId: last.requestId, isQuoted: false };
}

function answersDraft(turn: Turn, draft: Plan, reading: Reading | undefined, isQuoted: boolean): boolean {
  const { board, actor, message } = turn;
  const ref = planRef(draft.id);
  // Unquoted, a verdict is for a review.
  if (!isQuoted && reading && reading.decision !== "unsure" && !(reading.decision === "approve" && reading.isCasual))
    return false;
  if (isAssent(turn.text) || reading?.decision === "approve")
    turn.answer("draft.start_now", { ref }, { requestId: draft.requestId });
  else if (isNeverMind(turn.text)) turn.answer("draft.drop_it", { ref }, { requestId: draft.requestId });
  else if (isCourtesy(turn.text)) return true;
  // In a group's main flow, words that quote nothing may as well be a new request.
  else if (!isQuoted && !(turn.isAddressed && (turn.chat.isDirect || message.threadId !== null))) return false;
  else {
    askToRevise(board, actor, draft.id, turn.spelled(turn.text));
    for (const file of readOwnFiles(turn)) attachFile(board, actor, { requestId: draft.requestId }, file);
  }
  return true;
}
