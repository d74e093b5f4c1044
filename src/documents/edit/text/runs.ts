import type { XmlElement } from "../../office/xml.ts";
import { type Change, changesBetween } from "./align.ts";
import { BREAK, CannotEdit, type Editor, type Piece, textOf } from "./editor.ts";

type Placed = Piece & { from: number; to: number };

/** Changes this close together read better as one. */
const NEAR = 2;

/** Gives a paragraph new text. Words that stay are not touched, nor are its first `head` and last `tail` characters. */
export function rewrite(editor: Editor, paragraph: XmlElement, text: string, head = 0, tail = 0): void {
  const pieces = placed(editor, paragraph);
  const old = textOf(pieces);
  const changes: Change[] = [];
  for (const found of changesBetween(old.slice(head, old.length - tail), text.slice(head, text.length - tail))) {
    const change = { ...found, from: found.from + head, to: found.to + head };
    const last = changes.at(-1);
    const spanned = last ? overlapping(pieces, last.from, change.to) : [];
    const isEven = spanned.every((piece) => !piece.set && lookOf(piece) === lookOf(spanned[0] ?? piece));
    if (last && change.from - last.to <= NEAR && isEven)
      Object.assign(last, { to: change.to, text: last.text + old.slice(last.to, change.from) + change.text });
    else changes.push(change);
  }
  for (const change of changes.reverse()) replace(editor, paragraph, change);
}

export function clear(editor: Editor, paragraph: XmlElement): void {
  for (const piece of editor.pieces(paragraph)) editor.removeRun(isolated(piece));
}

/** Writes in an empty paragraph as `model` is written: a lead such as `甲方：` in one look and the rest in another. */
export function fill(editor: Editor, paragraph: XmlElement, text: string, model: Piece[]): void {
  const pieces = withPlaces(model);
  const modelText = textOf(pieces);
  const write = (part: string, like?: Piece): void => {
    if (part) editor.insert(editor.runs(part, paragraph, like?.run), paragraph);
  };
  // The second half of a paragraph that was split in two.
  if (modelText.endsWith(text)) {
    const from = modelText.length - text.length;
    for (const piece of overlapping(pieces, from, modelText.length))
      write(piece.text.slice(Math.max(from - piece.from, 0)), piece);
    return;
  }
  const [lead = 0, modelLead = 0] = [text, modelText].map((each) => /^[^：:，。]{1,16}[：:]/.exec(each)?.[0].length);
  const isLed = lead > 0 && modelLead > 0;
  if (isLed) write(text.slice(0, lead), pieces[0]);
  write(text.slice(isLed ? lead : 0), usual(overlapping(pieces, modelLead, modelText.length)) ?? pieces.at(-1));
}

/** The runs that hold exactly these characters, split from their neighbours where need be. */
export function runsBetween(editor: Editor, paragraph: XmlElement, from: number, to: number): XmlElement[] {
  for (const at of [from, to]) cut(editor, paragraph, at);
  return overlapping(placed(editor, paragraph), from, to).map(isolated);
}

function replace(editor: Editor, paragraph: XmlElement, change: Change): void {
  const pieces = placed(editor, paragraph);
  const { from, to, text } = onBlank(pieces, change);
  const covered = overlapping(pieces, from, to);
  const control = covered.find(({ set }) => set);
  if (control) {
    if (from < control.from || to > control.to)
      throw new CannotEdit(
        `"${control.text}" is a field. Change it in an edit of its own, or leave it out of this one.`,
      );
    control.set?.(control.text.slice(0, from - control.from) + text + control.text.slice(to - control.from));
    return;
  }
  const [left, right] = [pieces.findLast((piece) => piece.from < from), pieces.find((piece) => piece.to > to)];
  const neighbours = [left, right].filter((piece) => piece !== undefined);
  const isSpecial = (piece: Placed): boolean =>
    Boolean(piece.set || (piece.closer && piece.to === from) || /vertAlign|baseline="-?[1-9]/.test(lookOf(piece)));
  const model =
    covered.find((piece) => piece.text.slice(Math.max(from - piece.from, 0), to - piece.from).trim()) ??
    covered[0] ??
    neighbours.find((piece) => !isSpecial(piece)) ??
    left;
  const isEdge = from === to && model && (model.from === from ? model.opener : model.to === from && model.closer);
  const mayOverwrite = (covered.length > 0 ? covered : model && !isEdge && !model.set ? [model] : []).map((piece) =>
    editor.touch(piece),
  );
  if (model?.node.name === "t" && mayOverwrite.length === 1 && mayOverwrite[0] && !/[\t\v]/.test(text)) {
    const whole = model.text.slice(0, from - model.from) + text + model.text.slice(to - model.from);
    if (whole) {
      setText(model.node, whole);
      return;
    }
  }
  const added = text ? editor.runs(text, paragraph, (model ?? right)?.run) : [];
  const removed = runsBetween(editor, paragraph, from, to);
  const now = placed(editor, paragraph);
  const [before, after] = [now.find((piece) => piece.to === from), now.find((piece) => piece.from === from)];
  // New words stay in the link or the field where the old ones began.
  const last = removed.findLast((run) => run.ancestor("hyperlink", "sdt") === removed[0]?.ancestor("hyperlink", "sdt"));
  if (last) editor.insert(added, paragraph, ["after", last]);
  else if (before && !(after && model?.from === from && !after.opener))
    editor.insert(added, paragraph, ["after", before.closer ?? isolated(before)]);
  else editor.insert(added, paragraph, after && ["before", after.opener ?? isolated(after)]);
  for (const run of removed) editor.removeRun(run);
}

/** Text added in front of a line to write on goes on that line, in place of as much of it. */
function onBlank(pieces: Placed[], change: Change): Change {
  const { from, to, text } = change;
  const isBlank = (at: number): boolean =>
    pieces.some(
      (piece) =>
        piece.isBlank && piece.from <= at && at < piece.to && /[^\S\t\v]/.test(piece.text[at - piece.from] ?? ""),
    );
  if (from !== to || (from > 0 && !/[：:\s]$/.test(textOf(pieces).slice(0, from)))) return change;
  const width = text.length + (text.match(/\P{ASCII}/gu)?.length ?? 0);
  let end = to;
  while (end - from < width && isBlank(end)) end++;
  return { ...change, to: end };
}

function cut(editor: Editor, paragraph: XmlElement, at: number): void {
  const piece = placed(editor, paragraph).find(({ from, to, set }) => from < at && at < to && !set);
  if (!piece) return;
  const run = isolated(piece);
  const rest = run.clone();
  run.after(rest);
  const whole = piece.node.text;
  setText(piece.node, whole.slice(0, at - piece.from));
  for (const node of rest.childrenNamed("t")) setText(node, whole.slice(at - piece.from));
}

/** A Word run may hold text, tabs and a picture together. Gives the piece a run of its own. */
function isolated({ node }: Piece): XmlElement {
  const run = node.parent;
  if (run?.name !== "r") return node;
  const contents = run.children.filter(({ name }) => name !== "rPr");
  const holding = (moved: XmlElement[]): XmlElement[] =>
    moved.length > 0
      ? [run.emptyClone().append(...run.childrenNamed("rPr").map((each) => each.clone()), ...moved)]
      : [];
  const at = contents.indexOf(node);
  run.before(...holding(contents.slice(0, at)));
  run.after(...holding(contents.slice(at + 1)));
  return run;
}

export function setText(node: XmlElement, text: string): XmlElement {
  node.text = text.replaceAll(BREAK, "");
  // Word drops spaces at either end unless told otherwise. A slide's text may have no attribute.
  return text !== text.trim() && !node.tag.startsWith("a:") ? node.set("xml:space", "preserve") : node;
}

/** A piece with the look that most of the text has. */
export function usual(pieces: Piece[]): Piece | undefined {
  const lengths = new Map<string, number>();
  for (const piece of pieces) lengths.set(lookOf(piece), (lengths.get(lookOf(piece)) ?? 0) + piece.text.length);
  const most = Math.max(...lengths.values());
  return pieces.find((piece) => lengths.get(lookOf(piece)) === most);
}

function lookOf({ run }: Piece): string {
  return `${run.ancestor("hyperlink", "sdt")?.name}${run.child("rPr") ?? ""}`;
}

function placed(editor: Editor, paragraph: XmlElement): Placed[] {
  return withPlaces(editor.pieces(paragraph));
}

function withPlaces(pieces: Piece[]): Placed[] {
  let to = 0;
  return pieces.map((piece) => {
    to += piece.text.length;
    return { ...piece, from: to - piece.text.length, to };
  });
}

/** With `from` and `to` the same, the piece that this place is inside. */
function overlapping(pieces: Placed[], from: number, to: number): Placed[] {
  return pieces.filter((piece) => piece.from < to && piece.to > from);
}
