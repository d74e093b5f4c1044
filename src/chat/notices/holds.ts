import { formatDate } from "../../base/time.ts";
import type { Board } from "../../board/board.ts";
import { headingOf, type Request } from "../../board/requests.ts";
import { type BudgetKind, budgetOf } from "../../board/runs/budgets.ts";
import { planningTasksOf, tasksOf } from "../../board/tasks/tasks.ts";
import { waitingFor } from "../../board/tasks/waiting.ts";
import { budgetCard, budgetView, settledBudgetCard } from "../cards/budget.ts";
import type { ChatText } from "../chat-text.ts";
import { type Address, enqueue, findView, messagesOfRequest, type Outgoing, redraw } from "../outbound/outbox.ts";

// Holds that will not lift by themselves get a message, once, as well as a line on the live card.

export interface BudgetMemo {
  kind: BudgetKind;
}

export function postHoldNotices(
  chatText: ChatText,
  request: Request,
  address: Pick<Address, "chatId" | "replyTo" | "requestId">,
): void {
  const { board } = chatText;
  for (const row of messagesOfRequest(board, request.id, "budget")) {
    if (!isOpenBudgetPrompt(board, row)) redraw(board, row, settledBudgetCard(chatText, request.id));
  }
  for (const task of [...planningTasksOf(board, request.id), ...tasksOf(board, request.id)]) {
    const wait = waitingFor(board, task);
    if (wait?.kind === "budget") {
      const view = budgetView(address.chatId, wait.budget);
      const memo: BudgetMemo = { kind: wait.budget.kind };
      if (!findView(board, view))
        enqueue(
          board,
          { ...address, purpose: "budget", view, memo },
          { type: "card", card: budgetCard(chatText, request, wait.budget, view) },
        );
    } else if (wait?.kind === "hold" && wait.hold.kind !== "outage" && wait.hold.kind !== "no_model") {
      const { kind, ...details } = wait.hold;
      const view = `hold:${address.chatId}:${kind}:${details.variable}:${formatDate(board.now(), chatText.services.config.timezone)}`;
      const text = chatText.text("hold.notice", {
        ref: headingOf(board, request.id).ref,
        why: chatText.text(`wait.${kind}`, details),
      });
      if (!findView(board, view)) enqueue(board, { ...address, purpose: "answer", view }, { type: "text", text });
    }
  }
}

/** Whether the cap that the card asks about still stands, so that two clicks raise it once. */
export function isOpenBudgetPrompt(board: Board, row: Outgoing): boolean {
  const budget = budgetOf(board, (row.memo as BudgetMemo).kind, { requestId: row.requestId ?? 0, chatId: row.chatId });
  return row.view === budgetView(row.chatId, budget);
}
