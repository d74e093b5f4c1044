import Papa from "papaparse";
import { decodeText } from "../../base/text/decode.ts";
import { toCurrentFormat } from "../read/old-formats.ts";
import { type Cells, columnLetters, eachCovered, openWorkbook, usedColumns } from "../read/xlsx/cells.ts";
import { htmlCells } from "./html-table.ts";
import { parseNumber } from "./spellings.ts";

// A CSV file or a sheet as one kind of thing: delimited text with a line for each of its rows, nothing yet typed.

export const MAX_ROWS = 1_000_000;
const MAX_COLUMNS = 500;
const SEPARATORS = [",", "\t", ";", "|", "，", "；"];
const SNIFFED_CHARS = 64 * 1024;

export interface Grid {
  text: string;
  separator: string;
  width: number;
  /** How many cells each of a CSV file's first rows has, empty ones included. */
  lengths: number[];
  /** What only a workbook knows. Rows count from 1. */
  sheet?: { struck: number[]; hidden: number[]; mergedAmounts: string[] };
}

/** A file's tables by name, each read on demand. A CSV file has one, with no name. */
export type Book = { name: string; isHidden: boolean; grid(): Grid }[];

export async function openBook(name: string, given: Buffer, scratch: string): Promise<Book> {
  const bytes = await toCurrentFormat(name, given, scratch);
  if (bytes.toString("latin1", 0, 4) === "PK\x03\x04")
    return openWorkbook(name, bytes, "stored").map((sheet) => ({
      ...sheet,
      grid: () => sheetGrid(name, sheet.read()),
    }));
  const text = decodeText(bytes, name);
  const isPage = /^\s*</.test(text) && /<td\b/i.test(text);
  return [{ name: "", isHidden: false, grid: () => (isPage ? sheetGrid(name, htmlCells(text)) : csvGrid(name, text)) }];
}

function checkSize(name: string, rows: number, columns: number): void {
  if (rows > MAX_ROWS)
    throw new Error(`${name} has more than ${MAX_ROWS} rows, which is the limit. Ask the person for it in parts.`);
  if (columns > MAX_COLUMNS) throw new Error(`${name} has ${columns} columns, and the limit is ${MAX_COLUMNS}.`);
}

function csvGrid(name: string, content: string): Grid {
  if (/^\s*(<[!?a-z]|%PDF-|\{\s*"|\[\s*[{[])/i.test(content.slice(0, 200)) && !/\.[ct]sv$/i.test(name))
    throw new Error(
      `${name} is not a workbook or a CSV file. Read it with read_file, or ask the person to save it as .xlsx.`,
    );
  const text = content.replace(/\r\n?/g, "\n");
  let lines = 0;
  for (let at = text.indexOf("\n"); at >= 0 && lines <= MAX_ROWS; at = text.indexOf("\n", at + 1)) lines++;
  const { separator, lengths } = shapeOf(text.slice(0, SNIFFED_CHARS));
  const width = Math.max(1, ...lengths);
  checkSize(name, lines, width);
  return { text: withEveryRow(name, text, separator), separator, width, lengths };
}

/** DuckDB drops an empty line, which puts rows' numbers out, and all that follows a quotation that is never closed. */
function withEveryRow(name: string, text: string, separator: string): string {
  if (!text.includes('"') && !text.includes("\n\n") && !text.startsWith("\n")) return text;
  const quotedOrEmpty = new RegExp(`(?<=^|[\\n${separator}])"[^"]*(?:""[^"]*)*("?)|(?<=^|\\n)\\n`, "g");
  return text.replace(quotedOrEmpty, (found, closing: string | undefined, at: number) => {
    if (closing !== "") return closing ? found : `${separator}\n`;
    const line = text.slice(0, at).split("\n").length;
    throw new Error(`In line ${line} of ${name}, a quotation mark is not closed. Ask the person for a corrected file.`);
  });
}

/** The separator that gives the most rows one length. Papa's own guess is thrown by a title or by decimal commas. */
function shapeOf(head: string): Pick<Grid, "separator" | "lengths"> {
  const shapes = SEPARATORS.filter((separator) => head.includes(separator)).map((separator) => {
    const lengths = Papa.parse<string[]>(head, { delimiter: separator, newline: "\n", preview: 200 }).data.map(
      (row) => row.length,
    );
    const [agreeing = 0, length = 1] =
      lengths
        .map((each): [number, number] => [each > 1 ? lengths.filter((other) => other === each).length : 0, each])
        .sort((a, b) => b[0] - a[0])[0] ?? [];
    // A mark that splits few of the rows is part of their text.
    const score = agreeing * 4 < lengths.length && separator !== "," ? -1 : agreeing + length / 1000;
    return { separator, lengths, score };
  });
  return (
    shapes.filter(({ score }) => score >= 0).sort((a, b) => b.score - a.score)[0] ?? { separator: ",", lengths: [] }
  );
}

function sheetGrid(name: string, sheet: Cells): Grid {
  const { rows } = sheet;
  const columns = usedColumns(rows);
  const width = (columns.at(-1) ?? 0) + 1;
  const height = rows.reduce((most, { number }) => Math.max(most, number), 0);
  checkSize(name, height, width);
  const mergedAmounts = new Set<string>();
  // A label holds for each cell that it spans. An amount that did would be counted more than once.
  eachCovered(sheet, columns, (row, column, value, { top, left }) => {
    if (/^(19|20)\d\d$|^0\d+$|^\d{11,}$/.test(value) || !parseNumber(value)) row.cells[column] = value;
    else if (row.number > top) mergedAmounts.add(columnLetters(left) + top);
  });
  const lines = new Array<string>(height).fill(",");
  for (const { number, cells } of rows)
    lines[number - 1] = cells
      .map((cell) => (/[",\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell))
      .join(",");
  const numbers = (flag: "isStruck" | "isHidden"): number[] =>
    rows.filter((row) => row[flag]).map(({ number }) => number);
  const marks = { struck: numbers("isStruck"), hidden: numbers("isHidden"), mergedAmounts: [...mergedAmounts] };
  return { text: lines.join("\n"), separator: ",", width, lengths: [], sheet: marks };
}
