import { shorten } from "../../base/text/shorten.ts";
import { DAY_MS, HOUR_MS } from "../../base/time.ts";
import { checkFileSize } from "../../board/board.ts";
import type { SentFile } from "../../board/chat-files.ts";
import { forgetSentFiles } from "../../board/chat-files.ts";
import type { Chat } from "../../board/chats.ts";
import { getChat, nameOf, rememberName } from "../../board/chats.ts";
import { saidIn } from "../../board/planner/conversation.ts";
import { getRequest } from "../../board/requests.ts";
import type { Task } from "../../board/tasks/tasks.ts";
import type { Runtime } from "../../runtime.ts";
import type { StoredFile } from "../../store/files.ts";
import type { ChatServices } from "../chat-text.ts";
import { ChatText } from "../chat-text.ts";
import { storeResource } from "../inbound/lookups.ts";
import type { Message, Resource } from "../message.ts";
import type { Messenger } from "../messenger.ts";
import { MessengerError } from "../messenger.ts";
import { markOf, transcript } from "../transcript.ts";
import { offerHistory, tellOfHistoryScope } from "./history-notices.ts";
import { noteFiles, sentName } from "./sent-files.ts";

// The chat's talk is read from Feishu when a request needs it, and is kept only with the work that read it.

const RECENT = { limit: 30, withinMs: DAY_MS, chars: 300 };
const MOST_MESSAGES = 300;
const NAMES_FRESH_MS = 6 * HOUR_MS;

const CLOSED = "The talk cannot be read, so ask the person to quote or forward what they mean.";

export interface RoomParts extends Runtime {
  messenger: Messenger;
  /** `undefined` until Feishu has said who the bot is. */
  services(): ChatServices | undefined;
}

export class ChatRoom {
  readonly #parts: RoomParts;
  readonly #namedAt = new Map<string, number>();

  constructor(parts: RoomParts) {
    this.#parts = parts;
  }

  /** Throws what the model should be told. If the chat can do anything about it, the chat is told too, once. */
  async readTalk(task: Task, since: number): Promise<string[]> {
    const { board } = this.#parts;
    const chat = getChat(board, task.chatId as string);
    if (chat.history === "off")
      throw new Error(`${CLOSED} This chat has switched that off; /history on opens it again.`);
    if (chat.history === "unasked") {
      this.#tell(chat, offerHistory);
      throw new Error(`${CLOSED} The group has been sent a button with which its owner or an admin can allow that.`);
    }
    try {
      return await this.#read(task, since, MOST_MESSAGES);
    } catch (error) {
      if (!(error instanceof MessengerError) || error.trouble !== "scope") throw error;
      this.#tell(chat, (chatText) => tellOfHistoryScope(chatText, chat.id, error.scopes));
      throw new Error(`${CLOSED} The app lacks a permission, and the chat has been told which.`);
    }
  }

  /** Words that quote something are about that, so they cost no look at the talk. */
  async recentTalk(task: Task): Promise<string[] | undefined> {
    const { board } = this.#parts;
    if (task.chatId === null) return undefined;
    const chat = getChat(board, task.chatId);
    const message = saidIn(board, task.id)?.context?.message as Message | undefined;
    const isWanted = chat.history === "on" && !(message?.quotedId && message.threadId === null);
    const talk = isWanted
      ? await this.#read(task, board.now() - RECENT.withinMs, RECENT.limit).catch(() => undefined)
      : undefined;
    if (!nameOf(board, task.createdBy)) await this.#nameMembers(chat);
    return talk?.map((line) => shorten(line, RECENT.chars));
  }

  async download({ chatId, messageId, key, name }: SentFile): Promise<StoredFile | undefined> {
    const { board, messenger } = this.#parts;
    const message = await messenger.read(messageId).catch((error: unknown) => {
      if (!(error instanceof MessengerError) || error.reason !== "recalled") throw error;
    });
    const resource = message?.resources.find((one) => one.key === key);
    if (!resource || message?.withheld)
      return void board.store.transaction(() => forgetSentFiles(board, chatId, messageId));
    const file = await storeResource(board, messenger, messageId, { ...resource, name });
    checkFileSize(board, file);
    return file;
  }

  /** People's messages, but for the one that the planner is answering. */
  async #read(task: Task, since: number, limit: number): Promise<string[]> {
    const { board, config, messenger } = this.#parts;
    const chat = getChat(board, task.chatId as string);
    const said = saidIn(board, task.id);
    const threadId = said ? said.threadId : getRequest(board, task.requestId).threadId;
    const all = await messenger.readTalk({ chatId: chat.id, threadId, since, limit });
    const ownId = (said?.context?.message as Message | undefined)?.id;
    const theirs = all.filter(({ from }) => from !== "self");
    board.store.transaction(() => {
      for (const message of theirs) {
        if (message.from === "person") rememberName(board, message.senderId, message.senderName ?? "");
        noteFiles(board, chat, message);
      }
    });
    if (theirs.some(({ from, senderId }) => from === "person" && !nameOf(board, senderId)))
      await this.#nameMembers(chat);
    const mark = (resource: Resource): string => markOf({ ...resource, name: sentName(resource) });
    // One transcript for all, so that an unnamed speaker keeps one number throughout.
    const lines = transcript(
      board,
      config.timezone,
      theirs.filter(({ id }) => id !== ownId),
      mark,
    )
      .split(/\n(?! )/)
      .filter(Boolean);
    return all.length < limit || limit === RECENT.limit
      ? lines
      : [`[Only the latest ${limit} messages were read.]`, ...lines];
  }

  async #nameMembers({ id, isDirect }: Chat): Promise<void> {
    const { board, messenger } = this.#parts;
    if (isDirect || (this.#namedAt.get(id) ?? 0) + NAMES_FRESH_MS > board.now()) return;
    this.#namedAt.set(id, board.now());
    const members = await messenger.membersOf(id).catch(() => []);
    board.store.transaction(() => {
      for (const member of members) rememberName(board, member.id, member.name);
    });
  }

  #tell(chat: Chat, post: (chatText: ChatText, chatId: string) => void): void {
    const services = this.#parts.services();
    if (services) services.board.store.transaction(() => post(new ChatText(services, chat), chat.id));
  }
}
