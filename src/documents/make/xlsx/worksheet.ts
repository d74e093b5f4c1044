import { format as formatted, isDateFormat } from "numfmt";
import stringWidth from "string-width";
import { RELATIONSHIPS, SPREADSHEET } from "../../office/namespaces.ts";
import { columnLetters } from "../../read/xlsx/cells.ts";
import { escapeXml } from "../text.ts";
import { type Cell, rowsOf, type Sheet } from "./sheet.ts";
import type { Style, Styles } from "./styles.ts";

const WIDEST = 60;
const MEASURED_ROWS = 500;
/** Functions newer than Excel 2007, which a file must name with a prefix. */
const NEWER =
  /"[^"]*"|(?<![\w.])(XLOOKUP|XMATCH|IFS|IFNA|SWITCH|MAXIFS|MINIFS|CONCAT|TEXTJOIN|TEXTBEFORE|TEXTAFTER|XOR|DAYS|ISOWEEKNUM|(?:STDEV|VAR|RANK|PERCENTILE|QUARTILE|MODE|CEILING|FLOOR|NORM|COVARIANCE)(?:\.[A-Z]+)+)(?=\()/gi;

/** The format that was asked for, else one that shows the column's numbers with the same decimals. */
export function columnFormat({ header, body, formats }: Sheet, at: number): string {
  const date = body.find((row) => row[at]?.format)?.[at]?.format;
  const numbers = body.flatMap((row) => (typeof row[at]?.value === "number" && !row[at].format ? row[at].value : []));
  if (formats[at] || numbers.length === 0) return formats[at] ?? date ?? "General";
  if (numbers.every(Number.isInteger))
    return /年[份度]?$|号$|码$|\b(year|id|no)\b/i.test(header[at] ?? "") ? "0" : "#,##0";
  return numbers.every((number) => Math.abs(number) < 1) &&
    numbers.some((number) => Number(number.toFixed(2)) !== number)
    ? "0.0000"
    : "#,##0.00";
}

/** Whether the table and its charts go on one page. */
export function isShort({ body }: Sheet): boolean {
  return body.length <= 15;
}

/** The cells that the filter covers, the header's included. */
export function filterRange({ header, body }: Sheet): string {
  return `$A$1:$${columnLetters(header.length - 1)}$${body.length + 1}`;
}

export function worksheetXml(sheet: Sheet, styles: Styles): string {
  const rows = rowsOf(sheet);
  const columns = sheet.header.map((name, at) => {
    const format = columnFormat(sheet, at);
    const formatOf = (cell: Cell): string => (cell.format && !isDateFormat(format) ? cell.format : format);
    const cells = rows.slice(1).flatMap((row) => row[at] ?? []);
    const numbers = cells.filter(({ value }) => typeof value === "number");
    // A number too wide for its column shows as ####, so the largest is measured wherever it is.
    const largest = numbers.reduce(
      (most, cell) => (Math.abs(Number(cell.value)) > Math.abs(Number(most?.value)) ? cell : most),
      numbers[0],
    );
    const widths = [...cells.slice(0, MEASURED_ROWS), ...(largest ? [largest] : [])].map((cell) =>
      stringWidth(typeof cell.value === "number" ? formatted(formatOf(cell), cell.value) : String(cell.value ?? "")),
    );
    const width = Math.ceil(Math.max(6, stringWidth(name) + 2, ...widths) * 1.1) + 3;
    const align: Style["align"] = numbers.length > 0 && !isDateFormat(format) ? "right" : "left";
    return { letters: columnLetters(at), formatOf, align, width: Math.min(width, WIDEST), wraps: width > WIDEST };
  });
  const rowXml = (cells: Cell[], at: number): string => {
    const part = at === 0 ? "header" : at > sheet.body.length ? "total" : "body";
    const written = columns.map(({ letters, formatOf, align, wraps }, column) => {
      const cell = cells[column] ?? { value: null };
      // Formatted as text, it stays text even when someone edits it.
      const format =
        typeof cell.value === "string" && cell.formula === undefined
          ? cell.value.length > 255
            ? "General"
            : "@"
          : formatOf(cell);
      const style = styles.idOf({
        part,
        format,
        align,
        wraps: wraps || (typeof cell.value === "string" && cell.value.includes("\n")),
      });
      return cellXml(`r="${letters}${at + 1}" s="${style}"`, cell);
    });
    const mayGrow =
      columns.some(({ wraps }) => wraps) ||
      cells.some(({ value }) => typeof value === "string" && value.includes("\n"));
    const height = mayGrow ? "" : ` ht="${at === 0 ? 24 : 18}" customHeight="1"`;
    return `<row r="${at + 1}"${height}>${written.join("")}</row>`;
  };
  const isWide =
    (sheet.charts.length > 0 && !isShort(sheet)) || columns.reduce((sum, { width }) => sum + width, 0) > 90;
  return `<worksheet xmlns="${SPREADSHEET}" xmlns:r="${RELATIONSHIPS}">${[
    '<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>',
    `<dimension ref="A1:${columns.at(-1)?.letters}${rows.length}"/>`,
    '<sheetViews><sheetView showGridLines="0" workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>',
    `<cols>${columns.map(({ width }, at) => `<col min="${at + 1}" max="${at + 1}" width="${width}" customWidth="1"/>`).join("")}</cols>`,
    `<sheetData>${rows.map(rowXml).join("")}</sheetData>`,
    `<autoFilter ref="${filterRange(sheet).replaceAll("$", "")}"/>`,
    `<pageSetup paperSize="9" orientation="${isWide ? "landscape" : "portrait"}" fitToHeight="${Number(isShort(sheet))}"/>`,
    sheet.charts.length > 0 ? '<drawing r:id="rId1"/>' : "",
  ].join("")}</worksheet>`;
}

export function withPrefixes(formula: string): string {
  return formula.replace(NEWER, (found, name) => (name ? `_xlfn.${name.toUpperCase()}` : found));
}

function cellXml(attributes: string, { value, formula, isError }: Cell): string {
  const code = formula === undefined ? "" : `<f>${escapeXml(withPrefixes(formula))}</f>`;
  if (typeof value === "number") return `<c ${attributes}>${code}<v>${value}</v></c>`;
  if (typeof value === "boolean") return `<c ${attributes} t="b">${code}<v>${Number(value)}</v></c>`;
  // Excel reads _x0041_ as the letter A.
  const text = escapeXml(value ?? "").replace(/_(?=x[\da-f]{4}_)/gi, "_x005F_");
  if (code) return `<c ${attributes} t="${isError ? "e" : "str"}">${code}<v>${text}</v></c>`;
  return text
    ? `<c ${attributes} t="inlineStr"><is><t xml:space="preserve">${text}</t></is></c>`
    : `<c ${attributes}/>`;
}
