import { BorderStyle, Paragraph, ShadingType, Table, TableCell, TableLayoutType, TableRow, WidthType } from "docx";
import type { Table as WrittenTable } from "../../../base/markdown/read.ts";
import { columnWidths, isAmountColumn, lineStarts } from "../measure.ts";
import { runsOf, type Sources } from "./runs.ts";
import { COLOURS, TABLE_POINTS, TEXT_WIDTH } from "./styles.ts";

const EM = TABLE_POINTS * 20;
const RULE = { style: BorderStyle.SINGLE, size: 4, color: COLOURS.rule };
const MAX_COLUMNS = 20;
const MAX_UNBROKEN_LINES = 12;

export async function tableOf(table: WrittenTable, indent: number, sources: Sources): Promise<Table> {
  const [head = [], ...body] = table.rows;
  if (head.length > MAX_COLUMNS) {
    throw new Error(`A table has ${head.length} columns; at most ${MAX_COLUMNS} fit on A4. Split or transpose it.`);
  }
  const header = head.map((cell) => cell.map((span) => ({ ...span, bold: true })));
  const width = TEXT_WIDTH - indent;
  const padding = header.length > 7 ? 60 : 120;
  const widths = columnWidths([header, ...body], width / EM, (2 * padding) / EM).map((ems) => Math.floor(ems * EM));
  const alignments = table.align.map((align, column) => align ?? (isAmountColumn(body, column) ? "right" : "left"));

  const rows: TableRow[] = [];
  for (const [index, row] of [header, ...body].entries()) {
    const cells: TableCell[] = [];
    let lines = 1;
    for (const [column, size] of widths.entries()) {
      const spans = row[column] ?? [];
      lines = Math.max(lines, lineStarts(spans, (size - 2 * padding) / EM).length);
      const paragraph = new Paragraph({
        style: "TableText",
        alignment: alignments[column],
        // A short table stays on one page; a long one at least keeps its header with a row.
        keepNext: index < body.length && (index === 0 || body.length <= 6),
        children: await runsOf(spans, size - 2 * padding, sources),
      });
      cells.push(
        new TableCell({
          width: { size, type: WidthType.DXA },
          verticalAlign: "center",
          shading: index === 0 ? { type: ShadingType.CLEAR, color: "auto", fill: COLOURS.tint } : undefined,
          children: [paragraph],
        }),
      );
    }
    // Word cuts off a row that may not split and is taller than the page.
    const cantSplit = lines <= MAX_UNBROKEN_LINES || undefined;
    rows.push(new TableRow({ children: cells, tableHeader: index === 0 || undefined, cantSplit }));
  }
  return new Table({
    rows,
    layout: TableLayoutType.FIXED,
    width: { size: width, type: WidthType.DXA },
    indent: { size: indent, type: WidthType.DXA },
    columnWidths: widths,
    margins: { top: 70, bottom: 70, left: padding, right: padding },
    borders: { top: RULE, bottom: RULE, left: RULE, right: RULE, insideHorizontal: RULE, insideVertical: RULE },
  });
}
