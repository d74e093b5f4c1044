import { z } from "zod";
import { withNames } from "../chat/language/mentions.ts";
import type { Content } from "../chat/message.ts";
import { MessengerError, type ReadMessage } from "../chat/messenger.ts";
import { decodeContent, optionalText } from "./content.ts";

const BUNDLE = "merge_forward";

/** A message as the REST API gives it. */
export const itemSchema = z.object({
  message_id: optionalText,
  chat_id: optionalText,
  thread_id: optionalText,
  msg_type: optionalText,
  create_time: z.coerce.number().catch(0),
  deleted: z.boolean().catch(false),
  upper_message_id: optionalText,
  sender: z.object({ id: optionalText, sender_type: optionalText }).prefault({}),
  body: z.object({ content: z.string() }).catch({ content: "" }),
  mentions: z.array(z.object({ key: z.string(), id: z.string(), name: optionalText })).catch([]),
});
export type Item = z.infer<typeof itemSchema>;

/** Reads the `data.items` of one message: itself and, if it is a forwarded bundle, all that is in it. */
export function decodeItems(all: Item[]): ReadMessage {
  const top = all.find((item) => item.upper_message_id === "") ?? all[0];
  if (!top) throw new MessengerError("outage", "answer lacks data.items");
  const isBundle = top.msg_type === BUNDLE && !top.deleted;
  return {
    chatId: top.chat_id,
    senderId: top.sender.sender_type === "user" ? top.sender.id : undefined,
    ...(isBundle ? decodeBundle(all.filter((item) => item !== top)) : decodeItem(top)),
  };
}

function decodeItem({ deleted, mentions, msg_type, body }: Item): Content {
  if (deleted) return { text: "", mentions: [], resources: [], withheld: "recalled" };
  return { mentions, ...decodeContent(msg_type, body.content, mentions) };
}

/** Work that lacked a bundle's attachments would look complete and not be, so they count as withheld. */
function decodeBundle(items: Item[]): Content {
  const children = items.filter((item) => item.msg_type !== BUNDLE).map(decodeItem);
  // Each child numbers its mentions from 1.
  const text = children.flatMap((child) => withNames(child.text, child.mentions) || []).join("\n\n");
  const isWhole = text !== "" && children.every((child) => child.resources.length === 0 && child.withheld !== "folder");
  return { text, mentions: [], resources: [], ...(!isWhole && { withheld: BUNDLE }) };
}
