import { type EditablePackage, elementLike } from "../../office/package.ts";
import type { XmlElement } from "../../office/xml.ts";
import {
  BREAK,
  CannotEdit,
  type Editor,
  own,
  type Paragraph,
  type Piece,
  type Side,
  type Slot,
  type Story,
  textOf,
} from "../text/editor.ts";

export class SlideEditor implements Editor {
  readonly hidesBullets = true;
  readonly #office: EditablePackage;

  constructor(office: EditablePackage) {
    this.#office = office;
  }

  stories(): Story[] {
    const office = this.#office;
    return slidePaths(office).map((path, at) => {
      const root = office.xml(path);
      const title = titleOf(root);
      const hidden = ["0", "false"].includes(root.get("show") ?? "") ? " (hidden)" : "";
      const notes = office
        .related(path, "notesSlide")
        .flatMap((part) => office.xml(part).descendants("sp"))
        .filter((shape) => ["body", ""].includes(placeholderOf(shape) ?? ""));
      const rest = root.descendants("txBody").filter((body) => body.parent !== title && !body.ancestor("Fallback"));
      const paragraphs = [
        ...this.paragraphsIn(title ? [title] : [], `## Slide ${at + 1}${hidden}: `),
        ...this.paragraphsIn(rest),
        ...this.paragraphsIn(notes, "Notes: "),
      ];
      return { name: `slide ${at + 1}`, root, paragraphs };
    });
  }

  /** `lead` labels the first of them. */
  paragraphsIn(owners: XmlElement[], lead?: string): Paragraph[] {
    const all = owners.flatMap((owner) => owner.descendants("p"));
    const counts = new Map<string, number>();
    return all.map((element, at) => {
      if (element.parent !== all[at - 1]?.parent) counts.clear();
      const { lvl = "0" } = element.child("pPr")?.attributes ?? {};
      const numbering = element.child("pPr", "buAutoNum");
      counts.set(lvl, numbering ? (counts.get(lvl) || Number(numbering.get("startAt") ?? 1) - 1) + 1 : 0);
      const mark = numbering ? `${counts.get(lvl)}. ` : element.child("pPr", "buChar") || lvl !== "0" ? "- " : "";
      const label = (at === 0 && lead) || "  ".repeat(Math.min(Number(lvl) || 0, 8)) + mark;
      return { element, label, text: textOf(this.pieces(element)) };
    });
  }

  pieces(paragraph: XmlElement): Piece[] {
    return paragraph.children.flatMap((run): Piece[] => {
      if (run.name === "br") return [{ node: run, run, text: BREAK }];
      const node = run.child("t");
      if (!node?.text) return [];
      return [
        run.name === "fld" ? { node: run, run, text: node.text, set: refuseField } : { node, run, text: node.text },
      ];
    });
  }

  touch(): boolean {
    return true;
  }

  runs(text: string, paragraph: XmlElement, model?: XmlElement): XmlElement[] {
    const source = model ? model.child("rPr") : (paragraph.child("r", "rPr") ?? paragraph.child("endParaRPr"));
    return text
      .split(/(\v)/)
      .filter(Boolean)
      .map((part) => {
        const run = elementLike(paragraph, part === BREAK ? "br" : "r");
        if (source) run.append(renamed(source, "rPr"));
        if (part === BREAK) return run;
        const node = elementLike(paragraph, "t");
        node.text = part;
        return run.append(node);
      });
  }

  insert(runs: XmlElement[], paragraph: XmlElement, beside?: [Side, XmlElement]): void {
    if (beside) beside[1][beside[0]](...runs);
    else for (const run of runs) paragraph.insertBefore(["endParaRPr"], run);
  }

  /** An emptied paragraph keeps its look, or its line would grow to the default size. */
  removeRun(run: XmlElement): void {
    const [paragraph, look] = [run.parent, run.child("rPr")];
    run.remove();
    if (look && paragraph && !paragraph.childrenNamed("r", "endParaRPr")[0])
      paragraph.append(renamed(look, "endParaRPr"));
  }

  addParagraph(model: XmlElement, side: Side, anchor: XmlElement): XmlElement {
    const paragraph = model
      .emptyClone()
      .append(...model.childrenNamed("pPr", "endParaRPr").map((each) => each.clone()));
    anchor[side](paragraph);
    return paragraph;
  }

  removeParagraph(paragraph: XmlElement): void {
    if (paragraph.parent?.childrenNamed("p")[1]) paragraph.remove();
  }

  slots(row: XmlElement): Slot[] {
    return row.childrenNamed("tc").map((cell) => ({
      cell,
      merged: isSet(cell, "hMerge") ? "left" : isSet(cell, "vMerge") ? "above" : undefined,
    }));
  }

  addRow(model: XmlElement, side: Side, anchor: XmlElement, merged: boolean[]): XmlElement {
    const row = model.clone();
    // It holds the row's id.
    row.child("extLst")?.remove();
    for (const [column, cell] of row.childrenNamed("tc").entries()) {
      cell.set("vMerge", merged[column] ? 1 : undefined);
      const [first, ...rest] = own(cell, "p");
      for (const paragraph of rest) paragraph.remove();
      for (const run of first?.childrenNamed("r", "br", "fld") ?? []) this.removeRun(run);
    }
    anchor[side](row);
    settle(row.parent, Number(row.get("h")));
    return row;
  }

  removeRow(row: XmlElement): void {
    const table = row.parent;
    const rows = table?.childrenNamed("tr") ?? [];
    const below = rows[rows.indexOf(row) + 1]?.childrenNamed("tc") ?? [];
    // A cell that reaches into the next row lives on there.
    for (const [column, cell] of row.childrenNamed("tc").entries())
      if (!isSet(cell, "vMerge") && isSet(below[column], "vMerge")) below[column]?.replaceWith(cell);
    if (rows.length === 1) row.ancestor("graphicFrame")?.remove();
    row.remove();
    settle(table, -Number(row.get("h")));
  }
}

export function slidePaths(office: EditablePackage): string[] {
  const listed = office.xml(office.main).child("sldIdLst")?.children ?? [];
  return listed.flatMap((slide) => office.target(office.main, slide.get("r:id")) ?? []);
}

export function titleOf(slide: XmlElement): XmlElement | undefined {
  return slide.descendants("sp").find((shape) => ["title", "ctrTitle"].includes(placeholderOf(shape) ?? ""));
}

/** `undefined` for a shape that is no placeholder, and empty for one that takes any content. */
export function placeholderOf(shape: XmlElement): string | undefined {
  const placeholder = shape.children[0]?.child("nvPr", "ph");
  return placeholder && (placeholder.get("type") ?? "");
}

/** Counts again how many rows each merged cell spans, and gives the table's frame its new height. */
function settle(table: XmlElement | undefined, added: number): void {
  const grid = table?.childrenNamed("tr").map((row) => row.childrenNamed("tc")) ?? [];
  for (const [top, cells] of grid.entries())
    for (const [column, cell] of cells.entries()) {
      let span = 1;
      while (!isSet(cell, "vMerge") && isSet(grid[top + span]?.[column], "vMerge")) span++;
      if (span !== Number(cell.get("rowSpan") ?? 1)) cell.set("rowSpan", span > 1 ? span : undefined);
    }
  const size = table?.ancestor("graphicFrame")?.child("xfrm", "ext");
  size?.set("cy", Math.max(Number(size.get("cy")) + (added || 0), 0));
}

function isSet(cell: XmlElement | undefined, flag: string): boolean {
  return ["1", "true"].includes(cell?.get(flag) ?? "");
}

function renamed(element: XmlElement, name: string): XmlElement {
  const copy = elementLike(element, name).append(...element.clone().children);
  for (const [key, value] of Object.entries(element.attributes)) copy.set(key, value);
  return copy;
}

function refuseField(): never {
  throw new CannotEdit("PowerPoint fills in that number or date itself. Edit the words on either side of it.");
}
