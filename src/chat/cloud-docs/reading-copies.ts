import type { Board } from "../../board/board.ts";
import { getChat } from "../../board/chats.ts";
import { getRequest } from "../../board/requests.ts";
import { type Card, type Element, footnote, linkButton } from "../cards/elements.ts";
import type { ChatText } from "../chat-text.ts";
import { type Outgoing, privateReaderOf } from "../outbound/outbox.ts";

/** The cloud document in which a round's long text is read. It has the round's id. */
export interface ReadingCopy {
  id: number;
  state: "new" | "asked" | "importing" | "ready" | "failed";
  fileToken: string | null;
  ticket: string | null;
  token: string | null;
  url: string | null;
  createdAt: number;
}

export function findCopy(board: Board, roundId: number): ReadingCopy | undefined {
  return board.store.get("SELECT * FROM reading_copies WHERE id = ?", roundId);
}

/** Whom a copy must be shared with for this row's sake. A direct chat cannot be a collaborator, but its person can. */
export function readerOf(board: Board, row: Outgoing): string {
  const requester = (): string | null => (row.requestId === null ? null : getRequest(board, row.requestId).requester);
  return privateReaderOf(row)?.personId ?? ((getChat(board, row.chatId).isDirect && requester()) || row.chatId);
}

/** The address of the round's copy, if those who get this row can open it. */
export function copyUrlFor(board: Board, row: Outgoing): string | undefined {
  if (row.roundId === null) return undefined;
  const sql = "SELECT url FROM reading_copies JOIN copy_readers ON round_id = id WHERE id = ? AND reader = ?";
  return board.store.value(sql, row.roundId, readerOf(board, row));
}

/** Cards are drawn before the copy exists, so this says "see the file" until it is sent to someone who has the copy. */
export function copyPlaceholder(chatText: ChatText): Element {
  return { ...footnote(chatText.text("copy.see_file")), copyLabel: chatText.text("copy.button") };
}

export function withCopyButton(board: Board, row: Outgoing, card: Card): Card {
  const elements = card.body.elements.map(({ copyLabel, ...element }): Element => {
    const url = copyLabel === undefined ? undefined : copyUrlFor(board, row);
    if (!url) return element;
    return linkButton(String(copyLabel), url);
  });
  return { ...card, body: { elements } };
}
