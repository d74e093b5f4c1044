import { formatTime } from "../base/time.ts";
import type { Board } from "../board/board.ts";
import { nameOf } from "../board/chats.ts";
import type { Resource } from "./message.ts";
import type { TalkMessage } from "./messenger.ts";

/**
 * Talk as a model reads it: `[2026-12-25 17:30] Name: words`. Further lines of a message are indented, so that
 * nobody's words can pass for another speaker's. `mark` says what stands for a file or picture.
 */
export function transcript(
  board: Board,
  timezone: string,
  talk: TalkMessage[],
  mark: (resource: Resource) => string = markOf,
): string {
  const unnamed: string[] = [];
  const speakerOf = ({ senderId, senderName, from }: TalkMessage): string => {
    if (from === "self") return "This bot";
    const known = senderName || nameOf(board, senderId);
    if (known) return from === "bot" ? `${known} (bot)` : known;
    if (!unnamed.includes(senderId)) unnamed.push(senderId);
    return `Unnamed ${from} ${unnamed.indexOf(senderId) + 1}`;
  };
  const entryOf = (message: TalkMessage): string => {
    const { text, resources, forwarded, writtenAt } = message;
    const parts = forwarded ? ["[forwarded chat]", ...forwarded.map(entryOf)] : [text, ...resources.map(mark)];
    const said = `[${formatTime(writtenAt, timezone)}] ${speakerOf(message)}: ${parts.filter(Boolean).join("\n")}`;
    return said.replace(/\r\n?|[\n\u2028\u2029]/g, "\n  ");
  };
  return talk.map(entryOf).join("\n");
}

export function markOf({ type, name }: Resource): string {
  return `[${type === "image" ? "picture" : "file"}: ${name}]`;
}
