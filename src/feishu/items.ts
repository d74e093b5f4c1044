import { z } from "zod";
import { freeName } from "../base/file-names.ts";
import { withNames } from "../chat/language/mentions.ts";
import { type Resource, unreadable } from "../chat/message.ts";
import { MessengerError, type TalkMessage } from "../chat/messenger.ts";
import { decodeCard, decodeContent, optionalText } from "./content.ts";

export const BUNDLE = "merge_forward";

/** A message as the REST API gives it. */
export const itemSchema = z.object({
  message_id: optionalText,
  chat_id: optionalText,
  thread_id: optionalText,
  parent_id: optionalText,
  msg_type: optionalText,
  create_time: z.coerce.number().catch(0),
  deleted: z.boolean().catch(false),
  upper_message_id: optionalText,
  sender: z.object({ id: optionalText, sender_type: optionalText, sender_name: optionalText }).prefault({}),
  body: z.object({ content: z.string() }).catch({ content: "" }),
  mentions: z.array(z.object({ key: z.string(), id: z.string(), name: optionalText })).catch([]),
});
export type Item = z.infer<typeof itemSchema>;

/** Whether somebody said it, and has not taken it back. `system` items announce joins, renames and the like. */
export function isTalk({ deleted, msg_type }: Item): boolean {
  return !deleted && msg_type !== "system";
}

/** Reads the `data.items` of one message: itself and, if it is a forwarded chat, all that is in it at any depth. */
export function decodeItems(items: Item[], appId: string): TalkMessage {
  const top = items.find((item) => item.upper_message_id === "") ?? items[0];
  if (!top) throw new MessengerError("outage", "answer lacks data.items");
  const unplaced = new Set(items.filter((item) => item !== top && isTalk(item)));
  const names = new Set<string>();
  // All of a forwarded chat's files land in one folder, where its transcript must tell them apart.
  const withOwnName = (resource: Resource): Resource => {
    const name = freeName(resource.name, (candidate) => names.has(candidate));
    names.add(name);
    return { ...resource, name };
  };
  const decode = (item: Item): TalkMessage => {
    const message = decodeItem(item, appId);
    const children = item.deleted ? [] : [...unplaced].filter((child) => child.upper_message_id === item.message_id);
    if (children.length === 0) return { ...message, resources: message.resources.map(withOwnName) };
    for (const child of children) unplaced.delete(child);
    const forwarded = children.sort((a, b) => a.create_time - b.create_time).map(decode);
    return {
      ...message,
      text: "",
      withheld: undefined,
      forwarded,
      resources: forwarded.flatMap((one) => one.resources),
    };
  };
  return decode(top);
}

function decodeItem(item: Item, appId: string): TalkMessage {
  const { msg_type: type, body, mentions, sender } = item;
  const { text, resources, withheld } = item.deleted
    ? { text: "", resources: [], withheld: "recalled" }
    : type === "interactive"
      ? decodeCard(body.content, mentions)
      : decodeContent(type, body.content, mentions);
  return {
    id: item.message_id,
    chatId: item.chat_id,
    threadId: item.thread_id || null,
    quotedId: item.parent_id || null,
    writtenAt: item.create_time,
    senderId: sender.id,
    senderName: sender.sender_name || undefined,
    from: sender.id === appId ? "self" : sender.sender_type === "app" ? "bot" : "person",
    text: withheld ? unreadable(withheld === BUNDLE ? "forwarded chat" : withheld) : withNames(text, mentions),
    resources,
    withheld,
  };
}
