import { acceptAsItIs, unblockTask } from "../src/board/blocks.ts";
import { cancelTask } from "../src/board/cancel.ts";
import { taskRef } from "../src/board/ids.ts";
import { getRound, roundHeading } from "../src/board/rounds.ts";
import { approveRound, checkVerdict, rejectRound } from "../src/board/verdicts.ts";
import type { Click, Toast } from "../src/chat/message.ts";
import { isOpenQuestion } from "../src/chat/notices.ts";
import { findView, type Outgoing } from "../src/chat/outbox.ts";
import { takeRef } from "../src/chat/parse.ts";
import type { Visit } from "../src/chat/turn.ts";
import { Refusal } from "../src/store/refusal.ts";
import { takeRole } from "./verdicts.ts";

export function onClick(visit: Visit, click: Click): Toast {
  const row = cardClicked(visit, click);
  const text = typeof click.form.reason === "string" ? click.form.reason.trim() : "";
  const action = String(click.value.action);
  if (row.purpose === "review") return judge(visit, row.roundId ?? 0, action, text);
  if (!isOpenQuestion(visit, row)) throw new Refusal("question_settled");
  return decide(visit, row.taskId ?? 0, action, text);
}

/** A click can overtake the storing of its card's id, but it never counts for another card or chat. */
function cardClicked({ board, chat }: Visit, click: Click): Outgoing {
  const row = findView(board, String(click.value.view));
  const isThatCard = row?.messageId === null ? row.unconfirmedSince !== null : row?.messageId === click.messageId;
  if (!row || !isThatCard || row.chatId !== chat.id) throw new Refusal("unknown_card");
  return row;
}

function judge(visit: Visit, roundId: number, action: string, text: string): Toast {
  const { board, actor, voice } = visit;
  const round = getRound(board, roundId);
  const { ref } = roundHeading(board, round);
  if (action === "approve") {
    approveRound(board, actor, roundId);
    return { type: "success", content: voice.text("toast.approved", { ref }) };
  }
  if (action !== "reject") throw new Refusal("unknown_card");
  checkVerdict(board, actor, round);
  const named = takeRef(text);
  const rejection =
    named.ref?.kind === "task" ? { taskIds: [named.ref.id], reason: named.rest } : takeRole(visit, round, text);
  if (rejection.reason === "") return { type: "warning", content: voice.text("toast.reason_first") };
  rejectRound(board, actor, roundId, rejection);
  return { type: "success", content: voice.text("toast.rejected", { ref }) };
}

function decide({ board, actor, voice }: Visit, taskId: number, action: string, text: string): Toast {
  if (action === "answer" && text === "") return { type: "warning", content: voice.text("toast.answer_first") };
  if (action === "answer" || action === "retry") unblockTask(board, actor, taskId, text);
  else if (action === "accept") acceptAsItIs(board, actor, taskId);
  else if (action === "cancel") cancelTask(board, actor, taskId);
  else throw new Refusal("unknown_card");
  return {
    type: "success",
    content: voice.text(action === "cancel" ? "task.cancelled" : "task.retrying", { ref: taskRef(taskId) }),
  };
}
