import type { Board } from "../../board/board.ts";
import type { BoardEvent } from "../../board/events.ts";
import { requestEvents } from "../../board/events.ts";
import { replyIn } from "../../board/planner/conversation.ts";
import { headingOf, planOf, type Request } from "../../board/requests.ts";
import { firstReviewersOf } from "../../board/review/stages.ts";
import { getTask } from "../../board/tasks/tasks.ts";
import { blockerCard } from "../cards/draft.ts";
import { card } from "../cards/elements.ts";
import { titleOf } from "../cards/parts.ts";
import { plannerCard } from "../cards/planner.ts";
import type { ChatText } from "../chat-text.ts";
import { type Address, enqueue, findView, messagesOfRequest, type Outgoing, redraw } from "../outbound/outbox.ts";

type To = Pick<Address, "chatId" | "replyTo" | "requestId">;

/** What a plan's chat is told beyond its live card. */
export function postPlanNotice(chatText: ChatText, request: Request, address: To, event: BoardEvent): void {
  const { board } = chatText;
  const plan = event.kind.startsWith("plan") || event.kind === "acted" ? planOf(board, request.id) : undefined;
  if (!plan) return;
  const heading = headingOf(board, request.id);
  if (event.kind === "plan_revised") {
    enqueue(
      board,
      { ...address, purpose: "answer", addressee: request.requester },
      { type: "text", text: chatText.text("draft.revised", { ref: heading.ref }) },
    );
  }
  if (event.kind === "planned" || event.kind === "acted") drawPlannerReply(chatText, address, event.taskId as number);
  if (event.kind === "plan_blocked" && plan.blocker) {
    const view = `blocker:${plan.id}:${event.id}`;
    const people = request.requester ? [request.requester] : firstReviewersOf(board, request);
    enqueue(
      board,
      { ...address, purpose: "plan_blocker", view },
      { type: "card", card: blockerCard(chatText, plan, people, view) },
    );
  }
  for (const row of event.kind === "plan_unblocked" ? messagesOfRequest(board, request.id, "plan_blocker") : []) {
    if (row.content.type !== "card" || row.content.card.header?.template === "grey" || isOpenBlocker(board, row))
      continue;
    redraw(
      board,
      row,
      card({ title: titleOf(heading), subtitle: chatText.text("question.settled"), colour: "grey" }, [
        row.content.card.body.elements[1],
      ]),
    );
  }
}

/** A draft keeps its card, so whatever the planner says of it without changing it needs another. */
function drawPlannerReply(chatText: ChatText, address: To, taskId: number): void {
  const { board } = chatText;
  const reply = replyIn(board, taskId);
  if (!reply || reply.kind === "proposal") return;
  const view = `planner:${taskId}`;
  const [row, shown] = [findView(board, view), plannerCard(chatText, getTask(board, taskId), view)];
  if (row) redraw(board, row, shown);
  else
    enqueue(
      board,
      { ...address, purpose: "planner_reply", view, addressee: reply.person },
      { type: "card", card: shown },
    );
}

export function isOpenBlocker(board: Board, row: Outgoing): boolean {
  const plan = planOf(board, row.requestId ?? 0);
  const latest = requestEvents(board, row.requestId ?? 0, "plan_blocked").at(-1)?.id;
  return Boolean(plan?.blocker) && row.view === `blocker:${plan?.id}:${latest}`;
}
