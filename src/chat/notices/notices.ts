import { posix } from "node:path";
import { safeName } from "../../base/file-names.ts";
import type { Log } from "../../base/log.ts";
import { oneLine, shorten } from "../../base/text/shorten.ts";
import type { Board } from "../../board/board.ts";
import { getChat, nameOf } from "../../board/chats.ts";
import { type BoardEvent, follow } from "../../board/events.ts";
import { personAssigned, taskRef } from "../../board/ids.ts";
import { saidIn } from "../../board/planner/conversation.ts";
import { awaitedOf } from "../../board/planner/exchange.ts";
import { getRequest, type Request } from "../../board/requests.ts";
import { findDelivery } from "../../board/review/deliveries.ts";
import { getRound, type Round, roundsOf } from "../../board/review/rounds.ts";
import { peopleDue } from "../../board/review/stages.ts";
import { currentVersion, deliverables } from "../../board/review/versions.ts";
import { holdOn } from "../../board/runs/holds.ts";
import { requestsInLine } from "../../board/runs/queue.ts";
import { commentsOf } from "../../board/tasks/comments.ts";
import { childrenOf, parentsOf } from "../../board/tasks/graph.ts";
import { findTask, getTask, isHandedIn, isOpen, planningTasksOf, type Task, tasksOf } from "../../board/tasks/tasks.ts";
import { isTodoRequest } from "../../board/todos/todos.ts";
import { isStorageFault } from "../../store/open.ts";
import { deliveryCard } from "../cards/delivery.ts";
import { isAt, isProgress, liveCard, liveView } from "../cards/live.ts";
import { settledPromptCard, taskPromptCard } from "../cards/question.ts";
import { type ChatServices, ChatText } from "../chat-text.ts";
import type { Message } from "../message.ts";
import { isNearQuota } from "../outbound/api-quota.ts";
import {
  type Address,
  awaitPerson,
  enqueue,
  findView,
  isUnshown,
  messagesOfRequest,
  messagesOfRound,
  redraw,
  withdraw,
} from "../outbound/outbox.ts";
import { leaveThreadIfClosed, wayIntoThread } from "../situation/threads.ts";
import { alertOfHold } from "./alerts.ts";
import { asMessages, filesToSend } from "./attachments.ts";
import { postHoldNotices } from "./holds.ts";
import { postPlanNotice } from "./plans.ts";
import { hasNothingToSay } from "./quiet.ts";
import { textAsFile } from "./review-material.ts";
import { notifyNext, postReview, redrawReview, refreshReviews } from "./reviews.ts";
import { isOpenTaskPrompt, peopleToAsk, type TaskPromptPurpose, taskPromptFor } from "./task-prompts.ts";
import { postTodoNotice } from "./todos.ts";

/** A hold redraws only the cards at the front of each line: every edit is a Feishu call. */
const CARDS_PER_HOLD = 5;
/** Most deliveries are over by then, which spares an edit. */
const DELIVERING_SHOWN_AFTER_MS = 4000;
const NOTE_CHARS = 1000;

/** Follows the board's log and keeps each chat's cards true to it. */
export function postNotices(services: ChatServices, log: Log): void {
  const { board } = services;
  follow(board, "notices", (events) => {
    const byRequest = new Map<number, BoardEvent[]>();
    for (const event of events) {
      if (event.kind === "hold_changed")
        alertOfHold({ ...services, appId: services.bot.appId }, holdOn(board, event.payload.role));
      for (const id of new Set(requestsTouched(services, event)))
        byRequest.set(id, [...(byRequest.get(id) ?? []), event]);
    }
    for (const [requestId, ownEvents] of byRequest) {
      const request = getRequest(board, requestId);
      if (request.chatId === null) continue;
      const notices = new Notices(services, request, request.chatId);
      const steps = [() => notices.drawLiveCard(), ...ownEvents.map((event) => () => notices.react(event))];
      for (const step of [...steps, () => notices.updatePrompts(), () => leaveThreadIfClosed(board, requestId)]) {
        try {
          board.store.transaction(step);
        } catch (error) {
          if (isStorageFault(error)) throw error;
          log.error({ err: error, request: requestId }, "could not draw a card");
        }
      }
    }
  });
}

function requestsTouched({ board }: ChatServices, event: BoardEvent): number[] {
  if (event.kind === "hold_changed") return requestsInLine(board, CARDS_PER_HOLD);
  if (event.kind === "budget_changed" && !event.payload.scope.startsWith("request:"))
    return requestsInLine(board, CARDS_PER_HOLD);
  if (event.requestId === null || ["heartbeat", "note_sent", "verified"].includes(event.kind)) return [];
  // A comment shows only on a person's task and on an open review.
  const isPersons = (): boolean => Boolean(personAssigned(findTask(board, event.taskId ?? 0)?.assignee ?? null));
  if (
    event.kind === "commented" &&
    !isPersons() &&
    !roundsOf(board, event.requestId).some(({ state }) => state === "open")
  )
    return [];
  // A child in another request says which parents it still waits for.
  const endsWait = ["completed", "cancelled", "archived", "reopened"].includes(event.kind);
  const children = endsWait ? childrenOf(board, event.taskId ?? 0).map((child) => child.requestId) : [];
  return [event.requestId, ...new Set(children.filter((id) => id !== event.requestId))];
}

/** What one request's chat is told. */
class Notices {
  readonly #chatText: ChatText;
  readonly #request: Request;
  readonly #address: Pick<Address, "chatId" | "replyTo" | "requestId">;

  constructor(services: ChatServices, request: Request, chatId: string) {
    const { board } = services;
    this.#request = request;
    // Replying keeps a message in its thread. Outside one it would only repeat the command over every card.
    this.#address = { chatId, requestId: request.id, replyTo: wayIntoThread(board, request) };
    this.#chatText = new ChatText(services, getChat(board, chatId), this.#address.replyTo !== null);
  }

  drawLiveCard(): void {
    const { board } = this.#chatText;
    // A to-do shares a card with those that were made with it.
    if (isTodoRequest(board, this.#request.id)) return;
    const view = liveView(this.#request.id);
    const row = findView(board, view);
    if (!row && hasNothingToSay(board, this.#request.id)) return;
    const card = liveCard(this.#chatText, this.#request.id);
    const { bot, config } = this.#chatText.services;
    const isSpared =
      row?.state === "sent" &&
      row.content.type === "card" &&
      isProgress(this.#chatText, row.content.card, card) &&
      isNearQuota(board, bot.appId, config.feishu.monthly_calls);
    if (isSpared) return;
    if (row) redraw(board, row, card, isAt(this.#chatText, card, "delivering") ? DELIVERING_SHOWN_AFTER_MS : undefined);
    else
      enqueue(
        board,
        {
          ...this.#address,
          replyTo: this.#address.replyTo ?? latestMessageOf(board, this.#request),
          purpose: "live",
          view,
        },
        { type: "card", card },
      );
    awaitPerson(board, view, awaitedOf(board, this.#request.id) && this.#request.requester);
  }

  react(event: BoardEvent): void {
    const { board } = this.#chatText;
    const roundOf = ({ round_id }: { round_id: number }): Round => getRound(board, round_id);
    postPlanNotice(this.#chatText, this.#request, this.#address, event);
    if (event.kind === "commented") this.#passOnComment(event);
    refreshReviews(this.#chatText, event);
    if (event.kind === "round_opened") postReview(this.#chatText, roundOf(event.payload), this.#address);
    if (event.kind === "round_closed" || event.kind === "round_signed")
      redrawReview(this.#chatText, roundOf(event.payload));
    if (event.kind === "round_signed")
      notifyNext(
        this.#chatText,
        roundOf(event.payload),
        this.#address,
        "review.next",
        peopleDue(board, roundOf(event.payload)),
      );
    if (event.kind === "delivery_created") this.#postDelivery(roundOf(event.payload));
    postTodoNotice(this.#chatText, this.#request, this.#address, event);
    if (event.kind === "delivery_changed" && event.payload.state === "void") {
      withdraw(board, messagesOfRound(board, roundOf(event.payload).id, "delivery"));
    }

    if (event.kind !== "restaged" && event.kind !== "delegated") return;
    for (const open of roundsOf(board, this.#request.id).filter(({ state }) => state === "open")) {
      redrawReview(this.#chatText, open);
      if (event.kind === "delegated" && peopleDue(board, open).includes(event.payload.to))
        notifyNext(this.#chatText, open, this.#address, "review.delegated", [event.payload.to]);
    }
  }

  /** Posts the calls that the request's tasks now need, and greys out those that they no longer do. */
  updatePrompts(): void {
    const { board } = this.#chatText;
    const posted = (["question", "assignment"] as const).flatMap((purpose) =>
      messagesOfRequest(board, this.#request.id, purpose),
    );
    for (const row of posted) {
      if (row.content.type !== "card" || row.view === null) continue;
      const task = getTask(board, row.taskId ?? 0);
      if (isOpenTaskPrompt(board, row)) {
        // The card is a person's whole brief, so it follows edits and further tweaks.
        if (row.purpose === "assignment") redraw(board, row, taskPromptCard(this.#chatText, task, row.view));
      } else if (isUnshown(row)) withdraw(board, [row]);
      else redraw(board, row, settledPromptCard(this.#chatText, task, row.content.card));
    }
    for (const task of tasksOf(board, this.#request.id)) {
      const call = taskPromptFor(board, task);
      if (call && !posted.some(({ view }) => view === call.view)) this.#postPrompt(task, call.purpose, call.view);
    }
    postHoldNotices(this.#chatText, this.#request, this.#address);
  }

  /** No brief carries a note on a person's task, so it is said to them; and theirs is said to the requester. */
  #passOnComment({ taskId, createdAt, actor }: BoardEvent): void {
    const { board } = this.#chatText;
    const task = getTask(board, taskId as number);
    const assignee = personAssigned(task.assignee);
    const note = commentsOf(board, task.id).findLast((one) => one.author === actor && one.createdAt <= createdAt);
    const to = actor === assignee ? this.#request.requester : assignee;
    if (!assignee || !to || to === actor || note?.kind !== "note" || !isOpen(task) || isHandedIn(task)) return;
    const name =
      note.authorKind === "agent"
        ? this.#chatText.role(actor)
        : (nameOf(board, actor) ?? this.#chatText.text(note.authorKind === "person" ? "someone" : "host"));
    const text = this.#chatText.text("comment.passed_on", {
      ref: taskRef(task.id),
      title: oneLine(task.title, 30),
      name,
      text: shorten(note.body, NOTE_CHARS),
    });
    const view = `note:${note.id}`;
    if (!findView(board, view))
      enqueue(
        board,
        { ...this.#address, purpose: "answer", taskId: task.id, view },
        { type: "text", text, mentions: [to] },
      );
  }

  #postPrompt(task: Task, purpose: TaskPromptPurpose, view: string): void {
    const { board } = this.#chatText;
    const address = { ...this.#address, taskId: task.id };
    // A person has no folder, so what their task builds on comes to them in the chat.
    const handed =
      purpose === "assignment"
        ? parentsOf(board, task.id).flatMap((parent) => currentVersion(board, parent) ?? [])
        : [];
    const files = handed.flatMap((version) =>
      deliverables(version).map((file) => ({
        ...file,
        name: safeName(posix.basename(file.name)),
        path: file.name,
        taskId: version.taskId,
      })),
    );
    for (const file of asMessages(this.#chatText, files, { ref: taskRef(task.id), title: task.title }))
      enqueue(board, { ...address, purpose: "assignment_file" }, { type: "file", file });
    const addressee = peopleToAsk(board, task)[0];
    enqueue(
      board,
      { ...address, purpose, view, addressee },
      { type: "card", card: taskPromptCard(this.#chatText, task, view) },
    );
  }

  #postDelivery(round: Round): void {
    const { board } = this.#chatText;
    if (findDelivery(board, round.id)?.state === "void") return;
    // The result is for everyone, so it goes where the work was asked for.
    const replyTo = this.#request.threadId ? this.#request.messageId : null;
    const address = { ...this.#address, replyTo, purpose: "delivery", roundId: round.id } as const;
    enqueue(board, address, { type: "card", card: deliveryCard(this.#chatText, round) });
    for (const file of [...textAsFile(this.#chatText, round), ...filesToSend(this.#chatText, round)]) {
      enqueue(board, address, { type: "file", file });
    }
  }
}

/** After the planner's question, what follows stands under the answer. */
function latestMessageOf(board: Board, request: Request): string | null {
  const last = planningTasksOf(board, request.id).at(-1);
  return (last && (saidIn(board, last.id)?.context?.message as Message | undefined)?.id) ?? request.messageId;
}
