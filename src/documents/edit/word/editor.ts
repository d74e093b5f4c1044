import type { EditablePackage } from "../../office/package.ts";
import type { XmlElement } from "../../office/xml.ts";
import { BREAK, type Editor, own, type Piece, type Side, type Slot, type Story } from "../text/editor.ts";
import { setText } from "../text/runs.ts";
import { takeOverControl, wordPieces } from "./pieces.ts";
import { dropNotes, wordStories } from "./stories.ts";
import { propertiesOf, tag, val } from "./tags.ts";

/** Who makes a tracked change or a comment, and when. */
export type Signature = { author: string; date: string };

const INSERTED = ["ins", "moveTo"];
/** What a copy must not take from its model: the model's own history, and the end of its section. */
const NOT_COPIED = [...INSERTED, "del", "moveFrom", "rPrChange", "pPrChange", "trPrChange", "tcPrChange", "sectPr"];
/** What a cell's properties hold after `vMerge`. */
const AFTER_MERGE = ["tcBorders", "shd", "noWrap", "tcMar", "textDirection", "tcFitText", "vAlign", "hideMark"];
const RANGE_MARKS = ["bookmarkStart", "bookmarkEnd", "permStart", "permEnd", "commentRangeStart", "commentRangeEnd"];

export class WordEditor implements Editor {
  readonly hidesBullets = false;
  readonly #office: EditablePackage;
  readonly #stories: Story[];
  #lastId: number | undefined;
  /** Set to have changes tracked. */
  tracking: Signature | undefined;

  constructor(office: EditablePackage) {
    this.#office = office;
    this.#stories = wordStories(office);
  }

  stories(): Story[] {
    return this.#stories;
  }

  pieces(paragraph: XmlElement): Piece[] {
    return wordPieces(paragraph);
  }

  touch({ run }: Piece): boolean {
    takeOverControl(run);
    const insertion = run.ancestor(...INSERTED);
    return this.tracking ? this.#isOwn(insertion) : !insertion;
  }

  runs(text: string, paragraph: XmlElement, model?: XmlElement): XmlElement[] {
    const look = (model ?? own(paragraph, "r")[0] ?? paragraph.child("pPr"))?.child("rPr");
    const contents = text
      .split(/([\t\v])/)
      .filter(Boolean)
      .map((part) =>
        part === "\t" || part === BREAK
          ? tag(paragraph, part === BREAK ? "br" : "tab")
          : setText(tag(paragraph, "t"), part),
      );
    return [tag(paragraph, "r").append(...(look ? [copyOf(look)] : []), ...contents)];
  }

  insert(runs: XmlElement[], paragraph: XmlElement, beside?: [Side, XmlElement]): void {
    if (runs.length === 0) return;
    const added = this.tracking ? [this.#mark(paragraph, "ins").append(...runs)] : runs;
    if (!beside) {
      paragraph.append(...added);
      return;
    }
    const [side, neighbour] = beside;
    const { parent } = neighbour;
    if (!parent || !INSERTED.includes(parent.name)) {
      neighbour[side](...added);
      return;
    }
    // Inside an earlier insertion the words would pass for its author's, so that is split round them.
    const rest = parent.children.slice(parent.children.indexOf(neighbour) + (side === "after" ? 1 : 0));
    if (rest.length > 0)
      parent.after(
        parent
          .emptyClone()
          .set("w:id", this.#nextId())
          .append(...rest),
      );
    parent.after(...added);
    if (parent.children.length === 0) parent.remove();
  }

  removeRun(run: XmlElement): void {
    // A form field's value is one of the field's marks, which go together or not at all.
    if (run.child("fldChar")) return;
    this.#remove(run);
  }

  addParagraph(model: XmlElement, side: Side, anchor: XmlElement): XmlElement {
    const paragraph = emptyLike(model);
    anchor[side](paragraph);
    const section = side === "after" && anchor.child("pPr", "sectPr");
    if (section) propertiesOf(paragraph).append(section);
    // The last mark of a cell or of the body cannot be removed, so rejecting must remove the one before it.
    if (this.tracking) this.#markEnd(isLast(paragraph) ? anchor : paragraph, "ins");
    return paragraph;
  }

  removeParagraph(paragraph: XmlElement): void {
    const marks = paragraph.descendants("fldChar").map((mark) => mark.get("w:fldCharType"));
    const isInField = marks.filter((mark) => mark === "begin").length !== marks.filter((mark) => mark === "end").length;
    const hasPageBreak = paragraph.descendants("br").some((each) => each.get("w:type") === "page");
    if (isInField || hasPageBreak || paragraph.descendants("drawing", "pict", "object", "oMath", "sectPr")[0]) return;
    const kept = ["commentReference", "footnoteRef", "endnoteRef"];
    for (const run of own(paragraph, "r"))
      if (!run.ancestor("del", "moveFrom") && !run.childrenNamed(...kept)[0]) this.#remove(run);
    const blocks = paragraph.parent?.childrenNamed("p", "tbl", "sdt") ?? [];
    const at = blocks.indexOf(paragraph);
    // A cell must end with a paragraph, and two tables with none between them become one.
    if (blocks[at - 1]?.name !== "p" && (blocks[at + 1] ? blocks[at + 1]?.name === "tbl" && at > 0 : true)) return;
    if (this.tracking && !(this.#isOwn(paragraph.child("pPr", "rPr", "ins")) && !own(paragraph, "r")[0]))
      this.#markEnd((isLast(paragraph) && standingBefore(blocks, at)) || paragraph, "del");
    else this.#discard(paragraph);
  }

  slots(row: XmlElement): Slot[] {
    const repeated = (slot: Slot, count: number): Slot[] => Array(Math.min(Math.max(count || 0, 0), 63)).fill(slot);
    const cells = own(row, "tc").flatMap((cell): Slot[] => {
      const continues = (merge: string): boolean =>
        cell.child("tcPr", merge) !== undefined && val(cell, "tcPr", merge) !== "restart";
      const merged = continues("vMerge") ? "above" : continues("hMerge") ? "left" : undefined;
      return [{ cell, merged }, ...repeated({ merged: "left" }, Number(val(cell, "tcPr", "gridSpan") ?? 1) - 1)];
    });
    return [...repeated({}, Number(val(row, "trPr", "gridBefore"))), ...cells];
  }

  addRow(model: XmlElement, side: Side, anchor: XmlElement, merged: boolean[]): XmlElement {
    const row = tag(model, "tr").append(...model.childrenNamed("tblPrEx", "trPr").map(copyOf));
    row.child("trPr", "tblHeader")?.remove();
    anchor[side](row);
    const rows = own(row.ancestor("tbl") ?? row, "tr");
    const above = this.slots(rows[rows.indexOf(row) - 1] ?? row);
    for (const [column, { cell }] of this.slots(model).entries()) {
      if (!cell) continue;
      const paragraph = emptyLike(own(cell, "p")[0] ?? cell);
      const copy = tag(cell, "tc").append(...cell.childrenNamed("tcPr").map(copyOf), paragraph);
      copy.child("tcPr", "vMerge")?.remove();
      row.append(copy);
      if (this.tracking) this.#markEnd(paragraph, "ins");
      const top = merged[column] && above[column]?.cell;
      if (!top) continue;
      propertiesOf(copy).insertBefore(AFTER_MERGE, tag(cell, "vMerge"));
      if (!top.child("tcPr", "vMerge"))
        propertiesOf(top).insertBefore(AFTER_MERGE, tag(cell, "vMerge", { val: "restart" }));
    }
    if (this.tracking) this.#markRow(row, "ins");
    return row;
  }

  removeRow(row: XmlElement): void {
    if (this.tracking && !this.#isOwn(row.child("trPr", "ins"))) {
      for (const run of row.descendants("r")) if (!run.ancestor("del", "moveFrom")) this.#remove(run);
      for (const paragraph of row.descendants("p")) this.#markEnd(paragraph, "del");
      this.#markRow(row, "del");
      return;
    }
    const table = row.ancestor("tbl") ?? row;
    const rows = own(table, "tr");
    const next = rows[rows.indexOf(row) + 1];
    const below = next ? this.slots(next) : [];
    // A cell that reaches into the next row lives on there.
    for (const [column, { cell, merged }] of this.slots(row).entries())
      if (cell && !merged && below[column]?.merged === "above") below[column]?.cell?.replaceWith(cell);
    this.#discard(rows.length === 1 ? table : row);
  }

  #remove(run: XmlElement): void {
    const { parent } = run;
    if (!this.tracking || this.#isOwn(run.ancestor("ins"))) {
      dropNotes(this.#office, run);
      run.remove();
      if (parent?.children.length === 0 && [...INSERTED, "hyperlink", "fldSimple"].includes(parent.name))
        parent.remove();
      return;
    }
    for (const node of run.childrenNamed("t", "instrText"))
      node.replaceWith(setText(tag(node, node.name === "t" ? "delText" : "delInstrText"), node.text));
    const before = parent?.children[parent.children.indexOf(run) - 1];
    const deletion = before?.name === "del" && this.#isOwn(before) ? before : this.#mark(run, "del");
    run.before(deletion);
    deletion.append(run);
  }

  /** Removes a paragraph, a row or a table. Bookmarks and comments that begin or end in it move to the next paragraph. */
  #discard(block: XmlElement): void {
    const inside = new Set([block, ...block.descendants("p")]);
    const all = this.#stories.flatMap(({ root }) => (isWithin(block, root) ? root.descendants("p") : []));
    const at = all.findIndex((paragraph) => inside.has(paragraph));
    const others = [...all.slice(at), ...all.slice(0, at).reverse()].filter((paragraph) => !inside.has(paragraph));
    const heir = others.find(({ parent }) => parent === block.parent) ?? others[0];
    const marks = block
      .descendants(...RANGE_MARKS, "commentReference", "footnoteRef", "endnoteRef")
      .map((mark) => (RANGE_MARKS.includes(mark.name) ? mark : (mark.parent ?? mark)));
    if (heir && marks.length > 0) propertiesOf(heir).after(...marks);
    dropNotes(this.#office, block);
    block.remove();
  }

  #markEnd(paragraph: XmlElement, kind: "ins" | "del"): void {
    const properties = propertiesOf(paragraph);
    const look = properties.child("rPr") ?? properties.insertBefore(["sectPr", "pPrChange"], tag(paragraph, "rPr"));
    if (look.child(kind)) return;
    look.prepend(...look.childrenNamed("ins"), this.#mark(paragraph, kind));
  }

  #markRow(row: XmlElement, kind: "ins" | "del"): void {
    const properties = row.child("trPr") ?? row.insertBefore(["tc", "sdt"], tag(row, "trPr"));
    properties.insertBefore(["trPrChange"], this.#mark(row, kind));
  }

  #mark(like: XmlElement, kind: "ins" | "del"): XmlElement {
    return tag(like, kind, { id: this.#nextId(), ...this.tracking });
  }

  #isOwn(change: XmlElement | undefined): boolean {
    return change !== undefined && change.get("w:author") === this.tracking?.author;
  }

  #nextId(): number {
    this.#lastId ??= this.#stories
      .flatMap(({ root }) => root.descendants())
      .reduce((most, element) => Math.max(most, (element.name !== "t" && Number(element.get("w:id"))) || 0), 0);
    return ++this.#lastId;
  }
}

function copyOf(properties: XmlElement): XmlElement {
  const copy = properties.clone();
  for (const each of copy.descendants(...NOT_COPIED)) each.remove();
  return copy;
}

function emptyLike(model: XmlElement): XmlElement {
  return tag(model, "p").append(...model.childrenNamed("pPr").map(copyOf));
}

function isLast(paragraph: XmlElement): boolean {
  return paragraph.parent?.childrenNamed("p", "tbl", "sdt").at(-1) === paragraph;
}

/** The nearest paragraph above whose end has not been deleted, unless a table comes first. */
function standingBefore(blocks: XmlElement[], at: number): XmlElement | undefined {
  const found = blocks.slice(0, at).findLast((block) => !block.child("pPr", "rPr", "del"));
  return found?.name === "p" ? found : undefined;
}

function isWithin(element: XmlElement, root: XmlElement): boolean {
  return element.ancestor(root.name) === root;
}
