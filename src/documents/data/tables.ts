import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { errorText } from "../../base/text/shorten.ts";
import { DAY_MS } from "../../base/time.ts";
import { sha256 } from "../../store/files.ts";
import { rangeOf } from "../read/xlsx/cells.ts";
import { unpack } from "../read/zip-entries.ts";
import { type Database, identifier, literal } from "./database.ts";
import { type Book, openBook } from "./grid.ts";
import { loadGrid, type Remarks } from "./load.ts";

// Loading a table once. Its typed rows are then kept for a day as Parquet, under the hash of the file's bytes.

export interface TableSource {
  alias: string;
  /** The file's name in the task's folder, and its path. */
  name: string;
  path: string;
  /** Its path inside that file, if that is a zip. */
  inZip?: string;
  /** What follows the #: a sheet, a range, or both, as in 销售!A3:F90. */
  part: string;
}

export interface Table extends Remarks {
  /** "" for a CSV file. */
  sheet: string;
  otherSheets: string[];
}

export interface Folders {
  cache: string;
  scratch: string;
}

export async function attachTable(
  database: Database,
  source: TableSource,
  { cache, scratch }: Folders,
): Promise<Table> {
  const file = readFileSync(source.path);
  const bytes = source.inZip ? unpack(basename(source.path), file, source.inZip) : file;
  const kept = join(cache, sha256(`${sha256(bytes)}#${source.part}`));
  const alias = identifier(source.alias);
  forgetOldTables(cache);
  if (existsSync(`${kept}.json`) && existsSync(`${kept}.parquet`)) {
    await database.run(`CREATE TABLE ${alias} AS FROM read_parquet(${literal(`${kept}.parquet`)})`);
    return JSON.parse(readFileSync(`${kept}.json`, "utf8"));
  }
  const table = await load(database, source, await openBook(source.name, bytes, scratch), scratch);
  // Written under another name first, since another process may be loading the same file.
  const draft = join(cache, randomUUID());
  mkdirSync(cache, { recursive: true });
  await database.run(`COPY ${alias} TO ${literal(draft)} (FORMAT parquet, DICTIONARY_SIZE_LIMIT 1000)`);
  renameSync(draft, `${kept}.parquet`);
  writeFileSync(draft, JSON.stringify(table));
  renameSync(draft, `${kept}.json`);
  return table;
}

async function load(
  database: Database,
  { alias, name, part }: TableSource,
  book: Book,
  scratch: string,
): Promise<Table> {
  const [, named = part, cells] = /^(.*?)!?([a-z]{1,3}\d+:[a-z]{1,3}\d*)$/i.exec(part) ?? [];
  const wanted = named
    .replace(/^'(.*)'$/, "$1")
    .trim()
    .toLowerCase();
  const choices = book.filter((sheet) => (wanted ? sheet.name.trim().toLowerCase() === wanted : !sheet.isHidden));
  if (choices.length === 0)
    throw new Error(
      `${name} has no sheet ${named}. Its sheets: ${book.map((sheet) => sheet.name).join(", ") || "none, as it is a CSV file"}.`,
    );
  for (const sheet of choices) {
    const grid = sheet.grid();
    if (!/[^\s,]/.test(grid.text)) continue;
    try {
      const remarks = await loadGrid(database, alias, grid, scratch, cells ? rangeOf(cells) : undefined);
      const others = wanted ? [] : book.filter((other) => other !== sheet);
      return {
        ...remarks,
        sheet: sheet.name,
        otherSheets: others.map((other) => other.name + (other.isHidden ? " (hidden)" : "")),
      };
    } catch (error) {
      throw new Error(`${name} cannot be loaded. ${errorText(error)}`);
    }
  }
  throw new Error(`${name}${named && `#${named}`} is empty.`);
}

function forgetOldTables(cache: string): void {
  for (const name of existsSync(cache) ? readdirSync(cache) : []) {
    const written = statSync(join(cache, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (written < Date.now() - DAY_MS) rmSync(join(cache, name), { force: true });
  }
}
