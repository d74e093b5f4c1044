import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "../src/base/paths.ts";
import { openStore } from "../src/store/open.ts";

const BOARD_TABLES = `chats people admins requests plans schedules tasks tallies aliases links attachments comments runs
  steps versions rounds round_items verdicts delegations awaited deliveries archives usage budgets notes holds events
  conversation acts chat_definitions chat_files renders`.split(/\s+/);

const store = openStore(":memory:");
const tables = store.values<string>("SELECT name FROM sqlite_schema WHERE type = 'table'");
store.close();

/** A table's name after an SQL keyword, or as the first argument of the store's `insert` or `update`. */
const MENTION = /\b(?:FROM|JOIN|INTO|UPDATE)\s+(\w+)|\.(?:insert|update)\(\s*"(\w+)"/g;
/** A list of names that a loop puts into a statement. */
const LISTED = /\btable of \[([^\]]*)\]/g;

function tablesIn(source: string) {
  const listed = [...source.matchAll(LISTED)].flatMap(([, list = ""]) => list.match(/\w+/g) ?? []);
  const named = [...source.matchAll(MENTION)].map(([, inSql, inCall]) => inSql ?? inCall ?? "");
  return [...named, ...listed].filter((name) => tables.includes(name));
}

/** The store holds the schema, and the Hermes reader opens another program's database. */
const EXEMPT = /^src\/(store\/|hermes\/source\.ts)/;

function breachesIn(path: string, source: string) {
  const isBoard = path.startsWith("src/board/");
  return tablesIn(source).flatMap((table) => (BOARD_TABLES.includes(table) === isBoard ? [] : `${path}: ${table}`));
}

const sources = ["src", "handlers"]
  .flatMap((top) => readdirSync(join(PACKAGE_ROOT, top), { recursive: true }).map((name) => `${top}/${name}`))
  .filter((path) => /\.m?tsx?$/.test(path) && !EXEMPT.test(path))
  .map((path) => ({ path, text: readFileSync(join(PACKAGE_ROOT, path), "utf8") }));

test("only the board touches the board's tables, and it touches no others", () => {
  expect(sources.flatMap(({ path, text }) => breachesIn(path, text))).toEqual([]);
});

test("the check sees the real tree, in which the board uses each of its tables", () => {
  const used = sources.flatMap(({ path, text }) => (path.startsWith("src/board/") ? tablesIn(text) : []));
  expect(BOARD_TABLES.filter((table) => !used.includes(table))).toEqual([]);
});

test.each([
  ["src/chat/a.ts", 'store.all("SELECT * FROM tasks")'],
  ["handlers/a.ts", "store.all(`SELECT 1 FROM outbox\n  JOIN\n  chats ON 1`)"],
  ["src/crew/a.ts", 'store.run("INSERT OR REPLACE INTO holds VALUES (?, ?)")'],
  ["src/plans/a.ts", 'store.update(\n  "plans", id, {})'],
  ["src/memory/a.ts", 'store.insert("events", {})'],
  ["src/board/a.ts", 'store.run("UPDATE outbox SET task_id = NULL")'],
  ["src/board/a.ts", 'for (const table of ["events", "outbox"]) clear(table)'],
])("it would catch %s with %s", (path, source) => {
  expect(breachesIn(path, source)).toHaveLength(1);
});
