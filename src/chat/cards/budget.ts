import { headingOf, type Request } from "../../board/requests.ts";
import { firstReviewersOf } from "../../board/review/stages.ts";
import { spendText, tokenCount } from "../../board/runs/amounts.ts";
import { allowanceOf, type Budget, budgetOf } from "../../board/runs/budgets.ts";
import { tasksOf } from "../../board/tasks/tasks.ts";
import type { ChatText } from "../chat-text.ts";
import { button, type Card, card, type Element, footnote, markdown } from "./elements.ts";

/** One card for each time that a chat meets a cap, however many tasks then wait for it. */
export function budgetView(chatId: string, { scope, endsAt, cap }: Budget): string {
  return `budget:${chatId}:${scope}:${endsAt}:${cap}`;
}

export function budgetCard(chatText: ChatText, request: Request, budget: Budget, view: string): Card {
  const { board, locale } = chatText;
  const { ref } = headingOf(board, request.id);
  const isOwn = budget.kind === "request";
  const people = isOwn ? firstReviewersOf(board, request) : [request.requester ?? []].flat();
  const more = tokenCount(allowanceOf(board, budget.kind), locale);
  return card({ title: chatText.text("budget.title", { ref }), colour: "red" }, [
    markdown(
      chatText.calling(`budget.call.${budget.kind}`, { people, ref, cap: tokenCount(budget.cap, locale) }).trim(),
    ),
    button(chatText.text("button.raise", { more }), { action: "raise", view }, "primary_filled"),
    footnote(chatText.text(tasksOf(board, request.id).length > 0 ? "budget.hint" : "budget.hint_no_id", { ref })),
  ]);
}

export function settledBudgetCard(chatText: ChatText, requestId: number): Card {
  const { ref } = headingOf(chatText.board, requestId);
  return card({ title: chatText.text("budget.title", { ref }), colour: "grey" }, [
    markdown(chatText.rich("budget.settled")),
  ]);
}

/** What the request has cost so far, if anything. */
export function spendNote(chatText: ChatText, requestId: number): Element | false {
  const spent = budgetOf(chatText.board, "request", { requestId, chatId: null });
  return (
    spent.tokens > 0 &&
    footnote(
      chatText.text("budget.so_far", { spent: spendText(spent, chatText.locale, chatText.services.config.currency) }),
    )
  );
}
