import type { Card } from "./cards/elements.ts";
import type { Bot, Content, Resource } from "./message.ts";

export type Payload = { type: "text"; text: string } | { type: "card"; card: Card } | { type: "file"; key: string };

export interface Envelope {
  chatId: string;
  replyTo: string | null;
  uuid: string;
}

export interface Receipt {
  /** Feishu may accept a repeated `uuid` without naming the first message. */
  messageId: string | null;
  threadId: string | null;
  shownAt: number | null;
}

/** What the bot needs of Feishu. Every failure is a `MessengerError`. */
export interface Messenger {
  identify(): Promise<Bot>;
  send(envelope: Envelope, payload: Payload): Promise<Receipt>;
  editCard(messageId: string, card: Card): Promise<void>;
  /** Returns the key by which a message can carry the file. */
  upload(name: string, bytes: Buffer): Promise<string>;
  uploadPicture(bytes: Buffer): Promise<string>;
  ownerOf(chatId: string): Promise<string | undefined>;
  read(messageId: string): Promise<Content & { chatId: string }>;
  /** Stops past `maxBytes` and returns what it has, so that the caller sees the excess. */
  download(messageId: string, resource: Resource, maxBytes: number): Promise<Buffer>;
}

/** What to do about a failure. */
export type Trouble =
  /** No clear answer: the call may have taken effect. */
  | "outage"
  /** Refused for now. */
  | "busy"
  /** Refused until the operator mends credentials, a scope or the quota. */
  | "operator"
  | "chat_closed"
  /** The message to reply to, or to edit, is no longer there. */
  | "target_gone"
  | "too_rich"
  /** Refused for what it says, so sending it again cannot help. */
  | "censored"
  | "permanent";

export class MessengerError extends Error {
  readonly trouble: Trouble;
  readonly code: number | undefined;
  readonly retryAfterMs: number | undefined;

  constructor(trouble: Trouble, message: string, details: { code?: number; retryAfterMs?: number } = {}) {
    super(message);
    this.name = "MessengerError";
    this.trouble = trouble;
    this.code = details.code;
    this.retryAfterMs = details.retryAfterMs;
  }

  get isPassing(): boolean {
    return this.trouble === "outage" || this.trouble === "busy";
  }
}
