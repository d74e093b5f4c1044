import { z } from "zod";
import type { ChatEvent } from "../chat/message.ts";
import { decodeContent } from "./content.ts";

/** Ids end up in API paths and card tags, so nothing else may pass as one. */
export const idSchema = z.string().regex(/^[\w-]{1,128}$/);
const optionalId = z.union([idSchema, z.literal("")]).nullish();
const fields = z.record(z.string(), z.unknown()).catch({});

export const envelopeSchema = z.object({
  header: z.object({
    event_id: z.string().min(1),
    event_type: z.string(),
    token: z.string().catch(""),
    app_id: z.string().catch(""),
  }),
  event: z.unknown().optional(),
});
export type Envelope = z.infer<typeof envelopeSchema>;

const senderSchema = z.object({ sender: z.object({ sender_type: z.string() }) });

const messageSchema = z.object({
  sender: z.object({ sender_id: z.object({ open_id: idSchema }) }),
  message: z.object({
    message_id: idSchema,
    chat_id: idSchema,
    chat_type: z.string(),
    create_time: z.coerce.number().int().positive(),
    root_id: optionalId,
    parent_id: optionalId,
    thread_id: optionalId,
    message_type: z.string(),
    content: z.string().catch(""),
    mentions: z
      .array(z.object({ key: z.string(), name: z.string().catch(""), id: z.object({ open_id: optionalId }).nullish() }))
      .nullish(),
  }),
});

const clickSchema = z.object({
  operator: z.object({ open_id: idSchema }),
  action: z.object({ value: fields, form_value: fields }),
  context: z.object({ open_message_id: idSchema, open_chat_id: idSchema }),
});

const joinedSchema = z.object({ chat_id: idSchema });

/** `undefined` for events that are none of the bot's business. Throws a `ZodError` on a malformed one. */
export function decodeEvent({ header, event }: Envelope): ChatEvent | undefined {
  switch (header.event_type) {
    case "im.message.receive_v1":
      return senderSchema.parse(event).sender.sender_type === "user" ? decodeMessage(event) : undefined;
    case "card.action.trigger": {
      const { operator, action, context } = clickSchema.parse(event);
      return {
        kind: "click",
        id: header.event_id,
        chatId: context.open_chat_id,
        senderId: operator.open_id,
        messageId: context.open_message_id,
        value: action.value,
        form: action.form_value,
      };
    }
    case "im.chat.member.bot.added_v1":
      return { kind: "joined", id: header.event_id, chatId: joinedSchema.parse(event).chat_id };
    default:
      return undefined;
  }
}

function decodeMessage(event: unknown): ChatEvent {
  const { sender, message } = messageSchema.parse(event);
  return {
    kind: "message",
    id: message.message_id,
    chatId: message.chat_id,
    isDirect: message.chat_type === "p2p",
    senderId: sender.sender_id.open_id,
    writtenAt: message.create_time,
    quotedId: message.parent_id || message.root_id || null,
    threadId: message.thread_id || null,
    mentions: (message.mentions ?? []).flatMap(({ key, name, id }) =>
      id?.open_id ? { key, name, id: id.open_id } : [],
    ),
    ...decodeContent(message.message_type, message.content),
  };
}
