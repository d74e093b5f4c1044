import { isTotalRow } from "./block.ts";
import type { Cell } from "./cell.ts";
import type { Formula } from "./dependencies.ts";
import type { Insertion } from "./insert.ts";
import { holds, LAST_ROW } from "./references.ts";
import type { Located, Written } from "./report.ts";
import type { Sheet } from "./sheet.ts";

/** The cells that look as if they should count a changed amount, and do not. Only the model can tell whether they should. */
export function leftBehind(sheet: Sheet, all: Formula[], written: Written[], insertion?: Insertion): Located[] {
  const changed = new Set([...written.map(({ cell }) => cell), ...(insertion?.rewritten ?? [])]);
  const newRows = insertion ? [insertion.at] : written.flatMap(({ cell, isNewRow }) => (isNewRow ? cell.row : []));
  const found = [
    ...totalsMissing(sheet, all, [...changed]).map((cell) => ({ sheet, cell })),
    ...all.filter((formula) => stopsAbove(sheet, new Set(newRows), formula)),
  ];
  return [...new Map(found.map((each) => [each.cell, each])).values()].filter(({ cell }) => !changed.has(cell));
}

/** Totals that are typed numbers, or that add up their column cell by cell. */
function totalsMissing(sheet: Sheet, all: Formula[], changed: Cell[]): Cell[] {
  const amounts = changed.filter(({ value }) => typeof value === "number");
  const first = amounts.reduce((least, { row }) => Math.min(least, row), LAST_ROW);
  const totals = sheet.rows.flatMap((_, row) => (row >= first && isTotalRow(sheet, row) ? row : []));
  const formulas = new Map(all.map((formula) => [formula.cell, formula]));
  return amounts.flatMap(({ row, column }) => {
    const total = sheet.at(totals.find((each) => each >= row) ?? 0, column);
    if (typeof total?.value !== "number") return [];
    const reads = formulas.get(total)?.reads.filter((each) => each.sheet === sheet && each.top < total.row);
    const inColumn = reads?.filter(({ left, right }) => left <= column && column <= right);
    return !inColumn || (inColumn.length > 0 && !inColumn.some((each) => holds(each, row, column))) ? total : [];
  });
}

/** A range that reaches down to its own row is a running total, which is right to stop there. */
function stopsAbove(sheet: Sheet, newRows: Set<number>, { sheet: home, cell, reads }: Formula): boolean {
  return reads.some(
    ({ sheet: read, top, bottom }) =>
      read === sheet && top < bottom && newRows.has(bottom + 1) && !(home === sheet && cell.row === bottom),
  );
}
