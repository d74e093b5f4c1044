import { restoreRound, tweakWork } from "../src/board/redraft.ts";
import { headingOf, planOf } from "../src/board/requests.ts";
import { getRound, type Round, roundHeading, seriesOf } from "../src/board/rounds.ts";
import { button, card, paragraph } from "../src/chat/cards/elements.ts";
import type { Command } from "../src/chat/command.ts";
import type { Toast } from "../src/chat/message.ts";
import { type Outgoing, redraw } from "../src/chat/outbox.ts";
import { type Ref, takeRef } from "../src/chat/parse.ts";
import { quotedRound, roundsHere, roundsNamed } from "../src/chat/round-lookup.ts";
import { subjectInContext, subjectNamed } from "../src/chat/subjects.ts";
import type { Turn, Visit } from "../src/chat/turn.ts";
import { plain } from "../src/chat/typing.ts";
import { takeRejected } from "../src/chat/verdict-words.ts";
import { Refusal } from "../src/store/refusal.ts";
import type { MessageKey } from "../src/text/locale.ts";
import { oneLine } from "../src/text/shorten.ts";
import { answersPlanner } from "./planner-replies.ts";
import { tellPlanner } from "./plans.ts";
import { commentOn } from "./tasks.ts";
import { takeRole } from "./verdicts.ts";

export const reviseCommand: Command = {
  name: "revise",
  aliases: ["改", "修改", "改一下", "tweak"],
  isReply: true,
  run: revise,
};

export const restoreCommand: Command = {
  name: "restore",
  aliases: [],
  run(turn, args) {
    if (!restoresVersion(turn, `use ${args}`)) throw new Refusal("restore_usage");
  },
};

interface Offer {
  text: string;
  taskId?: number;
  isTaken?: true;
}

/** A tweak that quotes nothing may follow one that has just closed the review. */
const IN_A_ROW_MS = 30 * 60_000;
const CHOICES_SHOWN = 8;

function revise(turn: Turn, args: string): void {
  const { ref, rest } = takeRejected(args);
  const text = turn.spelled(rest);
  const round = workMeant(turn, ref, "revise");
  if (round) {
    tweak(turn, round, text, ref);
    // With nothing quoted, they should see which work it went to. A card that changes says so itself.
    if (round.state !== "open" || (!ref && !turn.quoted()))
      turn.answer(
        "tweak.taken",
        { ref: roundHeading(turn.board, round).ref },
        { requestId: round.requestId, roundId: round.id },
      );
    return;
  }
  const subject = ref ? subjectNamed(turn, ref) : subjectInContext(turn);
  // Before there is a first version, it is one more thing for the author, or for the planner, to know.
  if (subject && planOf(turn.board, subject.requestId)?.status !== "draft") commentOn(turn, subject, text);
  else if (!answersPlanner(turn, undefined)) tellPlanner(turn, turn.text);
}

/** The latest round of the work that a message is about, open or not. */
function workMeant(turn: Turn, ref: Ref | undefined, command: string): Round | undefined {
  const { board, message } = turn;
  const quoted = ref ? undefined : quotedRound(turn);
  if (quoted) return seriesOf(board, quoted).at(-1);
  if (ref) return roundsNamed(turn, ref, "reject").rounds.at(-1);
  const { rounds, label } = roundsHere(turn, message.writtenAt - IN_A_ROW_MS);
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

export function tweak(visit: Visit, round: Round, typed: string, ref?: Ref): void {
  const { taskIds, reason } =
    ref?.kind === "task" ? { taskIds: [ref.id], reason: typed } : takeRole(visit, round, typed);
  tweakWork(visit.board, visit.actor, round.id, reason, taskIds);
}

/** `用 v2`, `T3 还是用第 2 版吧`, `use v2`. False if the words are anything else. */
export function restoresVersion(turn: Turn, typed: string): boolean {
  const before = takeRef(typed.length > 60 ? "" : typed);
  const [, inner, digits, han, tail] = RESTORES.exec(plain(before.rest)) ?? [];
  if (tail === undefined) return false;
  const after = takeRef(inner ?? tail);
  if (!/^[\s吧了。.!！~]*$/.test(inner ? tail : after.rest)) return false;
  const round = workMeant(turn, before.ref ?? after.ref, "restore");
  if (!round) return false;
  const number = digits ? Number(digits) : "一二三四五六七八九十".indexOf(han ?? "") + 1;
  const series = seriesOf(turn.board, round);
  const wanted = series[number - 1];
  if (!wanted)
    throw new Refusal("no_such_version", {
      ref: roundHeading(turn.board, round).ref,
      version: number,
      latest: series.length,
    });
  restoreRound(turn.board, turn.actor, wanted.id);
  return true;
}

const RESTORES =
  /^(?:还是|就)?(?:用回?|换回|改回|恢复到?|回到|use|restore|(?:go )?back to|revert to)\s*([tp]-?\d+\s*的?)?\s*(?:(?:v|version|第)\s*(\d{1,4})|第([一二三四五六七八九十]))\s*版?(.*)$/;

/** One tap turns a remark into a tweak. */
export function offerTweak(turn: Turn, round: Round, key: MessageKey, text: string, taskId?: number): void {
  const said = turn.voice.text(key, { ref: roundHeading(turn.board, round).ref });
  const view = `offer:${turn.message.id}`;
  const offer = card({ summary: said }, [
    paragraph(said),
    button(turn.voice.text("button.make_tweak"), { action: "tweak", view }, "primary_filled"),
  ]);
  const memo: Offer = { text, taskId };
  turn.show(offer, { purpose: "tweak_offer", view, memo, requestId: round.requestId, roundId: round.id });
}

export function takeOffer(visit: Visit, row: Outgoing): Toast {
  const { board, voice } = visit;
  const { text, taskId, isTaken } = row.memo as Offer;
  if (isTaken) throw new Refusal("question_settled");
  const round = getRound(board, row.roundId ?? 0);
  tweak(visit, round, text, taskId ? { kind: "task", id: taskId } : undefined);
  const content = voice.text("tweak.taken", { ref: roundHeading(board, round).ref });
  board.store.update("outbox", row.id, { memo_json: { text, isTaken: true } });
  redraw(board, row, card({ summary: content }, [paragraph(content)]));
  return { type: "success", content };
}
