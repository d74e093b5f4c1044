import { z } from "zod";
import { EVERYONE } from "../content/inline.ts";
import { type Chat, isOtherBot } from "../tenant/directory.ts";
import { derivedId, randomHex } from "../tenant/ids.ts";
import { TENANT_KEY, type Tenant } from "../tenant/tenant.ts";
import type { Mention, StoredMessage } from "../tenant/timeline.ts";

export const CARD_CALLBACK = "card.action.trigger";

export const envelopeSchema = z.object({
  schema: z.literal("2.0"),
  header: z.looseObject({ event_id: z.string(), event_type: z.string() }),
  event: z.record(z.string(), z.unknown()),
});
export type Envelope = z.infer<typeof envelopeSchema>;

function envelope({ credentials, now }: Tenant, type: string, event: Envelope["event"]): Envelope {
  const header = {
    event_id: randomHex(32),
    token: credentials.verificationToken,
    // Microseconds on card callbacks, milliseconds on everything else.
    create_time: `${Math.floor(now())}${type === CARD_CALLBACK ? "000" : ""}`,
    event_type: type,
    tenant_key: TENANT_KEY,
    app_id: credentials.appId,
  };
  return { schema: "2.0", header, event };
}

function userIds(openId: string): { open_id: string; union_id: string; user_id: null } {
  return { open_id: openId, union_id: derivedId("on", openId), user_id: null };
}

function describeMention(tenant: Tenant, { key, openId, name }: Mention): object[] {
  if (openId === EVERYONE) {
    const id = { open_id: "", union_id: "", user_id: "" };
    return tenant.switches.atAllInMentions ? [{ key, id, name, tenant_key: "" }] : [];
  }
  const { kind } = tenant.directory.person(openId) ?? {};
  const type = openId === tenant.directory.bot.openId || kind === "bot" ? "bot" : "user";
  const label = kind === "unlabelledBot" ? {} : { mentioned_type: type };
  return [{ key, id: userIds(openId), name, ...label, tenant_key: tenant.tenantKeyOf(openId) }];
}

export function messageEvent(tenant: Tenant, message: StoredMessage): Envelope {
  const mentions = message.mentions.flatMap((mention) => describeMention(tenant, mention));
  return envelope(tenant, "im.message.receive_v1", {
    sender: {
      sender_id: userIds(message.senderId),
      sender_type: isOtherBot(tenant.directory.person(message.senderId)) ? "bot" : "user",
      tenant_key: tenant.tenantKeyOf(message.senderId),
    },
    message: {
      message_id: message.id,
      root_id: message.rootId,
      parent_id: message.parentId,
      thread_id: message.threadId,
      create_time: String(message.createTime),
      update_time: String(message.updateTime),
      chat_id: message.chatId,
      chat_type: tenant.directory.chat(message.chatId)?.type,
      message_type: message.type,
      content: message.recalled ? "" : JSON.stringify(message.content),
      mentions: mentions.length > 0 ? mentions : undefined,
    },
  });
}

export function recallEvent(tenant: Tenant, { id, chatId }: StoredMessage): Envelope {
  const recall = { recall_time: String(Math.floor(tenant.now())), recall_type: "message_owner" };
  return envelope(tenant, "im.message.recalled_v1", { message_id: id, chat_id: chatId, ...recall });
}

export function membershipEvent(tenant: Tenant, chat: Chat, change: "added" | "deleted"): Envelope {
  return envelope(tenant, `im.chat.member.bot.${change}_v1`, {
    chat_id: chat.id,
    operator_id: userIds(chat.ownerId),
    external: false,
    operator_tenant_key: tenant.tenantKeyOf(chat.ownerId),
    name: chat.name,
    i18n_names: { zh_cn: chat.name, en_us: chat.name, ja_jp: "" },
  });
}

export function clickCallback(tenant: Tenant, openId: string, card: StoredMessage, action: object): Envelope {
  const { open_id, union_id } = userIds(openId);
  return envelope(tenant, CARD_CALLBACK, {
    operator: { tenant_key: tenant.tenantKeyOf(openId), open_id, union_id },
    token: `c-${randomHex(40)}`,
    action,
    host: "im_message",
    context: { open_message_id: card.id, open_chat_id: card.chatId },
  });
}
