import type { Json } from "@duckdb/node-api";
import { errorText, oneLine, shorten } from "../../base/text/shorten.ts";
import { table } from "../read/markdown.ts";
import { type Database, seal, withDatabase } from "./database.ts";
import { describeTable } from "./describe.ts";
import type { Result } from "./result.ts";
import { attachTable, type Folders, type Table, type TableSource } from "./tables.ts";

const SHOWN_ROWS = 100;
const SHOWN_CHARS = 15_000;
const SAVED_ROWS = 300_000;

export interface Answer {
  /** The result's first rows, or the tables' descriptions, and what there is to know of how they were read. */
  text: string;
  /** Whole if `isWhole` was asked for, else the rows that are shown. */
  result?: Result;
}

/** Runs SQL over the tables, or with none describes them. */
export function query(
  sources: TableSource[],
  sql: string | undefined,
  folders: Folders,
  isWhole = false,
): Promise<Answer> {
  return withDatabase(async (database) => {
    const tables: (Table & TableSource)[] = [];
    for (const source of sources) tables.push({ ...source, ...(await attachTable(database, source, folders)) });
    await seal(database);
    if (!sql) {
      const parts: string[] = [];
      for (const one of tables)
        parts.push(
          `## ${one.alias}: ${one.name}${one.sheet && `#${one.sheet}`}`,
          await describeTable(database, one.alias),
          remarksOn(one),
        );
      return { text: parts.filter(Boolean).join("\n\n") };
    }
    const limit = isWhole ? SAVED_ROWS : SHOWN_ROWS;
    // With every answer, since a model may never ask for the description.
    const remarks = tables
      .map((one) => remarksOn(one) && `How ${one.alias} was read:\n${remarksOn(one)}`)
      .filter(Boolean);
    const result = await resultOf(database, sql, limit + 1).catch((error: unknown) => {
      throw new Error([shorten(errorText(error), 1500), ...remarks].join("\n\n"));
    });
    const isCut = result.rows.length > limit;
    if (isCut && isWhole)
      throw new Error(
        `The result has more than ${SAVED_ROWS} rows, which is the limit for saving. Filter or group it.`,
      );
    return { text: [shown(result, isCut), ...remarks].join("\n\n"), result };
  });
}

function remarksOn({ name, sheet, otherSheets, notes, warnings }: Table & TableSource): string {
  const others =
    otherSheets.length > 0
      ? [`This is the sheet ${sheet}. For another, give ${name}#Sheet: ${otherSheets.join(", ")}.`]
      : [];
  return [...warnings.map((line) => `WARNING: ${line}`), ...others, ...notes].map((line) => `- ${line}`).join("\n");
}

async function resultOf(database: Database, sql: string, limit: number): Promise<Result> {
  const reader = await database.streamAndReadUntil(sql, limit);
  const rows = reader.getRowsJson().slice(0, limit);
  const columns = reader.deduplicatedColumnNames().map((name, at): Result["columns"][number] => {
    const type = String(reader.columnType(at));
    if (/^(U?[A-Z]*INT|U?INTEGER|DECIMAL\(.*\)|DOUBLE|FLOAT)$/.test(type)) return { name, type: "number" };
    return { name, type: /^(DATE|TIMESTAMP(_\w+)?)$/.test(type) ? "date" : "text" };
  });
  return { columns, rows: rows.map((row) => row.map((cell, at) => cellOf(cell, columns[at]?.type))) };
}

function cellOf(cell: Json, type: string | undefined): Result["rows"][number][number] {
  if (cell === null) return null;
  if (typeof cell === "object") return JSON.stringify(cell);
  if (type === "date") return String(cell).replace(/ 00:00:00$/, "");
  // Dividing by zero gives infinity, which no sheet or chart can hold.
  if (type === "number" && !Number.isFinite(Number(cell))) return null;
  return typeof cell === "number" ? Number(cell.toPrecision(15)) : cell;
}

function shown({ columns, rows }: Result, isCut: boolean): string {
  let chars = 0;
  const lines = rows
    .slice(0, SHOWN_ROWS)
    .map((row) => row.map((cell) => (cell === null ? "NULL" : oneLine(String(cell), 200))))
    .filter((row) => {
      chars += row.join(" | ").length;
      return chars <= SHOWN_CHARS;
    });
  const count = `${isCut ? `More than ${SHOWN_ROWS}` : rows.length} ${rows.length === 1 ? "row" : "rows"}`;
  const rest =
    lines.length < rows.length
      ? `; the first ${lines.length} are shown. Group or filter in SQL, and never add up by hand`
      : "";
  return `${table([columns.map(({ name }) => name), ...lines])}\n\n${count}${rest}.`;
}
