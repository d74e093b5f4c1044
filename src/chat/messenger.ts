import type { Card } from "./cards/elements.ts";
import type { Copies, Documents } from "./drive.ts";
import type { Bot, Resource } from "./message.ts";

export type Payload = { type: "text"; text: string } | { type: "card"; card: Card } | { type: "file"; key: string };

export interface Envelope {
  chatId: string;
  replyTo: string | null;
  uuid: string;
}

export interface Receipt {
  /** Feishu may accept a repeated `uuid` without naming the first message. */
  messageId: string | null;
  chatId: string | null;
  threadId: string | null;
  shownAt: number | null;
}

/** One of the bot's own messages, as the chat's history has it. */
export interface PastMessage extends Receipt {
  messageId: string;
  type: Payload["type"] | "other";
  /** Every string in its content. Feishu does not promise to give a card back as it was sent. */
  strings: string[];
}

/** A message read back from Feishu. `transcript` writes these out for a model. */
export interface TalkMessage {
  id: string;
  chatId: string;
  /** Set in a thread, and on its first message. A chat's talk holds only that first message. */
  threadId: string | null;
  quotedId: string | null;
  writtenAt: number;
  /** A person's open id, or a bot's app id. */
  senderId: string;
  /** Unset where Feishu does not say. */
  senderName?: string;
  from: "person" | "self" | "bot";
  /** With mentions spelled as names, and a mark for whatever cannot be read. */
  text: string;
  /** Each is downloaded under this message's id. Those of a forwarded chat are listed on the outer message too. */
  resources: Resource[];
  /** Why none of it can be had, as in `Content`. */
  withheld?: string;
  /** The messages of a forwarded chat. */
  forwarded?: TalkMessage[];
}

export interface TalkQuery {
  chatId: string;
  /** Reads this thread of the chat instead. */
  threadId?: string | null;
  /** In milliseconds. Both ends count. */
  since: number;
  until?: number;
  /** If there are more, the newest are kept. */
  limit: number;
}

export interface Member {
  id: string;
  name: string;
}

/** What the bot needs of Feishu. Every failure is a `MessengerError`. */
export interface Messenger {
  readonly appId: string;
  readonly documents: Documents;
  readonly copies: Copies;
  identify(): Promise<Bot>;
  send(envelope: Envelope, payload: Payload): Promise<Receipt>;
  editCard(messageId: string, card: Card): Promise<void>;
  /** Returns the key by which a message can carry the file. */
  upload(name: string, bytes: Buffer): Promise<string>;
  uploadPicture(bytes: Buffer): Promise<string>;
  /** The bot's own messages since a time, in the envelope's chat or thread; `undefined` if there are too many pages. */
  history(envelope: Envelope, since: number): Promise<PastMessage[] | undefined>;
  /** How many calls Feishu has metered since this was last asked. */
  takeCallCount(): number;
  describeGroup(chatId: string): Promise<{ name: string; ownerId: string | undefined }>;
  /** The people in a group, by open id. */
  membersOf(chatId: string): Promise<Member[]>;
  read(messageId: string): Promise<TalkMessage>;
  /** Recent messages, oldest first, without recalled ones. A failure of trouble `scope` has the `scopes` to grant. */
  readTalk(query: TalkQuery): Promise<TalkMessage[]>;
  /** Stops past `maxBytes` and returns what it has, so that the caller sees the excess. */
  download(messageId: string, resource: Resource, maxBytes: number): Promise<Buffer>;
}

/** What to do about a failure. */
export type Trouble =
  /** No clear answer: the call may have taken effect. */
  | "outage"
  /** Refused for now. */
  | "busy"
  /** Every call is refused until the operator mends the credentials or the app. */
  | "operator"
  /** Every call is refused until the month ends or the tenant's plan changes. */
  | "quota"
  /** This kind of call is refused until the app gets a scope. */
  | "scope"
  | "chat_closed"
  /** The message to reply to, or to edit, is no longer there. */
  | "target_gone"
  | "too_rich"
  /** Refused for what it says, so sending it again cannot help. */
  | "censored"
  | "permanent";

/** A failure's exact cause, where a caller acts on it. */
export type Reason =
  ("token" | "ip" | "group_scope") | ("recalled" | "unknown_person") | ("out_of_reach" | "too_large");

type Details = { code?: number; retryAfterMs?: number; reason?: Reason; scopes?: string[] };

export class MessengerError extends Error {
  readonly trouble: Trouble;
  readonly reason: Reason | undefined;
  /** What to grant, where the call knows. */
  readonly scopes: string[];
  readonly code: number | undefined;
  readonly retryAfterMs: number | undefined;

  constructor(trouble: Trouble, message: string, details: Details = {}) {
    super(message);
    this.name = "MessengerError";
    this.trouble = trouble;
    this.reason = details.reason;
    this.scopes = details.scopes ?? [];
    this.code = details.code;
    this.retryAfterMs = details.retryAfterMs;
  }

  /** The log gets Feishu's code and not its message, which may quote what was refused. */
  get forLog(): { trouble: Trouble; code?: number; reason?: string } {
    const { trouble, code, message } = this;
    return code === undefined ? { trouble, reason: message } : { trouble, code };
  }

  get isPassing(): boolean {
    return this.trouble === "outage" || this.trouble === "busy";
  }
}
