import { isTotal } from "../../data/layout.ts";
import type { Sheet } from "./sheet.ts";

// Where a sheet's data begins and ends, which the file does not say.

/** The rows of data that new rows join. `last` is less than `first` if there are none yet. */
export type Block = { first: number; last: number };

const SUMS = /^(SUM|SUBTOTAL|AVERAGE)\(([^,]*,)?\$?([A-Z]+)\$?\d+:\$?\3\$?(\d+)\)$/i;

function widthOf(sheet: Sheet, row: number): number {
  return sheet.rows[row]?.cells.filter(({ isFilled }) => isFilled).length ?? 0;
}

/** By its label, or as an unlabelled sum of the rows above. */
export function isTotalRow(sheet: Sheet, row: number): boolean {
  const cells = sheet.rows[row]?.cells.flat().filter(({ isFilled }) => isFilled) ?? [];
  const table = sheet.tables.find(({ top, bottom }) => top <= row && row <= bottom);
  if (table && (row < table.first || row > table.last)) return row > table.last;
  const texts = cells.map(({ value }) => (typeof value === "string" ? value.trim() : "0"));
  const sumsAbove = cells.some(({ formula = "" }) => Number(SUMS.exec(formula)?.[4]) < row);
  const hasTypedNumber = cells.some(({ formula, value }) => formula === undefined && typeof value === "number");
  // A header may name a column 合计, but has no amounts.
  const isHeader =
    texts.length > 2 && !texts.includes("0") && texts.findIndex((text) => isTotal({ number: row, cells: [text] })) > 0;
  return (sumsAbove && !hasTypedNumber) || (!isHeader && isTotal({ number: row, cells: texts }));
}

/** The row that new rows go above when nobody says: the first after the data, which may be its total. */
export function rowAfterData(sheet: Sheet): number {
  const [table, another] = sheet.tables;
  if (table && !another) return table.last + 1;
  const widths = Array.from(sheet.rows, (_, row) => widthOf(sheet, row));
  const widest = widths.reduce((most, width) => Math.max(most, width), 0);
  // Notes and signatures under a table fill fewer cells than its rows do.
  let last = Math.max(
    0,
    widths.findLastIndex((width) => width * 2 > widest),
  );
  while ((widths[last + 1] ?? 0) > 1) last++;
  const totals = widths.flatMap((width, row) => (width > 0 && isTotalRow(sheet, row) ? row : []));
  const isData = (width: number, row: number): boolean => width > 0 && !totals.includes(row);
  const end = totals.findLast((row) => row <= last);
  // What follows a total closely is a remark on it, such as the amount in words.
  if (end !== undefined && last - end <= 3 && widths.slice(0, end).filter(Boolean).length > last - end) last = end;
  while (last > 0 && !isData(widths[last] ?? 0, last)) last--;
  const earlier = totals.filter((row) => row < last && widths.slice(0, row).filter(Boolean).length > 2);
  if (another || earlier.length > 0)
    throw new Error(
      `${sheet.name} has several ${another ? "tables" : `groups of rows, with totals in row ${totals.join(", ")}`}. Say in \`before\` which row the new ones go above.`,
    );
  return last + 1;
}

/** The data that rows inserted above `at` belong to. */
export function blockAt(sheet: Sheet, at: number): Block {
  const table = sheet.tables.find(({ first, last }) => first <= at && at <= last + 1);
  if (table) return { first: table.first, last: table.last };
  const isData = (row: number): boolean => widthOf(sheet, row) > 0 && !isTotalRow(sheet, row);
  let [top, last] = [at, at - 1];
  while (isData(top - 1)) top--;
  while (isData(last + 1)) last++;
  const rows = Array.from({ length: last - top + 1 }, (_, index) => top + index);
  const widest = rows.reduce((most, row) => Math.max(most, widthOf(sheet, row)), 0);
  const hasNumber = (row: number): boolean =>
    sheet.rows[row]?.cells.some(({ value, formula }) => typeof value === "number" || formula !== undefined) ?? false;
  // After a subtotal the data goes straight on. Elsewhere its first full row is its header.
  const header = top > 1 && isTotalRow(sheet, top - 1) ? top - 1 : rows.find((row) => widthOf(sheet, row) * 2 > widest);
  const below = rows.filter((row) => row > (header ?? top));
  const first = below.slice(0, 3).find(hasNumber) ?? below[0] ?? last + 1;
  // The empty lines of a form are data too, if a total follows them.
  const next = sheet.rows.findIndex((_, row) => row > last && widthOf(sheet, row) > 0);
  const hasTotal = next >= at && rows.length === 0 && isTotalRow(sheet, next);
  return hasTotal ? { first: at - 1, last: at - 1 } : { first, last };
}
