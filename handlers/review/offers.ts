import { Refusal } from "../../src/base/refusal.ts";
import type { MessageKey } from "../../src/base/text/locale.ts";
import { oneLine } from "../../src/base/text/shorten.ts";
import { taskRef } from "../../src/board/ids.ts";
import { getRound, type Round, roundHeading, versionsIn } from "../../src/board/review/rounds.ts";
import { tweakTask } from "../../src/board/review/tweaks.ts";
import { addComment } from "../../src/board/tasks/comments.ts";
import { getTask, type Task } from "../../src/board/tasks/tasks.ts";
import { button, card, paragraph } from "../../src/chat/cards/elements.ts";
import type { ChatContext, MessageContext } from "../../src/chat/context.ts";
import type { Toast } from "../../src/chat/message.ts";
import { findView, type Outgoing, redraw } from "../../src/chat/outbound/outbox.ts";
import { canShow } from "../../src/chat/outbound/pictures.ts";
import { type StoredFile, sha256 } from "../../src/store/files.ts";
import { takeOwnVersion } from "./own-versions.ts";
import { tweak, tweakAnswer } from "./tweaks.ts";

// One tap turns a remark into a tweak, or the file that came with it into the next version.

interface Offer {
  text: string;
  taskId?: number;
  own?: { files: StoredFile[]; author: string };
  /** The words came with a tap on 通过, so delivering as it is stays one tap away. */
  mayApprove?: true;
  isTaken?: true;
}

export function offerTweak(
  ctx: MessageContext,
  round: Round,
  key: MessageKey,
  text: string,
  files: StoredFile[] = [],
): void {
  // A picture is far more often a screenshot than the work.
  const own = files.every(canShow) ? undefined : { files, author: ctx.actor.id };
  const said = ctx.chatText.text(key, { ref: roundHeading(ctx.board, round).ref });
  offer(ctx, ctx.message.id, said, { text, own }, { requestId: round.requestId, roundId: round.id });
}

export function offerTweakOf(ctx: MessageContext, { id, requestId }: Task, key: MessageKey, text: string): void {
  offer(
    ctx,
    ctx.message.id,
    ctx.chatText.text(key, { ref: taskRef(id) }),
    { text, taskId: id },
    { requestId, taskId: id },
  );
}

/** Keeps what was typed in the card's box when 通过 was tapped, and asks which of the two was meant. */
export function offerOnNote(ctx: ChatContext, round: Round, text: string): void {
  const { board, actor } = ctx;
  const key = sha256(`${round.id} ${actor.id} ${text}`).slice(0, 16);
  // The box may keep its words, and 通过 be tapped again.
  if (findView(board, `offer:${key}`)) return;
  for (const { taskId } of versionsIn(board, round.id)) addComment(board, actor, taskId, text);
  const said = ctx.chatText.text("review.note_or_approve", {
    ref: roundHeading(board, round).ref,
    text: oneLine(text, 100),
  });
  offer(ctx, key, said, { text, mayApprove: true }, { requestId: round.requestId, roundId: round.id });
}

function offer(
  ctx: ChatContext,
  key: string,
  said: string,
  memo: Offer,
  about: Partial<Pick<Outgoing, "requestId" | "roundId" | "taskId">>,
): void {
  const view = `offer:${key}`;
  const shown = card({ summary: said }, [
    paragraph(said),
    button(ctx.chatText.text("button.make_tweak"), { action: "tweak", view }, "primary_filled"),
    memo.mayApprove && button(ctx.chatText.text("button.approve_as_is"), { action: "approve", view }),
    memo.own && button(ctx.chatText.text("button.make_version"), { action: "replace", view }),
  ]);
  ctx.show(shown, { purpose: "tweak_offer", view, memo, ...about });
}

export function takeOffer(ctx: ChatContext, row: Outgoing, action: string): Toast {
  return settleOffer(ctx, row, (offered) => ({ type: "success", content: actOn(ctx, row, offered, action) }));
}

/** An offer is taken once, and its card then says what came of it. */
export function settleOffer(ctx: ChatContext, row: Outgoing, take: (offered: Offer) => Toast): Toast {
  const { board } = ctx;
  const offered = row.memo as Offer;
  if (offered.isTaken) throw new Refusal("question_settled");
  const toast = take(offered);
  const { type, content } = toast;
  if (type !== "success") return toast;
  board.store.update("outbox", row.id, { memo_json: { text: offered.text, isTaken: true } });
  redraw(board, row, card({ summary: content }, [paragraph(content)]));
  return toast;
}

/** Returns what to say of it. */
function actOn(ctx: ChatContext, row: Outgoing, { text, taskId, own }: Offer, action: string): string {
  const { board, actor } = ctx;
  if (taskId) {
    tweakTask(board, actor, taskId, text);
    return tweakAnswer(ctx, taskRef(taskId), [taskId]);
  }
  const round = getRound(board, row.roundId ?? 0);
  if (action !== "replace" || !own) return tweakAnswer(ctx, roundHeading(board, round).ref, tweak(ctx, round, text));
  const subject = {
    requestId: round.requestId,
    task: round.taskId === null ? undefined : getTask(board, round.taskId),
  };
  return takeOwnVersion(ctx, subject, own.files, { kind: "person", id: own.author }).answer;
}
