import { type Round, type RoundFile, roundHeading } from "../board/rounds.ts";
import { withSuffix } from "../store/file-names.ts";
import type { StoredFile } from "../store/files.ts";
import { filesToSend } from "./attachments.ts";
import { type Element, footnote } from "./cards/elements.ts";
import { fileList, fitRoundText } from "./cards/parts.ts";
import { type Address, enqueue } from "./outbox.ts";
import type { Voice } from "./voice.ts";

/** Enqueues what a review card cannot show. Call it first, so that the buttons never arrive before what they approve. */
export function postReviewMaterial(
  voice: Voice,
  round: Round,
  address: Omit<Address, "purpose">,
  unshown: StoredFile[],
): void {
  const { board } = voice;
  const travelling = unshown.length > 0 ? filesToSend(board, round) : [];
  const needed = travelling.filter((file) => unshown.includes(file) || !round.files.includes(file as RoundFile));
  for (const file of [...textAsFile(voice, round), ...needed]) {
    const versioned = { ...file, name: withSuffix(file.name, `.v${round.number}`) };
    enqueue(
      board,
      { ...address, roundId: round.id, view: null, purpose: "review_file" },
      { type: "file", file: versioned },
    );
  }
}

/** The part of a review card that says where the rest can be read. */
export function readingCopyElements(voice: Voice, _round: Round, unshown: StoredFile[]): Element[] {
  return unshown.length > 0 ? [footnote(voice.text("review.see_files")), fileList(voice, unshown)] : [];
}

/** A round's text that no card can hold travels as a file. */
export function textAsFile(voice: Voice, round: Round): StoredFile[] {
  if (fitRoundText(round).isWhole) return [];
  const name = voice.text("delivery.text_file", { ref: roundHeading(voice.board, round).ref });
  return [voice.board.files.put(name, Buffer.from(round.text))];
}
