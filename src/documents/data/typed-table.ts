import { type Kind, likelyKind, PLAIN, type Survey, type Typing, typeColumns } from "./columns.ts";
import { type Database, identifier, rowsOf } from "./database.ts";
import type { Grid } from "./grid.ts";
import type { Column, Outline } from "./outline.ts";

const SPACES = " \t\n\r\u00a0\u3000";

/** Text has neither. */
export type TypedColumn = Column & { kind?: Kind; typing?: Typing };

/** Creates the table `name` from the records of the view `grid`. `extras` are further columns, in SQL. */
export async function createTable(
  database: Database,
  name: string,
  grid: Grid,
  outline: Outline,
  extras: string[],
): Promise<TypedColumn[]> {
  const { first, last, repeats, totals, footnotes, sample } = outline;
  const isPadded = needsCleaning(grid);
  const textOf = ({ at }: Column): string => (isPadded ? cleaned(`c${at}`) : `c${at}`);
  const skipped = [0, ...[...repeats, ...totals, ...footnotes].map(({ number }) => number)];
  const records = `n BETWEEN ${first} AND ${last} AND n NOT IN (${skipped})`;
  const guessed = outline.columns.map((column) => ({
    ...column,
    kind: likelyKind(
      column.name,
      sample.map(({ cells }) => cells[column.at] ?? ""),
    ),
  }));
  const typed = guessed.filter(({ kind }) => kind);
  const surveys: Survey[] = [];
  for (const column of typed) surveys.push(await survey(database, column, records));
  const typings = typeColumns(surveys, grid.separator);
  const columns = guessed.map((column): TypedColumn => ({ ...column, typing: typings[typed.indexOf(column)] }));

  const joins: string[] = [];
  const selected: string[] = [];
  for (const column of columns) {
    const { at, typing } = column;
    if (!typing || typing.type === "VARCHAR") {
      selected.push(`${textOf(column)} AS ${identifier(column.name)}`);
      continue;
    }
    if (typing.values.size > 0) {
      await createLookup(database, `lookup${at}`, typing.values);
      joins.push(`LEFT JOIN lookup${at} ON lookup${at}.spelling = c${at}`);
    }
    const otherwise = typing.values.size > 0 ? `lookup${at}.value` : "NULL";
    const value = typing.isRespelled ? `CASE WHEN ${isPlain(column)} THEN c${at} ELSE ${otherwise} END` : `c${at}`;
    selected.push(`CAST(${value} AS ${typing.type}) AS ${identifier(column.name)}`);
    if (typing.hasStrays) selected.push(`${textOf(column)} AS ${identifier(`${column.name}_text`)}`);
  }
  await database.run(`CREATE TABLE ${identifier(name)} AS SELECT ${[...selected, ...extras]} FROM grid ${joins.join(" ")}
    WHERE ${records} AND coalesce(${columns.map(textOf)}) IS NOT NULL ${joins.length > 0 ? "ORDER BY n" : ""}`);
  return columns;
}

/** Exports write ="007" to stop Excel from dropping the zeros. */
function cleaned(cell: string): string {
  return `CASE WHEN ${cell} LIKE '="%"' THEN ${cell}[3:-2] ELSE nullif(trim(${cell}, '${SPACES}'), '') END`;
}

/** Cleaning each cell takes longer than all the rest of a load, and most files need none. */
function needsCleaning({ text, separator }: Grid): boolean {
  const edge = `[\\n"${separator}]`;
  const space = `[${SPACES.replace(separator, "").replace("\n", "")}]`;
  return new RegExp(`="|${space}(?:${edge}|$|(?<=${edge}.))`).test(text);
}

function isPlain({ at, kind = "number" }: TypedColumn): string {
  const matches = `regexp_full_match(c${at}, '${PLAIN[kind]}')`;
  return kind === "date" ? `(${matches} AND TRY_CAST(c${at} AS TIMESTAMP) IS NOT NULL)` : matches;
}

async function survey(database: Database, column: TypedColumn, records: string): Promise<Survey> {
  const { at, name, kind = "number" } = column;
  const rows = await rowsOf(
    database,
    `SELECT CASE WHEN NOT ${isPlain(column)} THEN v END AS other, sum(count), min(n) AS n, max(strlen(v)), max(strlen(split_part(v, '.', 2)))
     FROM (SELECT c${at}, c${at} AS v, count(*) AS count, min(n) AS n FROM grid WHERE ${records} AND c${at} IS NOT NULL GROUP BY c${at}) GROUP BY other ORDER BY n`,
  );
  const [, count = 0, , length = 0, tail = 0] = (rows.find(([text]) => text === null) ?? []).map(Number);
  const others = rows.flatMap(([text, times, row]) =>
    text === null ? [] : { text: String(text), count: Number(times), row: Number(row) },
  );
  return { name, kind, plain: { count, length, tail }, others };
}

async function createLookup(database: Database, name: string, values: Map<string, string>): Promise<void> {
  await database.run(`CREATE OR REPLACE TEMP TABLE ${name} (spelling VARCHAR, value VARCHAR)`);
  const appender = await database.createAppender(name, "main", "temp");
  for (const [spelling, value] of values) {
    appender.appendVarchar(spelling);
    appender.appendVarchar(value);
    appender.endRow();
  }
  appender.closeSync();
}
