import type { Board } from "../../board/board.ts";
import { noteSentFile } from "../../board/chat-files.ts";
import type { Chat } from "../../board/chats.ts";
import { sha256 } from "../../store/files.ts";
import type { Message, Resource } from "../message.ts";

/** Keeps the names of a message's files, so that a request can mean one without quoting it. */
export function noteFiles(
  board: Board,
  chat: Chat,
  { id, senderId, writtenAt, resources }: Pick<Message, "id" | "senderId" | "writtenAt" | "resources">,
): void {
  if (chat.history !== "on" && !chat.isDirect) return;
  for (const resource of resources) {
    const name = sentName(resource);
    noteSentFile(board, {
      chatId: chat.id,
      messageId: id,
      key: resource.key,
      name,
      sender: senderId,
      createdAt: writtenAt,
    });
  }
}

/** Feishu gives a picture no name, so it is told from the others by its key. */
export function sentName({ type, key, name }: Resource): string {
  return type === "image" ? `image-${sha256(key).slice(0, 4)}` : name;
}
