import { Refusal } from "../../src/base/refusal.ts";
import { formatTime } from "../../src/base/time.ts";
import { planRef, taskRef } from "../../src/board/ids.ts";
import { expectPlanStatus, pacePlan, resumePlan, startPlan } from "../../src/board/plans/plan-life.ts";
import { planOf } from "../../src/board/requests.ts";
import { getRound, roundHeading } from "../../src/board/review/rounds.ts";
import { checkVerdict, rejectRound, tasksBehind } from "../../src/board/review/verdicts.ts";
import { tokenCount } from "../../src/board/runs/amounts.ts";
import { raiseBudget } from "../../src/board/runs/budgets.ts";
import { completeAsPerson } from "../../src/board/runs/manual-runs.ts";
import { acceptAsItIs, unblockTask } from "../../src/board/tasks/blocks.ts";
import { cancelTasks } from "../../src/board/tasks/cancel.ts";
import { getTask, isOpen, tasksOf } from "../../src/board/tasks/tasks.ts";
import { documentLinks } from "../../src/chat/cloud-docs/document-links.ts";
import type { ChatContext } from "../../src/chat/context.ts";
import { heldMessages } from "../../src/chat/inbound/inbox.ts";
import { withoutBot } from "../../src/chat/language/mentions.ts";
import { readVerdict, takeRejected } from "../../src/chat/language/verdict-words.ts";
import type { Click, Toast } from "../../src/chat/message.ts";
import { type BudgetMemo, isOpenBudgetPrompt } from "../../src/chat/notices/holds.ts";
import { isOpenBlocker } from "../../src/chat/notices/plans.ts";
import { isOpenTaskPrompt } from "../../src/chat/notices/task-prompts.ts";
import { findView, learnMessageId, type Outgoing } from "../../src/chat/outbound/outbox.ts";
import { personsWork } from "../../src/crew/hand-in/hand-in.ts";
import { paceFrom } from "../../src/plans/pace.ts";
import { sendCard } from "../commands/signing.ts";
import { takeOffer } from "../review/offers.ts";
import { tweak, tweakAnswer } from "../review/tweaks.ts";
import { approve, takeRole } from "../review/verdicts.ts";

export function onClick(ctx: ChatContext, click: Click): Toast {
  const row = cardClicked(ctx, click);
  const text = typeof click.form.reason === "string" ? click.form.reason.trim() : "";
  const action = String(click.value.action);
  // A click must be answered at once, so it cannot wait for a document, and no agent can open one.
  if (documentLinks(text, ctx.services.config.feishu.domain).length > 0)
    return { type: "warning", content: ctx.chatText.text("toast.link_needs_reply") };
  if (row.purpose === "review") return judge(ctx, row.roundId ?? 0, action, text);
  if (row.purpose === "tweak_offer") return takeOffer(ctx, row, action);
  if (row.purpose === "mine") return sendCard(ctx, click);
  if (row.purpose === "live" || row.purpose === "plan_blocker") return steer(ctx, row, click);
  if (row.purpose === "budget") return raise(ctx, row);
  if (!isOpenTaskPrompt(ctx.board, row)) throw new Refusal("question_settled");
  return decide(ctx, row.taskId ?? 0, action, text);
}

/** A click can overtake the storing of its card's id, but it never counts for another card or chat. */
function cardClicked({ board, chat, actor }: ChatContext, click: Click): Outgoing {
  const row = findView(board, String(click.value.view));
  const isThatCard =
    row?.messageId === null ? (row.unconfirmedSince ?? row.shownAt) !== null : row?.messageId === click.messageId;
  if (!row || !isThatCard || ![chat.id, actor.id].includes(row.chatId)) throw new Refusal("unknown_card");
  if (row.messageId === null && row.shownAt !== null) learnMessageId(board, row, click.messageId);
  return row;
}

function judge(ctx: ChatContext, roundId: number, action: string, text: string): Toast {
  const { board, actor, chatText, chat, services } = ctx;
  const round = getRound(board, roundId);
  const { ref } = roundHeading(board, round);
  const named = takeRejected(`:${text}`);
  const part = tasksBehind(board, round).find(({ id }) => id === named.ref?.id);
  if (action === "tweak") {
    if (text === "") return { type: "warning", content: chatText.text("toast.reason_first") };
    const taskIds = tweak(ctx, round, part ? named.rest : text, part && named.ref);
    return { type: "success", content: tweakAnswer(ctx, ref, taskIds) };
  }
  checkVerdict(board, actor, round);
  // A click cannot wait its turn, and must not jump ahead of a verdict that was typed first.
  const held = heldMessages(board, chat.id).map((message) =>
    withoutBot(message, services.bot).text.replace(/^[/／]/, ""),
  );
  if (held.some(readVerdict)) return { type: "warning", content: chatText.text("toast.earlier_verdict") };
  if (action === "approve") {
    approve(ctx, round);
    const isWhole = getRound(board, roundId).state === "approved";
    return { type: "success", content: chatText.text(isWhole ? "toast.approved" : "toast.signed", { ref }) };
  }
  if (action !== "reject") throw new Refusal("unknown_card");
  const rejection = part ? { taskIds: [part.id], reason: named.rest } : takeRole(ctx, round, text);
  if (rejection.reason === "") return { type: "warning", content: chatText.text("toast.reason_first") };
  rejectRound(board, actor, roundId, rejection);
  return { type: "success", content: chatText.text("toast.rejected", { ref }) };
}

function steer({ board, actor, chatText, services }: ChatContext, row: Outgoing, { value }: Click): Toast {
  const plan = planOf(board, row.requestId ?? 0);
  if (!plan) throw new Refusal("unknown_card");
  const ref = planRef(plan.id);
  if (value.action === "start") {
    const pace = plan.status === "draft" && paceFrom(services, plan.pace?.phrase);
    if (pace) pacePlan(board, actor, plan.id, pace);
    startPlan(board, actor, plan.id, Number(value.revision));
    return {
      type: "success",
      content: pace
        ? chatText.text("plan.started_paced", {
            plan: ref,
            time: formatTime(pace.nextTurnAt ?? 0, services.config.timezone),
          })
        : chatText.text("plan.started", { plan: ref }),
    };
  }
  if (value.action === "discard") {
    expectPlanStatus(plan, "draft");
    cancelTasks(
      board,
      actor,
      tasksOf(board, plan.requestId)
        .filter(isOpen)
        .map(({ id }) => id),
    );
    return { type: "success", content: chatText.text("task.cancelled", { ref }) };
  }
  if (!isOpenBlocker(board, row)) throw new Refusal("question_settled");
  resumePlan(board, actor, plan.id);
  return { type: "success", content: chatText.text("task.retrying", { ref }) };
}

function raise({ board, actor, chatText }: ChatContext, row: Outgoing): Toast {
  if (!isOpenBudgetPrompt(board, row)) throw new Refusal("question_settled");
  const { kind } = row.memo as BudgetMemo;
  const { cap } = raiseBudget(board, actor, kind, { requestId: row.requestId ?? 0, chatId: row.chatId });
  return {
    type: "success",
    content: chatText.text(`budget.raised.${kind}`, { cap: tokenCount(cap, chatText.locale) }),
  };
}

function decide({ board, actor, chatText }: ChatContext, taskId: number, action: string, text: string): Toast {
  const done = (key: "task.retrying" | "task.cancelled" | "task.handed_in"): Toast => ({
    type: "success",
    content: chatText.text(key, { ref: taskRef(taskId) }),
  });
  if ((action === "answer" || action === "hand_in") && text === "")
    return { type: "warning", content: chatText.text("toast.answer_first") };
  switch (action) {
    case "answer":
    case "retry":
      unblockTask(board, actor, taskId, text);
      return done("task.retrying");
    case "accept":
      acceptAsItIs(board, actor, taskId);
      return done("task.retrying");
    case "cancel":
      cancelTasks(board, actor, [taskId]);
      return done("task.cancelled");
    case "hand_in":
      completeAsPerson(board, actor, taskId, personsWork(board, getTask(board, taskId), text, []));
      return done("task.handed_in");
    default:
      throw new Refusal("unknown_card");
  }
}
