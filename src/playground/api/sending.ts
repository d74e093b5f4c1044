import { z } from "zod";
import { acceptContent, checkSize } from "../content/accept.ts";
import { badCard, badParameter, Refusal } from "../refusal.ts";
import { CARD_LIFETIME_MS, HOUR_MS } from "../tenant/settings.ts";
import type { Tenant } from "../tenant/tenant.ts";
import { type Content, messageTypeSchema, type Placement } from "../tenant/timeline.ts";
import { type ApiRequest, type Endpoint, joinedChat, type Outcome, parseFields, visibleMessage } from "./endpoint.ts";
import { RateWindow } from "./rate-window.ts";
import { describeMessage } from "./reading.ts";

const SEND_SCOPES = ["im:message:send_as_bot", "im:message"];

const messageFields = z.object({
  msg_type: messageTypeSchema,
  content: z.string(),
  uuid: z.string().max(50).optional(),
});
const sendFields = messageFields.extend({ receive_id: z.string() });
const replyFields = messageFields.extend({ reply_in_thread: z.boolean().optional() });
const sendQuery = z.object({ receive_id_type: z.enum(["chat_id", "open_id"]) });
const sharedCard = z.object({ config: z.object({ update_multi: z.literal(true) }) });

export function sendEndpoints(tenant: Tenant): Endpoint[] {
  const { directory, timeline, limits, switches, now } = tenant;
  const messageIdsByUuid = tenant.store.table("uuid", z.string());
  const rate = new RateWindow(1000, now);

  function pace(key: string, limit: number): void {
    if (rate.take(key, limit) > 0) throw new Refusal(230020, "This operation triggers the frequency limit.");
  }

  function post(fields: z.infer<typeof messageFields>, size: number, placement: Placement): Outcome {
    const { msg_type: type, uuid } = fields;
    const first = timeline.get((uuid && messageIdsByUuid.get(uuid)) ?? "");
    if (first && now() - first.createTime < HOUR_MS) {
      const data = switches.repeatedUuid === "firstMessage" ? describeMessage(tenant, first) : {};
      return { json: { data }, message: first };
    }
    checkSize(type, size);
    const content = acceptContent(tenant, type, fields.content);
    pace(placement.chat.id, limits.chatMessagesPerSecond);
    const draft = { senderId: directory.bot.openId, fromBot: true, type, content, mentions: [], createTime: now() };
    const message = tenant.store.transaction(() => {
      const posted = timeline.post(draft, placement);
      if (uuid) messageIdsByUuid.set(uuid, posted.id);
      return posted;
    });
    return { json: { data: describeMessage(tenant, message) }, message };
  }

  function send({ query, body, size }: ApiRequest): Outcome {
    const fields = parseFields(sendFields, body);
    const direct = parseFields(sendQuery, query).receive_id_type === "open_id";
    const chat = joinedChat(tenant, direct ? directory.directChat(fields.receive_id)?.id : fields.receive_id);
    return post(fields, size, { chat });
  }

  function reply({ params, body, size }: ApiRequest): Outcome {
    const fields = parseFields(replyFields, body);
    const { message, chat } = visibleMessage(tenant, params.id);
    if (message.isVanishing) throw new Refusal(230111, "Action unavailable as the message will self-destruct soon.");
    // Feishu does not list the types that take no reply. A poll stands for them.
    if (message.type === "vote") throw new Refusal(230054, "This operation is not supported for this message type.");
    return post(fields, size, { chat, replyTo: message, inThread: fields.reply_in_thread });
  }

  function patch({ params, body, size }: ApiRequest): Outcome {
    const fields = parseFields(z.object({ content: z.string() }), body);
    const { message } = visibleMessage(tenant, params.id);
    if (!message.fromBot || message.type !== "interactive") throw badParameter("the message is not a card of this bot");
    if (now() - message.createTime > CARD_LIFETIME_MS) {
      throw new Refusal(230031, "Message can only be modified within 14 days after sending.");
    }
    if (switches.earlyPatch === "locked" && tenant.clicking.includes(message.id))
      throw badCard("locked", "card action is lock");
    checkSize("interactive", size);
    const content = acceptContent(tenant, "interactive", fields.content);
    if (switches.patchNeedsUpdateMulti && !(isShared(message.content) && isShared(content))) {
      throw badParameter("config.update_multi must be true before and after an update");
    }
    pace(message.id, limits.cardUpdatesPerSecond);
    return { json: { data: {} }, message: timeline.edit(message, content, now()) };
  }

  return [
    { name: "send", method: "POST", path: "/im/v1/messages", scopes: SEND_SCOPES, handle: send },
    { name: "reply", method: "POST", path: "/im/v1/messages/:id/reply", scopes: SEND_SCOPES, handle: reply },
    { name: "patch", method: "PATCH", path: "/im/v1/messages/:id", scopes: SEND_SCOPES, handle: patch },
  ];
}

function isShared(card: Content): boolean {
  return sharedCard.safeParse(card).success;
}
