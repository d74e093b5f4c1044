import { z } from "zod";
import type { Chat } from "./directory.ts";
import { newMessageId, randomHex } from "./ids.ts";
import type { Store, Table } from "./store.ts";

export const messageTypeSchema = z.enum(["text", "post", "interactive", "file", "image"]);
export type MessageType = z.infer<typeof messageTypeSchema>;

/** Only people send these. */
export const sealedTypeSchema = z.enum(["folder", "sticker", "audio", "vote", "merge_forward"]);

export const contentSchema = z.record(z.string(), z.unknown());
export type Content = z.infer<typeof contentSchema>;

const mentionSchema = z.object({ key: z.string(), openId: z.string(), name: z.string() });
export type Mention = z.infer<typeof mentionSchema>;

const messageSchema = z.object({
  id: z.string(),
  chatId: z.string(),
  senderId: z.string(),
  fromBot: z.boolean(),
  type: z.union([messageTypeSchema, sealedTypeSchema]),
  content: contentSchema,
  /** What the `@_user_N` and `@_all` in a person's text stand for. */
  mentions: z.array(mentionSchema),
  parentId: z.string().optional(),
  rootId: z.string().optional(),
  threadId: z.string().optional(),
  createTime: z.number(),
  updateTime: z.number(),
  edits: z.number(),
  recalled: z.boolean().optional(),
  /** Set to delete itself after a time. */
  isVanishing: z.boolean().optional(),
  /** The ids of the messages in a forwarded bundle. */
  forwarded: z.array(z.string()).optional(),
});
export type StoredMessage = z.infer<typeof messageSchema>;

export interface Placement {
  chat: Chat;
  replyTo?: StoredMessage;
  /** Starts a thread on `replyTo` if it is in none. */
  inThread?: boolean;
}

type Draft = Pick<
  StoredMessage,
  "senderId" | "fromBot" | "type" | "content" | "mentions" | "createTime" | "forwarded" | "isVanishing"
>;
type Links = Pick<StoredMessage, "parentId" | "rootId" | "threadId">;

/** The messages of every chat, in order of arrival. */
export class Timeline {
  readonly #messages: Table<StoredMessage>;
  readonly #watchers = new Set<(message: StoredMessage) => void>();

  constructor(store: Store) {
    this.#messages = store.table("message", messageSchema);
  }

  get(id: string): StoredMessage | undefined {
    return this.#messages.get(id);
  }

  all(): StoredMessage[] {
    return this.#messages.all();
  }

  post(draft: Draft, placement: Placement): StoredMessage {
    return this.#save({
      ...draft,
      ...this.#link(placement),
      id: newMessageId(),
      chatId: placement.chat.id,
      updateTime: draft.createTime,
      edits: 0,
    });
  }

  edit(message: StoredMessage, content: Content, updateTime: number): StoredMessage {
    return this.#save({ ...message, content, updateTime, edits: message.edits + 1 });
  }

  recall(message: StoredMessage): StoredMessage {
    return this.#save({ ...message, recalled: true });
  }

  /** What a forwarded chat holds, at any depth, each with the id of the message that holds it. */
  forwardedIn(outer: StoredMessage): { message: StoredMessage; upperId: string }[] {
    return (outer.forwarded ?? [])
      .flatMap((id) => this.get(id) ?? [])
      .flatMap((message) => [{ message, upperId: outer.id }, ...this.forwardedIn(message)]);
  }

  /** Reports each new or changed message until the returned function is called. */
  watch(watcher: (message: StoredMessage) => void): () => void {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  #link({ chat, replyTo, inThread }: Placement): Links {
    if (!replyTo) return chat.threads ? { threadId: newThreadId() } : {};
    if (!replyTo.threadId && !inThread) return { parentId: replyTo.id, rootId: replyTo.rootId ?? replyTo.id };
    const { threadId } = replyTo.threadId ? replyTo : this.#save({ ...replyTo, threadId: newThreadId() });
    // In a thread both links lead to its root, whichever message was answered.
    const root = this.all().find((message) => message.threadId === threadId) ?? replyTo;
    return { parentId: root.id, rootId: root.id, threadId };
  }

  #save(message: StoredMessage): StoredMessage {
    this.#messages.set(message.id, message);
    for (const watcher of this.#watchers) watcher(message);
    return message;
  }
}

function newThreadId(): string {
  return `omt_${randomHex(16)}`;
}
