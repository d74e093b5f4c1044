import { isValidFormat } from "numfmt";
import { loadResult, type Result } from "../../data/result.ts";
import { columnLetters } from "../../read/xlsx/cells.ts";
import { serialOf } from "../../read/xlsx/values.ts";
import { columnNamed } from "../chart/series.ts";
import type { ChartSpec } from "../chart/spec.ts";
import type { LoadFile } from "../made.ts";
import { cleanText, hasChinese, quoteStart } from "../text.ts";
import type { SheetSpec } from "./spec.ts";

// From what a model asks for to a sheet's cells.

const MAX_TEXT = 32_767;
const ISO_DATE = /^(19|[2-9]\d)\d\d-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d+)?)?)?$/;

export interface Cell {
  /** A date is its serial number. */
  value: string | number | boolean | null;
  formula?: string;
  isError?: boolean;
  /** For a date. Other cells take their column's. */
  format?: string;
}

export interface Sheet {
  name: string;
  header: string[];
  /** From row 2 on. */
  body: Cell[][];
  total?: Cell[];
  /** Those that were asked for, by column. */
  formats: (string | undefined)[];
  charts: ChartSpec[];
}

export function buildSheet(spec: SheetSpec, load: LoadFile): Sheet {
  const name = cleanText(spec.name);
  checkSheetName(name);
  if (Boolean(spec.source) === Boolean(spec.rows?.length)) throw new Error("Give either `source` or `rows`.");
  const given = spec.source ? savedCells(loadResult(spec.source, load)) : typedCells(spec.rows ?? []);
  const computed = spec.computed ?? [];
  const header = [...given.header, ...computed.map((column) => column.name)].map(
    (text) => textCell(text).value as string,
  );
  const body = given.body.map((row, at) => [
    ...row,
    ...computed.map(({ formula }) => formulaCell(formula.replaceAll("{row}", String(at + 2)))),
  ]);
  const formats: Sheet["formats"] = [];
  for (const [column, code] of Object.entries(spec.formats ?? {})) {
    if (!/[0#@]|yy|dd|mm|^general$/i.test(code) || !isValidFormat(code))
      throw new Error(`"${code}" is no Excel format. Use a code such as 0.0% or ¥#,##0.00.`);
    formats[columnNamed(header, column)] = cleanText(code);
  }
  const summed = body.length > 0 ? (spec.total ?? []).map((column) => columnNamed(header, column)) : [];
  const total = header.map((_, at): Cell => {
    const letters = columnLetters(at);
    // Unlike SUM, it follows the filter.
    if (summed.includes(at)) return formulaCell(`SUBTOTAL(109,${letters}2:${letters}${body.length + 1})`);
    const column = computed[at - given.header.length];
    if (column?.in_total) return formulaCell(column.formula.replaceAll("{row}", String(body.length + 2)));
    return { value: at > 0 ? null : hasChinese(header.join()) ? "合计" : "Total" };
  });
  const words = summed.find((at) => body.some((row) => typeof row[at]?.value === "string" && row[at].value !== ""));
  if (words !== undefined)
    throw new Error(
      `The column "${header[words]}" holds text, which a total would leave out. Give its numbers as numbers.`,
    );
  return { name, header, body, total: summed.length > 0 ? total : undefined, formats, charts: spec.charts ?? [] };
}

export function checkSheetName(name: string): void {
  if (name.length > 31 || /[[\]:*?/\\\n]|^'|'$/.test(name))
    throw new Error("Excel allows a sheet's name 31 characters, and none of [ ] : * ? / \\.");
}

function savedCells({ columns, rows }: Result): Pick<Sheet, "header" | "body"> {
  const cellOf = (value: Cell["value"], at: number): Cell => {
    if (typeof value !== "string") return { value };
    const type = columns[at]?.type;
    // Excel keeps 15 digits, so a longer whole number is an id that it would spoil.
    if (type === "number" && !/^-?\d{16,}$/.test(value)) return { value: Number(value) };
    return (type === "date" && dateCell(value)) || textCell(value);
  };
  return { header: columns.map(({ name }) => name), body: rows.map((row) => row.map(cellOf)) };
}

function typedCells([header = [], ...rows]: NonNullable<SheetSpec["rows"]>): Pick<Sheet, "header" | "body"> {
  if (header.length === 0 || header.some((cell) => cell && typeof cell === "object"))
    throw new Error("The first row is the header, and must be names.");
  const long = rows.findIndex((row) => row.length > header.length);
  if (long >= 0) throw new Error(`Row ${long + 2} has more cells than the header's ${header.length}.`);
  const body = rows.map((row) =>
    header.map((_, at): Cell => {
      const cell = row[at] ?? null;
      if (typeof cell === "string") return dateCell(cell) ?? textCell(cell);
      return cell && typeof cell === "object" ? formulaCell(cell.formula) : { value: cell };
    }),
  );
  return { header: header.map((cell) => String(cell ?? "")), body };
}

export function textCell(text: string): Cell {
  if (text.length > MAX_TEXT)
    throw new Error(`Excel allows a cell ${MAX_TEXT} characters, and ${quoteStart(text)} has more.`);
  return { value: cleanText(text) };
}

export function dateCell(text: string): Cell | undefined {
  const value = ISO_DATE.test(text) ? serialOf(text.replace(" ", "T")) : Number.NaN;
  // JavaScript takes 30 February for a day in March.
  if (Number.isNaN(value) || !new Date(text.slice(0, 10)).toISOString().startsWith(text.slice(0, 10))) return undefined;
  return { value, format: text.length > 10 ? "yyyy-mm-dd hh:mm" : "yyyy-mm-dd" };
}

export function formulaCell(formula: string): Cell {
  // The engine would supply a missing bracket, and Excel would then call the file damaged.
  const code = formula.replace(/"[^"]*"|'[^']*'/g, "");
  if (code.split("(").length !== code.split(")").length) throw new Error(`The brackets of ${formula} do not match.`);
  return { value: null, formula: cleanText(formula).trim().replace(/^=/, "") };
}

/** The header first. */
export function rowsOf({ header, body, total }: Sheet): Cell[][] {
  return [header.map((value) => ({ value })), ...body, ...(total ? [total] : [])];
}
