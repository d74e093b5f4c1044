import type { XmlElement } from "../../office/xml.ts";

// Word and PowerPoint both keep text as runs in paragraphs. An editor is what differs between them.

/** A line break inside a paragraph. */
export const BREAK = "\v";

/** A stretch of a paragraph's text that one element holds. */
export interface Piece {
  node: XmlElement;
  run: XmlElement;
  text: string;
  /** A tick box, a list of choices or a computed number changes whole, through this. */
  set?: (text: string) => void;
  /** A form's line to write on. */
  isBlank?: boolean;
  /** Where a link or a field begins or ends with this piece, so that text added beside it stays outside. */
  opener?: XmlElement;
  closer?: XmlElement;
}

export interface Paragraph {
  element: XmlElement;
  /** What `read_file` shows before the text, and the file does not hold: `## `, `1. `, `Notes: `. */
  label: string;
  text: string;
}

/** The body, a header, the footnotes or a slide. */
export interface Story {
  name: string;
  root: XmlElement;
  paragraphs: Paragraph[];
}

export type Side = "before" | "after";

/** One column of a row. A cell that is merged into another says where that one is. */
export interface Slot {
  cell?: XmlElement;
  merged?: "left" | "above";
}

export interface Editor {
  /** Whether paragraphs may have bullets that `read_file` does not show. */
  readonly hidesBullets: boolean;
  stories(): Story[];
  pieces(paragraph: XmlElement): Piece[];
  /** Called before a piece's text changes. Returns whether it may simply be overwritten. */
  touch(piece: Piece): boolean;
  /** New runs that look like `model`, or like the empty paragraph. */
  runs(text: string, paragraph: XmlElement, model?: XmlElement): XmlElement[];
  /** With no neighbour, they go at the paragraph's end. */
  insert(runs: XmlElement[], paragraph: XmlElement, beside?: [Side, XmlElement]): void;
  /** The run holds one piece and nothing else. */
  removeRun(run: XmlElement): void;
  /** Adds an empty paragraph with the settings of `model`. */
  addParagraph(model: XmlElement, side: Side, anchor: XmlElement): XmlElement;
  /** Its text has been removed already. */
  removeParagraph(paragraph: XmlElement): void;
  slots(row: XmlElement): Slot[];
  /** Adds a row like `model`, each cell with one empty paragraph. The columns in `merged` continue the cell above. */
  addRow(model: XmlElement, side: Side, anchor: XmlElement, merged: boolean[]): XmlElement;
  removeRow(row: XmlElement): void;
}

/** An edit that cannot be made as asked. The message tells the model what to do instead. */
export class CannotEdit extends Error {}

export function textOf(pieces: Piece[]): string {
  return pieces.map(({ text }) => text).join("");
}

/** The elements of this name inside `owner`, but not those of a table or a text box within it. */
export function own(owner: XmlElement, name: string): XmlElement[] {
  return owner.descendants(name).filter((each) => each.ancestor(owner.name, "txbxContent") === owner);
}
