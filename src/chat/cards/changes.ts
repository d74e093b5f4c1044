import { diffArrays } from "diff";
import { oneLine } from "../../base/text/shorten.ts";
import { withOriginals } from "../../board/review/originals.ts";
import type { Round } from "../../board/review/rounds.ts";
import { changedFiles, type FilePair } from "../../documents/compare/compare.ts";
import { type ChangedPassage, findComparison } from "../../documents/compare/passages.ts";
import type { StoredFile } from "../../store/files.ts";
import type { ChatText } from "../chat-text.ts";
import { coloured, escapeMarkdown } from "./escape.ts";
import { wireBytes } from "./markdown.ts";
import { textOf } from "./parts.ts";

const LINES_SHOWN = 8;
const SENTENCE_CHARS = 80;
const PASSAGE_CHARS = 160;
/** Markdown's, and those that stand for merged cells. */
const MARKS = /^(#+|[-*>])\s+|\*\*| \[(merged with|Same cell as)[^\]]*\] \|/g;
const BYTES_SHOWN = 2500;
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
  const pairs = withOriginals(chatText.board, round.requestId, round.files).map(([old, now]) => ({ old, now }));
  return linesFor(chatText, pairs, round.files.length > 1);
}

function linesFor(chatText: ChatText, pairs: FilePair[], needsName: boolean): string {
  let [compared, unlisted] = [0, 0];
  const lines = pairs.flatMap(({ old, now }) => {
    const comparison = old && now && findComparison(chatText.board.store, [old, now]);
    if (!old || !now || (old.name !== now.name && !comparison))
      return [
        now && chatText.rich("changes.added", { name: now.name }),
        old && chatText.rich("changes.removed", { name: old.name }),
      ].flatMap((line) => line ?? []);
    const changed = chatText.rich("changes.changed", { name: now.name });
    // The card has no room for what changed in any further file.
    if (++compared > LINES_SHOWN) return changed;
    unlisted += comparison ? comparison.count - comparison.passages.length : 0;
    const found = comparison ? comparison.passages.flatMap(passageLines) : changesIn(chatText, old, now);
    return found.length === 0 || (needsName && typeof found !== "string") ? [changed, ...found] : found;
  });
  const shown = lines.slice(0, LINES_SHOWN);
  while (wireBytes(shown.join("\n")) > BYTES_SHOWN) shown.pop();
  const count = lines.length - shown.length + unlisted;
  return [...shown, ...(count > 0 ? [chatText.rich("changes.more", { count })] : [])].join("\n");
}

function passageLines({ before, after }: ChangedPassage): string[] {
  return [before && changedLine(before, false, PASSAGE_CHARS), after && changedLine(after, true, PASSAGE_CHARS)].filter(
    Boolean,
  );
}

function changedLine(line: string, isAdded: boolean, chars: number): string {
  const text = escapeMarkdown(oneLine(line.replace(MARKS, ""), chars));
  return isAdded ? coloured("green", `＋ ${text}`) : coloured("red", `－ ${text}`);
}

/** A string stands for the whole file, and names it. */
function changesIn(chatText: ChatText, before: StoredFile, after: StoredFile): string[] | string {
  const [oldText, newText] = [textOf(chatText.board, before), textOf(chatText.board, after)];
  if (oldText === undefined || newText === undefined) return [];
  const parts = diffArrays(sentences(oldText), sentences(newText), { maxEditLength: MAX_EDITS });
  if (!parts) return chatText.rich("changes.rewritten", { name: after.name });
  return parts
    .filter((part) => part.added || part.removed)
    .flatMap(({ added, value }) => value.map((sentence) => changedLine(sentence, added, SENTENCE_CHARS)));
}

/** A Chinese paragraph is one long line, so lines alone would hide a small change in it. */
function sentences(text: string): string[] {
  const pieces = text.split(/\n|(?<=[。！？；])|(?<=[.!?]) /);
  return pieces.map((piece) => piece.trim()).filter((piece) => /[^\s|:-]/.test(piece));
}
