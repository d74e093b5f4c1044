import { comment, joinBlocks, table } from "../markdown.ts";
import type { OfficePackage } from "../office-package.ts";
import { child, findAll, isTrue } from "../xml.ts";
import { type Cells, columnLetters, eachCovered, rangeOf, sheetsOf, usedColumns } from "./cells.ts";
import { formulasText } from "./formulas.ts";
import { richText } from "./values.ts";

export function readXlsx(office: OfficePackage, main: string): string {
  return joinBlocks(
    sheetsOf(office, main, "shown").flatMap(({ name, isHidden, path, read }) => [
      `## Sheet: ${name}${isHidden ? " (hidden)" : ""}`,
      path ? sheetText(office, path, read()) : "[No cells.]",
    ]),
  );
}

/** Headed by Excel's own letters and row numbers: the real header may be anywhere, and people say "C7". */
function sheetText(office: OfficePackage, path: string, sheet: Cells): string {
  const { rows, rest } = sheet;
  const columns = usedColumns(rows);
  eachCovered(sheet, columns, (row, column, value, { top, left }) => {
    row.cells[column] = `[merged with ${columnLetters(left)}${top}${row.number > top ? `: ${value}` : ""}]`;
  });
  addLinks(sheet, office.targets(path));
  const hidden = findAll(rest, "col").filter(({ attributes }) => isTrue(attributes.hidden));
  const heading = (column: number): string =>
    columnLetters(column) +
    (hidden.some(({ attributes: { min, max } }) => Number(min) <= column + 1 && column < Number(max))
      ? " (hidden)"
      : "");
  const body = rows.map(({ number, cells, isHidden, isStruck }) => [
    `${number}${isHidden ? " (hidden)" : ""}`,
    ...columns.map((column) => (isStruck && cells[column] ? `~~${cells[column]}~~` : cells[column])),
  ]);
  const merged = findAll(rest, "mergeCell").map(({ attributes }) => attributes.ref);
  return joinBlocks([
    body.length ? table([["Row", ...columns.map(heading)], ...body]) : "[No cells.]",
    formulasText(sheet.formulas),
    merged.length ? `[Merged, with the value in the first cell: ${merged.join(", ")}]` : "",
    ...office
      .linked(path, "comments")
      .flatMap((part) => findAll(part, "comment"))
      .map((each) => `${each.attributes.ref} ${comment(undefined, richText(child(each, "text")))}`),
    child(rest, "drawing") ? "[The sheet also has charts, pictures or shapes, which are not shown.]" : "",
  ]);
}

function addLinks({ rows, rest }: Cells, targets: Map<string | undefined, string>): void {
  const byNumber = new Map(rows.map((row) => [row.number, row.cells]));
  for (const { attributes } of findAll(rest, "hyperlink")) {
    const { top = 0, left = 0 } = rangeOf(attributes.ref ?? "") ?? {};
    const cells = byNumber.get(top);
    const address = [targets.get(attributes.id) ?? "", attributes.location ?? []].flat().join("#");
    if (cells?.[left] && address && address !== cells[left]) cells[left] = `[${cells[left]}](${address})`;
  }
}
