import type { Board } from "../board/board.ts";
import { seatOf } from "../board/chat-definitions.ts";
import { chatsWithNews, hasEventAfter, latestEventId } from "../board/events.ts";
import { type Lane, lanesOf } from "../board/runs/queue.ts";

type ChatId = string | null;
type Seated = Lane & { seat: string };

/** Events that can set a lane moving, and that are no chat's news. */
const OF_NO_REQUEST = ["budget_changed", "definition_changed"] as const;

/**
 * Which chats have tasks in line, and for which roles, so that the dispatcher need not read every chat's lanes for
 * each choice. It only suggests where to look: the board says what can start. A chat is read again when it has news.
 */
export class WaitingChats {
  readonly #board: Board;
  readonly #lanes = new Map<ChatId, Seated[]>();
  /** Each chat's latest run. */
  readonly #lastServed = new Map<ChatId, number>();
  /** The last event taken in. Unset when every lane must be read. */
  #cursor: number | undefined;

  constructor(board: Board) {
    this.#board = board;
  }

  /** Has every lane read again, for changes that log no event, such as the start of a new day's budgets. */
  reset(): void {
    this.#cursor = undefined;
  }

  noteServed(chatId: ChatId, runId: number): void {
    this.#lastServed.set(chatId, runId);
  }

  /** Leaves out a lane that cannot move until its chat has news, a budget changes, or `reset` is called. */
  setAside(chatId: ChatId, role: string | null): void {
    this.#keep(chatId, this.#lanes.get(chatId)?.filter((lane) => lane.role !== role) ?? []);
  }

  /** The chats that wait for an open role: the least busy first, then the one served longest ago, then by their tasks. */
  inOrder(isOpen: (seat: string) => boolean, loads: Map<ChatId, number>): ChatId[] {
    this.#catchUp();
    const ranked: { lane: Lane; load: number; served: number }[] = [];
    for (const [chatId, lanes] of this.#lanes) {
      const lane = lanes.find(({ seat }) => isOpen(seat));
      if (lane) ranked.push({ lane, load: loads.get(chatId) ?? 0, served: this.#lastServed.get(chatId) ?? 0 });
    }
    ranked.sort((a, b) => a.load - b.load || a.served - b.served || byUrgency(a.lane, b.lane));
    return ranked.map(({ lane }) => lane.chatId);
  }

  #catchUp(): void {
    const [board, cursor, latest] = [this.#board, this.#cursor, latestEventId(this.#board)];
    if (cursor === latest) return;
    const read = (chatId?: ChatId): Seated[] =>
      lanesOf(board, chatId).map((lane) => ({ ...lane, seat: seatOf(board, lane.chatId, lane.role) }));
    if (cursor === undefined || OF_NO_REQUEST.some((kind) => hasEventAfter(board, cursor, kind))) {
      const lanes = read();
      this.#lanes.clear();
      for (const lane of lanes) this.#keep(lane.chatId, [...(this.#lanes.get(lane.chatId) ?? []), lane]);
    } else for (const chatId of chatsWithNews(board, cursor)) this.#keep(chatId, read(chatId));
    this.#cursor = latest;
  }

  #keep(chatId: ChatId, lanes: Seated[]): void {
    if (lanes.length > 0) this.#lanes.set(chatId, lanes.sort(byUrgency));
    else this.#lanes.delete(chatId);
  }
}

/** The highest priority first, then the oldest. */
export function byUrgency(a: Pick<Lane, "id" | "priority">, b: Pick<Lane, "id" | "priority">): number {
  return b.priority - a.priority || a.id - b.id;
}
