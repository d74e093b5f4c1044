import { diffArrays } from "diff";
import { oneLine } from "../../base/text/shorten.ts";
import { withOriginals } from "../../board/review/originals.ts";
import { rendersOf } from "../../board/review/renders.ts";
import type { Round } from "../../board/review/rounds.ts";
import { changedFiles, type FilePair, isDocument } from "../../documents/compare/compare.ts";
import type { ChangedPassage } from "../../documents/compare/passages.ts";
import { findComparison, isMarkedUp } from "../../documents/compare/records.ts";
import { changedWords } from "../../documents/compare/word-diff.ts";
import type { StoredFile } from "../../store/files.ts";
import type { ChatText } from "../chat-text.ts";
import { type Element, markdown } from "./elements.ts";
import { coloured, escapeLabel, escapeMarkdown } from "./escape.ts";
import { wireBytes } from "./markdown.ts";
import { textOf } from "./parts.ts";

const CHANGES_SHOWN = 8;
const PASSAGE_CHARS = 160;
/** A passage that changed in more places is easier to read in one colour. */
const PIECES_COLOURED = 9;
const MARKS = /^(#+|[-*>])\s+|\*\*/g;
const BYTES_SHOWN = 3500;
/** Past this many changed sentences it is a rewrite, and comparing further only costs time. */
const MAX_EDITS = 300;

/** What differs between two versions' files, as card Markdown. */
export function changesBetween(chatText: ChatText, before: Round, after: Round): string {
  const pairs = changedFiles(before.files, after.files);
  const edited = pairs.flatMap(({ old, now }) => (old && now ? now.name : []));
  // A page made from Markdown would repeat its source's changes, in tags.
  const repeats = ({ old, now }: FilePair): boolean =>
    Boolean(old && now?.name.endsWith(".html") && edited.includes(now.name.replace(/html$/, "md")));
  const lines = linesFor(
    chatText,
    pairs.filter((pair) => !repeats(pair)),
    after.files.length > 1,
  );
  return lines || chatText.rich(before.text === after.text ? "changes.none" : "changes.text_only");
}

/** What the crew changed in the files that it was given. Empty if it handed none of them back. */
export function changesToOriginals(chatText: ChatText, round: Round): string {
  const pairs = withOriginals(chatText.board, round.requestId, round.files).map(([old, now]) => ({
    // A filled-in copy does not take the place of its template.
    old: { ...old, name: now.name },
    now,
  }));
  return linesFor(chatText, pairs, round.files.length > 1);
}

/** Names the files that hold tracked changes or comments, or were printed from one that does. */
export function markupNote(chatText: ChatText, { files }: Round): Element | false {
  const { board } = chatText;
  const names = files
    .filter(isDocument)
    .filter((file) =>
      [file.hash, ...rendersOf(board, [file]).map(({ sourceHash }) => sourceHash)].some((hash) =>
        isMarkedUp(board.store, { hash }),
      ),
    )
    .map(({ name }) => oneLine(name, 60));
  if (names.length > CHANGES_SHOWN) names.splice(CHANGES_SHOWN, names.length, "…");
  return names.length > 0 && markdown(chatText.rich("changes.marked_up", { names }));
}

/** A change is shown whole or not at all, and those left out are counted. */
function linesFor(chatText: ChatText, pairs: FilePair[], needsName: boolean): string {
  const { store } = chatText.board;
  let [compared, unlisted] = [0, 0];
  const changes = pairs.flatMap(({ old, now }) => {
    const comparison = old && now && findComparison(store, [old, now]);
    if (!old || !now || (old.name !== now.name && !comparison))
      return [
        now && chatText.rich("changes.added", { name: now.name }),
        old && chatText.rich("changes.removed", { name: old.name }),
      ].flatMap((line) => line ?? []);
    const isCleaned = isMarkedUp(store, old) && isMarkedUp(store, now) === false;
    const change = isCleaned ? "cleaned" : comparison?.count === 0 ? "same_words" : "changed";
    const key = old.name !== now.name ? "replaced" : change;
    const heading = chatText.rich(`changes.${key}`, { name: now.name, old: old.name });
    // The card has no room for what changed in any further file.
    if (++compared > CHANGES_SHOWN) return heading;
    const passages = comparison?.passages ?? passagesIn(chatText, old, now);
    if (!passages) return chatText.rich("changes.rewritten", { name: now.name });
    const listed = passages.slice(0, CHANGES_SHOWN);
    unlisted += (comparison?.count ?? passages.length) - listed.length;
    const [first, ...rest] = listed.map((passage, at) => passageLines(chatText, passage, listed[at - 1]));
    if (!first) return heading;
    return [needsName || key !== "changed" ? `${heading}\n${first}` : first, ...rest];
  });
  const shown = changes.slice(0, CHANGES_SHOWN);
  while (wireBytes(shown.join("\n")) > BYTES_SHOWN) shown.pop();
  const count = changes.length - shown.length + unlisted;
  return [...shown, ...(count > 0 ? [chatText.rich("changes.more", { count })] : [])].join("\n");
}

function passageLines(chatText: ChatText, { before, after, place }: ChangedPassage, last?: ChangedPassage): string {
  const worded = (line: string): string =>
    oneLine(
      line
        .replace(/^## Slide (\d+):? ?/, (_, number) => chatText.text("changes.slide", { number }))
        .replace(/^## Sheet: /, "")
        .replace(/\[Not filled in: [^\]]*\]/g, "—")
        .replace(/\[Comment by ([^\]]*)\]?/g, " 💬 $1")
        .replace(MARKS, ""),
      PASSAGE_CHARS,
    );
  const [old, now] = [worded(before), worded(after)];
  const words = changedWords(old, now);
  // Only the words that changed are coloured, so that one figure stands out of its sentence.
  const line = (kind: "removed" | "added", colour: "red" | "green", sign: string, whole: string): string => {
    const own = words.filter((piece) => piece.kind === kind || piece.kind === "same");
    if (!old || !now || own.length > PIECES_COLOURED) return coloured(colour, `${sign} ${escapeMarkdown(whole)}`);
    const pieces = own.map((piece) =>
      piece.kind === kind ? coloured(colour, escapeLabel(piece.text)) : escapeLabel(piece.text),
    );
    return `${coloured(colour, sign)} ${pieces.join("")}`;
  };
  return [
    place && place !== last?.place && coloured("grey", escapeLabel(worded(place).replace(/[:：]$/, ""))),
    before && line("removed", "red", "－", old),
    after && line("added", "green", "＋", now),
  ]
    .filter(Boolean)
    .join("\n");
}

/** Of text files. `undefined` for a rewrite. */
function passagesIn(chatText: ChatText, before: StoredFile, after: StoredFile): ChangedPassage[] | undefined {
  const [oldText, newText] = [textOf(chatText.board, before), textOf(chatText.board, after)];
  if (oldText === undefined || newText === undefined) return [];
  const parts = diffArrays(sentences(oldText), sentences(newText), { maxEditLength: MAX_EDITS });
  return parts?.flatMap(({ added, removed, value }, at) => {
    if (added ? parts[at - 1]?.removed : !removed) return [];
    const [olds, news] = added ? [[], value] : [value, parts[at + 1]?.added ? (parts[at + 1]?.value ?? []) : []];
    const length = Math.max(olds.length, news.length);
    return Array.from({ length }, (_, each) => ({ before: olds[each] ?? "", after: news[each] ?? "" }));
  });
}

/** A Chinese paragraph is one long line, so lines alone would hide a small change in it. */
function sentences(text: string): string[] {
  const pieces = text.split(/\n|(?<=[。！？；])|(?<=[.!?]) /);
  return pieces.map((piece) => piece.trim()).filter((piece) => /[^\s|:-]/.test(piece));
}
