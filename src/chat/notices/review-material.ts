import { safeName, withSuffix } from "../../base/file-names.ts";
import { oneLine } from "../../base/text/shorten.ts";
import { type Round, type RoundFile, roundHeading } from "../../board/review/rounds.ts";
import type { StoredFile } from "../../store/files.ts";
import { type Element, footnote } from "../cards/elements.ts";
import { fileList, fitRoundText, textOf } from "../cards/parts.ts";
import type { Voice } from "../chat-text.ts";
import type { CopyMemo } from "../cloud-docs/copy-making.ts";
import { copyPlaceholder } from "../cloud-docs/reading-copies.ts";
import { type Address, enqueue } from "../outbound/outbox.ts";
import { filesToSend } from "./attachments.ts";

const MARKDOWN = /\.(md|markdown)$/i;

/** Enqueues what a review card cannot show. Call it first, so that the buttons never arrive before what they approve. */
export function postReviewMaterial(
  voice: Voice,
  round: Round,
  address: Omit<Address, "purpose">,
  unshown: StoredFile[],
): void {
  const { board } = voice;
  const post = (file: StoredFile, memo: CopyMemo | null = null): void => {
    const versioned = { ...file, name: withSuffix(file.name, `.v${round.number}`) };
    const to: Address = { ...address, roundId: round.id, view: null, memo, purpose: "review_file" };
    enqueue(board, to, { type: "file", file: versioned });
  };
  const { prose, others } = sort(voice, unshown);
  const texts = [...textAsFile(voice, round), ...prose];
  if (texts.length > 0) {
    const { ref, title } = roundHeading(board, round);
    const heading = `${ref} ${oneLine(title, 30)}`;
    post(joined(voice, texts, heading), {
      copy: { title: voice.text("copy.title", { heading, version: round.number }) },
    });
  }
  const travelling = others.length > 0 ? filesToSend(board, round) : [];
  for (const file of travelling) if (others.includes(file) || !round.files.includes(file as RoundFile)) post(file);
}

/** The part of a review card that says where the rest can be read. */
export function readingCopyElements(voice: Voice, round: Round, unshown: StoredFile[]): Element[] {
  const { prose, others } = sort(voice, unshown);
  return [
    ...(prose.length > 0 || !fitRoundText(round).isWhole ? [copyPlaceholder(voice)] : []),
    ...(others.length > 0 ? [footnote(voice.text("review.see_files")), fileList(voice, others)] : []),
  ];
}

/** A round's text that no card can hold travels as a file. */
export function textAsFile(voice: Voice, round: Round): StoredFile[] {
  if (fitRoundText(round).isWhole) return [];
  const name = voice.text("delivery.text_file", { ref: roundHeading(voice.board, round).ref });
  return [voice.board.files.put(name, Buffer.from(round.text))];
}

/** What goes into the reading copy, and what travels as it is. */
function sort({ board }: Voice, unshown: StoredFile[]): { prose: StoredFile[]; others: StoredFile[] } {
  const prose = unshown.filter((file) => MARKDOWN.test(file.name) && textOf(board, file)?.trim());
  return { prose, others: unshown.filter((file) => !prose.includes(file)) };
}

/** A version has one copy, so several texts go in it one after another, each under its name. */
function joined({ board }: Voice, files: StoredFile[], heading: string): StoredFile {
  const only = files.length === 1 ? files[0] : undefined;
  const parts = files.map((file) => {
    const text = textOf(board, file) ?? board.files.read(file).toString();
    return only ? text : `# ${file.name.replace(/[\\`*_[\]<&~]/g, "\\$&")}\n\n${text}`;
  });
  const name = safeName(`${only ? only.name.replace(MARKDOWN, "") : heading}.md`);
  return board.files.put(name, Buffer.from(parts.join("\n\n---\n\n")));
}
