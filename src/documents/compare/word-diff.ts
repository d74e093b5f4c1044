import { diffArrays, diffLines } from "diff";

export interface Piece {
  kind: "same" | "added" | "removed" | "skipped";
  text: string;
}

/** Past this many changed words a passage was rewritten, and reads better whole. */
const MAX_EDITS = 600;
const CONTEXT = 60;
/** The rest of the line that changed, or else the line next to it. */
const HEAD = new RegExp(`^\\n{0,2}.{0,${CONTEXT}}`, "u");
/** A row of a table is known by its first cells, so more of it is kept. */
const TAIL = new RegExp(`(?:(?<=\\n)\\|.{0,${3 * CONTEXT}}|.{0,${CONTEXT}})\\n{0,2}$`, "u");
const FIGURE = /((?<!\w)\d+(?:[.,:/~～–-]\d+)*%?)/;
/** Made on first use, since an idle bot need not hold its dictionary. */
let segmenter: Intl.Segmenter | undefined;

/** Lines first, then the words of those that changed. Empty if nothing did. */
export function wordDiff(before: string, after: string): Piece[] {
  const pieces: Piece[] = [];
  for (const { added, removed, value } of diffLines(before, after, { stripTrailingCr: true })) {
    const old = added && pieces.at(-1)?.kind === "removed" ? pieces.pop() : undefined;
    if (old) pieces.push(...changedWords(old.text, value));
    else pieces.push({ kind: added ? "added" : removed ? "removed" : "same", text: value });
  }
  return pieces.every(({ kind }) => kind === "same") ? [] : folded(pieces);
}

export function changedWords(before: string, after: string): Piece[] {
  const parts = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MAX_EDITS }) ?? [
    { removed: true, added: false, value: [before] },
    { removed: false, added: true, value: [after] },
  ];
  return parts.map(({ added, removed, value }) => ({
    kind: added ? "added" : removed ? "removed" : "same",
    text: value.join(""),
  }));
}

/** A figure or a range changes whole, or 3~5 to 5~7 would read 3~5~7. The segmenter is slow on long text. */
export function wordsOf(text: string): string[] {
  const sentences = (part: string): string[] => part.split(/(?<=[\n。！？])/);
  const words = (sentence: string): string[] => {
    segmenter ??= new Intl.Segmenter("zh", { granularity: "word" });
    return Array.from(segmenter.segment(sentence), ({ segment }) => segment);
  };
  return text.split(FIGURE).flatMap((part, at) => (at % 2 ? part : sentences(part).flatMap(words)));
}

/** Keeps a little of what did not change on either side of what did. */
function folded(pieces: Piece[]): Piece[] {
  const joined: Piece[] = [];
  for (const piece of pieces) {
    const last = joined.at(-1);
    if (last?.kind === piece.kind) last.text += piece.text;
    else joined.push(piece);
  }
  return joined.flatMap((piece, at): Piece[] => {
    if (piece.kind !== "same") return [piece];
    const { text } = piece;
    const head = at > 0 ? (HEAD.exec(text)?.[0] ?? "") : "";
    const tail = at < joined.length - 1 ? (TAIL.exec(text.slice(-4 * CONTEXT))?.[0] ?? "") : "";
    if (text.slice(head.length, text.length - tail.length).trim() === "") return [piece];
    return [
      { kind: "same", text: head.trimEnd() },
      { kind: "skipped", text: "" },
      { kind: "same", text: tail.trimStart() },
    ];
  });
}
