import { safeName, withSuffix } from "../../base/file-names.ts";
import { oneLine } from "../../base/text/shorten.ts";
import { rendersOf } from "../../board/review/renders.ts";
import { type Round, type RoundFile, roundHeading } from "../../board/review/rounds.ts";
import type { StoredFile } from "../../store/files.ts";
import { type Element, footnote } from "../cards/elements.ts";
import { pageElements, pictured, stripsOf } from "../cards/pages.ts";
import { fileList, fitRoundText, MARKDOWN, textOf } from "../cards/parts.ts";
import type { ChatText } from "../chat-text.ts";
import type { CopyMemo } from "../cloud-docs/copy-making.ts";
import { copyPlaceholder } from "../cloud-docs/reading-copies.ts";
import { type Address, enqueue } from "../outbound/outbox.ts";
import { canShow } from "../outbound/pictures.ts";
import { filesToSend } from "./attachments.ts";

/** A page flows as a card does. A Word file has pages of its own, which only the file can show. */
const FLOWING = /\.html?$/i;

/** What a review card leaves to be read elsewhere. */
interface Material {
  /** Markdown for the reading copy. */
  prose: RoundFile[];
  /** What travels as it is. */
  others: RoundFile[];
}

/** Enqueues what a review card cannot show. Call it first, so that the buttons never arrive before what they approve. */
export function postReviewMaterial(
  chatText: ChatText,
  round: Round,
  address: Omit<Address, "purpose">,
  unshown: RoundFile[],
): void {
  const { board } = chatText;
  const versioned = (file: StoredFile): StoredFile => ({ ...file, name: withSuffix(file.name, `.v${round.number}`) });
  const post = (file: StoredFile, memo: CopyMemo | null = null): void => {
    const to: Address = { ...address, roundId: round.id, view: null, memo, purpose: "review_file" };
    enqueue(board, to, { type: "file", file: versioned(file) });
  };
  const { prose, others } = materialOf(chatText, round, unshown);
  const text = textAsFile(chatText, round);
  if (text.length + prose.length > 0) {
    const { ref, title } = roundHeading(board, round);
    const heading = `${ref} ${oneLine(title, 30)}`;
    const unsent = [...text, ...prose.filter(({ hash }) => !others.some(({ madeFrom }) => madeFrom === hash))];
    post(joined(chatText, [...text, ...prose], heading), {
      copy: {
        title: chatText.text("copy.title", { heading, version: round.number }),
        fallback: unsent.length > 0 ? versioned(joined(chatText, unsent, heading)) : null,
      },
    });
  }
  const travelling = others.length > 0 ? filesToSend(chatText, round) : [];
  const isAmong = (files: StoredFile[], { name }: StoredFile): boolean => files.some((file) => file.name === name);
  for (const file of travelling) if (isAmong(others, file) || !isAmong(round.files, file)) post(file);
}

/** The part of a review card that shows the pages of its documents while it is open, and says where the rest can be read. */
export function readingCopyElements(chatText: ChatText, round: Round, unshown: RoundFile[]): Element[] {
  const { prose, others } = materialOf(chatText, round, unshown);
  const isRead = ({ madeFrom }: RoundFile): boolean =>
    round.files.some(({ hash }) => hash === madeFrom) && !prose.some(({ hash }) => hash === madeFrom);
  const pages = round.state === "open" ? pageElements(chatText, others) : [];
  const wording = pages.length > 0 ? "see_originals" : others.every(isRead) ? "see_layout" : "see_files";
  const note = chatText.text(`review.${wording}`);
  return [
    ...(prose.length > 0 || !fitRoundText(round).isWhole ? [copyPlaceholder(chatText)] : []),
    ...pages,
    ...(others.length > 0 ? [footnote(note), fileList(chatText, others)] : []),
  ];
}

/** The files left to preview. A document's pages, once drawn, stand for the Markdown and pictures that it was made from. */
export function besidePages(chatText: ChatText, round: Round, unshown: RoundFile[]): RoundFile[] {
  const { board, services } = chatText;
  const drawn = pictured(materialOf(chatText, round, unshown).others)
    .map(({ file }) => file)
    .filter((file) => stripsOf(board, services.bot.appId, file).length > 0);
  const sources = new Set(rendersOf(board, drawn).map(({ sourceHash }) => sourceHash));
  return round.files.filter((file) => !(sources.has(file.hash) && (file.isSource || canShow(file))));
}

/** A round's text that no card can hold travels as a file. */
export function textAsFile(chatText: ChatText, round: Round): StoredFile[] {
  if (fitRoundText(round).isWhole) return [];
  const name = chatText.text("delivery.text_file", { ref: roundHeading(chatText.board, round).ref });
  return [chatText.board.files.put(name, Buffer.from(round.text))];
}

/** A piece is reviewed in one of the forms that the chat will get, and is never sent in a second. */
export function materialOf({ board }: ChatText, round: Round, unshown: RoundFile[]): Material {
  const prose = unshown.filter((file) => MARKDOWN.test(file.name) && textOf(board, file)?.trim());
  const unread = new Set(unshown);
  for (const file of prose) unread.delete(file);
  const readable = new Set(round.files.filter((file) => !unread.has(file)).map(({ hash }) => hash));
  const others = unshown.filter((file) => {
    if (!unread.has(file) || file.isSource) return false;
    const { madeFrom } = file;
    if (!madeFrom) return true;
    const forms = round.files.filter((one) => one.madeFrom === madeFrom);
    if (readable.has(madeFrom) && forms.some(({ name }) => FLOWING.test(name))) return false;
    return file === (forms.find(({ name }) => !FLOWING.test(name)) ?? forms[0]);
  });
  return { prose, others };
}

/** A version has one copy, so several texts go in it one after another, each under its name. */
function joined({ board }: ChatText, files: StoredFile[], heading: string): StoredFile {
  const only = files.length === 1 ? files[0] : undefined;
  const parts = files.map((file) => {
    const text = textOf(board, file) ?? board.files.read(file).toString();
    return only ? text : `# ${file.name.replace(/[\\`*_[\]<&~]/g, "\\$&")}\n\n${text}`;
  });
  const name = safeName(`${only ? only.name.replace(MARKDOWN, "") : heading}.md`);
  return board.files.put(name, Buffer.from(parts.join("\n\n---\n\n")));
}
