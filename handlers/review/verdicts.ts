import { Refusal } from "../../src/base/refusal.ts";
import { oneLine } from "../../src/base/text/shorten.ts";
import { mayManage, standingOf } from "../../src/board/permissions.ts";
import { getRequest } from "../../src/board/requests.ts";
import { type Round, roundHeading, versionsIn } from "../../src/board/review/rounds.ts";
import { approveRound, checkVerdict, rejectRound } from "../../src/board/review/verdicts.ts";
import { attachFile } from "../../src/board/tasks/attachments.ts";
import { addComment } from "../../src/board/tasks/comments.ts";
import type { ChatContext, MessageContext } from "../../src/chat/context.ts";
import type { Command } from "../../src/chat/language/command.ts";
import { type Ref, takeRef } from "../../src/chat/language/parse.ts";
import { type Reading, readApproval, readVerdict, takeRejected } from "../../src/chat/language/verdict-words.ts";
import { isAcknowledgement, isYes } from "../../src/chat/language/vocabulary.ts";
import { isUnshown, messagesOfRound } from "../../src/chat/outbound/outbox.ts";
import { hasSeenDelivery, roundsMeant, shownHere } from "../../src/chat/situation/round-lookup.ts";
import { bringsFiles, readOwnFiles } from "../inputs/inputs.ts";
import { readLinkedDocuments } from "../inputs/linked-documents.ts";
import { attachForTasks, namingFiles, withMaterial } from "../inputs/material.ts";
import { answersLostCard } from "./lost-cards.ts";
import { offerTweak } from "./offers.ts";
import { notesOnRedoing, stepsNamed } from "./steps-named.ts";

/** A verdict that waits for its writer to say which review they meant. */
export interface PendingVerdict {
  /** Unset for an approval. */
  reason?: string;
  roundIds: number[];
}

const CHOICES_SHOWN = 8;

export const approveCommand: Command = {
  name: "approve",
  aliases: ["通过"],
  guide: "ID: approves the version under review",
  inWords: "offer",
  withoutSlash: "never",
  isOpenToGuests: true,
  // The arguments have lost any leading 。, and `/通过。。。` is a hesitation.
  run: (ctx, args) => giveVerdict(ctx, readApproval(ctx.text.includes("。。") ? `${args}…` : args)),
};

export const rejectCommand: Command = {
  name: "reject",
  aliases: ["驳回"],
  guide: "ID REASON: has work that is under review or delivered done again from the start",
  inWords: "run",
  withoutSlash: "never",
  isOpenToGuests: true,
  run(ctx, args) {
    const { ref, rest } = takeRejected(ctx.text.match(/^\S*?(?:reject|[驳駁]回)(\s*[:：,，].*)$/is)?.[1] ?? args);
    giveVerdict(ctx, { decision: "reject", ref, reason: rest });
  },
};

/** A plain verdict that stands needs no answer: the cards change, and a delivery or a new version follows. */
export function giveVerdict(ctx: MessageContext, said: Reading): void {
  // A picture sent with 通过 may well be marked with what to change first.
  const isInDoubt = said.decision === "approve" && ctx.message.resources.length > 0 && !ctx.message.act;
  const reading: Reading = isInDoubt ? { decision: "unsure", ref: said.ref } : said;
  if (reading.decision === "approve" && !reading.ref && answersLostCard(ctx)) return;
  const rounds = roundsMeant(ctx, reading.decision === "reject" ? "reject" : "approve", reading.ref);
  const [round] = rounds;
  if (reading.decision === "approve" && rounds.some((meant) => answersLostCard(ctx, meant))) return;
  if (rounds.length > 1) askWhich(ctx, rounds, reading);
  else if (reading.decision === "approve") approve(ctx, round);
  else if (reading.decision === "reject") reject(ctx, round, ctx.spelled(reading.reason), reading.ref);
  else keepAndAsk(ctx, round);
}

export function approve(ctx: ChatContext, round: Round, comment?: string): void {
  checkVerdict(ctx.board, ctx.actor, round);
  const missing = shownHere(ctx, round, "review_file").some(
    (row) => row.state === "failed" || (row.state === "pending" && isUnshown(row)),
  );
  if (missing) throw new Refusal("review_incomplete", { ref: roundHeading(ctx.board, round).ref });
  approveRound(ctx.board, ctx.actor, round.id, comment);
}

/** Returns whether the work was sent back; without a reason, the person is asked for one instead. */
export function reject(ctx: MessageContext, round: Round, typed: string, ref?: Ref): boolean {
  const isAfterDelivery = hasSeenDelivery(ctx, round);
  checkVerdict(ctx.board, ctx.actor, round, isAfterDelivery);
  const { words, files } = withMaterial(ctx, typed);
  const { taskIds: named, reason } = stepsNamed(ctx, round, words, ref);
  const taskIds = named.length > 0 ? named : stepsAwaitingReason(ctx, round);
  const heading = roundHeading(ctx.board, round).ref;
  if (reason === "") {
    const about = {
      requestId: round.requestId,
      roundId: round.id,
      taskId: taskIds.length === 1 ? taskIds[0] : undefined,
    };
    const prompt = {
      ...about,
      purpose: "reason_prompt",
      addressee: ctx.actor.id,
      memo: { taskIds, by: ctx.actor.id },
    } as const;
    ctx.answer("verdict.ask_reason", { ref: heading }, prompt);
    return false;
  }
  const redone = rejectRound(ctx.board, ctx.actor, round.id, { reason, taskIds, isAfterDelivery });
  attachForTasks(ctx, redone, files);
  const notes = notesOnRedoing(ctx, redone);
  if (notes.length > 0)
    ctx.tell([ctx.chatText.text("review.rejected", { ref: heading }), ...notes].join("\n"), {
      requestId: round.requestId,
      roundId: round.id,
    });
  return true;
}

/** The steps that this person named in a rejection that had no reason yet. */
function stepsAwaitingReason({ board, actor }: ChatContext, round: Round): number[] {
  const memos = messagesOfRound(board, round.id, "reason_prompt").map(
    ({ memo }) => memo as { taskIds?: number[]; by?: string } | null,
  );
  return memos.findLast((memo) => memo?.by === actor.id)?.taskIds ?? [];
}

function askWhich(ctx: MessageContext, rounds: Round[], reading: Reading): void {
  const headings = rounds.slice(0, CHOICES_SHOWN).map((round) => roundHeading(ctx.board, round));
  const list = headings.map(({ ref, title }) => `${ref} ${oneLine(title, 30)}`).join("\n");
  const reason = reading.decision === "reject" ? ctx.spelled(reading.reason) : undefined;
  const memo: PendingVerdict = { reason, roundIds: rounds.map(({ id }) => id) };
  const params = { list, ref: headings[0]?.ref ?? "" };
  ctx.answer(`verdict.which_to_${reason === undefined ? "approve" : "reject"}`, params, {
    purpose: "which_prompt",
    addressee: ctx.actor.id,
    memo,
  });
}

/** Words that are no clear verdict are kept on the task, and whoever could decide is asked to. */
export function keepAndAsk(ctx: MessageContext, round: Round): void {
  const { board, actor } = ctx;
  const { requestId } = round;
  const sent = bringsFiles(ctx) ? readOwnFiles(ctx) : undefined;
  // A remark is worth keeping even if its link cannot be read.
  const files = sent ?? readLinkedDocuments(ctx, "", ctx.text);
  for (const file of files) attachFile(board, actor, { requestId }, file);
  const text = namingFiles([ctx.spelled(ctx.text)], files);
  for (const { taskId } of versionsIn(board, round.id)) addComment(board, actor, taskId, text);
  const mayJudge = standingOf(board, actor, getRequest(board, requestId)) !== "none";
  const isDelivered = round.state === "approved" && round.taskId === null;
  let key: "comment.kept" | "verdict.unsure" | "verdict.unsure_delivered" = "comment.kept";
  if (mayJudge && round.state === "open") key = "verdict.unsure";
  if (mayJudge && isDelivered) key = "verdict.unsure_delivered";
  const mayTweak = (round.state === "open" || isDelivered) && mayManage(board, actor, requestId);
  if (mayTweak && (sent || mayAskForChange(ctx.text)))
    offerTweak(ctx, round, sent || key === "comment.kept" ? "comment.kept_offer" : key, text, sent);
  else ctx.answer(key, { ref: roundHeading(board, round).ref }, { requestId, roundId: round.id });
}

/** 好的 and 通过？ name nothing to change. */
function mayAskForChange(text: string): boolean {
  return !isAcknowledgement(text) && !isYes(text) && (readVerdict(text) === undefined || takeRef(text).rest.length > 6);
}
