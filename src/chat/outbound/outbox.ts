import { randomUUID } from "node:crypto";
import type { Board } from "../../board/board.ts";
import { meetChat } from "../../board/chats.ts";
import type { StoredFile } from "../../store/files.ts";
import type { Card } from "../cards/elements.ts";
import { kindOf, type Purpose } from "../cards/kinds.ts";
import type { CardForm } from "../cards/simpler.ts";

export type OutgoingContent =
  | { type: "text"; text: string; mentions?: string[] }
  | { type: "card"; card: Card }
  | { type: "file"; file: StoredFile };

export interface Address {
  chatId: string;
  purpose: Purpose;
  /** Names a card that is edited in place, such as `live:3`. */
  view?: string | null;
  replyTo?: string | null;
  /** The person whose next words it asks for. */
  addressee?: string | null;
  /** What its answer will need to know. */
  memo?: object | null;
  requestId?: number | null;
  taskId?: number | null;
  roundId?: number | null;
  /** For a row addressed to a person: it is void if they turn out to be in this group. */
  unlessIn?: string;
}

/** Kept in the memo, because a row's `chatId` stops naming the person once it is sent. */
interface PrivateReader {
  personId: string;
  unlessIn?: string;
}

export interface Outgoing extends Required<Omit<Address, "unlessIn">> {
  id: number;
  uuid: string;
  state: "pending" | "sent" | "stale" | "failed" | "void";
  content: OutgoingContent;
  revision: number;
  uploadKey: string | null;
  form: CardForm;
  attempts: number;
  reminders: number;
  triedRevision: number | null;
  unconfirmedSince: number | null;
  dueAt: number;
  error: string | null;
  /** Feishu has refused it for its words, and would refuse a report that quoted them. */
  isCensored: boolean;
  messageId: string | null;
  threadId: string | null;
  shownAt: number | null;
  createdAt: number;
}

/** Lets quick changes merge into one edit, and lets a click be answered before its card changes, as Feishu requires. */
export const EDIT_DELAY_MS = 500;

/** Nobody is reminded of a card that is newer than this. */
export const QUIET_MS = 12 * 60 * 60_000;

const RECENT_PROMPTS = 8;

/** The address of a person's direct chat, which Feishu names only once something has been sent there. */
export function privately(board: Board, appId: string, personId: string): string {
  return meetChat(board, personId, appId, true).id;
}

export function isPerson(chatId: string): boolean {
  return chatId.startsWith("ou_");
}

/** The only way into a chat. Call it in the transaction whose result the message tells. */
export function enqueue(board: Board, address: Address, content: OutgoingContent): number {
  const { chatId, unlessIn, roundId, memo } = address;
  const reader = isPerson(chatId) && (unlessIn || roundId) ? { personId: chatId, unlessIn } : undefined;
  return board.store.insert("outbox", {
    chat_id: address.chatId,
    uuid: randomUUID(),
    state: "pending",
    purpose: address.purpose,
    view: address.view,
    content_json: content,
    reply_to: address.replyTo,
    addressee: address.addressee,
    memo_json: reader ? { ...memo, reader } : memo,
    request_id: address.requestId,
    task_id: address.taskId,
    round_id: address.roundId,
    remind_at: kindOf(address.purpose).reminds ? board.now() + QUIET_MS : null,
    due_at: 0,
    created_at: board.now(),
  });
}

export function privateReaderOf({ memo }: Outgoing): PrivateReader | undefined {
  return (memo as { reader?: PrivateReader } | null)?.reader;
}

/** Changes a card, if there is a real change. One still unsent simply goes out as the new card. */
export function redraw(board: Board, row: Outgoing, card: Card, delayMs: number = EDIT_DELAY_MS): void {
  const content: OutgoingContent = { type: "card", card };
  if (row.content.type !== "card" || JSON.stringify(content) === JSON.stringify(row.content)) return;
  const dueAt = board.now() + delayMs;
  const isDueSooner = row.state === "stale" && row.attempts === 0 && dueAt < row.dueAt;
  const edit = row.state === "sent" || isDueSooner ? { state: "stale", due_at: dueAt, attempts: 0 } : {};
  board.store.update("outbox", row.id, { content_json: content, revision: row.revision + 1, ...edit });
}

export function getOutgoing(board: Board, id: number): Outgoing {
  return board.store.get<Outgoing>("SELECT * FROM outbox WHERE id = ?", id) as Outgoing;
}

/** For a card that comes to wait for a person after it was posted. `undefined` means that it waits no longer. */
export function awaitPerson(board: Board, view: string, person: string | null | undefined): void {
  board.store.run(
    `UPDATE outbox SET addressee = ?, remind_at = iif(? AND remind_at IS NULL AND reminders = 0, ?, remind_at)
     WHERE view = ? AND (? OR addressee IS NOT NULL)`,
    ...[person ?? null, Number(person !== undefined), board.now() + QUIET_MS, view, Number(person !== undefined)],
  );
}

/** Leaves a card as it stands, so that its view is posted anew. */
export function retireView(board: Board, view: string): void {
  board.store.run("UPDATE outbox SET view = NULL, remind_at = NULL, addressee = NULL WHERE view = ?", view);
}

export function findView(board: Board, view: string): Outgoing | undefined {
  return board.store.get("SELECT * FROM outbox WHERE view = ?", view);
}

export function findSent(board: Board, chatId: string, messageId: string): Outgoing | undefined {
  return board.store.get(
    "SELECT * FROM outbox INDEXED BY outbox_by_message WHERE message_id = ? AND chat_id = ?",
    messageId,
    chatId,
  );
}

export function messagesOfRound(board: Board, roundId: number, purpose: Purpose): Outgoing[] {
  return board.store.all("SELECT * FROM outbox WHERE round_id = ? AND purpose = ? ORDER BY id", roundId, purpose);
}

export function messagesOfRequest(board: Board, requestId: number, purpose: Purpose): Outgoing[] {
  return board.store.all("SELECT * FROM outbox WHERE request_id = ? AND purpose = ? ORDER BY id", requestId, purpose);
}

/** In one query, because a schedule's thread gathers a request for every occurrence. */
export function messagesOfRequests(board: Board, requestIds: number[], purposes: Purpose[]): Outgoing[] {
  const sql = `SELECT * FROM outbox INDEXED BY outbox_by_request WHERE request_id IN (SELECT value FROM json_each(?))
               AND purpose IN (SELECT value FROM json_each(?)) ORDER BY id`;
  return board.store.all(sql, JSON.stringify(requestIds), JSON.stringify(purposes));
}

/** The last few messages that asked something of the person, the latest first. */
export function promptsTo(board: Board, chatId: string, personId: string): Outgoing[] {
  const sql =
    "SELECT * FROM outbox INDEXED BY outbox_by_addressee WHERE chat_id = ? AND addressee = ? ORDER BY id DESC LIMIT ?";
  return board.store.all(sql, chatId, personId, RECENT_PROMPTS);
}

/** Whether the chat may have been shown, by the given time, a message whose id is not stored yet. */
export function hasUnconfirmed(board: Board, chatId: string, by: number, of: Purpose[] | null): boolean {
  const sql = "SELECT purpose FROM outbox WHERE state = 'pending' AND chat_id = ? AND unconfirmed_since <= ?";
  return board.store.values<Purpose>(sql, chatId, by).some((purpose) => of?.includes(purpose) ?? true);
}

/** The person's next words no longer answer this prompt. */
export function forgetAddressee(board: Board, prompt: Outgoing): void {
  board.store.update("outbox", prompt.id, { addressee: null });
}

/** For a card that Feishu took without telling us its id. It is drawn again, since no edit could reach it. */
export function learnMessageId(board: Board, row: Outgoing, messageId: string): void {
  board.store.update("outbox", row.id, { message_id: messageId, state: "stale", due_at: board.now() + EDIT_DELAY_MS });
}

/** Whether the chat cannot have seen it. */
export function isUnshown(row: Outgoing): boolean {
  return row.shownAt === null && row.unconfirmedSince === null;
}

export function withdraw(board: Board, rows: Outgoing[]): void {
  for (const { id } of rows) {
    board.store.run("UPDATE outbox SET state = 'void' WHERE id = ? AND state IN ('pending', 'failed')", id);
  }
}
