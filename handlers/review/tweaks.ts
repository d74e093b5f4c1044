import { Refusal } from "../../src/base/refusal.ts";
import { oneLine } from "../../src/base/text/shorten.ts";
import { planRef, taskRef } from "../../src/board/ids.ts";
import type { Plan } from "../../src/board/requests.ts";
import { findPlan, getRequest, headingOf, planOf } from "../../src/board/requests.ts";
import { type Round, roundHeading, seriesOf } from "../../src/board/review/rounds.ts";
import { restoreRound, tweakTask, tweakWork } from "../../src/board/review/tweaks.ts";
import { tasksBehind } from "../../src/board/review/verdicts.ts";
import { attachFile } from "../../src/board/tasks/attachments.ts";
import { findTask, getTask, isAbandoned, isHandedIn, tasksOf } from "../../src/board/tasks/tasks.ts";
import type { ChatContext, MessageContext } from "../../src/chat/context.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { normalise } from "../../src/chat/language/normalise.ts";
import { type Ref, takeRef } from "../../src/chat/language/parse.ts";
import { takeRejected } from "../../src/chat/language/verdict-words.ts";
import { promptsAwaiting } from "../../src/chat/situation/open-prompts.ts";
import { quotedRound, reviewsWaitingHere, roundsHere, roundsNamed } from "../../src/chat/situation/round-lookup.ts";
import {
  requestsInContext,
  type Subject,
  subjectInContext,
  subjectNamed,
  tasksIn,
} from "../../src/chat/situation/subjects.ts";
import { continueRequest, speechOf, tellPlanner, whyNoPlanner } from "../commands/planner.ts";
import { commentOn } from "../commands/tasks.ts";
import { ownWords, readOwnFiles } from "../inputs/inputs.ts";
import { attachForTasks, withMaterial } from "../inputs/material.ts";
import { notesOnRedoing, roleNamedFirst, stepsNamed } from "./steps-named.ts";

export const reviseCommand: Command = {
  name: "revise",
  aliases: ["改", "修改", "改一下", "tweak"],
  guide: "ID TEXT: changes a draft plan, or work under review or delivered, and leaves the rest as it is",
  inWords: "run",
  withoutSlash: "reply",
  isOpenToGuests: true,
  run: revise,
};

export const restoreCommand: Command = {
  name: "restore",
  aliases: [],
  guide: "ID v2: brings an earlier version back",
  inWords: "run",
  withoutSlash: "reply",
  isOpenToGuests: true,
  phrase: (text) => (versionIn(text) ? text : undefined),
  run: restore,
};

/** A tweak that quotes nothing may follow one that has just closed the review. */
const IN_A_ROW_MS = 30 * 60_000;
const CHOICES_SHOWN = 8;
const COLON_AFTER_COMMAND = /^[/／、]?\s*(?:修?改(?:一下)?|revise|tweak)\s*[:：]/i;

function revise(ctx: MessageContext, args: string): void {
  // Past a colon the words have begun, and P3 is a slide.
  const { ref, rest } = takeRejected(COLON_AFTER_COMMAND.test(ctx.text) ? `:${args}` : args);
  checkQuoteAgrees(ctx, ref);
  const draft = draftMeant(ctx, ref);
  if (draft) {
    reviseDraft(ctx, draft, rest, ref);
    return;
  }
  const round = workMeant(ctx, ref, "revise");
  if (round) {
    const { words, files } = withMaterial(ctx, ctx.spelled(rest));
    const taskIds = tweak(ctx, round, words, ref);
    attachForTasks(ctx, taskIds, files);
    // With nothing quoted, they should see which work it went to. A card that changes says so itself.
    if (round.state !== "open" || (!ref && !ctx.quoted()) || notesOnRedoing(ctx, taskIds).length > 0) {
      const answer = tweakAnswer(ctx, roundHeading(ctx.board, round).ref, taskIds);
      ctx.tell(answer, { requestId: round.requestId, roundId: round.id });
    }
    return;
  }
  const subject = ref ? subjectNamed(ctx, ref) : subjectInContext(ctx);
  if (subject) reviseEarly(ctx, subject, rest);
  else if (ctx.message.act || whyNoPlanner(ctx)) throw new Refusal("which_task", { command: "revise" });
  else tellPlanner(ctx, ctx.text);
}

/** The draft that is named, quoted, or was just shown to the speaker while no review waits. */
function draftMeant(ctx: MessageContext, ref: Ref | undefined): Plan | undefined {
  const { board, chat } = ctx;
  const named = ref && (ref.kind === "plan" ? findPlan(board, ref.id) : findTask(board, ref.id));
  const recent = (): (number | null)[] =>
    reviewsWaitingHere(ctx).length > 0 ? [] : promptsAwaiting(ctx).map(({ requestId }) => requestId);
  return (ref ? [named?.requestId] : [...requestsInContext(ctx), ...recent()])
    .flatMap((id) => (id && planOf(board, id)) || [])
    .find(({ status, requestId }) => status === "draft" && getRequest(board, requestId).chatId === chat.id);
}

function reviseDraft(ctx: MessageContext, draft: Plan, typed: string, ref: Ref | undefined): void {
  const words = ctx.spelled(typed) || ownWords(ctx);
  if (words === "") throw new Refusal("tweak_needs_words", { ref: planRef(draft.id) });
  // The planner knows a draft's steps by their titles.
  const text = ref?.kind === "task" ? `[${getTask(ctx.board, ref.id).title}] ${words}` : words;
  const speech = speechOf(ctx, text);
  // A change that the planner asked for has only to be drafted. Able to act, it could ask for it again.
  continueRequest(
    ctx,
    draft.requestId,
    ctx.message.act ? { ...speech, context: undefined } : speech,
    readOwnFiles(ctx),
  );
}

/** `改 P3 的图`, under a deck's card, is not meant for plan P3. */
function checkQuoteAgrees(ctx: MessageContext, ref: Ref | undefined): void {
  const { board } = ctx;
  const quoted = quotedRound(ctx);
  if (!ref || !quoted) return;
  const isSameWork =
    ref.kind === "plan"
      ? planOf(board, quoted.requestId)?.id === ref.id
      : [...tasksBehind(board, quoted), ...tasksOf(board, quoted.requestId)].some(({ id }) => id === ref.id);
  const named = ref.kind === "plan" ? planRef(ref.id) : taskRef(ref.id);
  if (!isSameWork) throw new Refusal("quote_and_tweak_differ", { quoted: roundHeading(board, quoted).ref, named });
}

/** Before there is a first version it is one more thing for the author to know, unless the author has handed in. */
function reviseEarly(ctx: MessageContext, subject: Subject, typed: string): void {
  const { words, files } = withMaterial(ctx, ctx.spelled(typed));
  const tasks = tasksIn(ctx, subject).filter((task) => !isAbandoned(task));
  const role = roleNamedFirst(ctx, words);
  const meant = subject.task ?? tasks.findLast(({ assignee }) => assignee === role);
  const ref = meant ? taskRef(meant.id) : headingOf(ctx.board, subject.requestId).ref;
  if (words === "") throw new Refusal("tweak_needs_words", { ref });
  for (const file of files) attachFile(ctx.board, ctx.actor, { requestId: subject.requestId }, file);
  if (meant && !meant.isTodo && isHandedIn(meant)) {
    tweakTask(ctx.board, ctx.actor, meant.id, words);
    ctx.tell(tweakAnswer(ctx, ref, [meant.id]), { requestId: meant.requestId, taskId: meant.id });
  } else commentOn(ctx, { ...subject, task: meant }, words);
}

/** The latest round of the work that a message is about, open or not. */
function workMeant(ctx: MessageContext, ref: Ref | undefined, command: string): Round | undefined {
  const { board, message } = ctx;
  const quoted = ref ? undefined : quotedRound(ctx);
  if (quoted) return seriesOf(board, quoted).at(-1);
  if (ref) {
    const { rounds } = roundsNamed(ctx, ref, "reject");
    // What others have since built on a task has reviews of its own, which are not the task's.
    const own = ref.kind === "task" ? findTask(board, ref.id)?.requestId : undefined;
    return rounds.findLast(({ requestId }) => requestId === own) ?? rounds.at(-1);
  }
  const { rounds, label } = roundsHere(ctx, message.writtenAt - IN_A_ROW_MS);
  if (label) return rounds.at(-1);
  const latest = [...new Map(rounds.map((round) => [round.requestId, round])).values()];
  const isRecent = ({ closedAt }: Round): boolean => closedAt === null || closedAt > message.writtenAt - IN_A_ROW_MS;
  const unsettled = latest.filter((round) => isRecent(round) && (round.state === "open" || round.state === "rejected"));
  const [only, ...others] = unsettled.length > 0 ? unsettled : latest.filter(isRecent);
  if (!only || others.length === 0) return only;
  const headings = [only, ...others].slice(0, CHOICES_SHOWN).map(({ requestId }) => headingOf(board, requestId));
  const list = headings.map((heading) => `${heading.ref} ${oneLine(heading.title, 30)}`).join("\n");
  throw new Refusal("which_work", { command, list, ref: headings[0]?.ref ?? "" });
}

/** Returns the tasks that are to make the change. */
export function tweak(ctx: ChatContext, round: Round, typed: string, ref?: Ref): number[] {
  const { taskIds, reason } = stepsNamed(ctx, round, typed, ref);
  return tweakWork(ctx.board, ctx.actor, round.id, reason, taskIds);
}

/** A task that waits for a person goes on waiting, and nobody should think that it is at work. */
export function tweakAnswer(ctx: ChatContext, ref: string, taskIds: number[]): string {
  const { board, chatText } = ctx;
  const blocked = taskIds.find((id) => getTask(board, id).block);
  return blocked
    ? chatText.text("comment.kept_still_blocked", { ref: taskRef(blocked) })
    : [chatText.text("tweak.taken", { ref }), ...notesOnRedoing(ctx, taskIds)].join("\n");
}

/** `用 v2`, `T3 还是用第 2 版吧`, `use v2`. */
function versionIn(typed: string): { number: number; ref?: Ref } | undefined {
  const before = takeRef(typed.length > 60 ? "" : typed);
  const [, inner, digits, han, tail] = RESTORES.exec(normalise(before.rest)) ?? [];
  if (tail === undefined) return undefined;
  const after = takeRef(inner ?? tail);
  if (!/^(?:[\s吧了。.,，!！~]|谢谢|thanks|please)*$/.test(inner ? tail : after.rest)) return undefined;
  return {
    number: digits ? Number(digits) : "一二三四五六七八九十".indexOf(han ?? "") + 1,
    ref: before.ref ?? after.ref,
  };
}

function restore(ctx: MessageContext, args: string): void {
  const { number, ref } = versionIn(args) ?? versionIn(`use ${args}`) ?? {};
  const round = number === undefined ? undefined : workMeant(ctx, ref, "restore");
  if (!round || number === undefined) throw new Refusal("restore_usage");
  const series = seriesOf(ctx.board, round);
  const wanted = series[number - 1];
  if (!wanted)
    throw new Refusal("no_such_version", {
      ref: roundHeading(ctx.board, round).ref,
      version: number,
      latest: series.length,
    });
  restoreRound(ctx.board, ctx.actor, wanted.id);
}

const RESTORES =
  /^(?:还是|就)?(?:用回?|换回|改回|恢复到?|回到|use|restore|(?:go )?back to|revert to)\s*([tp]-?\d+\s*的?)?\s*(?:(?:v|version|版本|第)\s*(\d{1,4})|第([一二三四五六七八九十]))\s*(?:个?版本?|稿)?(.*)$/;
