import { Refusal } from "../../base/refusal.ts";
import { taskRef } from "../../board/ids.ts";
import { headingOf, planOf } from "../../board/requests.ts";
import { findDelivery } from "../../board/review/deliveries.ts";
import {
  getRound,
  ROUND_CHAT,
  type Round,
  roundHeading,
  roundsHolding,
  roundsOf,
  roundsOpenSince,
} from "../../board/review/rounds.ts";
import { tasksBehind } from "../../board/review/verdicts.ts";
import { descendantsOf } from "../../board/tasks/graph.ts";
import type { Purpose } from "../cards/kinds.ts";
import type { ChatContext, MessageContext } from "../context.ts";
import { heldMessages } from "../inbound/inbox.ts";
import type { Ref } from "../language/parse.ts";
import { messagesOfRequests, messagesOfRound, type Outgoing } from "../outbound/outbox.ts";
import { requestsInContext, subjectNamed } from "./subjects.ts";

// Which round a verdict means. It is always one that the person could see when they wrote,
// because a message can reach us minutes or hours later, when a newer version is waiting.

const PRIVATE_CARDS_KNOWN = 200;

/** One round, or the several that the person must choose from. */
export function roundsMeant(ctx: MessageContext, decision: "approve" | "reject", ref?: Ref): [Round, ...Round[]] {
  const { board } = ctx;
  // Of two verdicts the first wins, even if it is still waiting for its screenshot.
  if (heldMessages(board, ctx.chat.id).length > 0) ctx.know({ kind: "turn" });
  const quoted = quotedRound(ctx);
  if (quoted && !ref) return [quoted];
  const { rounds, label } = ref ? roundsNamed(ctx, ref, decision) : roundsInSight(ctx);
  if (quoted && rounds.some(({ id }) => id === quoted.id)) return [quoted];
  if (quoted?.state === "open")
    throw new Refusal("quote_and_id_differ", { quoted: roundHeading(board, quoted).ref, named: label ?? "" });

  ctx.awaitConfirmations(["review", "delivery"]);
  const seen = rounds.filter((round) => couldSee(ctx, round, decision));
  const [waiting, ...others] = waitingAmong(ctx, seen);
  // With nothing waiting, one request's last round still has a story to tell, or a delivery to reopen.
  const round = waiting ?? (label ? seen.at(-1) : undefined);
  if (round) return [round, ...others];
  const unseen = rounds.findLast(({ state }) => state === "open");
  if (!unseen) throw label ? new Refusal("not_up_for_review", { ref: label }) : noneMeant(ctx);
  const isUnsendable = messagesOfRound(board, unseen.id, "review")[0]?.state === "failed";
  const details = { ref: roundHeading(board, unseen).ref, version: unseen.number };
  throw new Refusal(isUnsendable ? "review_incomplete" : "verdict_before_card", details);
}

/** Under a colleague's remark, or in another thread, a verdict finds no review even though one waits in the chat. */
function noneMeant({ board, chat }: MessageContext): Refusal {
  const open = roundsOpenSince(board, chat.id, board.now()).findLast(({ state }) => state === "open");
  return open
    ? new Refusal("verdict_elsewhere", { ref: roundHeading(board, open).ref })
    : new Refusal("no_review_waiting");
}

/** The reviews that were waiting in this thread, or else in this chat, when the message was written. */
export function reviewsWaitingHere(ctx: MessageContext): Round[] {
  const seen = roundsInSight(ctx).rounds.filter((round) => couldSee(ctx, round, "approve"));
  return waitingAmong(ctx, seen);
}

/** In a thread on a round's message, it is the last version shown there, and none if other work was shown too. */
export function quotedRound(ctx: MessageContext): Round | undefined {
  const [only, another] = roundsUnderQuote(ctx);
  return another ? undefined : only;
}

/**
 * The quoted round. Every message of a thread quotes its root, so there the reviews that had appeared below the root
 * count too: the last version of each work.
 */
function roundsUnderQuote(ctx: MessageContext): Round[] {
  const { board, message } = ctx;
  const roundId = ctx.quoted()?.roundId;
  if (!roundId) return [];
  const root = getRound(board, roundId);
  if (message.threadId === null) return [root];
  ctx.awaitConfirmations(["review"]);
  const below = messagesOfRequests(board, [root.requestId, ...requestsInContext(ctx)], ["review"])
    .filter((row) => wasShownInThread(ctx, row))
    .map((row) => getRound(board, row.roundId ?? 0));
  return lastOfEachWork([root, ...below].sort((a, b) => a.id - b.id));
}

/** Whether it was in the message's thread by the time that the message was written. */
export function wasShownInThread({ message }: MessageContext, { threadId, shownAt }: Outgoing): boolean {
  return threadId !== null && threadId === message.threadId && shownAt !== null && shownAt <= message.writtenAt;
}

/** What a verdict that names nothing can mean. */
function roundsInSight(ctx: MessageContext): Candidates {
  const rounds = roundsUnderQuote(ctx);
  return rounds.length > 1 ? { rounds } : roundsHere(ctx);
}

export function hasSeenDelivery(ctx: MessageContext, round: Round): boolean {
  const quoted = ctx.quoted();
  if (quoted?.purpose === "delivery" && quoted.roundId === round.id) return true;
  if (findDelivery(ctx.board, round.id)?.state === "failed") return true;
  if (round.state === "approved") ctx.awaitConfirmations(["delivery"]);
  const shownAt = messagesOfRound(ctx.board, round.id, "delivery")[0]?.shownAt;
  return typeof shownAt === "number" && shownAt <= ctx.message.writtenAt;
}

/** `label` is set when the rounds are all of one request. */
interface Candidates {
  rounds: Round[];
  label?: string;
}

export function roundsNamed(ctx: MessageContext, ref: Ref, decision: "approve" | "reject"): Candidates {
  const { board } = ctx;
  const guest = roundsShownPrivately(ctx).filter((round) => isNamed(ctx, round, ref));
  if (guest[0]) return { rounds: guest, label: roundHeading(board, guest[0]).ref };
  const { requestId, task } = subjectNamed(ctx, ref);
  if (!task) return { rounds: roundsOf(board, requestId), label: headingOf(board, requestId).ref };
  // A rejection may name a task upstream of the work in review; an approval must name that work itself.
  const judged = decision === "reject" ? [task, ...descendantsOf(board, [task.id])] : [task];
  const rounds = new Map(judged.flatMap(({ id }) => roundsHolding(board, id)).map((round) => [round.id, round]));
  const all = [...rounds.values()].sort((a, b) => a.id - b.id);
  // What others have since built on a task has reviews of its own, which are the task's only when one is quoted.
  const own = all.filter((round) => round.requestId === task.requestId);
  const isQuoted = all.some(({ id }) => id === ctx.quoted()?.roundId);
  return { rounds: own.length > 0 && !isQuoted ? own : all, label: taskRef(task.id) };
}

/** Other chats' rounds whose cards came to this direct chat lately. They are all that it knows of those chats. */
export function roundsShownPrivately({ board, chat }: ChatContext): Round[] {
  const sql = `SELECT DISTINCT round_id FROM (
    SELECT round_id FROM outbox INDEXED BY outbox_reviews WHERE chat_id = ? AND purpose = 'review' ORDER BY id DESC LIMIT ?
  ) WHERE ${ROUND_CHAT} <> ? ORDER BY round_id`;
  const ids = chat.isDirect ? board.store.values<number>(sql, chat.id, PRIVATE_CARDS_KNOWN, chat.id) : [];
  return ids.map((id) => getRound(board, id));
}

export function isNamed({ board }: ChatContext, round: Round, { kind, id }: Ref): boolean {
  return kind === "plan"
    ? planOf(board, round.requestId)?.id === id
    : tasksBehind(board, round).some((task) => task.id === id);
}

/** This chat's copies of a round's messages. */
export function shownHere({ board, chat, actor }: ChatContext, round: Round, purpose: Purpose): Outgoing[] {
  const isHere = ({ chatId }: Outgoing): boolean => chatId === chat.id || (chat.isDirect && chatId === actor.id);
  return messagesOfRound(board, round.id, purpose).filter((row) => isHere(row) && row.state !== "void");
}

export function roundsHere(ctx: MessageContext, openSince: number = ctx.message.writtenAt): Candidates {
  const { board, chat, message } = ctx;
  const [first, ...others] = requestsInContext(ctx);
  if (first !== undefined) {
    const rounds = [first, ...others].flatMap((requestId) => roundsOf(board, requestId));
    return { rounds, label: others.length === 0 ? headingOf(board, first).ref : undefined };
  }
  // Any other message or thread may well be about something else.
  const isElsewhere = message.quotedId !== null && ctx.quoted()?.purpose !== "which_prompt";
  return { rounds: isElsewhere ? [] : [...roundsOpenSince(board, chat.id, openSince), ...roundsShownPrivately(ctx)] };
}

function couldSee(ctx: MessageContext, round: Round, decision: "approve" | "reject"): boolean {
  const first = (purpose: "review" | "delivery"): Outgoing | undefined => shownHere(ctx, round, purpose)[0];
  const row = first("review") ?? first("delivery");
  // Work that Feishu refuses to show cannot be approved, but it can be sent back.
  if (row?.state === "failed") return decision === "reject";
  return typeof row?.shownAt === "number" && row.shownAt <= ctx.message.writtenAt;
}

/** Our clock and Feishu's may differ enough for two versions of one work to overlap; the later one counts. */
function waitingAmong(ctx: MessageContext, rounds: Round[]): Round[] {
  return lastOfEachWork(rounds.filter(({ closedAt }) => closedAt === null || closedAt > ctx.message.writtenAt));
}

function lastOfEachWork(rounds: Round[]): Round[] {
  return [...new Map(rounds.map((round) => [`${round.requestId} ${round.taskId}`, round])).values()];
}
