import { Refusal } from "../../src/base/refusal.ts";
import { mayManage, standingOf } from "../../src/board/permissions.ts";
import { dropExchange } from "../../src/board/planner/planning.ts";
import { getRequest } from "../../src/board/requests.ts";
import { getRound, roundHeading } from "../../src/board/review/rounds.ts";
import type { MessageContext } from "../../src/chat/context.ts";
import { checkNotGuest } from "../../src/chat/inbound/access.ts";
import type { Command } from "../../src/chat/language/command.ts";
import type { Ref } from "../../src/chat/language/parse.ts";
import { commandMeant } from "../../src/chat/language/parse.ts";
import type { Reading } from "../../src/chat/language/verdict-words.ts";
import type { Outgoing } from "../../src/chat/outbound/outbox.ts";
import { forgetAddressee } from "../../src/chat/outbound/outbox.ts";
import type { Asked } from "../../src/chat/situation/open-prompts.ts";
import { isNamed, quotedRound, reviewsWaitingHere } from "../../src/chat/situation/round-lookup.ts";
import { answersLostCard } from "../review/lost-cards.ts";
import type { PendingVerdict } from "../review/verdicts.ts";
import { approve, giveVerdict, keepAndAsk, reject } from "../review/verdicts.ts";
import type { Intent } from "./rules.ts";
import type { Situation } from "./situation.ts";
import { thinkingIn } from "./situation.ts";
import { hear, meaningOf, offer } from "./words.ts";

/** The one place where a message's meaning is acted on. */
export function perform(ctx: MessageContext, intent: Intent, situation: Situation, commands: Command[]): void {
  switch (intent.kind) {
    case "silence":
      break;
    case "command":
      if (!intent.command.isOpenToGuests) checkNotGuest(ctx.services, ctx.message);
      // The planner is not shown what it may have no part in.
      ctx.isOffTheRecord = intent.command.inWords === "never";
      intent.command.run(ctx, intent.args);
      break;
    case "unknown_command": {
      const meant = commandMeant(intent.word, commands);
      ctx.isOffTheRecord = true;
      throw new Refusal(meant ? "mistyped_command" : "unknown_command", { word: intent.word, meant: meant ?? "" });
    }
    case "verdict":
      giveVerdict(ctx, intent.reading);
      break;
    case "stray_verdict":
      askIfOurs(ctx, intent.reading);
      break;
    case "choice":
      if (!choose(ctx, intent.asked.row, intent.ref)) hear(ctx, situation);
      break;
    case "remark":
      remark(ctx, situation);
      break;
    case "ask_to_start": {
      const { ref, requestId } = intent.asked;
      ctx.answer("draft.start_now", { ref }, { purpose: "start_prompt", requestId, addressee: ctx.actor.id });
      break;
    }
    case "never_mind":
      withdrawWords(ctx, intent.asked);
      break;
    case "hint":
      hint(ctx, situation);
      break;
    case "words":
      hear(ctx, situation);
      break;
  }
}

/** A lone 通过 may be about anything, but a reviewer who meant ours should not wait in vain. */
function askIfOurs(ctx: MessageContext, { decision }: Reading): void {
  const { board, actor } = ctx;
  if (decision === "approve" && answersLostCard(ctx)) return;
  const round = reviewsWaitingHere(ctx).find(
    ({ state, requestId }) => state === "open" && standingOf(board, actor, getRequest(board, requestId)) === "reviewer",
  );
  if (round) ctx.answer("verdict.did_you_mean", { ref: roundHeading(board, round).ref });
}

/** False if the id is none of those that the person was asked to choose from. */
function choose(ctx: MessageContext, prompt: Outgoing, ref: Ref): boolean {
  const { reason, roundIds } = prompt.memo as PendingVerdict;
  const round = roundIds.map((id) => getRound(ctx.board, id)).find((one) => isNamed(ctx, one, ref));
  if (!round || prompt.addressee !== ctx.actor.id) return false;
  forgetAddressee(ctx.board, prompt);
  if (reason === undefined) approve(ctx, round);
  else reject(ctx, round, reason, ref);
  return true;
}

function remark(ctx: MessageContext, { isAddressed, quotes }: Situation): void {
  const round = quotedRound(ctx) ?? reviewsWaitingHere(ctx)[0];
  const isToUs = isAddressed || quotes === "us";
  if (round && (isToUs || (round.state === "open" && mayManage(ctx.board, ctx.actor, round.requestId))))
    keepAndAsk(ctx, round);
}

function withdrawWords(ctx: MessageContext, asked: Asked | undefined): void {
  const requestId = thinkingIn(ctx)?.requestId ?? (asked?.kind === "planner_question" ? asked.requestId : null);
  if (requestId !== null) dropExchange(ctx.board, ctx.actor, requestId, ctx.chatText.text("planner.dropped"));
  else if (asked?.kind === "reason" || asked?.kind === "choice" || asked?.kind === "start")
    forgetAddressee(ctx.board, asked.row);
  else if (asked) offer(ctx, ctx.chatText.text("planner.offer_cancel", { ref: asked.ref }), [`/cancel ${asked.ref}`]);
}

function hint(ctx: MessageContext, { carries, asked }: Situation): void {
  const { withheld } = ctx.message;
  const meanings = carries
    ? asked.flatMap((one) => (one.kind === "question" || one.kind === "assignment" ? (meaningOf(ctx, one) ?? []) : []))
    : [];
  if (withheld === "folder") ctx.answer("refusal.input_unsupported", { kind: "folder" });
  else if (meanings.length > 0) offer(ctx, ctx.chatText.text("chat.file_hint"), meanings);
  else if (ctx.isAddressed) ctx.answer(carries || withheld === "merge_forward" ? "chat.file_hint" : "chat.hint");
}
