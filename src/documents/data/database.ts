import { createRequire } from "node:module";
import type * as DuckDb from "@duckdb/node-api";

export type Database = DuckDb.DuckDBConnection;

const SETTINGS = {
  autoinstall_known_extensions: "false",
  autoload_known_extensions: "false",
  // Below the job's own cap, so that a greedy query ends in DuckDB's error, which says what to change.
  memory_limit: "900MB",
  temp_directory: "",
  // In DuckDB 2.0 this one fails an assertion on ORDER BY rowid with a LIMIT.
  disabled_optimizers: "late_materialization",
  threads: "2",
};

/** A database in memory, for the length of `work`. */
export async function withDatabase<Result>(work: (database: Database) => Promise<Result>): Promise<Result> {
  const { DuckDBInstance }: typeof DuckDb = createRequire(import.meta.url)("@duckdb/node-api");
  const instance = await DuckDBInstance.create(":memory:", SETTINGS);
  const database = await instance.connect();
  try {
    return await work(database);
  } finally {
    database.closeSync();
    instance.closeSync();
  }
}

/** From here on SQL sees the tables that are loaded, and can open no file, address or extension. */
export async function seal(database: Database): Promise<void> {
  await database.run("SET enable_external_access = false; SET lock_configuration = true");
}

/** Wide integers, decimals and dates come as text. */
export async function rowsOf(database: Database, sql: string): Promise<DuckDb.Json[][]> {
  return (await database.runAndReadAll(sql)).getRowsJson();
}

export function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}
