import type { XmlElement } from "../../office/xml.ts";
import { align } from "./align.ts";
import { BREAK, CannotEdit, type Editor, type Paragraph, type Side } from "./editor.ts";
import { kindOf, withoutLabel } from "./marks.ts";
import { clear, fill, rewrite } from "./runs.ts";

/** Whole paragraphs, of which the passage leaves `head` before it and `tail` after it. `head` begins with the label. */
export interface Passage {
  paragraphs: Paragraph[];
  head: string;
  tail: string;
}

export function lineOf({ label, text }: Paragraph): string {
  return label + text;
}

/** Each line of `text` is a paragraph. New ones look like the nearest of their kind among `around`. */
export function replacePassage(editor: Editor, passage: Passage, text: string, around: Paragraph[]): void {
  const { paragraphs: olds, head, tail } = passage;
  const lines = (head + withBreaks(passage, text) + tail).split("\n").filter((line) => line.trim());
  const pairs = align(olds.map(lineOf), lines);
  // Taken before any text changes, since a new paragraph may be half of an old one.
  const looks = new Map(olds.map(({ element }) => [element, editor.pieces(element.clone())]));
  let previous: { like: Paragraph; element: XmlElement } | undefined;
  for (const [at, pair] of pairs.entries()) {
    const [old, line] = [olds[pair.old ?? -1], lines[pair.now ?? -1]];
    if (line === undefined) continue;
    if (old) {
      const now = textFor(editor, old, line);
      const start = old === olds[0] ? head.slice(old.label.length) : "";
      const kept = now.startsWith(start) ? start.length : 0;
      const isTailKept = old === olds.at(-1) && now.slice(kept).endsWith(tail);
      if (now.trim() !== old.text.trim() || olds.length === 1)
        rewrite(editor, old.element, now, kept, isTailKept ? Math.min(tail.length, old.text.length - kept) : 0);
      previous = { like: old, element: old.element };
      continue;
    }
    const next = olds[pairs.slice(at).find((later) => later.old !== undefined)?.old ?? -1];
    const below = previous && bodyUnder(previous.like, around);
    const anchor = below || previous?.like || next;
    if (!anchor) continue;
    const [side, beside]: [Side, XmlElement] =
      previous && !below ? ["after", previous.element] : ["before", anchor.element];
    const model = modelFor(line, anchor, around, head !== "");
    const element = below && !below.text ? below.element : editor.addParagraph(model.element, side, beside);
    fill(editor, element, textFor(editor, model, line), looks.get(model.element) ?? editor.pieces(model.element));
    previous = { like: { ...anchor, label: below ? "" : anchor.label }, element };
  }
  for (const { old, now } of pairs) {
    const gone = now === undefined && olds[old ?? -1];
    if (!gone) continue;
    clear(editor, gone.element);
    editor.removeParagraph(gone.element);
  }
}

/** A line under a slide's title belongs to the text below, and not to the title's box. */
function bodyUnder(title: Paragraph, around: Paragraph[]): Paragraph | undefined {
  if (!title.label.startsWith("## Slide")) return undefined;
  const body = around.find(
    ({ element }) =>
      element.parent !== title.element.parent &&
      element.ancestor("sld") &&
      !element.ancestor("tbl") &&
      (element.text.trim() !== "" || element.ancestor("sp")?.descendants("ph")[0]) &&
      !element.child("fld"),
  );
  if (!body) throw new CannotEdit("This slide has no box for text under its title. Add a new slide instead.");
  return body;
}

/** `read_file` shows a break within a paragraph as a new line too. Those that were breaks stay breaks. */
function withBreaks({ paragraphs, head, tail }: Passage, text: string): string {
  const whole = paragraphs.map(lineOf).join("\n");
  const old = whole.slice(head.length, whole.length - tail.length);
  if (!old.includes(BREAK)) return text;
  if (paragraphs.length === 1 && (old.includes(BREAK + BREAK) || !text.includes("\n\n")))
    return text.replaceAll("\n", BREAK);
  const lines = old.split(/[\n\v]/);
  const isShapeKept = lines.length === text.split("\n").length;
  const breaks = old.match(/[\n\v]/g) ?? [];
  return text.split("\n").reduce((joined, line, at) => {
    const wasBreak = isShapeKept
      ? breaks[at - 1] === BREAK
      : line !== "" && !joined.endsWith("\n") && (old.includes(BREAK + line) || old.includes(joined.slice(-8) + BREAK));
    return joined + (wasBreak ? BREAK : "\n") + line;
  });
}

function textFor(editor: Editor, like: Paragraph, line: string): string {
  if (!like.label && /^(#+|-) /.test(like.text)) return line;
  const text = withoutLabel(line, like.label);
  return editor.hidesBullets ? text.replace(/^ *- /, "") : text;
}

/** `isBare` says that the model quoted no label, and so may have given a new item of a list none. */
function modelFor(line: string, anchor: Paragraph, around: Paragraph[], isBare: boolean): Paragraph {
  const { heading, item } = kindOf(line);
  if (isBare && !heading && !item && anchor.label && !anchor.label.startsWith("#")) return anchor;
  const at = around.findIndex(({ element }) => element === anchor.element);
  const near = around
    .map((paragraph, index) => ({ paragraph, kind: kindOf(lineOf(paragraph)), distance: Math.abs(index - at - 0.1) }))
    .filter(({ paragraph }) => paragraph.text.trim() && paragraph.element.parent === anchor.element.parent)
    .sort((a, b) => a.distance - b.distance);
  const found =
    near.find(({ kind }) => kind.heading === heading && kind.item === item) ??
    near.find(({ kind }) => item && kind.item === item) ??
    near.find(({ kind }) => kind.heading === heading);
  return found?.paragraph ?? anchor;
}
