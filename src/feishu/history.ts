import { z } from "zod";
import { parseJson } from "../base/json.ts";
import type { Envelope, PastMessage } from "../chat/messenger.ts";
import { expect, type Get } from "./answers.ts";
import { idSchema } from "./events/decode.ts";

const MOST_PAGES = 20;
/** Otherwise a card comes back as a notice to upgrade the client. */
const CARDS_AS_SENT = { card_msg_content_type: "user_card_content" };
const TYPES: Record<string, PastMessage["type"]> = { text: "text", interactive: "card", file: "file" };

const itemSchema = z.object({
  message_id: idSchema,
  chat_id: z.string().catch(""),
  thread_id: z.string().catch(""),
  msg_type: z.string(),
  create_time: z.coerce.number(),
  sender: z.object({ id: z.string() }).catch({ id: "" }),
  body: z.object({ content: z.string() }).catch({ content: "" }),
});
const pageSchema = z.object({
  data: z.object({
    items: z.array(itemSchema).default([]),
    has_more: z.boolean().catch(false),
    page_token: z.string().optional(),
  }),
});

/** Pages by hand, because the SDK's iterator takes an error for the end of the list. */
export async function readHistory(
  get: Get,
  appId: string,
  { chatId, replyTo }: Envelope,
  since: number,
): Promise<PastMessage[] | undefined> {
  // A chat's listing leaves out replies in threads.
  const target = replyTo && expect(pageSchema, await get(`/im/v1/messages/${encodeURIComponent(replyTo)}`));
  const threadId = target ? target.data.items[0]?.thread_id : undefined;
  const container = threadId
    ? { container_id_type: "thread", container_id: threadId }
    : { container_id_type: "chat", container_id: chatId, start_time: Math.floor(since / 1000) };
  const own: PastMessage[] = [];
  let page_token: string | undefined;
  for (let page = 0; page < MOST_PAGES; page++) {
    const params = { ...container, ...CARDS_AS_SENT, sort_type: "ByCreateTimeAsc", page_size: 50, page_token };
    const { data } = expect(pageSchema, await get("/im/v1/messages", params));
    own.push(...data.items.filter((item) => item.sender.id === appId && item.create_time >= since).map(pastMessage));
    if (!data.has_more) return own;
    page_token = data.page_token;
  }
  return undefined;
}

function pastMessage(item: z.infer<typeof itemSchema>): PastMessage {
  return {
    messageId: item.message_id,
    chatId: item.chat_id || null,
    threadId: item.thread_id || null,
    shownAt: item.create_time,
    type: TYPES[item.msg_type] ?? "other",
    strings: stringsIn(parseJson(item.body.content)),
  };
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return value instanceof Object ? Object.values(value).flatMap(stringsIn) : [];
}
