import { safeName, withSuffix } from "../../base/file-names.ts";
import { oneLine } from "../../base/text/shorten.ts";
import { type Round, type RoundFile, roundHeading } from "../../board/review/rounds.ts";
import type { StoredFile } from "../../store/files.ts";
import { type Element, footnote } from "../cards/elements.ts";
import { fileList, fitRoundText, textOf } from "../cards/parts.ts";
import type { ChatText } from "../chat-text.ts";
import type { CopyMemo } from "../cloud-docs/copy-making.ts";
import { copyPlaceholder } from "../cloud-docs/reading-copies.ts";
import { type Address, enqueue } from "../outbound/outbox.ts";
import { filesToSend } from "./attachments.ts";

const MARKDOWN = /\.(md|markdown)$/i;

/** Enqueues what a review card cannot show. Call it first, so that the buttons never arrive before what they approve. */
export function postReviewMaterial(
  chatText: ChatText,
  round: Round,
  address: Omit<Address, "purpose">,
  unshown: StoredFile[],
): void {
  const { board } = chatText;
  const post = (file: StoredFile, memo: CopyMemo | null = null): void => {
    const versioned = { ...file, name: withSuffix(file.name, `.v${round.number}`) };
    const to: Address = { ...address, roundId: round.id, view: null, memo, purpose: "review_file" };
    enqueue(board, to, { type: "file", file: versioned });
  };
  const { prose, others } = sort(chatText, unshown);
  const texts = [...textAsFile(chatText, round), ...prose];
  if (texts.length > 0) {
    const { ref, title } = roundHeading(board, round);
    const heading = `${ref} ${oneLine(title, 30)}`;
    post(joined(chatText, texts, heading), {
      copy: { title: chatText.text("copy.title", { heading, version: round.number }) },
    });
  }
  const travelling = others.length > 0 ? filesToSend(board, round) : [];
  for (const file of travelling) if (others.includes(file) || !round.files.includes(file as RoundFile)) post(file);
}

/** The part of a review card that says where the rest can be read. */
export function readingCopyElements(chatText: ChatText, round: Round, unshown: StoredFile[]): Element[] {
  const { prose, others } = sort(chatText, unshown);
  return [
    ...(prose.length > 0 || !fitRoundText(round).isWhole ? [copyPlaceholder(chatText)] : []),
    ...(others.length > 0 ? [footnote(chatText.text("review.see_files")), fileList(chatText, others)] : []),
  ];
}

/** A round's text that no card can hold travels as a file. */
export function textAsFile(chatText: ChatText, round: Round): StoredFile[] {
  if (fitRoundText(round).isWhole) return [];
  const name = chatText.text("delivery.text_file", { ref: roundHeading(chatText.board, round).ref });
  return [chatText.board.files.put(name, Buffer.from(round.text))];
}

/** What goes into the reading copy, and what travels as it is. */
function sort({ board }: ChatText, unshown: StoredFile[]): { prose: StoredFile[]; others: StoredFile[] } {
  const prose = unshown.filter((file) => MARKDOWN.test(file.name) && textOf(board, file)?.trim());
  return { prose, others: unshown.filter((file) => !prose.includes(file)) };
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
