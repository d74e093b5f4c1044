import type { MessageKey } from "../../src/base/text/wording.ts";
import type { Round } from "../../src/board/review/rounds.ts";
import { getRound, roundHeading } from "../../src/board/review/rounds.ts";
import { checkVerdict, rejectRound, tasksBehind } from "../../src/board/review/verdicts.ts";
import type { ChatContext } from "../../src/chat/context.ts";
import { heldMessages } from "../../src/chat/inbound/inbox.ts";
import { withoutBot } from "../../src/chat/language/mentions.ts";
import type { Ref } from "../../src/chat/language/parse.ts";
import { readVerdict, takeRejected } from "../../src/chat/language/verdict-words.ts";
import type { Toast } from "../../src/chat/message.ts";
import type { Outgoing } from "../../src/chat/outbound/outbox.ts";
import { offerOnNote } from "./offers.ts";
import { notesOnRedoing, stepsNamed } from "./steps-named.ts";
import { tweak, tweakAnswer } from "./tweaks.ts";
import { approve } from "./verdicts.ts";

// The buttons of a review card. `text` is what was typed in its box.

export function approveClicked(ctx: ChatContext, row: Outgoing, text: string): Toast {
  const round = roundOn(ctx, row);
  if (isOvertaking(ctx, round)) return warning(ctx, "toast.earlier_verdict");
  // The tap and the words together read as a typed 通过，…
  if (text !== "" && readVerdict(`通过，${text}`)?.decision !== "approve") {
    offerOnNote(ctx, round, text);
    return warning(ctx, "toast.note_kept");
  }
  approve(ctx, round, text);
  const key = roundOn(ctx, row).state === "approved" ? "toast.approved" : "toast.signed";
  return { type: "success", content: ctx.chatText.text(key, { ref: roundHeading(ctx.board, round).ref }) };
}

export function tweakClicked(ctx: ChatContext, row: Outgoing, text: string): Toast {
  if (text === "") return warning(ctx, "toast.reason_first");
  const round = roundOn(ctx, row);
  const { ref, rest } = stepNamed(ctx, round, text);
  const taskIds = tweak(ctx, round, rest, ref);
  return { type: "success", content: tweakAnswer(ctx, roundHeading(ctx.board, round).ref, taskIds) };
}

export function rejectClicked(ctx: ChatContext, row: Outgoing, text: string): Toast {
  const round = roundOn(ctx, row);
  if (isOvertaking(ctx, round)) return warning(ctx, "toast.earlier_verdict");
  const { ref, rest } = stepNamed(ctx, round, text);
  const rejection = stepsNamed(ctx, round, rest, ref);
  if (rejection.reason === "") return warning(ctx, "toast.reason_first");
  const notes = notesOnRedoing(ctx, rejectRound(ctx.board, ctx.actor, round.id, rejection));
  const said = ctx.chatText.text(notes.length > 0 ? "review.rejected" : "toast.rejected", {
    ref: roundHeading(ctx.board, round).ref,
  });
  return { type: "success", content: [said, ...notes].join("\n") };
}

function roundOn({ board }: ChatContext, { roundId }: Outgoing): Round {
  return getRound(board, roundId as number);
}

function stepNamed({ board }: ChatContext, round: Round, text: string): { ref?: Ref; rest: string } {
  const named = takeRejected(`:${text}`);
  return tasksBehind(board, round).some(({ id }) => id === named.ref?.id) ? named : { rest: text };
}

/** A click is answered at once, and must not jump ahead of a typed verdict that still waits in the inbox. */
function isOvertaking({ board, actor, chat, services }: ChatContext, round: Round): boolean {
  checkVerdict(board, actor, round);
  return heldMessages(board, chat.id).some((message) =>
    readVerdict(withoutBot(message, services.bot).text.replace(/^[/／]/, "")),
  );
}

function warning({ chatText }: ChatContext, key: MessageKey): Toast {
  return { type: "warning", content: chatText.text(key) };
}
