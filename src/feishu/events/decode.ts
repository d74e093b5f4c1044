import { z } from "zod";
import type { ChatEvent } from "../../chat/message.ts";
import { decodeContent, optionalText } from "../content.ts";

/** Ids end up in API paths and card tags, so nothing else may pass as one. */
export const idSchema = z.string().regex(/^[\w-]{1,128}$/);
const optionalId = z.union([idSchema, z.literal("")]).nullish();
const tenantKey = z.string().optional().catch(undefined);
const fields = z.record(z.string(), z.unknown()).catch({});

export const envelopeSchema = z.object({
  header: z.object({
    event_id: z.string().min(1),
    event_type: z.string(),
    token: optionalText,
    app_id: optionalText,
    tenant_key: tenantKey,
  }),
  event: z.unknown().optional(),
});
export type Envelope = z.infer<typeof envelopeSchema>;

const senderSchema = z.object({ sender: z.object({ sender_type: z.string() }) });

const mentionSchema = z.object({
  key: z.string(),
  name: optionalText,
  id: z.object({ open_id: optionalId }).nullish(),
  mentioned_type: optionalText,
});

const messageSchema = z.object({
  sender: z.object({ sender_id: z.object({ open_id: idSchema }), tenant_key: tenantKey }),
  message: z.object({
    message_id: idSchema,
    chat_id: idSchema,
    chat_type: z.string(),
    create_time: z.coerce.number().int().positive(),
    root_id: optionalId,
    parent_id: optionalId,
    thread_id: optionalId,
    message_type: z.string(),
    content: optionalText,
    mentions: z.array(mentionSchema).nullish(),
  }),
});

const clickSchema = z.object({
  operator: z.object({ open_id: idSchema, tenant_key: tenantKey }),
  action: z.object({ name: optionalText, value: fields, form_value: fields }),
  context: z.object({ open_message_id: idSchema, open_chat_id: idSchema }),
});

const joinedSchema = z.object({
  chat_id: idSchema,
  operator_id: z.object({ open_id: idSchema }).optional().catch(undefined),
  operator_tenant_key: tenantKey,
});

/** `undefined` for events that are none of the bot's business. Throws a `ZodError` on a malformed one. */
export function decodeEvent({ header, event }: Envelope): ChatEvent | undefined {
  switch (header.event_type) {
    case "im.message.receive_v1":
      return senderSchema.parse(event).sender.sender_type === "user" ? decodeMessage(event, header) : undefined;
    case "card.action.trigger": {
      const { operator, action, context } = clickSchema.parse(event);
      return {
        kind: "click",
        id: header.event_id,
        chatId: context.open_chat_id,
        senderId: operator.open_id,
        messageId: context.open_message_id,
        value: Object.keys(action.value).length > 0 ? action.value : valueInName(action.name),
        form: action.form_value,
        ...tenancy(header, operator.tenant_key),
      };
    }
    case "im.chat.member.bot.added_v1": {
      const { chat_id, operator_id, operator_tenant_key } = joinedSchema.parse(event);
      const inviter = { senderId: operator_id?.open_id, ...tenancy(header, operator_tenant_key) };
      return { kind: "joined", id: header.event_id, chatId: chat_id, ...inviter };
    }
    default:
      return undefined;
  }
}

/** A form's click is reported to come without its value at times. A name such as `submit__reject__review__7` stands in. */
function valueInName(name: string): Record<string, unknown> {
  const [mark, action, ...view] = name.split("__");
  return mark === "submit" && view.length > 0 ? { action, view: view.join(":") } : {};
}

function tenancy({ tenant_key: ours }: Envelope["header"], theirs: string | undefined): { isOutsider?: true } {
  return ours && theirs && ours !== theirs ? { isOutsider: true } : {};
}

function decodeMessage(event: unknown, header: Envelope["header"]): ChatEvent {
  const { sender, message } = messageSchema.parse(event);
  const mentions = (message.mentions ?? []).flatMap(({ key, name, id, mentioned_type: type }) =>
    id?.open_id && key !== "@_all" ? { key, name, id: id.open_id, ...(type !== "" && { isBot: type === "bot" }) } : [],
  );
  return {
    kind: "message",
    id: message.message_id,
    chatId: message.chat_id,
    isDirect: message.chat_type === "p2p",
    senderId: sender.sender_id.open_id,
    writtenAt: message.create_time,
    quotedId: message.parent_id || message.root_id || null,
    threadId: message.thread_id || null,
    mentions,
    ...decodeContent(message.message_type, message.content, mentions),
    ...tenancy(header, sender.tenant_key),
  };
}
