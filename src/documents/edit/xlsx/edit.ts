import { causeOf } from "../../make/text.ts";
import { rowAfterData } from "./block.ts";
import type { Cell } from "./cell.ts";
import { refreshCharts, refreshPivots } from "./charts.ts";
import { checkFormulas } from "./check.ts";
import { downstream, type Formula, formulasOf, overlap, type Region } from "./dependencies.ts";
import { type Insertion, insertRows } from "./insert.ts";
import { leftBehind } from "./left-behind.ts";
import { recalculate } from "./recalculate.ts";
import { addressOf, areaOf, holds, LAST_COLUMN, LAST_ROW } from "./references.ts";
import { type Outcome, reportOf, type Written } from "./report.ts";
import type { Sheet } from "./sheet.ts";
import type { CellEdit, Given } from "./spec.ts";
import { Workbook } from "./workbook.ts";
import { cellAt, closedRanges, fitColumn, write } from "./write.ts";

const MAX_CELLS = 10_000;
/** Among more results, one lies near any figure at all. Totals come last. */
const TRACED = 1000;

type Target = { row: number; column: number; given: Given };

export interface EditedWorkbook {
  bytes: Buffer;
  /** What the model is told. */
  report: string;
  /** The results that formulas had and have, which the model may quote. */
  figures: number[];
}

/** Makes the whole edit or throws. `folder` is the job's own, for LibreOffice. */
export async function editWorkbook(
  name: string,
  bytes: Buffer,
  edit: CellEdit,
  folder?: string,
): Promise<EditedWorkbook> {
  const rows = edit.rows ?? [];
  const size = Object.keys(edit.cells ?? {}).length + rows.reduce((sum, row) => sum + Math.max(row.length, 1), 0);
  if (size === 0 && !edit.new_sheet) throw new Error("Give `cells` or `rows`.");
  if (size > MAX_CELLS) throw new Error(`One call may write ${MAX_CELLS} cells, and this has ${size}.`);
  if (edit.before && rows.length === 0) throw new Error("`before` needs `rows`.");
  const book = new Workbook(name, bytes);
  const sheet = sheetFor(book, edit);
  const wasEmpty = !sheet.rows.some(({ cells }) => cells.some(({ isFilled }) => isFilled));
  const formulasBefore = sheet.formulas;

  const insertion =
    rows.length > 0 ? insertRows(book, sheet, edit.before ?? rowAfterData(sheet), rows.length) : undefined;
  const inRows = rows.flatMap((values, index) =>
    // A null leaves the formula that the row took from its neighbour.
    values.flatMap((given, column) => (given === null ? [] : { row: (insertion?.at ?? 0) + index, column, given })),
  );
  const named = Object.entries(edit.cells ?? {}).map(([address, given]) => ({ ...positionOf(address), given }));
  const written = writeAll(book, sheet, [...inRows, ...named.sort((a, b) => a.row - b.row || a.column - b.column)]);
  if (edit.new_sheet && rows.length > 1) boldHeader(book, sheet);

  const all = formulasOf(book);
  const given = new Set(written.map(({ cell }) => cell));
  checkFormulas(
    book,
    all,
    all.filter(({ cell }) => given.has(cell)),
  );
  const regionOf = (home: Sheet, cell: Cell): Region => ({ ...areaOf(cell.address), sheet: home });
  const edited = written.map(({ cell }) => regionOf(sheet, cell));
  const added = insertion && {
    sheet,
    top: insertion.at,
    bottom: insertion.at + insertion.count - 1,
    left: 0,
    right: LAST_COLUMN,
  };
  const seeds = all.filter(
    (formula) => given.has(formula.cell) || (insertion && added && isMoved(formula, insertion, added)),
  );
  const { changed, dropped } = await recalculate(book, all, downstream(all, seeds, edited), folder);

  const results = [...changed].map(([cell, { sheet: home, old }]) => ({ sheet: home, cell, old }));
  const regions = [...edited, ...(added ? [added] : []), ...results.map((each) => regionOf(each.sheet, each.cell))];
  for (const each of [...written.map(({ cell }) => ({ sheet, cell })), ...results])
    fitColumn(book, each.sheet, each.cell, wasEmpty && each.sheet === sheet);
  if (insertion || formulasBefore.some(({ formula }) => formula === undefined)) book.dropFormulaList();
  // This range is optional, and readers that trust it would stop short of new cells.
  const dimension = sheet.root.child("dimension");
  const extent = areaOf(dimension?.get("ref") ?? "A1");
  if (insertion || !edited.every(({ top, left }) => holds(extent, top, left))) dimension?.remove();
  const outcome: Outcome = {
    sheet,
    insertion,
    written,
    results,
    dropped,
    charts: refreshCharts(book, regions),
    hasStalePivots: refreshPivots(book, regions),
    leftBehind: leftBehind(sheet, all, written, insertion),
  };
  const values = [...written.map(({ old }) => old.value), ...results.flatMap(({ cell, old }) => [cell.value, old])];
  const figures = [...new Set(values.filter((value) => typeof value === "number"))].slice(-TRACED);
  return { bytes: book.office.save(), report: reportOf(book, outcome), figures };
}

function sheetFor(book: Workbook, { sheet: name, new_sheet: isNew }: CellEdit): Sheet {
  if (isNew && !name?.trim()) throw new Error("Name the new sheet in `sheet`.");
  if (isNew) return book.addSheet(name?.trim() ?? "");
  const loosely = (text: string): string => text.normalize("NFKC").trim().toLowerCase();
  const alike = book.sheets.filter((each) => !name || loosely(each.name) === loosely(name));
  const sheet = book.sheet(name ?? "") ?? (alike.length === 1 ? alike[0] : undefined);
  if (sheet) return sheet;
  const names = book.sheets.map((each) => each.name).join(", ");
  throw new Error(
    name
      ? `There is no sheet ${name}, only: ${names}. To add it, set \`new_sheet\`.`
      : `Say which \`sheet\`: ${names}.`,
  );
}

function positionOf(address: string): { row: number; column: number } {
  const plain = address.normalize("NFKC").trim();
  const { top = 0, left = 0 } = /^\$?[a-z]{1,3}\$?\d+$/i.test(plain) ? areaOf(plain) : {};
  if (top < 1 || top > LAST_ROW || left > LAST_COLUMN)
    throw new Error(`"${address}" is no cell's address. Give each cell alone, as B2, and its sheet in \`sheet\`.`);
  return { row: top, column: left };
}

function writeAll(book: Workbook, sheet: Sheet, targets: Target[]): Written[] {
  const closed = closedRanges(sheet);
  sheet.unshare(targets.flatMap(({ row, column }) => sheet.at(row, column) ?? []));
  return targets.flatMap(({ row, column, given }) => {
    const address = addressOf(row, column);
    try {
      const isBlank = given === null || given === "";
      if (isBlank && !sheet.at(row, column)?.isFilled) return [];
      const range = closed.find((each) => holds(each, row, column) && each.except !== address);
      if (range) throw new Error(range.cause);
      const isNewRow = !sheet.rows[row];
      const cell = cellAt(sheet, row, column);
      if (sheet.isProtected && book.styles.isLocked(cell.style))
        throw new Error("Its owner has locked it. Fill in the unlocked cells, or ask for an unprotected copy.");
      const old = { value: cell.value, formula: cell.formula, style: cell.style };
      write(book, sheet, cell, given);
      return { cell, old, isNewRow };
    } catch (error) {
      throw new Error(`${address} cannot be written, so nothing was changed. ${causeOf(error)}.`);
    }
  });
}

function boldHeader({ styles }: Workbook, sheet: Sheet): void {
  const cells = sheet.rows[1]?.cells.flat() ?? [];
  const bold = styles.bold(0);
  for (const cell of cells) if (cell.style === 0) cell.style = bold;
}

/** Whether inserting the rows may have changed this formula's result. */
function isMoved({ cell, reads, functions }: Formula, { rewritten, at }: Insertion, added: Region): boolean {
  const countsRows = functions.includes("ROW") && (cell.row >= at || reads.some(({ bottom }) => bottom >= at));
  return countsRows || rewritten.has(cell) || reads.some((region) => overlap(region, added));
}
