import type { Table } from "../../../base/markdown/read.ts";
import { columnWidths, isAmountColumn, lineStarts } from "../measure.ts";
import { borders, NO_INDENT, shading, w } from "./markup.ts";
import { tablePoints } from "./styles.ts";
import type { Writer } from "./writer.ts";

const MAX_COLUMNS = 20;
const MAX_UNBROKEN_LINES = 12;
const SIDES = ["top", "left", "bottom", "right", "insideH", "insideV"];

/** In the table style that the template's own tables have, if there is one. */
export async function tableOf(table: Table, indent: number, writer: Writer): Promise<string> {
  const { design } = writer;
  const { scheme, template } = design;
  const theirs = template.samples.table;
  const [head = [], ...body] = table.rows;
  if (head.length > MAX_COLUMNS) {
    throw new Error(`A table has ${head.length} columns; at most ${MAX_COLUMNS} fit on a page. Split or transpose it.`);
  }
  const header = head.map((cell) => cell.map((span) => ({ ...span, bold: true })));
  const em = tablePoints(design.bodyPoints) * 20;
  const width = template.width - indent;
  const padding = header.length > 7 ? 60 : 120;
  const widths = columnWidths([header, ...body], width / em, (2 * padding) / em).map((ems) => Math.floor(ems * em));
  const alignments = table.align.map((align, column) => align ?? (isAmountColumn(body, column) ? "right" : "left"));
  const twips = (name: string, size: number): string => w(name, { w: size, type: "dxa" });

  let rows = "";
  for (const [index, row] of [header, ...body].entries()) {
    let cells = "";
    let lines = 1;
    for (const [column, size] of widths.entries()) {
      const spans = row[column] ?? [];
      lines = Math.max(lines, lineStarts(spans, (size - 2 * padding) / em).length);
      const look = design.look("Table Text", {
        // A short table stays on one page; a long one at least keeps its header with a row.
        keepNext: index < body.length && (index === 0 || body.length <= 6) && {},
        ind: NO_INDENT,
        jc: { val: alignments[column] },
      });
      const fill = index === 0 && !theirs ? w("shd", shading(scheme.tint)) : "";
      const settings = w("tcPr", {}, twips("tcW", size) + fill + w("vAlign", { val: "center" }));
      cells += w("tc", {}, settings + (await writer.paragraph(spans, look, size - 2 * padding)));
    }
    // Word cuts off a row that may not split and is taller than the page.
    const settings = (lines <= MAX_UNBROKEN_LINES ? w("cantSplit") : "") + (index === 0 ? w("tblHeader") : "");
    rows += w("tr", {}, w("trPr", {}, settings) + cells);
  }
  const settings = [
    theirs ? w("tblStyle", theirs.style) : "",
    twips("tblW", width),
    twips("tblInd", indent),
    theirs ? "" : w("tblBorders", {}, borders(SIDES, scheme.rule, 4)),
    w("tblLayout", { type: "fixed" }),
    w("tblCellMar", {}, twips("top", 70) + twips("left", padding) + twips("bottom", 70) + twips("right", padding)),
    theirs ? w("tblLook", theirs.look) : "",
  ];
  const grid = widths.map((size) => w("gridCol", { w: size }));
  return w("tbl", {}, w("tblPr", {}, settings.join("")) + w("tblGrid", {}, grid.join("")) + rows);
}
