import type { Input } from "../board/tasks/attachments.ts";

export interface Mention {
  /** The placeholder that stands for it in the text, such as `@_user_1`. */
  key: string;
  id: string;
  name: string;
  /** Unset where Feishu does not say. */
  isBot?: boolean;
}

/** A file or picture that can be downloaded from its message. */
export interface Resource {
  type: "file" | "image";
  key: string;
  name: string;
}

/** What stands in a text for something that was sent and cannot be read, so that nothing is missed in silence. */
export function unreadable(what: string): string {
  return `[could not be read: ${what}]`;
}

export interface Content {
  text: string;
  mentions: Mention[];
  resources: Resource[];
  /** Why some or all of it cannot be had: `recalled`, or the message type that Feishu keeps from bots. */
  withheld?: string;
  isVoice?: true;
}

/** What a person said, the same whichever transport and message type brought it. */
export interface Message extends Content {
  kind: "message";
  id: string;
  chatId: string;
  isDirect: boolean;
  senderId: string;
  /** By Feishu's clock. A retried event can arrive hours later. */
  writtenAt: number;
  /** In a thread this is always the thread's first message, whatever the person was answering. */
  quotedId: string | null;
  threadId: string | null;
  /** Set when a schedule repeats the message. */
  scheduleId?: number;
  /** Set on the `/todo` that offers the to-dos in an approved round. */
  roundId?: number;
  /** Set on a command that stands for what the person said in words: run by the planner, or by a tap on its offer. */
  act?: { id: number; isTapped?: true };
  /** Set on an act: files of the chat that the planner chose, in place of those that the message brought or quoted. */
  files?: Input[];
}

export interface Click {
  kind: "click";
  id: string;
  chatId: string;
  senderId: string;
  messageId: string;
  value: Record<string, unknown>;
  form: Record<string, unknown>;
}

export interface BotJoined {
  kind: "joined";
  id: string;
  chatId: string;
  /** Who added the bot. */
  senderId?: string;
}

export type ChatEvent = (Message | Click | BotJoined) & {
  /** Set when the person belongs to another tenant than the app. */
  isOutsider?: true;
};

export interface Toast {
  type: "info" | "success" | "warning" | "error";
  content: string;
}

export interface Bot {
  appId: string;
  openId: string;
  name: string;
}
