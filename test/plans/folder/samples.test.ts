import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shipped } from "../../../src/base/paths.ts";
import { parseJournal } from "../../../src/plans/folder/dwp/format.ts";
import { canonical, contractIdOf, contractIdOfText, prettyFile } from "../../../src/plans/folder/dwp/json.ts";
import { project } from "../../../src/plans/folder/dwp/project.ts";
import { renderReceipt } from "../../../src/plans/folder/dwp/receipt.ts";
import { sha256 } from "../../../src/store/files.ts";
import { samplesFolder } from "../../support/needs.ts";
import { expectValidPlanFolder } from "./schemas.ts";

test.for(["blocked", "completed"])("reproduces the %s sample byte for byte", (name, context) => {
  const folder = join(samplesFolder(context, "dwp-samples"), name, "PLAN_001_welcome_note");
  const read = (file: string) => readFileSync(join(folder, file), "utf8");
  const contract = JSON.parse(read("contract.json"));
  const journal = read("journal.ndjson");
  const events = parseJournal(journal);
  expect(contractIdOf(contract)).toBe(contract.contract_id);
  expect(prettyFile(contract)).toBe(read("contract.json"));
  expect(events.map((event) => `${canonical(event)}\n`).join("")).toBe(journal);
  expect(prettyFile(project(contract, events))).toBe(read("state.json"));
  expect(renderReceipt(contract, journal)).toBe(read("../receipt.json"));
  expectValidPlanFolder(context, folder);
});

test("hashes upstream's own contract to its id", (context) => {
  const text = readFileSync(join(samplesFolder(context, "dwp-samples"), "upstream/contract-minimal-v7.json"), "utf8");
  expect(contractIdOfText(text)).toBe(JSON.parse(text).contract_id);
});

test("escapes as Python does", () => {
  const text = canonical({ b: "欢迎🎉\u007f\n/", a: [1, [], {}] });
  expect(sha256(text)).toBe("2c93fb05b188fdbee338f798787a50ad0a4b5fcb72aba68e6a7db1fdfdb76c9c");
});

test("a foreign contract's floats are hashed in Python's form", () => {
  const python = '{"a":[2.0,1000.0,1e-05,0.5,1e+16,7,"1.0"]}';
  expect(contractIdOfText('{"a": [2.0, 1e3, 0.00001, 0.50, 1e16, 7, "1.0"]}')).toBe(sha256(python));
});

test("both languages have the same texts with the same blanks", () => {
  const blanks = (language: string) =>
    Object.entries<string>(JSON.parse(readFileSync(shipped("locales", "plan-folder", `${language}.json`), "utf8"))).map(
      ([key, text]) => [key, text.match(/\{\w+\}/g)?.sort()],
    );
  expect(blanks("en")).toEqual(blanks("zh-CN"));
});
