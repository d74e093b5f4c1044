import { diffArrays } from "diff";
import { oneLine } from "../../base/text/shorten.ts";
import type { Round, RoundFile } from "../../board/review/rounds.ts";
import type { ChatText } from "../chat-text.ts";
import { coloured, escapeMarkdown } from "./escape.ts";
import { wireBytes } from "./markdown.ts";
import { textOf } from "./parts.ts";

const LINES_SHOWN = 8;
const BYTES_SHOWN = 2500;
/** Past this many changed sentences it is a rewrite, and comparing further only costs time. */
const MAX_EDITS = 300;

/** What differs between two versions' files, as card Markdown. */
export function changesBetween(chatText: ChatText, before: Round, after: Round): string {
  const earlier = new Map(before.files.map((file) => [file.name, file]));
  let compared = 0;
  const lines = after.files.flatMap((file) => {
    const old = earlier.get(file.name);
    earlier.delete(file.name);
    if (!old) return chatText.rich("changes.added", { name: file.name });
    if (old.hash === file.hash) return [];
    // The card has no room for what changed in any further file.
    if (++compared > LINES_SHOWN) return chatText.rich("changes.changed", { name: file.name });
    return changesIn(chatText, old, file, after.files.length > 1);
  });
  lines.push(...[...earlier.keys()].map((name) => chatText.rich("changes.removed", { name })));
  if (lines.length === 0) return chatText.rich(before.text === after.text ? "changes.none" : "changes.text_only");

  const shown = lines.slice(0, LINES_SHOWN);
  while (wireBytes(shown.join("\n")) > BYTES_SHOWN) shown.pop();
  if (shown.length < lines.length) shown.push(chatText.rich("changes.more", { count: lines.length - shown.length }));
  return shown.join("\n");
}

function changesIn(chatText: ChatText, before: RoundFile, after: RoundFile, needsName: boolean): string[] {
  const [oldText, newText] = [textOf(chatText.board, before), textOf(chatText.board, after)];
  const changed = chatText.rich("changes.changed", { name: after.name });
  if (oldText === undefined || newText === undefined) return [changed];
  const parts = diffArrays(sentences(oldText), sentences(newText), { maxEditLength: MAX_EDITS });
  if (!parts) return [chatText.rich("changes.rewritten", { name: after.name })];
  const lines = parts
    .filter((part) => part.added || part.removed)
    .flatMap(({ added, value }) =>
      value.map((sentence) => {
        const text = escapeMarkdown(oneLine(sentence.replace(/^(#+|[-*>])\s+|\*\*/g, ""), 80));
        return added ? coloured("green", `＋ ${text}`) : coloured("red", `－ ${text}`);
      }),
    );
  return needsName || lines.length === 0 ? [changed, ...lines] : lines;
}

/** A Chinese paragraph is one long line, so lines alone would hide a small change in it. */
function sentences(text: string): string[] {
  const pieces = text.split(/\n|(?<=[。！？；])|(?<=[.!?]) /);
  return pieces.map((piece) => piece.trim()).filter((piece) => /[^\s|:-]/.test(piece));
}
