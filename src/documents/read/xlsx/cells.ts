import { partKey } from "../../office/parts.ts";
import { checkGrid } from "../bounds.ts";
import { OfficePackage } from "../office-package.ts";
import { child, type Element, findAll, isTrue } from "../xml.ts";
import { listEntries } from "../zip-entries.ts";
import { type CellReader, cellReader, type Spelling } from "./values.ts";

// A workbook's cells by position, for the reader that writes them out and for the loader that computes with them.

export interface Row {
  /** As Excel counts, from 1. */
  number: number;
  /** Column A is at 0, and an empty cell is a hole. A struck cell is in ~~ marks, unless its whole row is struck. */
  cells: string[];
  isHidden: boolean;
  isStruck: boolean;
}

/** Rows count from 1 and columns from 0, and both ends are included. */
export interface Range {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

export interface Formula {
  row: number;
  column: number;
  text: string;
  /** The number of the group of cells that share it. */
  shared?: string;
}

export interface Cells {
  /** Those that hold something. */
  rows: Row[];
  /** What the cells with a formula show. */
  computed: string[];
  formulas: Formula[];
  /** The sheet without its rows. */
  rest: Element;
}

export interface Sheet {
  name: string;
  isHidden: boolean;
  path?: string;
  read(): Cells;
}

export function sheetsOf(office: OfficePackage, main: string, spelling: Spelling): Sheet[] {
  const workbook = office.xml(main);
  const targets = office.targets(main);
  const reader = cellReader(office, main, workbook, spelling);
  return findAll(child(workbook, "sheets"), "sheet").map(({ attributes: { name = "", id, state = "visible" } }) => {
    const path = targets.get(id);
    const read = (): Cells =>
      path ? readCells(office, path, reader) : { rows: [], computed: [], formulas: [], rest: EMPTY };
    return { name, isHidden: state !== "visible", path, read };
  });
}

const EMPTY: Element = { name: "worksheet", attributes: {}, children: [], text: "" };

function readCells(office: OfficePackage, path: string, reader: CellReader): Cells {
  const rows: Row[] = [];
  const computed: string[] = [];
  const formulas: Formula[] = [];
  let number = 0;
  const rest = office.xml(path, {
    row({ attributes, children }) {
      number = Number(attributes.r ?? number + 1);
      const cells: string[] = [];
      const struck: number[] = [];
      let column = -1;
      let filled = 0;
      for (const cell of children) {
        column = cell.attributes.r ? columnOf(cell.attributes.r) : column + 1;
        const formula = child(cell, "f");
        if (formula) formulas.push({ row: number, column, text: formula.text, shared: formula.attributes.si });
        const text = reader.text(cell);
        if (!text.trim()) continue;
        cells[column] = text;
        filled++;
        // Runs have their own fonts, which overrule the cell's.
        if (reader.isStruck(cell) && !text.includes("~~")) struck.push(column);
        if (formula) computed.push(text);
      }
      const isStruck = struck.length === filled;
      if (!isStruck) for (const at of struck) cells[at] = `~~${cells[at]}~~`;
      if (filled > 0) rows.push({ number, cells, isHidden: isTrue(attributes.hidden), isStruck });
    },
  });
  return { rows, computed, formulas, rest };
}

/** Calls `visit` for each empty cell, of the given rows and columns, that a merged cell covers. */
export function eachCovered(
  { rows, rest }: Cells,
  columns: number[],
  visit: (row: Row, column: number, value: string, range: Range) => void,
): void {
  const places = new Map(rows.map(({ number }, at) => [number, at]));
  let visited = 0;
  for (const range of findAll(rest, "mergeCell").flatMap(({ attributes }) => rangeOf(attributes.ref ?? "") ?? [])) {
    const first = places.get(range.top) ?? rows.length;
    const value = rows[first]?.cells[range.left];
    const spanned = columns.filter((column) => range.left <= column && column <= range.right);
    for (let at = first, row = rows[at]; value && row && row.number <= range.bottom; row = rows[++at]) {
      visited += spanned.length;
      checkGrid(visited, 1);
      for (const column of spanned) if (row.cells[column] === undefined) visit(row, column, value, range);
    }
  }
}

/** The columns that hold something, in order. */
export function usedColumns(rows: Row[]): number[] {
  const used = new Set<number>();
  for (const { cells } of rows) for (const column in cells) used.add(Number(column));
  checkGrid(rows.length, used.size);
  return [...used].sort((a, b) => a - b);
}

/** Reads B2 or B2:D9. B2:D runs to the last row. */
export function rangeOf(text: string): Range | undefined {
  const [, left, top, right, bottom] =
    /^([a-z]{1,3})(\d+)(?::([a-z]{1,3})(\d*))?$/i.exec(text.replaceAll("$", "")) ?? [];
  if (!left) return undefined;
  const last = right ? Number(bottom || Number.POSITIVE_INFINITY) : Number(top);
  return { top: Number(top), left: columnOf(left), bottom: last, right: columnOf(right ?? left) };
}

function columnOf(reference: string): number {
  let column = 0;
  // A letter's low five bits are its place in the alphabet, in either case.
  for (let at = 0; reference.charCodeAt(at) > 64; at++) column = column * 26 + (reference.charCodeAt(at) & 31);
  return column - 1;
}

export function columnLetters(column: number): string {
  return column < 0 ? "" : columnLetters(Math.floor(column / 26) - 1) + String.fromCharCode(65 + (column % 26));
}

export function openWorkbook(name: string, bytes: Buffer, spelling: Spelling): Sheet[] {
  const office = new OfficePackage(name, bytes, listEntries(name, bytes));
  const main = office.links("").find(({ type }) => type === "officeDocument")?.target ?? "";
  if (!partKey(main).startsWith("xl/"))
    throw new Error(`${name} is not a workbook or a CSV file. Read it with read_file.`);
  return sheetsOf(office, main, spelling);
}
