import { Refusal } from "../base/refusal.ts";
import type { Board } from "./board.ts";

export interface Chat {
  id: string;
  appId: string;
  isDirect: boolean;
  language: string | null;
  /** The chat's reviewers, in the order that they sign. Anyone of a stage may sign for it. */
  stages: string[][];
  isReviewOff: boolean;
  /** Whether the crew may read its talk. `unasked` is off, for a group that was never told. */
  history: "on" | "off" | "unasked";
}

export function findChat(board: Board, id: string): Chat | undefined {
  return board.store.get("SELECT * FROM chats WHERE id = ?", id);
}

export function getChat(board: Board, id: string): Chat {
  const chat = findChat(board, id);
  if (!chat) throw new Refusal("unknown_chat", { chat: id });
  return chat;
}

/** Hearing from a chat through an app proves that the chat is now that app's. */
export function meetChat(board: Board, id: string, appId: string, isDirect?: boolean): Chat {
  const known = findChat(board, id);
  if (!known) board.store.insert("chats", { id, app_id: appId, is_direct: isDirect });
  else if (known.appId === appId && (isDirect ?? known.isDirect) === known.isDirect) return known;
  else board.store.update("chats", id, { app_id: appId, is_direct: isDirect });
  return getChat(board, id);
}

export function setLanguage(board: Board, id: string, language: string): void {
  board.store.update("chats", id, { language });
}

export function rememberName(board: Board, id: string, name: string): void {
  if (name && nameOf(board, id) !== name) board.store.run("INSERT OR REPLACE INTO people VALUES (?, ?)", id, name);
}

/** The name of a person or a group. Events name only those who are mentioned, so many are known by id alone. */
export function nameOf(board: Board, id: string): string | undefined {
  return board.store.value("SELECT name FROM people WHERE id = ?", id);
}

/** A condition that takes `chatId` as its one parameter, and holds for every chat if that is `null`. */
export function inChat(chatId: string | null): string {
  return chatId === null ? "? IS NULL" : "chat_id = ?";
}

/** SQL for the app that owns a row's `chat_id`, for modules that filter tables of their own by it. */
export const CHAT_APP = "(SELECT app_id FROM chats WHERE chats.id = chat_id)";
