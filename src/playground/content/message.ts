import type { Tenant } from "../tenant/tenant.ts";
import type { Content, StoredMessage } from "../tenant/timeline.ts";
import { sealedTypeSchema } from "../tenant/timeline.ts";
import type { Upload } from "../tenant/uploads.ts";
import { readCard } from "./card.ts";
import { findAll, type Node, plainText } from "./nodes.ts";
import { readPersonPost } from "./person-post.ts";
import { postSchema, readPost } from "./post.ts";
import { readBotText, readPersonText } from "./text.ts";

/** A message as it stood when it was read. Later edits do not change this object. */
export interface ChatMessage {
  id: string;
  chatId: string;
  senderId: string;
  fromBot: boolean;
  type: StoredMessage["type"];
  content: Content;
  /** Everything a reader sees, as plain text. */
  text: string;
  /** The open ids that it notifies, or "all". */
  mentioned: string[];
  buttons: string[];
  parentId?: string;
  rootId?: string;
  threadId?: string;
  createTime: number;
  edits: number;
  recalled?: boolean;
  file?: { name: string; bytes: Buffer };
}

// An edit makes a new record, so an entry is never stale.
const readings = new WeakMap<StoredMessage, Node[]>();

export function nodesOf(tenant: Tenant, message: StoredMessage): Node[] {
  const nodes = readings.get(message) ?? read(tenant, message);
  readings.set(message, nodes);
  return nodes;
}

function read(tenant: Tenant, message: StoredMessage): Node[] {
  const { type, content, fromBot, mentions } = message;
  if (type === "interactive" && !fromBot) return ["[card]"];
  if (type === "interactive") return readCard(tenant, content).nodes;
  if (sealedTypeSchema.safeParse(type).success) return [`[${type}]`];
  if (type === "post" && !fromBot) return readPersonPost(tenant, content, mentions);
  if (type === "post") return readPost(tenant, postSchema.parse(content));
  const upload = uploadOf(tenant, message);
  if (upload?.kind === "image") return [{ kind: "image", key: upload.key, alt: upload.name }];
  if (upload) return [{ kind: "file", key: upload.key, name: upload.name, size: upload.size }];
  const text = String(content.text);
  return fromBot ? readBotText(tenant, text) : readPersonText(tenant, text, mentions);
}

function uploadOf(tenant: Tenant, { content }: StoredMessage): Upload | undefined {
  const key = content.file_key ?? content.image_key;
  return typeof key === "string" ? tenant.uploads.get(key) : undefined;
}

export function toChatMessage(tenant: Tenant, message: StoredMessage): ChatMessage {
  const { mentions: _mentions, updateTime: _updateTime, ...fields } = message;
  const nodes = nodesOf(tenant, message);
  const notified = findAll(nodes, "mention").filter((mention) => mention.notifies);
  const upload = uploadOf(tenant, message);
  return {
    ...fields,
    text: plainText(nodes),
    mentioned: [...new Set(notified.map((mention) => mention.id))],
    buttons: findAll(nodes, "button").map((button) => button.label),
    ...(upload && { file: { name: upload.name, bytes: tenant.uploads.bytes(upload) } }),
  };
}
