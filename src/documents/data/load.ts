import { oneLine } from "../../base/text/shorten.ts";
import type { Range } from "../read/xlsx/cells.ts";
import { type Database, identifier, rowsOf } from "./database.ts";
import type { Grid } from "./grid.ts";
import type { Line } from "./layout.ts";
import { cite, type Outline, outlineOf, readGrid } from "./outline.ts";
import { parseNumber } from "./spellings.ts";
import { createTable, type TypedColumn } from "./typed-table.ts";

// From a grid of text to a typed table, with an account of all that was left out or changed.

export interface Remarks {
  /** What was skipped or retyped. */
  notes: string[];
  /** What may make a figure wrong. */
  warnings: string[];
}

/** Creates the table `name`. With a range, its first row is the header. */
export async function loadGrid(
  database: Database,
  name: string,
  grid: Grid,
  scratch: string,
  range?: Range,
): Promise<Remarks> {
  await readGrid(database, grid, scratch);
  const outline = await outlineOf(database, grid, range);
  const { header, first, last, titles, repeats, totals, footnotes } = outline;
  const marks = (["struck", "hidden"] as const)
    .map((mark) => ({ mark, rows: grid.sheet?.[mark].filter((row) => first <= row && row <= last) ?? [] }))
    .filter(({ rows }) => rows.length > 0);
  const flags = marks.map(({ mark, rows }) => `n IN (${rows}) AS _${mark}`);
  const columns = await createTable(database, name, grid, outline, flags);
  await database.run("DROP VIEW grid; DROP TABLE cells");
  const [[count] = []] = await rowsOf(database, `SELECT count(*) FROM ${identifier(name)}`);
  const empty = last - first + 1 - Number(count) - repeats.length - totals.length - footnotes.length;
  const nameless = columns.filter(({ hasHeading }) => !hasHeading).map((column) => column.name);
  const merged = grid.sheet?.mergedAmounts ?? [];

  const notes = [
    titles.length > 0 && `Skipped above the header: ${cite(titles)}.`,
    header.length > 1 && `Rows ${header[0]?.number} to ${first - 1} are read as one header.`,
    repeats.length > 0 && `Skipped as repeats of the header: ${cite(repeats)}.`,
    totals.length > 0 && `Skipped as totals: ${cite(totals)}.`,
    footnotes.length > 0 && `Skipped below the table: ${cite(footnotes)}.`,
    empty > 0 && `Skipped ${empty} empty rows.`,
    header.length > 0 && nameless.length > 0 && `With no heading, and so named by letter: ${nameless.join(", ")}.`,
  ];
  const warnings = [
    header.length === 0 &&
      "No header was found, so the columns are named by letter. If there is one, give a range that starts with it.",
    merged.length > 0 &&
      `A number merged over several rows is in the first of them only: ${oneLine(merged.join(", "), 60)}.`,
    ...marks.map(
      ({ mark, rows }) =>
        `${rows.length} rows are ${mark} in the sheet (${oneLine(rows.join(", "), 60)}). They are counted, unless you add WHERE NOT _${mark}. Say which you did.`,
    ),
  ];
  const all = [
    { notes: notes.filter((line) => line !== false), warnings: warnings.filter((line) => line !== false) },
    ...columns.flatMap(({ typing }) => typing ?? []),
    await checkTotals(database, identifier(name), columns, outline, Number(count)),
  ];
  return { notes: all.flatMap((one) => one.notes), warnings: all.flatMap((one) => one.warnings) };
}

/** A sheet's own total is a free check of how it was read. A last row that is the sum of the rest may be one too. */
async function checkTotals(
  database: Database,
  table: string,
  columns: TypedColumn[],
  { totals, sample }: Outline,
  count: number,
): Promise<Remarks> {
  const amounts = columns.filter(({ kind, typing }) => kind === "number" && typing?.type !== "VARCHAR");
  const sql = `SELECT ${[...amounts.map(({ name }) => `sum(${identifier(name)})`), "count(*)"]} FROM ${table}`;
  const [sums = []] = await rowsOf(database, sql);
  const readings = (line: Line, at: number): number[] =>
    parseNumber(line.cells[at] ?? "")
      ?.readings.filter(Boolean)
      .map(Number) ?? [];
  const statedIn = (line: Line): { at: number; name: string; sum: number; text: string }[] =>
    amounts.flatMap(({ at, name }, place) =>
      readings(line, at).length > 0 ? { at, name, sum: Number(sums[place]), text: String(sums[place]) } : [],
    );
  const isAmong = (values: number[], sum: number): boolean => values.some((value) => Math.abs(value - sum) < 0.005);

  const grand = totals.filter(({ cells }) => !cells.some((cell) => /小\s*[计計]|sub|平均|average/i.test(cell)));
  const [total, ending] = [grand.at(-1), sample.at(-1)];
  if (total) {
    const ofSections = (at: number): number => grand.reduce((sum, line) => sum + (readings(line, at)[0] ?? 0), 0);
    const wrong = statedIn(total).filter(({ at, sum }) => !isAmong([...readings(total, at), ofSections(at)], sum));
    const warnings = wrong.map(
      ({ at, name, text }) =>
        `${name}: the total in row ${total.number} says ${total.cells[at]}, but the rows add up to ${text}.`,
    );
    return { notes: [], warnings };
  }
  const isSum =
    ending && count > 2 && statedIn(ending).some(({ at, sum }) => sum !== 0 && isAmong(readings(ending, at), sum / 2));
  if (!isSum) return { notes: [], warnings: [] };
  if (columns.some((column, place) => ending.cells[column.at] && (place === 0 || !amounts.includes(column))))
    return {
      notes: [],
      warnings: [
        `The last ${cite([ending])} equals the sum of the others, and is counted. Leave it out if it is a total.`,
      ],
    };
  await database.run(`DELETE FROM ${table} WHERE rowid = ${count - 1}`);
  return { notes: [`Skipped as totals: ${cite([ending])}.`], warnings: [] };
}
