import { Refusal } from "../../src/base/refusal.ts";
import type { Params } from "../../src/base/text/locale.ts";
import type { MessageKey } from "../../src/base/text/wording.ts";
import type { Actor, Board } from "../../src/board/board.ts";
import { planRef, taskRef } from "../../src/board/ids.ts";
import { expectPlanStatus, pacePlan, resumePlan, startPlan } from "../../src/board/plans/plan-life.ts";
import type { Plan } from "../../src/board/requests.ts";
import { planOf } from "../../src/board/requests.ts";
import { tokenCount } from "../../src/board/runs/amounts.ts";
import { raiseBudget } from "../../src/board/runs/budgets.ts";
import { completeAsPerson } from "../../src/board/runs/manual-runs.ts";
import { acceptAsItIs, unblockTask } from "../../src/board/tasks/blocks.ts";
import { cancelTasks } from "../../src/board/tasks/cancel.ts";
import { getTask, isOpen, tasksOf } from "../../src/board/tasks/tasks.ts";
import type { ButtonOf, Purpose } from "../../src/chat/cards/kinds.ts";
import { documentLinks } from "../../src/chat/cloud-docs/document-links.ts";
import type { ChatContext } from "../../src/chat/context.ts";
import type { Click, Toast } from "../../src/chat/message.ts";
import { type BudgetMemo, isOpenBudgetPrompt } from "../../src/chat/notices/holds.ts";
import { isOpenBlocker } from "../../src/chat/notices/plans.ts";
import { isOpenTaskPrompt } from "../../src/chat/notices/task-prompts.ts";
import { findView, learnMessageId, type Outgoing } from "../../src/chat/outbound/outbox.ts";
import { personsWork } from "../../src/crew/hand-in/hand-in.ts";
import { paceFrom, startedPhrase } from "../../src/plans/pace.ts";
import { sendCard } from "../commands/signing.ts";
import { approveClicked, rejectClicked, tweakClicked } from "../review/buttons.ts";
import { settleOffer, takeOffer } from "../review/offers.ts";
import { doneClicked, makeClicked, pickClicked } from "../todos/buttons.ts";
import { allowHistory, tapAct } from "./acts.ts";

/** `text` is what was typed in the card's box. */
type OnClick = (ctx: ChatContext, row: Outgoing, text: string, click: Click) => Toast;

const BUTTONS: { [Kind in Purpose as ButtonOf<Kind> extends never ? never : Kind]: Record<ButtonOf<Kind>, OnClick> } = {
  live: { start: startDraft, discard: discardDraft, act: tapAct },
  planner_reply: { act: tapAct },
  history_offer: { allow: allowHistory },
  review: { approve: approveClicked, tweak: tweakClicked, reject: rejectClicked },
  question: {
    answer: needingText(onTask("task.retrying", unblockTask)),
    retry: onTask("task.retrying", unblockTask),
    accept: onTask("task.retrying", acceptAsItIs),
    cancel,
  },
  assignment: {
    hand_in: needingText(
      onTask("task.handed_in", (board, actor, id, text) =>
        completeAsPerson(board, actor, id, personsWork(board, getTask(board, id), text, [])),
      ),
    ),
  },
  todos: { done: doneClicked },
  todo_offer: { make: makeClicked, pick: pickClicked },
  budget: { raise },
  plan_blocker: { go_on: goOn },
  tweak_offer: {
    approve: (ctx, row) => settleOffer(ctx, row, () => approveClicked(ctx, row, "")),
    tweak: (ctx, row) => takeOffer(ctx, row, "tweak"),
    replace: (ctx, row) => takeOffer(ctx, row, "replace"),
  },
  mine: { send_card: (ctx, _row, _text, click) => sendCard(ctx, click) },
};

export function onClick(ctx: ChatContext, click: Click): Toast {
  const row = cardClicked(ctx, click);
  const text = typeof click.form.reason === "string" ? click.form.reason.trim() : "";
  // A click must be answered at once, so it cannot wait for a document, and no agent can open one.
  if (documentLinks(text, ctx.services.config.feishu.domain).length > 0)
    return { type: "warning", content: ctx.chatText.text("toast.link_needs_reply") };
  const buttons: Partial<Record<Purpose, Record<string, OnClick>>> = BUTTONS;
  const [, handle] = Object.entries(buttons[row.purpose] ?? {}).find(([name]) => name === click.value.action) ?? [];
  if (!handle) throw new Refusal("unknown_card");
  return handle(ctx, row, text, click);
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

function success({ chatText }: ChatContext, key: MessageKey, params: Params): Toast {
  return { type: "success", content: chatText.text(key, params) };
}

function planOn({ board }: ChatContext, { requestId }: Outgoing): Plan {
  const plan = requestId === null ? undefined : planOf(board, requestId);
  if (!plan) throw new Refusal("unknown_card");
  return plan;
}

function startDraft(ctx: ChatContext, row: Outgoing, _text: string, { value }: Click): Toast {
  const { board, actor, services } = ctx;
  const plan = planOn(ctx, row);
  const pace = plan.status === "draft" && paceFrom(services, plan.pace?.phrase);
  if (pace) pacePlan(board, actor, plan.id, pace);
  const started = startPlan(board, actor, plan.id, Number(value.revision));
  const { key, params } = startedPhrase(services, started, ctx.chatText.locale.language);
  return success(ctx, key, params ?? {});
}

function discardDraft(ctx: ChatContext, row: Outgoing): Toast {
  const plan = planOn(ctx, row);
  expectPlanStatus(plan, "draft");
  const steps = tasksOf(ctx.board, plan.requestId).flatMap((task) => (isOpen(task) ? task.id : []));
  cancelTasks(ctx.board, ctx.actor, steps);
  return success(ctx, "task.cancelled", { ref: planRef(plan.id) });
}

function cancel(ctx: ChatContext, row: Outgoing): Toast {
  if (row.taskId === null || !isOpenTaskPrompt(ctx.board, row)) throw new Refusal("question_settled");
  const ref = taskRef(row.taskId);
  const [delivered] = cancelTasks(ctx.board, ctx.actor, [row.taskId]);
  return delivered
    ? success(ctx, "task.returned", { ref, version: delivered.number })
    : success(ctx, "task.cancelled", { ref });
}

function goOn(ctx: ChatContext, row: Outgoing): Toast {
  if (!isOpenBlocker(ctx.board, row)) throw new Refusal("question_settled");
  const { id } = resumePlan(ctx.board, ctx.actor, planOn(ctx, row).id);
  return success(ctx, "task.retrying", { ref: planRef(id) });
}

function raise(ctx: ChatContext, row: Outgoing): Toast {
  if (!isOpenBudgetPrompt(ctx.board, row)) throw new Refusal("question_settled");
  const { kind } = row.memo as BudgetMemo;
  const { cap } = raiseBudget(ctx.board, ctx.actor, kind, { requestId: row.requestId ?? 0, chatId: row.chatId });
  return success(ctx, `budget.raised.${kind}`, { cap: tokenCount(cap, ctx.chatText.locale) });
}

/** A button of a task prompt, which counts only while the task still waits for what that card asked. */
function onTask(done: MessageKey, act: (board: Board, actor: Actor, taskId: number, text: string) => unknown): OnClick {
  return (ctx, row, text) => {
    if (row.taskId === null || !isOpenTaskPrompt(ctx.board, row)) throw new Refusal("question_settled");
    act(ctx.board, ctx.actor, row.taskId, text);
    return success(ctx, done, { ref: taskRef(row.taskId) });
  };
}

function needingText(handle: OnClick): OnClick {
  return (ctx, row, text, click) =>
    text === "" && isOpenTaskPrompt(ctx.board, row)
      ? { type: "warning", content: ctx.chatText.text("toast.answer_first") }
      : handle(ctx, row, text, click);
}
