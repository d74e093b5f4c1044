import { isValidFormat } from "numfmt";
import stringWidth from "string-width";
import { isId, parseDate, parseNumber } from "../../data/spellings.ts";
import { dateCell, formulaCell, textCell } from "../../make/xlsx/sheet.ts";
import { withPrefixes } from "../../make/xlsx/worksheet.ts";
import { elementLike } from "../../office/package.ts";
import type { Range } from "../../read/xlsx/cells.ts";
import { DAYS_FROM_1900_TO_1904 } from "../../read/xlsx/values.ts";
import type { Cell } from "./cell.ts";
import { computesOverRanges } from "./dependencies.ts";
import { addressOf, areaOf, holds, isOneCell } from "./references.ts";
import type { Sheet } from "./sheet.ts";
import type { Given } from "./spec.ts";
import type { Workbook } from "./workbook.ts";

const DEFAULT_WIDTH = 8.43;

/** The cell at an address, made in its neighbour's style if the file has none there. */
export function cellAt(sheet: Sheet, row: number, column: number): Cell {
  const existing = sheet.at(row, column);
  if (existing) return existing;
  const [above, left] = [sheet.at(row - 1, column), sheet.at(row, column - 1)];
  const isNewColumn = !sheet.at(row + 1, column) && left && sheet.column(column)?.get("style") === undefined;
  // The top cell of a new column is its header, so the cells under it go by their own rows.
  const neighbour = isNewColumn && (!above || above.isStyledFromLeft) ? left : (above ?? left);
  if (!sheet.rows[row]) sheet.addRow(row, sheet.rows[row - 1]?.element);
  const cell = sheet.addCell(row, column);
  const inherited = sheet.rows[row]?.element.get("s") ?? sheet.column(column)?.get("style");
  cell.style = neighbour?.style ?? Number(inherited ?? 0);
  cell.isStyledFromLeft = left !== undefined && neighbour === left;
  return cell;
}

/** Writes a value as Excel would take it from the keyboard, except that text never becomes a formula. */
export function write(book: Workbook, sheet: Sheet, cell: Cell, given: Given): void {
  const { styles } = book;
  const neighbours = [cell, sheet.at(cell.row - 1, cell.column), sheet.at(cell.row + 1, cell.column)];
  const amongNumbers = neighbours.some((each) => typeof each?.value === "number");
  const holdsText = typeof cell.value === "string" && cell.value !== "";
  // A format for text would show a formula as its source, and a neighbour's format for dates would hide an amount.
  const unsuited =
    styles.isText(cell.style) || (cell.isStyledFromLeft && styles.isDate(cell.style)) ? "General" : undefined;
  if (given !== null && typeof given === "object") {
    const formula = withPrefixes(formulaCell(given.formula).formula ?? "");
    if (given.format && !isValidFormat(given.format))
      throw new Error(`"${given.format}" is no Excel format. Use a code such as 0.0% or ¥#,##0.00.`);
    cell.replaceFormula(formula, { isArray: computesOverRanges(formula) });
    cell.style = styles.restyled(cell.style, { format: given.format ?? unsuited });
    return;
  }
  cell.replaceFormula(undefined);
  if (typeof given !== "string") {
    cell.value = given;
    if (typeof given === "number") cell.style = styles.restyled(cell.style, { format: unsuited });
    return;
  }
  const isDated = styles.isDate(cell.style) && !cell.isStyledFromLeft;
  const date = dateCell(given) ?? (isDated || /^\d{4}[/年]/.test(given) ? dateCell(dateIn(given, isDated)) : undefined);
  const number = amongNumbers && !holdsText && !styles.isText(cell.style) ? numberIn(given) : undefined;
  if (date) {
    cell.value = Number(date.value) - (book.isFrom1904 ? DAYS_FROM_1900_TO_1904 : 0);
    cell.style = styles.restyled(cell.style, { format: styles.isDate(cell.style) ? undefined : date.format });
  } else if (number !== undefined) {
    if (isDated) throw new Error(`It holds dates, and "${given}" is none. Write a date as 2026-03-05.`);
    cell.value = number;
    const needsPercent = /[%％]/.test(given) && !styles.pattern(cell.style);
    cell.style = styles.restyled(cell.style, { format: needsPercent ? "0.0#%" : unsuited });
  } else {
    cell.value = textCell(given).value || null;
    cell.style = styles.restyled(cell.style, { isQuoted: /^[=+@-]./.test(given), wraps: given.includes("\n") });
  }
}

function dateIn(text: string, isDated: boolean): string {
  const [first, second] = parseDate(text)?.readings ?? [];
  if (first && second && first !== second)
    throw new Error(`${text} may be ${first} or ${second}. Write the one meant.`);
  // Outside a column of dates, 2026年3月 is a label and no day.
  return isDated || /^\d+\D+\d+\D+\d/.test(text) ? (first ?? second ?? "") : "";
}

/** Models write numbers as "1,200" or "12%", and as text these would drop out of every sum. */
function numberIn(text: string): number | undefined {
  const [withPoint, withComma] = (isId(text) ? undefined : parseNumber(text)?.readings) ?? [];
  if (withComma && !withPoint) throw new Error(`"${text}" may be meant as ${withComma}. Give it as a number.`);
  return withPoint === undefined ? undefined : Number(withPoint);
}

/** The ranges where Excel itself would not let a person type, each with the cause. */
export function closedRanges(sheet: Sheet): (Range & { except?: string; cause: string })[] {
  const merged = sheet.merged.map((range) => {
    const first = addressOf(range.top, range.left);
    const cause = `It is part of the merged cell ${first}:${addressOf(range.bottom, range.right)}. Write to ${first}.`;
    return { ...range, except: first, cause };
  });
  const arrays = sheet.formulas.flatMap(({ fills }) =>
    fills && !isOneCell(areaOf(fills))
      ? { ...areaOf(fills), cause: `One array formula fills ${fills}. Change the cells that it is computed from.` }
      : [],
  );
  const headers = sheet.tables.map((table) => ({
    ...table,
    bottom: table.first - 1,
    cause: `It names a column of the table ${table.name}, by which formulas and filters know it. A person must rename it in Excel.`,
  }));
  return [...merged, ...arrays, ...headers];
}

/** Widens a column in which a number would show as ####, as Excel does for a number that is typed. */
export function fitColumn(book: Workbook, sheet: Sheet, cell: Cell, isNew: boolean): void {
  const { value, column, style } = cell;
  const shown = typeof value === "number" ? book.styles.shown(style, value) : String(value ?? "");
  if (!isNew && (typeof value !== "number" || !book.styles.pattern(style))) return;
  const old = sheet.column(column);
  const width = Number(old?.get("width") ?? sheet.root.child("sheetFormatPr")?.get("defaultColWidth") ?? DEFAULT_WIDTH);
  const needed = Math.min(stringWidth(shown), 50);
  if (needed <= width || sheet.merged.some((range) => holds(range, cell.row, column))) return;
  const list = sheet.root.child("cols") ?? sheet.root.insertBefore(["sheetData"], elementLike(sheet.root, "cols"));
  const own = (old?.clone() ?? elementLike(list, "col")).set("min", column + 1).set("max", column + 1);
  own.set("width", needed + 3).set("customWidth", 1);
  const before = old && Number(old.get("min")) <= column ? [old.clone().set("max", column)] : [];
  const after = old && Number(old.get("max")) > column + 1 ? [old.clone().set("min", column + 2)] : [];
  const next = list.children.find((each) => Number(each.get("min")) > column + 1);
  if (old) old.replaceWith(...before, own, ...after);
  else if (next) next.before(own);
  else list.append(own);
}
