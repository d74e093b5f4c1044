import { getChat } from "../board/chats.ts";
import { findDelivery } from "../board/deliveries.ts";
import { type BoardEvent, follow, lastEventId } from "../board/events.ts";
import { requestsInLine } from "../board/queue.ts";
import { getRequest, type Request } from "../board/requests.ts";
import { getRound, type Round, roundHeading, roundsOpenSince } from "../board/rounds.ts";
import { getTask } from "../board/tasks.ts";
import type { Log } from "../log.ts";
import { withSuffix } from "../store/file-names.ts";
import type { StoredFile } from "../store/files.ts";
import { isStorageFault } from "../store/open.ts";
import { deliveryCard } from "./cards/delivery.ts";
import { liveCard, liveView } from "./cards/live.ts";
import { fitRoundText } from "./cards/parts.ts";
import { peopleToAsk, questionCard, settledQuestionCard } from "./cards/question.ts";
import { reviewCard, reviewView } from "./cards/review.ts";
import {
  type Address,
  enqueue,
  findView,
  messagesOfRequest,
  messagesOfRound,
  type Outgoing,
  redraw,
  withdraw,
} from "./outbox.ts";
import { type ChatServices, Voice } from "./voice.ts";

/** A hold redraws only the cards at the front of each line: every edit is a Feishu call. */
const CARDS_PER_HOLD = 5;

/** Follows the board's log and keeps each chat's cards true to it. */
export function postNotices(services: ChatServices, log: Log): void {
  const { board } = services;
  follow(board, "notices", (events) => {
    const byRequest = new Map<number, BoardEvent[]>();
    for (const event of events) {
      for (const id of requestsTouched(services, event)) byRequest.set(id, [...(byRequest.get(id) ?? []), event]);
    }
    for (const [requestId, ownEvents] of byRequest) {
      const request = getRequest(board, requestId);
      if (request.chatId === null) continue;
      const notices = new Notices(new Voice(services, getChat(board, request.chatId)), request, request.chatId);
      const steps = [() => notices.drawLiveCard(), ...ownEvents.map((event) => () => notices.react(event))];
      for (const step of [...steps, () => notices.settleQuestions()]) {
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
  if (event.kind === "reviewers_changed") {
    return roundsOpenSince(board, String(event.payload?.chat_id), board.now()).map((round) => round.requestId);
  }
  return event.requestId === null || event.kind === "commented" || event.kind === "heartbeat" ? [] : [event.requestId];
}

function questionView(taskId: number, eventId: number | undefined): string {
  return `question:${taskId}:${eventId}`;
}

/** Whether the card's question is the one that its task is blocked on now. */
export function isOpenQuestion({ board }: Pick<ChatServices, "board">, row: Outgoing): boolean {
  if (row.purpose !== "question" || row.taskId === null || getTask(board, row.taskId).block === null) return false;
  return row.view === questionView(row.taskId, lastEventId(board, row.taskId, "blocked"));
}

/** What one request's chat is told. */
class Notices {
  readonly #voice: Voice;
  readonly #request: Request;
  readonly #address: Pick<Address, "chatId" | "replyTo" | "requestId">;

  constructor(voice: Voice, request: Request, chatId: string) {
    this.#voice = voice;
    this.#request = request;
    // Replying keeps a message in its thread. Outside one it would only repeat the command over every card.
    this.#address = { chatId, requestId: request.id, replyTo: request.threadId ? request.messageId : null };
  }

  drawLiveCard(): void {
    const { board } = this.#voice;
    const view = liveView(this.#request.id);
    const card = liveCard(this.#voice, this.#request.id);
    const row = findView(board, view);
    if (row) redraw(board, row, card);
    else
      enqueue(
        board,
        { ...this.#address, replyTo: this.#request.messageId, purpose: "live", view },
        { type: "card", card },
      );
  }

  react(event: BoardEvent): void {
    const { board } = this.#voice;
    const round = (): Round => getRound(board, Number(event.payload?.round_id));
    if (event.kind === "round_opened") this.#postReview(round());
    if (event.kind === "round_closed") this.#redrawReview(round());
    if (event.kind === "delivery_created") this.#postDelivery(round());
    if (event.kind === "delivery_changed" && event.payload?.state === "void") {
      withdraw(board, messagesOfRound(board, round().id, "delivery"));
    }
    if (event.kind === "blocked") this.#postQuestion(event);
    if (event.kind === "reviewers_changed") {
      for (const row of messagesOfRequest(board, this.#request.id, "review"))
        this.#redrawReview(getRound(board, row.roundId ?? 0));
    }
  }

  settleQuestions(): void {
    const { board } = this.#voice;
    for (const row of messagesOfRequest(board, this.#request.id, "question")) {
      if (row.content.type !== "card" || isOpenQuestion({ board }, row)) continue;
      if (row.messageId === null && row.unconfirmedSince === null) withdraw(board, [row]);
      else redraw(board, row, settledQuestionCard(this.#voice, getTask(board, row.taskId ?? 0), row.content.card));
    }
  }

  #postReview(round: Round): void {
    if (round.state !== "open") return;
    const { card, unshown } = reviewCard(this.#voice, round);
    const address = { ...this.#address, roundId: round.id };
    // Files first, so that the buttons never arrive before what they approve.
    for (const file of [...this.#textAsFile(round), ...unshown]) {
      const versioned = { ...file, name: withSuffix(file.name, `.v${round.number}`) };
      enqueue(this.#voice.board, { ...address, purpose: "review_file" }, { type: "file", file: versioned });
    }
    enqueue(this.#voice.board, { ...address, purpose: "review", view: reviewView(round) }, { type: "card", card });
  }

  #redrawReview(round: Round): void {
    const { board } = this.#voice;
    const row = findView(board, reviewView(round));
    if (!row) return;
    if (round.state !== "open") withdraw(board, messagesOfRound(board, round.id, "review_file"));
    if (round.state !== "open" && row.messageId === null && row.unconfirmedSince === null) withdraw(board, [row]);
    else redraw(board, row, reviewCard(this.#voice, round).card);
  }

  #postDelivery(round: Round): void {
    const { board } = this.#voice;
    if (findDelivery(board, round.id)?.state === "void") return;
    const address = { ...this.#address, purpose: "delivery", roundId: round.id } as const;
    enqueue(board, address, { type: "card", card: deliveryCard(this.#voice, round) });
    // Feishu refuses an empty file; the card lists it as empty.
    for (const file of [...this.#textAsFile(round), ...round.files.filter(({ size }) => size > 0)]) {
      enqueue(board, address, { type: "file", file });
    }
  }

  /** A delivery's text that no card can hold travels as a file. */
  #textAsFile(round: Round): StoredFile[] {
    if (fitRoundText(round).isWhole) return [];
    const { board } = this.#voice;
    const name = this.#voice.text("delivery.text_file", { ref: roundHeading(board, round).ref });
    return [board.files.put(name, Buffer.from(round.text))];
  }

  #postQuestion(event: BoardEvent): void {
    const { board } = this.#voice;
    const task = getTask(board, event.taskId ?? 0);
    if (!task.block || lastEventId(board, task.id, "blocked") !== event.id) return;
    const view = questionView(task.id, event.id);
    const addressee = peopleToAsk(this.#voice, task, task.block)[0];
    const card = questionCard(this.#voice, task, task.block, view);
    enqueue(board, { ...this.#address, purpose: "question", view, taskId: task.id, addressee }, { type: "card", card });
  }
}
