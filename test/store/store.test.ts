import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { safeName } from "../../src/base/file-names.ts";
import { FileStore } from "../../src/store/files.ts";
import { openStore } from "../../src/store/open.ts";
import { tempFolder } from "../support/temp.ts";

test("commits are synced, and announced only when they change something", () => {
  const store = openStore(join(tempFolder(), "a.db"));
  expect([store.value("PRAGMA journal_mode"), store.value("PRAGMA synchronous")]).toEqual(["wal", 2]);
  let commits = 0;
  store.onCommit(() => commits++);
  store.transaction(() => store.setting("a"));
  store.transaction(() => store.transaction(() => store.saveSetting("a", [1])));
  expect([commits, store.setting("a")]).toEqual([1, [1]]);
  store.close();
});

test.for([1, 100_000])("a JSON column of %i items reads, copies and changes as any field does", (length) => {
  const store = openStore(join(tempFolder(), "a.db"));
  const value = Array.from({ length }, (_, at) => at);
  store.saveSetting("a", value);
  const read = () => store.get<{ value: number[] }>("SELECT value_json FROM settings WHERE key = 'a'") ?? { value: [] };
  expect([{ ...read() }, structuredClone(read())]).toEqual([{ value }, { value }]);
  const [grown, replaced] = [read(), read()];
  grown.value.push(7);
  replaced.value = [];
  expect([grown.value.length, replaced.value]).toEqual([length + 1, []]);
  store.close();
});

test("a newer or damaged database is refused and left as it is", () => {
  const path = join(tempFolder(), "a.db");
  const store = openStore(path);
  store.db.pragma("user_version = 999");
  store.close();
  expect(() => openStore(path)).toThrow("database_newer");
  writeFileSync(path, "not a database, but somebody's file");
  expect(() => openStore(path)).toThrow("database_damaged");
  expect(readFileSync(path, "utf8")).toBe("not a database, but somebody's file");
});

test("a stored file that has changed on disk is never handed out", () => {
  const root = tempFolder();
  const files = new FileStore(root);
  const file = files.put("a.md", Buffer.from("approved"));
  expect(files.read(file).toString()).toBe("approved");
  writeFileSync(join(root, file.hash.slice(0, 2), file.hash.slice(2)), "tampered");
  expect(() => files.read(file)).toThrow("stored_file_damaged");
});

test.for([
  ["../../a.md", "_.._a.md"],
  ['报告: "A/B"?.docx', "报告_ _A_B_.docx"],
  ["..", "file"],
  [`${"长".repeat(200)}.md`, `${"长".repeat(60)}.md`],
])("%j is kept as %j", ([typed, name]) => {
  expect(safeName(typed as string)).toBe(name);
});
