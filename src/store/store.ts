import type { Database, RunResult, Statement } from "better-sqlite3";
import { Recovery } from "./recovery.ts";

export type Param = string | number | null;
/** Values by column, or by the field name that a row is read with. A `_json` column takes any JSON value, an `is_` column a boolean. */
export type Columns = Record<string, unknown>;

interface Prepared {
  statement: Statement<Param[]>;
  toRecord: (row: unknown[]) => unknown;
}

const LONG_JSON = 50_000;
const PASSING_FAULT = /^SQLITE_(BUSY|FULL|IOERR)/;

/** SQLite with cached statements, camel-cased rows and a signal after each commit. */
export class Store {
  readonly db: Database;
  readonly #prepared = new Map<string, Prepared>();
  readonly #columns = new Map<string, Map<string, string>>();
  readonly #listeners = new Set<() => void>();
  readonly #atomically: (work: () => unknown) => unknown;
  readonly #recovery: Recovery;
  #isInTransaction = false;
  #lastFault: unknown;

  constructor(db: Database) {
    this.db = db;
    // IMMEDIATE takes the write lock first, so what a transaction reads cannot change under it.
    this.#atomically = db.transaction((work: () => unknown) => work()).immediate;
    this.#recovery = new Recovery(db, () => this.#announce());
  }

  get<Row>(sql: string, ...params: Param[]): Row | undefined {
    const { statement, toRecord } = this.#prepare(sql);
    const row = statement.get(...params) as unknown[] | undefined;
    return row && (toRecord(row) as Row);
  }

  all<Row>(sql: string, ...params: Param[]): Row[] {
    const { statement, toRecord } = this.#prepare(sql);
    return (statement.all(...params) as unknown[][]).map(toRecord) as Row[];
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...params: Param[]): Value | undefined {
    return (this.#prepare(sql).statement.get(...params) as Value[] | undefined)?.[0] ?? undefined;
  }

  /** The first column of every row. */
  values<Value>(sql: string, ...params: Param[]): Value[] {
    return (this.#prepare(sql).statement.all(...params) as [Value][]).map(([value]) => value);
  }

  /** Returns how many rows changed. */
  run(sql: string, ...params: Param[]): number {
    return this.#write(sql, params).changes;
  }

  insert(table: string, columns: Columns): number {
    const [names, params] = this.#encode(table, columns);
    const sql = `INSERT INTO ${table} (${names.join(", ")}) VALUES (${names.map(() => "?").join(", ")})`;
    return Number(this.#write(sql, params).lastInsertRowid);
  }

  /** Columns given as `undefined` are left alone. */
  update(table: string, id: number | string, columns: Columns): void {
    const [names, params] = this.#encode(table, columns);
    if (names.length === 0) return;
    this.run(`UPDATE ${table} SET ${names.map((name) => `${name} = ?`).join(", ")} WHERE id = ?`, ...params, id);
  }

  /** Nested calls become savepoints: an inner failure undoes only the inner work. */
  transaction<Result>(work: () => Result): Result {
    this.#checkNotUndone();
    if (this.db.inTransaction) return this.#atomically(work) as Result;
    const changesBefore = this.value<number>("SELECT total_changes()");
    let result: Result;
    this.#isInTransaction = true;
    try {
      result = this.#atomically(work) as Result;
    } catch (error) {
      throw this.#noted(error);
    } finally {
      this.#isInTransaction = false;
    }
    if (this.value<number>("SELECT total_changes()") !== changesBefore) this.#announce();
    return result;
  }

  /** For after a storage fault. Listeners hear of the recovery as of a commit, so whatever failed is tried again. */
  whenWritable(): Promise<void> {
    return this.#recovery.wait();
  }

  /** Hears this connection's transactions only; other processes show in `foreignChanges`. */
  onCommit(listener: () => void): void {
    this.#listeners.add(listener);
  }

  /** A number that changes whenever another process commits. */
  foreignChanges(): number | undefined {
    return this.value<number>("PRAGMA data_version");
  }

  setting<Value>(key: string): Value | undefined {
    return this.get<{ value: Value }>("SELECT value_json FROM settings WHERE key = ?", key)?.value;
  }

  saveSetting(key: string, value: unknown): void {
    this.run("INSERT OR REPLACE INTO settings (key, value_json) VALUES (?, ?)", key, JSON.stringify(value));
  }

  close(): void {
    this.db.close();
  }

  #announce(): void {
    for (const listener of this.#listeners) listener();
  }

  #encode(table: string, values: Columns): [names: string[], params: Param[]] {
    const read = (): string[] => this.values("SELECT name FROM pragma_table_info(?)", table);
    const columns = this.#columns.get(table) ?? new Map(read().map((column) => [fieldOf(column), column]));
    this.#columns.set(table, columns);
    const given = Object.entries(values).filter(([, value]) => value !== undefined);
    const names = given.map(([name]) => columns.get(name) ?? name);
    return [names, names.map((column, at) => encode(column, given[at]?.[1]))];
  }

  #write(sql: string, params: Param[]): RunResult {
    this.#checkNotUndone();
    try {
      return this.#prepare(sql).statement.run(...params);
    } catch (error) {
      throw this.#noted(error);
    }
  }

  /** A full disk makes SQLite undo the whole transaction. A caller that went on would commit the rest by itself. */
  #checkNotUndone(): void {
    if (this.#isInTransaction && !this.db.inTransaction)
      throw this.#lastFault ?? new Error("the transaction was undone");
  }

  #noted(error: unknown): unknown {
    if (error instanceof Error && "code" in error && PASSING_FAULT.test(String(error.code))) {
      this.#lastFault = error;
      void this.whenWritable();
    }
    return error;
  }

  #prepare(sql: string): Prepared {
    let prepared = this.#prepared.get(sql);
    if (!prepared) {
      const statement = this.db.prepare<Param[]>(sql);
      const names = statement.reader ? statement.raw().columns() : [];
      prepared = { statement, toRecord: decoder(names.map((column) => column.name)) };
      this.#prepared.set(sql, prepared);
    }
    return prepared;
  }
}

function encode(column: string, value: unknown): Param {
  if (value === null) return null;
  if (column.endsWith("_json")) return JSON.stringify(value);
  return typeof value === "boolean" ? Number(value) : (value as Param);
}

function fieldOf(column: string): string {
  return column.replace(/_json$/, "").replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

/** A version may list 10,000 files, and most who read its row want only its id or its author. */
function parseOnUse(record: Columns, key: string, json: string): void {
  const set = (value: unknown): unknown => {
    Object.defineProperty(record, key, { value, writable: true });
    return value;
  };
  Object.defineProperty(record, key, { enumerable: true, configurable: true, get: () => set(JSON.parse(json)), set });
}

function decoder(columns: string[]): (row: unknown[]) => unknown {
  const fields = columns.map((column) => ({
    key: fieldOf(column),
    isJson: column.endsWith("_json"),
    isFlag: column.startsWith("is_"),
  }));
  return (row) => {
    const record: Columns = {};
    fields.forEach(({ key, isJson, isFlag }, index) => {
      const value = row[index];
      if (value === null) record[key] = null;
      else if (isJson && (value as string).length > LONG_JSON) parseOnUse(record, key, value as string);
      else record[key] = isJson ? JSON.parse(value as string) : isFlag ? value === 1 : value;
    });
    return record;
  };
}
