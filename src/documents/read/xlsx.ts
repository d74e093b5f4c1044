import { checkGrid } from "./bounds.ts";
import { comment, joinBlocks, table } from "./markdown.ts";
import type { OfficePackage } from "./office-package.ts";
import { cellReader, richText } from "./xlsx-values.ts";
import { child, type Element, findAll, isTrue } from "./xml.ts";

type Row = { label: string; cells: string[] };

export function readXlsx(office: OfficePackage, main: string): string {
  const workbook = office.xml(main);
  const targets = office.targets(main);
  const readCell = cellReader(office, main, workbook);
  return joinBlocks(
    findAll(child(workbook, "sheets"), "sheet").flatMap(({ attributes: { name, id, state = "visible" } }) => {
      const path = targets.get(id);
      return [
        `## Sheet: ${name}${state === "visible" ? "" : " (hidden)"}`,
        path ? sheetText(office, path, readCell) : "[No cells.]",
      ];
    }),
  );
}

/** Headed by Excel's own letters and row numbers: the real header may be anywhere, and people say "C7". */
function sheetText(office: OfficePackage, path: string, readCell: (cell: Element) => string): string {
  const rows: Row[] = [];
  const used = new Set<number>();
  let rowNumber = 0;
  const sheet = office.xml(path, {
    row({ attributes, children }) {
      rowNumber = Number(attributes.r ?? rowNumber + 1);
      const cells: string[] = [];
      let column = 0;
      for (const cell of children) {
        column = cell.attributes.r ? columnNumber(cell.attributes.r) : column + 1;
        const text = readCell(cell);
        if (!text.trim()) continue;
        cells[column] = text;
        used.add(column);
      }
      if (cells.length) rows.push({ label: `${rowNumber}${isTrue(attributes.hidden) ? " (hidden)" : ""}`, cells });
    },
  });

  checkGrid(rows.length, used.size);
  const columns = [...used].sort((a, b) => a - b);
  const hidden = findAll(sheet, "col").filter(({ attributes }) => isTrue(attributes.hidden));
  const heading = (column: number): string =>
    columnLetters(column) +
    (hidden.some(({ attributes: { min, max } }) => Number(min) <= column && column <= Number(max)) ? " (hidden)" : "");
  const body = rows.map(({ label, cells }) => [label, ...columns.map((column) => cells[column])]);
  const merged = findAll(sheet, "mergeCell").map(({ attributes }) => attributes.ref);
  return joinBlocks([
    body.length ? table([["Row", ...columns.map(heading)], ...body]) : "[No cells.]",
    merged.length ? `[Merged, with the value in the first cell: ${merged.join(", ")}]` : "",
    ...office
      .linked(path, "comments")
      .flatMap((part) => findAll(part, "comment"))
      .map((each) => `${each.attributes.ref} ${comment(undefined, richText(child(each, "text")))}`),
    child(sheet, "drawing") ? "[The sheet also has charts, pictures or shapes, which are not shown.]" : "",
  ]);
}

function columnNumber(reference: string): number {
  return [...reference.replace(/\d+$/, "").toUpperCase()].reduce(
    (sum, letter) => sum * 26 + letter.charCodeAt(0) - 64,
    0,
  );
}

function columnLetters(column: number): string {
  return column > 0 ? columnLetters(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26)) : "";
}
