import { z } from "zod";
import { parseJson } from "../../base/json.ts";
import {
  type Messenger,
  MessengerError,
  type PastMessage,
  type Payload,
  type Receipt,
  type TalkMessage,
  type TalkQuery,
} from "../../chat/messenger.ts";
import { isPerson } from "../../chat/outbound/outbox.ts";
import type { ErrorRule } from "../errors.ts";
import { idSchema } from "../events/decode.ts";
import { BUNDLE, decodeItems, type Item, isTalk, itemSchema } from "../items.ts";
import { Calls, type Connection, words } from "./connection.ts";
import type { Family } from "./family.ts";

/** Shared by messages, their files and chats. */
export const IM_ERRORS: ErrorRule[] = [
  // 230049 says that an earlier try is still being sent.
  { codes: [230049, 232096], trouble: "outage" },
  { codes: [230020], trouble: "busy" },
  { codes: [230027], saying: /group_msg/, trouble: "scope", reason: "group_scope" },
  { codes: [230027], trouble: "scope" },
  { codes: [230022, 230028], trouble: "censored" },
  { codes: [230006], trouble: "operator" },
  { codes: [230002, 232009, 230018, 230035, 230013, 230029, 230053, 230034], trouble: "chat_closed" },
  { codes: [230011, 230110], trouble: "target_gone", reason: "recalled" },
];

export const MESSAGES: Family = {
  scopes: [
    { name: "im:message:send_as_bot", feature: "send", isRequired: true, or: ["im:message"] },
    {
      name: "im:message.group_at_msg:readonly",
      feature: "mentions",
      isRequired: true,
      or: ["im:message.group_at_msg", "im:message.group_at_msg.include_bot:readonly", "im:message.group_msg"],
    },
    { name: "im:message.p2p_msg:readonly", feature: "direct", isRequired: true, or: ["im:message.p2p_msg"] },
    { name: "im:message.group_msg", feature: "bare", or: ["im:message.group_msg:readonly"] },
    { name: "im:message:readonly", feature: "quotes", or: ["im:message"] },
  ],
  errors: [
    // 230111 and 230054: the message is set to vanish, or is of a type that takes no reply.
    { codes: [230111, 230054], trouble: "target_gone" },
    // A card cannot be edited while someone's click on it is being answered.
    { codes: [230099], saying: /card action is lock/, trouble: "busy" },
    { codes: [230019, 230050, 230071, 230072, 230031], trouble: "target_gone" },
    { codes: [230099], saying: /\b100290\b/, trouble: "too_rich", reason: "unknown_person" },
    { codes: [230025, 230099], trouble: "too_rich" },
    ...IM_ERRORS,
  ],
};

const MOST_PAGES = 20;
const PAGE_SIZE = 50;
/** Each forwarded chat in the talk costs a call to open. Older ones leave a mark. */
const BUNDLES_OPENED = 2;
/** Without the first, a card comes back as a notice to upgrade the client. */
const IN_FULL = { card_msg_content_type: "user_card_content", with_sender_name: true };
const HISTORY_SCOPES = ["im:message:readonly", "im:message.group_msg"];
const TYPES: Record<string, PastMessage["type"]> = { text: "text", interactive: "card", file: "file" };

const sentSchema = z.object({
  message_id: idSchema,
  chat_id: idSchema.catch(""),
  thread_id: words,
  create_time: z.coerce.number().catch(0),
});

export function messageCalls(
  connection: Connection,
): Pick<Messenger, "send" | "editCard" | "read" | "readTalk" | "history"> {
  const calls = new Calls(connection, MESSAGES);
  const { appId } = connection.options;
  const itemsOf = async (messageId: string): Promise<Item[]> =>
    (
      await calls.request(
        `GET /im/v1/messages/${encodeURIComponent(messageId)}`,
        { params: IN_FULL },
        { items: z.array(itemSchema) },
      )
    ).items;
  const read = async (messageId: string): Promise<TalkMessage> => decodeItems(await itemsOf(messageId), appId);

  /** Newest first. Feishu filters a chat by whole seconds and a thread not at all, so the times are checked here. */
  async function recentItems(query: TalkQuery): Promise<Item[]> {
    const { chatId, since, until = Number.POSITIVE_INFINITY, limit } = query;
    const items: Item[] = [];
    for await (const page of calls.pages("/im/v1/messages", listing(query, "ByCreateTimeDesc"), itemSchema)) {
      const inTime = page.filter(({ create_time: time }) => time >= since && time <= until);
      // A thread's id alone would reach into any chat that the bot is in.
      items.push(...inTime.filter((item) => isTalk(item) && item.chat_id === chatId));
      if (items.length >= limit || page.some((item) => item.create_time < since)) break;
    }
    return items.slice(0, limit);
  }

  return {
    async send({ chatId, replyTo, uuid }, payload) {
      const data = { ...encode(payload), uuid };
      const params = { receive_id_type: isPerson(chatId) ? "open_id" : "chat_id" } as const;
      const answer = await calls.sdk(({ im }, auth) =>
        replyTo
          ? im.message.reply({ path: { message_id: replyTo }, data }, auth)
          : im.message.create({ params, data: { ...data, receive_id: chatId } }, auth),
      );
      return receiptOf(sentSchema.safeParse(answer.data).data);
    },

    async editCard(messageId, card) {
      const payload = { path: { message_id: messageId }, data: { content: JSON.stringify(card) } };
      await calls.sdk(({ im }, auth) => im.message.patch(payload, auth));
    },

    read,

    async readTalk(query) {
      const items = await recentItems(query).catch((error: unknown) => {
        if (!(error instanceof MessengerError) || error.trouble !== "scope") throw error;
        const scopes = error.reason === "group_scope" ? HISTORY_SCOPES.slice(1) : HISTORY_SCOPES;
        throw new MessengerError("scope", error.message, { ...error, scopes });
      });
      const bundles = items.filter((item) => item.msg_type === BUNDLE).slice(0, BUNDLES_OPENED);
      return Promise.all(
        items.reverse().map((item) => {
          const listed = decodeItems([item], appId);
          return bundles.includes(item) ? read(item.message_id).catch(() => listed) : listed;
        }),
      );
    },

    async history({ chatId, replyTo }, since) {
      // A chat's listing leaves out replies in threads.
      const threadId = replyTo && (await itemsOf(replyTo))[0]?.thread_id;
      const params = listing({ chatId, threadId, since }, "ByCreateTimeAsc");
      const own: PastMessage[] = [];
      let count = 0;
      for await (const page of calls.pages("/im/v1/messages", params, itemSchema)) {
        if (++count > MOST_PAGES) return undefined;
        own.push(...page.filter((item) => item.sender.id === appId && item.create_time >= since).map(pastMessage));
      }
      return own;
    },
  };
}

function listing({ chatId, threadId, since, until }: Omit<TalkQuery, "limit">, order: string): object {
  const times = { start_time: Math.max(Math.floor(since / 1000), 0), end_time: until && Math.ceil(until / 1000) };
  const container = threadId
    ? { container_id_type: "thread", container_id: threadId }
    : { container_id_type: "chat", container_id: chatId, ...times };
  return { ...container, ...IN_FULL, sort_type: order, page_size: PAGE_SIZE };
}

function encode(payload: Payload): { msg_type: string; content: string } {
  if (payload.type === "card") return { msg_type: "interactive", content: JSON.stringify(payload.card) };
  const content = payload.type === "text" ? { text: payload.text } : { file_key: payload.key };
  return { msg_type: payload.type, content: JSON.stringify(content) };
}

function receiptOf(sent: z.infer<typeof sentSchema> | undefined): Receipt {
  return {
    messageId: sent?.message_id ?? null,
    chatId: sent?.chat_id || null,
    threadId: sent?.thread_id || null,
    shownAt: sent?.create_time || null,
  };
}

function pastMessage(item: Item): PastMessage {
  const strings = stringsIn(parseJson(item.body.content));
  return { ...receiptOf(item), messageId: item.message_id, type: TYPES[item.msg_type] ?? "other", strings };
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return value instanceof Object ? Object.values(value).flatMap(stringsIn) : [];
}
