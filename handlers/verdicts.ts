import { addComment } from "../src/board/comments.ts";
import { standingOf } from "../src/board/permissions.ts";
import { getRequest } from "../src/board/requests.ts";
import { type Round, roundHeading, versionsIn } from "../src/board/rounds.ts";
import { approveRound, checkVerdict, rejectRound, tasksBehind } from "../src/board/verdicts.ts";
import { type Ref, takeRef, trimSeparators } from "../src/chat/parse.ts";
import { hasSeenDelivery, roundMeant } from "../src/chat/round-lookup.ts";
import type { Command } from "../src/chat/router.ts";
import type { Turn, Visit } from "../src/chat/turn.ts";
import { type Reading, readApproval } from "../src/chat/verdict-words.ts";
import { Refusal } from "../src/store/refusal.ts";

export const verdictCommands: Command[] = [
  { name: "approve", aliases: ["通过"], needsSlash: true, run: (turn, args) => giveVerdict(turn, readApproval(args)) },
  {
    name: "reject",
    aliases: ["驳回"],
    needsSlash: true,
    run(turn, args) {
      const { ref, rest } = takeRef(args);
      giveVerdict(turn, { decision: "reject", ref, reason: rest });
    },
  },
];

/** A verdict that stands needs no answer: the cards change, and a delivery or a new version follows. */
export function giveVerdict(turn: Turn, reading: Reading): void {
  const round = roundMeant(turn, reading.decision === "reject" ? "reject" : "approve", reading.ref);
  if (reading.decision === "approve") approveRound(turn.board, turn.actor, round.id);
  else if (reading.decision === "reject") reject(turn, round, turn.spelled(reading.reason), reading.ref);
  else keepAndAsk(turn, round);
}

export function reject(turn: Turn, round: Round, typed: string, ref?: Ref): void {
  const isAfterDelivery = hasSeenDelivery(turn, round);
  checkVerdict(turn.board, turn.actor, round, isAfterDelivery);
  const { taskIds, reason } =
    ref?.kind === "task" ? { taskIds: [ref.id], reason: typed } : takeRole(turn, round, typed);
  if (reason === "") askForReason(turn, round, taskIds.length === 1 ? taskIds[0] : undefined);
  else rejectRound(turn.board, turn.actor, round.id, { reason, taskIds, isAfterDelivery });
}

/** `画师 图不对` sends back the designer's part. A role with no part in the work is just a word of the reason. */
export function takeRole(visit: Visit, round: Round, typed: string): { taskIds: number[]; reason: string } {
  const [word = ""] = typed.split(/[\s:：,，]/, 1);
  const role = visit.services.roles.find(word.replace(/^@/, ""))?.id;
  const behind = tasksBehind(visit.board, round);
  const named = behind.filter((task) => task.assignee === role).map((task) => task.id);
  if (named.length === 0 || behind.length === 1) return { taskIds: [], reason: typed };
  return { taskIds: named, reason: trimSeparators(typed.slice(word.length)) };
}

function askForReason(turn: Turn, round: Round, taskId?: number): void {
  const { ref } = roundHeading(turn.board, round);
  const about = { requestId: round.requestId, roundId: round.id, taskId, addressee: turn.actor.id };
  turn.answer("verdict.ask_reason", { ref }, { ...about, purpose: "reason_prompt" });
}

/** Words that are no clear verdict are kept on the task, and whoever could decide is asked to. */
export function keepAndAsk(turn: Turn, round: Round): void {
  const { board, actor } = turn;
  const text = turn.spelled(turn.text);
  if (text === "") throw new Refusal("empty_comment");
  for (const { taskId } of versionsIn(board, round.id)) addComment(board, actor, taskId, text);
  const mayJudge = standingOf(board, actor, getRequest(board, round.requestId)) !== "none";
  const isDelivered = round.state === "approved" && round.taskId === null;
  let key: "comment.kept" | "verdict.unsure" | "verdict.unsure_delivered" = "comment.kept";
  if (mayJudge && round.state === "open") key = "verdict.unsure";
  if (mayJudge && isDelivered) key = "verdict.unsure_delivered";
  turn.answer(key, { ref: roundHeading(board, round).ref }, { requestId: round.requestId, roundId: round.id });
}
