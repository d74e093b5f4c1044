import { posix } from "node:path";
import { freeName, safeName } from "../../base/file-names.ts";
import { oneLine } from "../../base/text/shorten.ts";
import { filesForChat } from "../../board/review/forms.ts";
import { type Round, roundHeading } from "../../board/review/rounds.ts";
import type { StoredFile } from "../../store/files.ts";
import type { ChatText } from "../chat-text.ts";
import { plannedZip } from "../outbound/zips.ts";

const OPENS_ON_A_PHONE = /\.(md|txt|docx|pptx|xlsx|csv|pdf|png|jpe?g|gif|webp|html)$/i;
const MAX_LOOSE = { all: 8, code: 3 };
/** For the files of one review, delivery or assignment. A list of what was left out may follow them. */
const MAX_MESSAGES = 10;

/** `name` is the file's name as a message of its own, and `path` its place in a zip. */
type Travelling = StoredFile & { path: string; taskId: number };

export function filesToSend(chatText: ChatText, round: Round): StoredFile[] {
  return asMessages(chatText, filesForChat(round), roundHeading(chatText.board, round));
}

/** Files as they travel: one by one, or if there are many, in zips that keep their folders and each open alone. */
export function asMessages(
  chatText: ChatText,
  files: Travelling[],
  { ref, title }: { ref: string; title: string },
): StoredFile[] {
  const { board } = chatText;
  const code = files.filter(({ path }) => path.includes("/") || !OPENS_ON_A_PHONE.test(path));
  // Feishu refuses an empty file; the card lists it as empty.
  if (files.length <= MAX_LOOSE.all && code.length <= MAX_LOOSE.code) return files.filter(({ size }) => size > 0);

  const limit = board.limits.file_bytes;
  const parts = split(underTheirPaths(files), limit);
  const sent = parts.slice(0, MAX_MESSAGES).map((part, at) => {
    const [first] = part;
    if (first && zippedSize(first) > limit) return { ...first, name: safeName(posix.basename(first.name)) };
    const number = parts.length > 1 ? ` (${at + 1}-${parts.length})` : "";
    return plannedZip(board, safeName(`${ref} ${oneLine(title, 30)}${number}.zip`), part);
  });
  const left = parts.slice(MAX_MESSAGES).flatMap((part) => part.map(({ name }) => name));
  if (left.length === 0) return sent;
  const facts = { ref, count: left.length, limit: MAX_MESSAGES };
  const list = [chatText.text("files.left_out", facts), "", ...left].join("\n");
  return [...sent, board.files.put(safeName(chatText.text("files.left_out_name", facts)), Buffer.from(list))];
}

function underTheirPaths(files: Travelling[]): StoredFile[] {
  const taken = new Set<string>();
  return files.map(({ path, taskId, hash, size }) => {
    const name = freeName(path, (candidate) => taken.has(candidate), `T${taskId}`);
    taken.add(name);
    return { name, hash, size };
  });
}

/** Each file goes in the first part that has room. Sizes decide, so no zip is built only to be found too large. */
function split(files: StoredFile[], limit: number): StoredFile[][] {
  const parts: { room: number; files: StoredFile[] }[] = [];
  for (const file of files) {
    const size = zippedSize(file);
    const part = parts.find(({ room }) => room >= size) ?? { room: limit, files: [] };
    if (part.files.push(file) === 1) parts.push(part);
    part.room -= size;
  }
  return parts.map((part) => part.files);
}

/** The most that a file can add to a zip: itself with no gain from packing, its name twice, and the headers. */
function zippedSize({ name, size }: StoredFile): number {
  return Math.ceil(size * 1.001) + 2 * Buffer.byteLength(name) + 128;
}
