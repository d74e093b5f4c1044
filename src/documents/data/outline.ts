import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { errorText, oneLine } from "../../base/text/shorten.ts";
import { columnLetters, type Range } from "../read/xlsx/cells.ts";
import { type Database, literal, rowsOf } from "./database.ts";
import type { Grid } from "./grid.ts";
import { findFootnotes, findHeader, headerNames, isTotal, type Line, TOTAL_HINT } from "./layout.ts";

// Reads a grid into DuckDB as text, and finds the table in it. The rules see only its two ends and the rows in doubt.

const HEAD_ROWS = 100;
const TAIL_ROWS = 12;
/** A total's label is in one of the first columns. */
const LABEL_COLUMNS = 4;

export interface Column {
  /** Its place in the grid, where it is named c0, c1 and so on. */
  at: number;
  name: string;
  hasHeading: boolean;
}

export interface Outline {
  header: Line[];
  columns: Column[];
  /** The rows under the header. */
  first: number;
  last: number;
  titles: Line[];
  /** Among those rows, the ones that are no records. */
  repeats: Line[];
  totals: Line[];
  footnotes: Line[];
  /** The first and the last records. */
  sample: Line[];
}

/** The view `grid` has each row's number as `n`, and one column more than expected, to catch a row that is too long. */
export async function readGrid(database: Database, { text, separator, width }: Grid, scratch: string): Promise<void> {
  const path = join(scratch, "grid.csv");
  writeFileSync(path, text);
  const columns = Array.from({ length: width + 1 }, (_, at) => `c${at}: 'VARCHAR'`);
  try {
    // DuckDB cannot pad short rows in parallel where a quoted cell may hold a line break.
    await database.run(`CREATE OR REPLACE TEMP TABLE cells AS FROM read_csv(${literal(path)}, auto_detect = false, header = false,
      delim = ${literal(separator)}, quote = '"', escape = '"', new_line = '\\n', null_padding = true,
      parallel = ${!text.includes('"')}, columns = {${columns}})`);
  } catch (error) {
    const cause = oneLine(errorText(error).split(/\n\s*Possible|\n\s*file ?=/)[0] ?? "", 400);
    throw new Error(
      `Its rows are uneven, or a quotation mark is not closed. Ask the person for the workbook. (${cause})`,
    );
  }
  await database.run("CREATE OR REPLACE TEMP VIEW grid AS SELECT rowid + 1 AS n, * FROM cells");
}

/** With a range, its first row is the header. */
export async function outlineOf(database: Database, grid: Grid, range?: Range): Promise<Outline> {
  const { top = 1, left = 0, bottom = Infinity, right = Infinity } = range ?? {};
  const cells = Array.from({ length: grid.width + 1 }, (_, at) => (left <= at && at <= right ? `c${at}` : "NULL"));
  const from = `FROM grid WHERE n BETWEEN ${top} AND ${Math.min(bottom, Number.MAX_SAFE_INTEGER)}`;
  const lines = async (where: string, limit = "ALL"): Promise<Line[]> => {
    const rows = await rowsOf(database, `SELECT n, ${cells} ${from} AND ${where} ORDER BY n LIMIT ${limit}`);
    return rows.map(([n, ...row]) => ({ number: Number(n), cells: row.map((cell) => String(cell ?? "").trim()) }));
  };
  const counts = cells.map((cell) => `count(nullif(${cell}, ' '))`);
  const [extent = []] = await rowsOf(
    database,
    `SELECT min(n), max(n), ${counts} ${from} AND coalesce(${cells}) IS NOT NULL`,
  );
  const [begin = 0, last = 0, ...fills] = extent.map(Number);
  const head = await lines(`n BETWEEN ${begin} AND ${begin + HEAD_ROWS}`);
  const header = range ? head.slice(0, 1) : findHeader(head);
  const first = (header.at(-1)?.number ?? begin - 1) + 1;
  const titles = head.filter((line) => line.number < (header[0]?.number ?? 0) && line.cells.some(Boolean));
  const headings = headerNames(header);

  const labelled = new RegExp(TOTAL_HINT, "i").test(grid.text) ? cells.slice(left, left + LABEL_COLUMNS) : [];
  const doubts = [
    ...labelled.map((cell) => `regexp_matches(${cell}, '${TOTAL_HINT}', 'i')`),
    ...header.map(
      (line) => `${cells[line.cells.findIndex(Boolean)] ?? "NULL"} = ${literal(line.cells.find(Boolean) ?? "")}`,
    ),
  ];
  const suspects = await lines(`n >= ${first} AND (${doubts.join(" OR ") || "false"})`);
  const isRepeat = (line: Line): boolean => header.some((tier) => tier.cells.join() === line.cells.join());
  const repeats = suspects.filter(isRepeat);
  const totals = suspects.filter((line) => isTotal(line) && !isRepeat(line));
  const tail = await lines(`n BETWEEN ${Math.max(first, last - TAIL_ROWS)} AND ${last}`);
  const footnotes = findFootnotes(tail, headings.filter(Boolean).length);
  const skipped = [...titles, ...header, ...repeats, ...totals, ...footnotes];

  const holdsRecords = (at: number): boolean => (fills[at] ?? 0) > skipped.filter((line) => line.cells[at]).length;
  const columns = named(
    [...cells.keys()].filter((at) => headings[at] || holdsRecords(at)),
    headings,
  );
  if (columns.length === 0) throw new Error("It has no cells there.");
  const beyond =
    header.length > 0 && !range ? columns.find(({ at }) => at >= (grid.lengths[first - 2] ?? Infinity)) : undefined;
  if (beyond) {
    const line = cite(await lines(`n >= ${first} AND c${beyond.at} IS NOT NULL`, "1"));
    throw new Error(
      `Its ${line} has more cells than the header. A value there may hold "${grid.separator}" without quotes. Ask the person for a corrected file, or for the workbook.`,
    );
  }
  const numbers = new Set(skipped.map(({ number }) => number));
  const sample = [...head, ...tail].filter(
    (line) => line.number >= first && !numbers.has(line.number) && line.cells.some(Boolean),
  );
  return { header, columns, first, last, titles, repeats, totals, footnotes, sample };
}

/** SQL tells names apart without regard to case. */
function named(places: number[], headings: string[]): Column[] {
  const taken = new Set<string>();
  return places.map((at) => {
    const wanted = headings[at] || columnLetters(at);
    let name = wanted;
    for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${wanted}_${count}`;
    taken.add(name.toLowerCase());
    return { at, name, hasHeading: Boolean(headings[at]) };
  });
}

export function cite(lines: Line[]): string {
  const shown = lines
    .slice(0, 5)
    .map(({ number, cells }) => `row ${number} "${oneLine([...new Set(cells)].filter(Boolean).join(" | "), 80)}"`);
  return shown.join(", ") + (lines.length > 5 ? ` and ${lines.length - 5} more` : "");
}
