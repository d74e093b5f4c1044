import { readSpans, type Span } from "../../markdown.ts";
import { columnWidths, isAmountColumn, lineStarts, splitSpans } from "../../measure.ts";
import type { Slide } from "../deck.ts";
import { emboldened, LEADING } from "./text.ts";

export interface Row {
  cells: Span[][];
  height: number;
}

export interface Grid {
  /** The header comes first. */
  rows: Row[];
  widths: number[];
  amounts: boolean[];
  size: number;
}

export const CELL_PADDING = { x: 14, y: 5 } as const;
const MAX_COLUMNS = 12;

export function gridOf(table: NonNullable<Slide["table"]>, width: number, size: number): Grid {
  const written = table.header.length > 0 ? [table.header, ...table.rows] : table.rows;
  const count = written.reduce((most, row) => Math.max(most, row.length), 1);
  if (count > MAX_COLUMNS) {
    throw new Error(`The table has ${count} columns, and at most ${MAX_COLUMNS} fit. Split or transpose it.`);
  }
  const [header = [], ...body] = written.map((row) =>
    Array.from({ length: count }, (_, at) => readSpans(row[at] ?? "")),
  );
  const cells = [header.map(emboldened), ...body.map((row) => (standsOut(row, body) ? row.map(emboldened) : row))];
  const widths = columnWidths(cells, width / size, (2 * CELL_PADDING.x) / size).map((ems) => ems * size);
  return {
    rows: cells.map((row) => rowOf(row, { widths, size })),
    widths,
    amounts: widths.map((_, column) => isAmountColumn(body, column)),
    size,
  };
}

/** A bold first cell marks a row, unless most rows have one. */
export function standsOut(row: Span[][], rows: Span[][][]): boolean {
  const isMarked = ([first = []]: Span[][]): boolean => first.length > 0 && first.every((span) => span.bold);
  return isMarked(row) && rows.filter(isMarked).length <= rows.length / 2;
}

export function gridHeight(rows: Row[]): number {
  return rows.reduce((sum, row) => sum + row.height, 0);
}

/** The header and the rows that fit, then the header and the others. Only a row too tall to fit alone is cut. */
export function takeRows(grid: Grid, height: number): [Grid, Grid | undefined] {
  const [header, first, ...others] = grid.rows;
  if (!header || header.height > height / 2)
    throw new Error("The table's header is too long. Shorten the column names.");
  if (!first || gridHeight(grid.rows) <= height) return [grid, undefined];
  let count = 1;
  while (gridHeight(grid.rows.slice(0, count + 1)) <= height) count += 1;
  // One row alone on the last slide looks like a mistake.
  if (count > 3 && count === grid.rows.length - 1) count -= 1;
  const part = (rows: Row[]): Grid => ({ ...grid, rows: [header, ...rows] });
  if (count > 1) return [part(grid.rows.slice(1, count)), part(grid.rows.slice(count))];

  const lines = Math.floor((height - header.height - 2 * CELL_PADDING.y) / (grid.size * LEADING));
  const halves = first.cells.map((cell, column) => splitSpans(cell, emsIn(grid, column), lines));
  const half = (side: 0 | 1): Row =>
    rowOf(
      halves.map((cell) => cell[side]),
      grid,
    );
  return [part([half(0)]), part([half(1), ...others])];
}

/** Lets the rows of a short table breathe. */
export function loosened(grid: Grid, height: number): Grid {
  const extra = Math.min(48, (height - gridHeight(grid.rows)) / grid.rows.length);
  return { ...grid, rows: grid.rows.map((row) => ({ ...row, height: row.height + extra })) };
}

function emsIn(grid: Pick<Grid, "widths" | "size">, column: number): number {
  return ((grid.widths[column] ?? 0) - 2 * CELL_PADDING.x) / grid.size;
}

function rowOf(cells: Span[][], grid: Pick<Grid, "widths" | "size">): Row {
  const lines = Math.max(...cells.map((cell, column) => lineStarts(cell, emsIn(grid, column)).length));
  return { cells, height: lines * grid.size * LEADING + 2 * CELL_PADDING.y };
}
