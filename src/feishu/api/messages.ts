import { z } from "zod";
import { parseJson } from "../../base/json.ts";
import type { Messenger, PastMessage, Payload, Receipt } from "../../chat/messenger.ts";
import { isPerson } from "../../chat/outbound/outbox.ts";
import type { ErrorRule } from "../errors.ts";
import { idSchema } from "../events/decode.ts";
import { decodeItems, type Item, itemSchema } from "../items.ts";
import { Calls, type Connection, words } from "./connection.ts";
import type { Family } from "./family.ts";

/** Shared by messages, their files and chats. */
export const IM_ERRORS: ErrorRule[] = [
  { codes: [232096], trouble: "outage" },
  { codes: [230020], trouble: "busy" },
  { codes: [230027], saying: /group_msg/, trouble: "scope", reason: "group_scope" },
  { codes: [230027], trouble: "scope" },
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
    // An earlier try is still being sent.
    { codes: [230049], trouble: "outage" },
    { codes: [230019, 230050, 230071, 230072, 230031], trouble: "target_gone" },
    { codes: [230099], saying: /\b100290\b/, trouble: "too_rich", reason: "unknown_person" },
    { codes: [230025, 230099], trouble: "too_rich" },
    { codes: [230022, 230028], trouble: "censored" },
    ...IM_ERRORS,
  ],
};

const MOST_PAGES = 20;
/** Otherwise a card comes back as a notice to upgrade the client. */
const CARDS_AS_SENT = { card_msg_content_type: "user_card_content" };
const TYPES: Record<string, PastMessage["type"]> = { text: "text", interactive: "card", file: "file" };

const sentSchema = z.object({
  message_id: idSchema,
  chat_id: idSchema.catch(""),
  thread_id: words,
  create_time: z.coerce.number().catch(0),
});

export function messageCalls(connection: Connection): Pick<Messenger, "send" | "editCard" | "read" | "history"> {
  const calls = new Calls(connection, MESSAGES);
  const { appId } = connection.options;
  const itemsOf = async (messageId: string): Promise<Item[]> =>
    (await calls.request(`GET /im/v1/messages/${encodeURIComponent(messageId)}`, {}, { items: z.array(itemSchema) }))
      .items;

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

    read: async (messageId) => decodeItems(await itemsOf(messageId)),

    async history({ chatId, replyTo }, since) {
      // A chat's listing leaves out replies in threads.
      const threadId = replyTo && (await itemsOf(replyTo))[0]?.thread_id;
      const container = threadId
        ? { container_id_type: "thread", container_id: threadId }
        : { container_id_type: "chat", container_id: chatId, start_time: Math.floor(since / 1000) };
      const params = { ...container, ...CARDS_AS_SENT, sort_type: "ByCreateTimeAsc", page_size: 50 };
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
