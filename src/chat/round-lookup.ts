import { findDelivery } from "../board/deliveries.ts";
import { descendantsOf } from "../board/graph.ts";
import { taskRef } from "../board/ids.ts";
import { headingOf } from "../board/requests.ts";
import { getRound, type Round, roundHeading, roundsHolding, roundsOf, roundsOpenSince } from "../board/rounds.ts";
import { Refusal } from "../store/refusal.ts";
import { messagesOfRound } from "./outbox.ts";
import type { Ref } from "./parse.ts";
import { requestsInContext, subjectNamed } from "./subjects.ts";
import type { Turn } from "./turn.ts";

// Which round a verdict means. It is always one that the person could see when they wrote,
// because a message can reach us minutes or hours later, when a newer version is waiting.

/** One round, or the several that the person must choose from. */
export function roundsMeant(turn: Turn, decision: "approve" | "reject", ref?: Ref): [Round, ...Round[]] {
  const { board } = turn;
  const quoted = quotedRound(turn);
  if (quoted && !ref) return [quoted];
  const { rounds, label } = ref ? roundsNamed(turn, ref, decision) : roundsHere(turn);
  if (quoted && rounds.some(({ id }) => id === quoted.id)) return [quoted];
  if (quoted?.state === "open")
    throw new Refusal("quote_and_id_differ", { quoted: roundHeading(board, quoted).ref, named: label ?? "" });

  turn.awaitConfirmations(["review", "delivery"]);
  const seen = rounds.filter((round) => couldSee(turn, round, decision));
  const [waiting, ...others] = waitingAmong(turn, seen);
  // With nothing waiting, one request's last round still has a story to tell, or a delivery to reopen.
  const round = waiting ?? (label ? seen.at(-1) : undefined);
  if (round) return [round, ...others];
  const unseen = rounds.findLast(({ state }) => state === "open");
  if (!unseen) throw label ? new Refusal("not_up_for_review", { ref: label }) : new Refusal("no_review_waiting");
  const isUnsendable = messagesOfRound(board, unseen.id, "review")[0]?.state === "failed";
  const details = { ref: roundHeading(board, unseen).ref, version: unseen.number };
  throw new Refusal(isUnsendable ? "review_incomplete" : "verdict_before_card", details);
}

/** The reviews that were waiting in this thread, or else in this chat, when the message was written. */
export function reviewsWaitingHere(turn: Turn): Round[] {
  const seen = roundsHere(turn).rounds.filter((round) => couldSee(turn, round, "approve"));
  return waitingAmong(turn, seen);
}

export function quotedRound(turn: Turn): Round | undefined {
  const roundId = turn.quoted()?.roundId;
  return roundId ? getRound(turn.board, roundId) : undefined;
}

export function hasSeenDelivery(turn: Turn, round: Round): boolean {
  const quoted = turn.quoted();
  if (quoted?.purpose === "delivery" && quoted.roundId === round.id) return true;
  if (findDelivery(turn.board, round.id)?.state === "failed") return true;
  if (round.state === "approved") turn.awaitConfirmations(["delivery"]);
  const shownAt = messagesOfRound(turn.board, round.id, "delivery")[0]?.shownAt;
  return typeof shownAt === "number" && shownAt <= turn.message.writtenAt;
}

/** `label` is set when the rounds are all of one request. */
interface Candidates {
  rounds: Round[];
  label?: string;
}

function roundsNamed(turn: Turn, ref: Ref, decision: "approve" | "reject"): Candidates {
  const { board } = turn;
  const { requestId, task } = subjectNamed(turn, ref);
  if (!task) return { rounds: roundsOf(board, requestId), label: headingOf(board, requestId).ref };
  // A rejection may name a task upstream of the work in review; an approval must name that work itself.
  const judged = decision === "reject" ? [task, ...descendantsOf(board, [task.id])] : [task];
  const rounds = new Map(judged.flatMap(({ id }) => roundsHolding(board, id)).map((round) => [round.id, round]));
  return { rounds: [...rounds.values()].sort((a, b) => a.id - b.id), label: taskRef(task.id) };
}

function roundsHere(turn: Turn): Candidates {
  const { board, chat, message } = turn;
  const [first, ...others] = requestsInContext(turn);
  if (first !== undefined) {
    const rounds = [first, ...others].flatMap((requestId) => roundsOf(board, requestId));
    return { rounds, label: others.length === 0 ? headingOf(board, first).ref : undefined };
  }
  // Any other message or thread may well be about something else.
  const isElsewhere = message.quotedId !== null && turn.quoted()?.purpose !== "which_prompt";
  return { rounds: isElsewhere ? [] : roundsOpenSince(board, chat.id, message.writtenAt) };
}

function couldSee(turn: Turn, round: Round, decision: "approve" | "reject"): boolean {
  const first = (purpose: "review" | "delivery") => messagesOfRound(turn.board, round.id, purpose)[0];
  const row = first("review") ?? first("delivery");
  // Work that Feishu refuses to show cannot be approved, but it can be sent back.
  if (row?.state === "failed") return decision === "reject";
  return typeof row?.shownAt === "number" && row.shownAt <= turn.message.writtenAt;
}

/** Our clock and Feishu's may differ enough for two versions of one work to overlap; the later one counts. */
function waitingAmong(turn: Turn, rounds: Round[]): Round[] {
  const waiting = rounds.filter(({ closedAt }) => closedAt === null || closedAt > turn.message.writtenAt);
  return [...new Map(waiting.map((round) => [`${round.requestId} ${round.taskId}`, round])).values()];
}
