import { Refusal } from "../../base/refusal.ts";
import { tryDecodeText } from "../../base/text/decode.ts";
import { fileSize, oneLine } from "../../base/text/shorten.ts";
import type { Board } from "../../board/board.ts";
import { personAssigned, taskRef } from "../../board/ids.ts";
import type { Heading } from "../../board/requests.ts";
import type { Round } from "../../board/review/rounds.ts";
import type { Task } from "../../board/tasks/tasks.ts";
import type { StoredFile } from "../../store/files.ts";
import type { ChatText } from "../chat-text.ts";
import { canShow, picture } from "../outbound/pictures.ts";
import { type Element, markdown, rule } from "./elements.ts";
import { coloured, escapeMarkdown } from "./escape.ts";
import { type Fitted, fitCode, fitMarkdown, fitPlain, type Room, TABLES_PER_CARD } from "./markdown.ts";

// Pieces that several cards share. The byte budgets of one card add up to well under Feishu's 30 KB.

const TEXT_BYTES = 3500;
const PREVIEW_BYTES = 11_000;
const FILES_PREVIEWED = 4;
const FILES_LISTED = 10;
const PICTURES_SHOWN = 6;
/** Made to be looked at, and its source tells a reader nothing. */
const MARKUP = /\.(svg|html?)$/i;
const NEVER_TEXT = /\.(docx|pptx|xlsx|pdf|zip|png|jpe?g|gif|webp)$/i;
/** A card is drawn on the main thread, so the search for text to preview ends after this much. */
const SEARCHED = { files: 20, bytes: 200_000 };
const LARGEST_READ = 2 ** 20;
export const MARKDOWN = /\.(md|markdown)$/i;

export function titleOf({ ref, title }: Heading): string {
  return `${ref} ${oneLine(title, 60)}`;
}

/** `T2 画师`, for each. */
export function stepNames(chatText: ChatText, tasks: Task[]): string[] {
  const nameOf = ({ assignee, title }: Task): string =>
    personAssigned(assignee) ? oneLine(title, 12) : chatText.role(assignee);
  return tasks.map((task) => `${taskRef(task.id)} ${nameOf(task)}`);
}

/** A bold label over text that is already safe. */
export function section(label: string, safeMarkdown: string): Element {
  return markdown(`**${escapeMarkdown(label)}**\n\n${safeMarkdown}`);
}

/** Someone's Markdown in a small space, where tables become lists. */
export function excerpt(text: string, bytes: number): string {
  return fitMarkdown(text, { bytes, tables: 0 }).markdown;
}

/** `undefined` for a file that is not text, is very large, or can no longer be read. */
export function textOf(board: Board, file: StoredFile): string | undefined {
  try {
    return file.size > LARGEST_READ ? undefined : tryDecodeText(board.files.read(file));
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** The delivery's text, drawn the same on the review card and the delivery. */
export function fitRoundText(round: Round): Fitted {
  return fitMarkdown(round.text, { bytes: TEXT_BYTES, tables: 1 });
}

export function fileList(chatText: ChatText, files: StoredFile[]): Element {
  const lines = files.slice(0, FILES_LISTED).map(({ name, size }) => {
    const note = size === 0 ? chatText.rich("card.empty_file") : fileSize(size);
    return `📎 ${escapeMarkdown(oneLine(name, 60))} ${coloured("grey", note)}`;
  });
  if (files.length > FILES_LISTED) lines.push(chatText.rich("card.more_files", { count: files.length - FILES_LISTED }));
  return markdown(lines.join("\n"));
}

export interface Preview<File> {
  elements: Element[];
  /** The files that a reader has not seen in full. */
  unshown: File[];
}

export function preview<File extends StoredFile>(chatText: ChatText, files: File[]): Preview<File> {
  const pictures = picturesOf(files);
  const room: Room = { bytes: PREVIEW_BYTES, tables: TABLES_PER_CARD - 1, pictures: pictures.map(({ name }) => name) };
  const elements = pictures.map(picture);
  const unshown: File[] = [];
  let previewed = 0;
  const left = { ...SEARCHED };
  for (const file of files.filter((one) => one.size > 0 && !pictures.includes(one))) {
    const hasRoom = previewed < FILES_PREVIEWED && room.bytes > 300 && !MARKUP.test(file.name);
    const isRead =
      hasRoom && left.files > 0 && left.bytes > 0 && file.size <= LARGEST_READ && !NEVER_TEXT.test(file.name);
    if (isRead) Object.assign(left, { files: left.files - 1, bytes: left.bytes - file.size });
    const text = isRead ? textOf(chatText.board, file) : undefined;
    const fitted = text?.trim() ? fitFile(file.name, text, room) : undefined;
    if (!fitted?.isWhole) unshown.push(file);
    if (!fitted) continue;
    previewed++;
    const label = `📄 ${escapeMarkdown(file.name)}${fitted.isWhole ? "" : chatText.rich("card.partial")}`;
    elements.push(rule(), markdown(coloured("grey", label)), markdown(fitted.markdown));
  }
  return { elements, unshown };
}

function fitFile(name: string, text: string, room: Room): Fitted {
  if (MARKDOWN.test(name)) return fitMarkdown(text, room);
  if (/\.txt$/i.test(name)) return fitPlain(text.trimEnd().replace(/\r\n?/g, "\n"), room);
  return fitCode(text.trimEnd(), /\.(\w{1,20})$/.exec(name)?.[1] ?? "", room);
}

/** Those that a card shows. */
export function picturesOf(files: StoredFile[]): StoredFile[] {
  return files.filter(canShow).slice(0, PICTURES_SHOWN);
}
