import type { z } from "zod";
import { Refusal } from "../refusal.ts";
import type { Chat } from "../tenant/directory.ts";
import type { Tenant } from "../tenant/tenant.ts";
import type { StoredMessage } from "../tenant/timeline.ts";

export type CallName =
  | ("token" | "botInfo" | "listScopes" | "send" | "reply" | "patch" | "uploadFile" | "uploadImage" | "download")
  | ("getContent" | "getNode" | "getMetas" | "listCollaborators" | "getSharing")
  | ("startExport" | "getExport" | "downloadExport")
  | ("uploadMedia" | "startImport" | "getImport" | "addCollaborator" | "deleteFile" | "listComments" | "listReplies")
  | ("getMessage" | "listMessages" | "getChat" | "listMembers" | "unknown");

export interface ApiRequest {
  params: Record<string, string>;
  query: Record<string, string>;
  /** Parsed JSON, or the parts of a multipart form with files as Buffers. */
  body: unknown;
  /** The length of a JSON body in bytes. */
  size: number;
}

export type Outcome = { json: object; message?: StoredMessage } | { bytes: Buffer; headers: Record<string, string> };

/** One API of Feishu. The gateway does what all have in common, and `handle` throws a `Refusal` or succeeds. */
export interface Endpoint {
  name: CallName;
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  /** Any one of these is enough. */
  scopes?: readonly string[];
  handle(request: ApiRequest): Outcome;
}

export function parseFields<T>(schema: z.ZodType<T>, fields: unknown, code: number = 99992402): T {
  const result = schema.safeParse(fields);
  if (result.success) return result.data;
  const problems = result.error.issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`);
  throw new Refusal(code, `field validation failed: ${problems.join(", ")}`);
}

export function joinedChat({ directory }: Tenant, id: string | undefined): Chat {
  const chat = directory.chat(id ?? "");
  if (!chat) throw new Refusal(230034, "The receive_id is invalid.");
  if (!directory.hasBot(chat.id)) throw new Refusal(230002, "Bot/User can NOT be out of the chat.");
  return chat;
}

/** A message that can still be answered, edited or downloaded from. */
export function visibleMessage(tenant: Tenant, id: string | undefined): { message: StoredMessage; chat: Chat } {
  const found = knownMessage(tenant, id);
  if (found.message.recalled) throw new Refusal(230011, "The message was withdrawn.");
  return found;
}

export function knownMessage(tenant: Tenant, id: string | undefined): { message: StoredMessage; chat: Chat } {
  const message = tenant.timeline.get(id ?? "");
  if (!message) throw new Refusal(230110, "Action unavailable as the message has been deleted or does not exist.");
  return { message, chat: joinedChat(tenant, message.chatId) };
}
