import { statSync } from "node:fs";
import { join } from "node:path";
import { TABLE_FILE } from "../../../base/file-types.ts";
import { checkFileSize } from "../../../board/board.ts";
import { resultFile } from "../../../documents/data/result.ts";
import type { TableSource } from "../../../documents/data/tables.ts";
import { noteQuery } from "../../hand-in/queries.ts";
import { callerOf, type ToolContext } from "../tool.ts";
import { queryJob } from "./query.job.ts";

const MOST_TABLES = 24;
/** Some hundreds of rows. */
const LONG_TABLE_BYTES = 32 * 1024;

function sourceOf({ board, workspace }: ToolContext, alias: string, given: string): TableSource {
  // A file's own name may have a # in it.
  const [, name = given, part = ""] = /^(.*?\.\w{2,4})#(.*)$/s.exec(given) ?? [];
  const [, outer = name, inZip] = /^(.+?\.zip)\/(.+)$/i.exec(name) ?? [];
  if (!workspace.hasFile(outer) && workspace.hasFile(resultFile(outer)))
    throw new Error(`${outer} is a saved result. To query one, save it under a name that ends in .csv.`);
  const file = workspace.existingFile(outer);
  checkFileSize(board, { name, size: statSync(file).size });
  return { alias, name, path: file, inZip, part };
}

/** Runs the SQL, or with none describes the tables, and keeps a record of the answer. */
export async function queryData(
  context: ToolContext,
  tables: Record<string, string>,
  sql?: string,
  savedAs?: string,
): Promise<string> {
  const { board, home, run, workspace, signal } = context;
  const sources = Object.entries(tables).map(([alias, given]) => sourceOf(context, alias, given));
  if (sources.length === 0 || sources.length > MOST_TABLES) throw new Error(`Give from 1 to ${MOST_TABLES} tables.`);
  const saveAs = savedAs ? (/\.csv$/i.test(savedAs) ? "csv" : "json") : undefined;
  const { text, figures, saved } = await queryJob(
    { sources, sql, saveAs, cache: join(home.tasks, ".tables") },
    callerOf(context),
  );
  signal.throwIfAborted();
  if (savedAs && saved) {
    checkFileSize(board, { name: savedAs, size: saved.length });
    workspace.write(savedAs, saved);
  }
  noteQuery(board, run, { tables, sql: sql ?? null, savedAs: savedAs ?? null, answer: text, figures });
  return savedAs ? `${text}\n\nSaved as ${savedAs}.` : text;
}

/** What `read_file` gives for a table too long to read. A file that does not load as one is read as text after all. */
export async function shapeOfLongTable(context: ToolContext, name: string): Promise<string | undefined> {
  if (!TABLE_FILE.test(name) || !context.workspace.hasFile(name)) return undefined;
  if (statSync(context.workspace.existingFile(name)).size < LONG_TABLE_BYTES) return undefined;
  const shape = await queryData(context, { t: name }).catch(() => undefined);
  return (
    shape &&
    `${name} is a long table, so this is its shape. Compute with query_data, and never add up its rows yourself. For the cells themselves, read page 1.\n\n${shape}`
  );
}
