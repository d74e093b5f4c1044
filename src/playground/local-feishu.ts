import type { ApiCall, Gateway, Interceptor } from "./api/gateway.ts";
import { READ_SCOPES } from "./api/reading.ts";
import { sniffImage } from "./content/image.ts";
import { EVERYONE } from "./content/inline.ts";
import { type ChatMessage, toChatMessage } from "./content/message.ts";
import { encodePost, type RichText } from "./content/person-post.ts";
import { encodeMentions } from "./content/text.ts";
import {
  addComment,
  addDocument,
  type CommentOptions,
  changeDocument,
  type DocumentOptions,
} from "./document-controls.ts";
import { type Click, type ClickResult, click } from "./push/click.ts";
import { membershipEvent, messageEvent, recallEvent } from "./push/envelopes.ts";
import type { EventQueue } from "./push/event-queue.ts";
import { type Chat, type GroupOptions, isOtherBot, type Membership, type Person } from "./tenant/directory.ts";
import type { CloudDocument } from "./tenant/documents.ts";
import { newMessageId, randomHex } from "./tenant/ids.ts";
import type { Limits, Switches } from "./tenant/settings.ts";
import type { Tenant } from "./tenant/tenant.ts";
import type { Content, Placement, StoredMessage } from "./tenant/timeline.ts";

export interface Posting {
  from: Person;
  /** Default: the chat of the message that is answered, else the first group. */
  chat?: Chat;
  quote?: string;
  /** The root of the thread to write in. A message that has no thread yet gets one. */
  inThread?: string;
  createTime?: number;
  /** Set to delete itself after a time, so that nobody can reply to it. */
  isVanishing?: boolean;
  /** With `false` the bot hears of the message only at `redeliver`, so that later ones can overtake it. */
  push?: boolean;
}

const MEMBERSHIP_SCOPES = ["im:chat.members:bot_access", "im:chat:readonly", "im:chat"];
const ALL_GROUP_MESSAGES = ["im:message.group_msg", "im:message.group_msg:readonly"];
const BOT_MENTIONS = "im:message.group_at_msg.include_bot:readonly";
const GROUP_MENTIONS = ["im:message.group_at_msg:readonly", BOT_MENTIONS];

/** The people's side of the local Feishu, and its controls. The page and the tests both drive this. */
export class LocalFeishu {
  readonly bot: Person;
  readonly people: [Person, Person];
  readonly group: Chat;
  readonly scopes: Set<string>;
  readonly switches: Switches;
  readonly limits: Limits;
  /** The latest API calls, oldest first. */
  readonly calls: ApiCall[];
  readonly #tenant: Tenant;
  readonly #gateway: Gateway;
  readonly #events: EventQueue;

  constructor(tenant: Tenant, gateway: Gateway, events: EventQueue) {
    this.#tenant = tenant;
    this.#gateway = gateway;
    this.#events = events;
    this.bot = tenant.directory.bot;
    this.people = tenant.directory.founders;
    this.group = tenant.directory.group;
    this.scopes = tenant.scopes;
    this.switches = tenant.switches;
    this.limits = tenant.limits;
    this.calls = gateway.calls;
  }

  /** How many events wait for a connection or a retry. */
  get undelivered(): number {
    return this.#events.size;
  }

  addPerson(name: string, kind?: Person["kind"]): Person {
    return this.#tenant.directory.addPerson(name, undefined, kind);
  }

  addGroup(options: GroupOptions = {}): Chat {
    return this.#tenant.directory.addGroup(options);
  }

  directChat(person: Person): Chat {
    const chat = this.#tenant.directory.directChat(person.openId);
    if (!chat) throw new Error(`${person.name} is not in this playground`);
    return chat;
  }

  leave(chat: Chat, person: Person): void {
    this.#tenant.directory.leave(chat.id, person.openId);
  }

  /** Its owner and the bot can read it, unless the options say otherwise. */
  addDocument(options: DocumentOptions): CloudDocument {
    return addDocument(this.#tenant, options);
  }

  changeDocument(document: CloudDocument, changes: Partial<CloudDocument>): CloudDocument {
    return changeDocument(this.#tenant, document, changes);
  }

  /** The documents that the bot has imported, oldest first. */
  copies(): CloudDocument[] {
    return this.#tenant.documents.all().filter(({ ticket }) => ticket !== undefined);
  }

  /** Throws if a writer has no access to the document. */
  addComment(document: CloudDocument, options: CommentOptions): void {
    addComment(this.#tenant, document, options);
  }

  inviteBot(chat: Chat): Promise<void> {
    return this.#changeMembership(chat, "invited");
  }

  removeBot(chat: Chat): Promise<void> {
    return this.#changeMembership(chat, "removed");
  }

  /** Resolves once the first push has ended, whatever its result. */
  async say(posting: Posting & { text: string }): Promise<ChatMessage> {
    const { directory } = this.#tenant;
    const author = posting.quote && directory.member(this.#find(posting.quote).senderId);
    const prefix = author && this.switches.quoteAddsMention ? `@${author.name} ` : "";
    const { text, mentions } = encodeMentions(directory, prefix + posting.text);
    return this.#post(posting, { type: "text", content: { text }, mentions });
  }

  async attach(posting: Posting & { name: string; bytes: Uint8Array }): Promise<ChatMessage> {
    const { name } = posting;
    const bytes = Buffer.from(posting.bytes);
    const image = sniffImage(bytes);
    const type = image ? "image" : "file";
    const format = image?.mediaType ?? "stream";
    const { key } = this.#tenant.uploads.add({ kind: type, name, format, byBot: false }, bytes);
    const content = image ? { image_key: key } : { file_key: key, file_name: name };
    return this.#post(posting, { type, content, mentions: [] });
  }

  sayRich(posting: Posting & RichText): Promise<ChatMessage> {
    return this.#post(posting, { type: "post", ...encodePost(this.#tenant, posting) });
  }

  /** Another bot's card, or one that a person forwards. It may be of any version, so it is not checked. */
  sendCard(posting: Posting & { card: Content }): Promise<ChatMessage> {
    return this.#post(posting, { type: "interactive", content: posting.card, mentions: [] });
  }

  sendSealed(posting: Posting & { type: "folder" | "sticker" | "audio" | "vote" }): Promise<ChatMessage> {
    return this.#post(posting, { type: posting.type, content: { file_key: `file_${randomHex(16)}` }, mentions: [] });
  }

  forward(posting: Posting & { messageIds: string[] }): Promise<ChatMessage> {
    const content = { content: "Merged and Forwarded Message" };
    return this.#post(posting, { type: "merge_forward", content, mentions: [], forwarded: posting.messageIds });
  }

  /** From then on, replies to the message are refused and reading it gives `deleted: true`. */
  async recall(messageId: string): Promise<void> {
    const tenant = this.#tenant;
    const message = tenant.timeline.recall(this.#find(messageId));
    if (tenant.hasAnyScope(READ_SCOPES)) await this.#events.push(this.#events.add(recallEvent(tenant, message)));
  }

  click(options: Click): Promise<ClickResult> {
    return click(this.#tenant, this.#events.receiver, options);
  }

  /**
   * Pushes a person's message again under a new `event_id`, and gives the HTTP status, or 0 for no answer.
   * Redelivery under a new `message_id` as well has been reported for direct messages.
   */
  async redeliver(messageId: string, options: { newMessageId?: boolean } = {}): Promise<number> {
    const message = this.#find(messageId);
    if (message.fromBot) throw new Error("Feishu does not push a bot its own messages");
    const id = options.newMessageId ? newMessageId() : message.id;
    return this.#events.push(this.#events.add(messageEvent(this.#tenant, { ...message, id })));
  }

  /** In order of arrival. Without a chat, the messages of every chat. */
  messages(chat?: Chat): ChatMessage[] {
    return this.#tenant.timeline
      .all()
      .filter((message) => !chat || message.chatId === chat.id)
      .map((message) => toChatMessage(this.#tenant, message));
  }

  /** Shows each API call to `interceptor` until the returned function is called. The first fault returned wins. */
  intercept(interceptor: Interceptor): () => void {
    this.#gateway.interceptors.add(interceptor);
    return () => void this.#gateway.interceptors.delete(interceptor);
  }

  expireTokens(): void {
    this.#gateway.tokens.expireAll();
  }

  #find(messageId: string): StoredMessage {
    const message = this.#tenant.timeline.get(messageId);
    if (!message) throw new Error(`There is no message ${messageId}`);
    return message;
  }

  #place({ chat: chosen, quote, inThread }: Posting): Placement {
    const target = inThread ?? quote;
    const replyTo = target === undefined ? undefined : this.#find(target);
    const chat = chosen ?? this.#tenant.directory.chat(replyTo?.chatId ?? "") ?? this.group;
    if (replyTo && replyTo.chatId !== chat.id) throw new Error(`${replyTo.id} is in another chat`);
    return { chat, replyTo, inThread: inThread !== undefined };
  }

  async #post(
    posting: Posting,
    body: Pick<StoredMessage, "type" | "content" | "mentions" | "forwarded">,
  ): Promise<ChatMessage> {
    const tenant = this.#tenant;
    const placement = this.#place(posting);
    const createTime = posting.createTime ?? tenant.now();
    const { message, event } = tenant.store.transaction(() => {
      const message = tenant.timeline.post(
        { ...body, senderId: posting.from.openId, fromBot: false, createTime, isVanishing: posting.isVanishing },
        placement,
      );
      const pushed = posting.push !== false && this.#reachesBot(message, placement.chat);
      return { message, event: pushed ? this.#events.add(messageEvent(tenant, message)) : undefined };
    });
    const posted = toChatMessage(tenant, message);
    if (event) await this.#events.push(event);
    return posted;
  }

  #reachesBot(message: StoredMessage, chat: Chat): boolean {
    const tenant = this.#tenant;
    if (!tenant.directory.hasBot(chat.id)) return false;
    if (chat.type === "p2p") return this.scopes.has("im:message.p2p_msg:readonly");
    const addressed = message.mentions.some(
      ({ openId }) => openId === this.bot.openId || (openId === EVERYONE && this.switches.atAllReachesBot),
    );
    if (isOtherBot(tenant.directory.person(message.senderId))) return addressed && this.scopes.has(BOT_MENTIONS);
    return tenant.hasAnyScope(ALL_GROUP_MESSAGES) || (addressed && tenant.hasAnyScope(GROUP_MENTIONS));
  }

  async #changeMembership(chat: Chat, membership: Membership): Promise<void> {
    const tenant = this.#tenant;
    const event = tenant.store.transaction(() => {
      tenant.directory.membership.set(chat.id, membership);
      if (!tenant.hasAnyScope(MEMBERSHIP_SCOPES)) return undefined;
      return this.#events.add(membershipEvent(tenant, chat, membership === "invited" ? "added" : "deleted"));
    });
    if (event) await this.#events.push(event);
  }
}
