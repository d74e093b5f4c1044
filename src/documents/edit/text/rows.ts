import type { XmlElement } from "../../office/xml.ts";
import { align } from "./align.ts";
import { CannotEdit, type Editor, own, type Paragraph, type Side, type Slot, type Story, textOf } from "./editor.ts";
import { lineOf, replacePassage } from "./paragraphs.ts";
import { fill } from "./runs.ts";

// Rows are quoted as `read_file` shows them: `| a | b |`.

export interface FoundRows {
  story: Story;
  rows: XmlElement[];
  /** Of the first cell quoted. */
  column: number;
}

const MERGED = /^\[Same cell as (left|above)/;

/** `undefined` unless every line is a row. */
export function parseRows(passage: string): string[][] | undefined {
  const lines = passage.split("\n").filter((line) => line.trim() && !/^[\s|]*:?---[\s|:-]*$/.test(line));
  if (!lines.every((line) => line.includes("|"))) return undefined;
  return lines.map((line) =>
    line
      .trim()
      .replace(/^\||(?<!\\)\|$/g, "")
      .split(/(?<!\\)\|/)
      .map((cell) => cell.trim().replaceAll("\\|", "|").replaceAll("<br>", "\n")),
  );
}

export function findRows(editor: Editor, stories: Story[], wanted: string[][]): FoundRows[] {
  const squashed = (text: string): string => (MERGED.test(text) ? "" : text.replace(/\s/g, ""));
  const quoted = wanted.map((row) => row.map(squashed));
  return stories.flatMap((story) => {
    const lines = new Map(story.paragraphs.map((paragraph) => [paragraph.element, paragraph]));
    const shown = ({ cell }: Slot): string =>
      squashed(
        (cell ? own(cell, "p") : [])
          .flatMap((p) => (lines.get(p)?.text.trim() ? lineOf(lines.get(p) as Paragraph) : []))
          .join(""),
      );
    return story.root.descendants("tbl").flatMap((table) => {
      if (table.ancestor("Fallback")) return [];
      const rows = rowsOf(table);
      const grid = rows.map((row) => editor.slots(row).map(shown));
      const width = Math.max(0, ...grid.map((row) => row.length));
      const found: FoundRows[] = [];
      for (let top = 0; top + quoted.length <= rows.length; top++)
        for (let column = 0; column + (quoted[0]?.length ?? 0) <= width; column++)
          if (quoted.every((row, down) => row.every((text, at) => (grid[top + down]?.[column + at] ?? "") === text)))
            found.push({ story, rows: rows.slice(top, top + quoted.length), column });
      return found;
    });
  });
}

export function replaceRows(editor: Editor, found: FoundRows, olds: string[][], news: string[][]): void {
  const { story, rows, column } = found;
  const table = rows[0]?.ancestor("tbl") as XmlElement;
  const all = rowsOf(table);
  const width = olds[0]?.length ?? 0;
  const uneven = [...olds, ...news].find((row) => row.length !== width);
  if (uneven)
    throw new CannotEdit(
      `One row has ${uneven.length} cells and another ${width}. Give each the same number: columns cannot be added or removed.`,
    );
  const isWhole = all.every((row) => editor.slots(row).length <= width);
  if (!isWhole && olds.length !== news.length) throw new CannotEdit("To add or remove a row, quote all of its cells.");
  const pairs = isWhole ? align(olds.map(String), news.map(String)) : olds.map((_, at) => ({ old: at, now: at }));
  let previous: XmlElement | undefined;
  for (const { old = -1, now = -1 } of pairs) {
    const [row, cells] = [rows[old], news[now]];
    if (!cells) continue;
    if (row) {
      const slots = editor.slots(row).slice(column);
      for (const [at, text] of cells.entries()) if (text !== olds[old]?.[at]) writeCell(editor, story, slots[at], text);
    }
    previous = row ?? addRow(editor, all, cells, previous ? "after" : "before", previous ?? (rows[0] as XmlElement));
  }
  for (const { old = -1, now } of pairs) if (now === undefined) editor.removeRow(rows[old] as XmlElement);
}

/** Without those that a tracked change has removed. */
function rowsOf(table: XmlElement): XmlElement[] {
  return own(table, "tr").filter((row) => !row.child("trPr", "del"));
}

function writeCell(editor: Editor, story: Story, slot: Slot | undefined, text: string): void {
  if (!slot?.cell || slot.merged) {
    if (text && !MERGED.test(text)) throw mergedCell(text);
    return;
  }
  if (MERGED.test(text)) throw new CannotEdit("Cells cannot be merged.");
  const inside = new Set(own(slot.cell, "p"));
  const all = story.paragraphs.filter(({ element }) => inside.has(element));
  const written = all.filter((paragraph) => paragraph.text.trim());
  const paragraphs = written.length > 0 ? written : all.slice(0, 1);
  replacePassage(editor, { paragraphs, head: "", tail: "" }, text, all);
}

function addRow(editor: Editor, all: XmlElement[], cells: string[], side: Side, anchor: XmlElement): XmlElement {
  const now = rowsOf(anchor.ancestor("tbl") as XmlElement);
  const at = now.indexOf(anchor) + (side === "after" ? 1 : 0);
  // The nearest row whose cells lie as the new one's do. The heading is the last choice, and a total the one before.
  const cost = (row: XmlElement): number => {
    const slots = editor.slots(row);
    const fits = cells.every((text, column) =>
      slots[column]?.merged === "left" ? !text || MERGED.test(text) : !text.startsWith("[Same cell as left"),
    );
    const isTotal = /^\s*(合\s*计|总\s*计|小\s*计|total|subtotal)/i.test(row.text);
    return (fits ? 0 : 1e6) + (row === all[0] ? 1e4 : isTotal ? 1e3 : 0) + Math.abs(now.indexOf(row) - at + 0.6);
  };
  const model = all.reduce((best, row) => (cost(row) < cost(best) ? row : best));
  const below = now[at] ? editor.slots(now[at]) : [];
  const merged = cells.map(
    (text, column) => at > 0 && (text.startsWith("[Same cell as above") || below[column]?.merged === "above"),
  );
  const row = editor.addRow(model, side, anchor, merged);
  const [slots, models] = [editor.slots(row), editor.slots(model)];
  for (const [column, text] of cells.entries()) {
    if (!text || MERGED.test(text)) continue;
    const { cell, merged: isMerged } = slots[column] ?? {};
    let paragraph = cell?.child("p") ?? cell?.child("txBody", "p");
    if (!paragraph || isMerged) throw mergedCell(text);
    const looks = own(models[column]?.cell ?? row, "p").map((each) => editor.pieces(each));
    for (const [number, line] of text.split("\n").entries()) {
      if (number > 0) paragraph = editor.addParagraph(paragraph, "after", paragraph);
      fill(editor, paragraph, line, looks.find((pieces) => textOf(pieces).trim()) ?? []);
    }
  }
  return row;
}

function mergedCell(text: string): Error {
  return new CannotEdit(`"${text}" would go in a cell that is merged with another. Write it in the first of them.`);
}
