import { z } from "zod";
import { EVERYONE } from "../content/inline.ts";
import { badParameter, Refusal } from "../refusal.ts";
import { isOtherBot } from "../tenant/directory.ts";
import { derivedId } from "../tenant/ids.ts";
import { DEFAULT_SCOPES } from "../tenant/settings.ts";
import { TENANT_KEY, type Tenant } from "../tenant/tenant.ts";
import type { StoredMessage } from "../tenant/timeline.ts";
import { type ApiRequest, type Endpoint, joinedChat, knownMessage, type Outcome, parseFields } from "./endpoint.ts";
import { pageOf } from "./paging.ts";

export const READ_SCOPES = ["im:message:readonly", "im:message"];
const CHAT_SCOPES = ["im:chat:read", "im:chat:readonly", "im:chat"];
const MEMBER_SCOPES = ["im:chat.members:read", "im:chat:readonly", "im:chat"];

// Ten digits at most, which catches a time given in milliseconds.
const seconds = z.coerce.number().int().min(0).max(9_999_999_999);
const listQuery = z.object({
  container_id_type: z.enum(["chat", "thread"]),
  container_id: z.string(),
  start_time: seconds.default(0),
  end_time: seconds.default(Number.POSITIVE_INFINITY),
  sort_type: z.enum(["ByCreateTimeAsc", "ByCreateTimeDesc"]).default("ByCreateTimeAsc"),
  page_size: z.coerce.number().int().min(1).max(50).default(20),
  page_token: z.string().optional(),
});
const titledCard = z.object({ header: z.object({ title: z.object({ content: z.string() }) }) });

/** Unless it is asked for as sent, a card is read back as its title over a notice. */
function readBack(message: StoredMessage, query: ApiRequest["query"]): StoredMessage {
  if (message.type !== "interactive" || query.card_msg_content_type === "user_card_content") return message;
  const title = titledCard.safeParse(message.content).data?.header.title.content ?? null;
  return { ...message, content: { title, elements: [[{ tag: "text", text: "Upgrade the client to see this." }]] } };
}

/** A message as the REST API gives it, which differs from its event in nearly every field name. */
export function describeMessage(tenant: Tenant, stored: StoredMessage, query: ApiRequest["query"] = {}): object {
  const message = readBack(stored, query);
  const author = tenant.directory.member(message.senderId);
  const appId = message.fromBot ? tenant.credentials.appId : isOtherBot(author) && derivedId("cli", message.senderId);
  const sender = {
    ...(appId
      ? { id: appId, id_type: "app_id", sender_type: "app" }
      : { id: message.senderId, id_type: "open_id", sender_type: "user" }),
    sender_name: query.with_sender_name === "true" && tenant.switches.senderNames ? author?.name : undefined,
  };
  const mentions = message.mentions
    .filter(({ openId }) => openId !== EVERYONE)
    .map(({ key, openId, name }) => ({ key, id: openId, id_type: "open_id", name, tenant_key: TENANT_KEY }));
  return {
    message_id: message.id,
    root_id: message.rootId,
    parent_id: message.parentId,
    thread_id: message.threadId,
    chat_id: message.chatId,
    msg_type: message.type,
    create_time: String(message.createTime),
    update_time: String(message.updateTime),
    deleted: message.recalled === true,
    updated: message.edits > 0,
    sender: { ...sender, tenant_key: tenant.tenantKeyOf(message.senderId) },
    body: { content: message.recalled ? "This message was recalled" : JSON.stringify(message.content) },
    mentions: mentions.length > 0 ? mentions : undefined,
  };
}

/** A forwarded message has an id of its own, under which nothing can be downloaded. */
function innerId(id: string): string {
  return derivedId("om", id, "forwarded");
}

export function readEndpoints(tenant: Tenant): Endpoint[] {
  const { directory, timeline } = tenant;

  function botInfo(): Outcome {
    return { json: { bot: { open_id: directory.bot.openId, app_name: directory.bot.name, activate_status: 2 } } };
  }

  /** Scopes that await approval are listed too, and so are those for users' tokens, which give the bot nothing. */
  function listScopes(): Outcome {
    const scopes = [...new Set([...DEFAULT_SCOPES, ...tenant.scopes])].flatMap((name) => [
      { scope_name: name, grant_status: tenant.scopes.has(name) ? 1 : 2, scope_type: "tenant" },
      { scope_name: name, grant_status: 1, scope_type: "user" },
    ]);
    return { json: { data: { scopes } } };
  }

  function getMessage({ params, query }: ApiRequest): Outcome {
    const { message } = knownMessage(tenant, params.id);
    const children = timeline.forwardedIn(message).map((child) => ({
      ...describeMessage(tenant, child.message, query),
      message_id: innerId(child.message.id),
      upper_message_id: child.upperId === message.id ? message.id : innerId(child.upperId),
    }));
    return { json: { data: { items: [describeMessage(tenant, message, query), ...children] } } };
  }

  function getChat({ params }: ApiRequest): Outcome {
    const chat = joinedChat(tenant, params.id);
    const group = {
      name: chat.name,
      owner_id: chat.ownerId,
      owner_id_type: "open_id",
      chat_type: "private",
      group_message_type: chat.threads ? "thread" : "chat",
    };
    const data = { chat_mode: chat.type, external: false, tenant_key: TENANT_KEY, ...(chat.type === "group" && group) };
    return { json: { data } };
  }

  function listMembers({ params, query }: ApiRequest): Outcome {
    const members = directory.membersOf(joinedChat(tenant, params.id)).map(({ openId, name }) => ({
      member_id_type: "open_id",
      member_id: openId,
      name,
      tenant_key: tenant.tenantKeyOf(openId),
    }));
    return { json: { data: { ...pageOf(tenant, query, members), member_total: members.length } } };
  }

  function history(query: z.infer<typeof listQuery>): StoredMessage[] {
    const { container_id: id, start_time: start, end_time: end } = query;
    const thread = query.container_id_type === "thread" && timeline.all().filter(({ threadId }) => threadId === id);
    const chat = joinedChat(tenant, thread ? thread[0]?.chatId : id);
    if (chat.type === "group" && !tenant.scopes.has("im:message.group_msg")) {
      throw new Refusal(230027, "Lack of necessary permissions, ext=need scope: im:message.group_msg");
    }
    if (thread && (start !== 0 || Number.isFinite(end))) throw badParameter("a thread cannot be listed by time");
    if (thread) return thread;
    return timeline.all().filter((message) => {
      const second = Math.floor(message.createTime / 1000);
      return message.chatId === id && second >= start && second <= end && !isThreadReply(message);
    });
  }

  function isThreadReply({ threadId, rootId }: StoredMessage): boolean {
    return threadId !== undefined && timeline.get(rootId ?? "")?.threadId === threadId;
  }

  function listMessages(request: ApiRequest): Outcome {
    const query = parseFields(listQuery, request.query);
    const all = history(query).sort((a, b) => a.createTime - b.createTime);
    if (query.sort_type === "ByCreateTimeDesc") all.reverse();
    const start = query.page_token ? all.findIndex(({ id }) => id === query.page_token) : 0;
    if (start < 0) throw badParameter("unknown page_token");
    const items = all
      .slice(start, start + query.page_size)
      .map((message) => describeMessage(tenant, message, request.query));
    const next = all[start + query.page_size];
    return { json: { data: { items, has_more: next !== undefined, page_token: next?.id } } };
  }

  return [
    { name: "botInfo", method: "GET", path: "/bot/v3/info", handle: botInfo },
    { name: "listScopes", method: "GET", path: "/application/v6/scopes", handle: listScopes },
    { name: "getMessage", method: "GET", path: "/im/v1/messages/:id", scopes: READ_SCOPES, handle: getMessage },
    { name: "listMessages", method: "GET", path: "/im/v1/messages", scopes: READ_SCOPES, handle: listMessages },
    { name: "getChat", method: "GET", path: "/im/v1/chats/:id", scopes: CHAT_SCOPES, handle: getChat },
    {
      name: "listMembers",
      method: "GET",
      path: "/im/v1/chats/:id/members",
      scopes: MEMBER_SCOPES,
      handle: listMembers,
    },
  ];
}
