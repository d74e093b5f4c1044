import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shipped } from "../../../src/base/paths.ts";
import { Locales } from "../../../src/base/text/locale.ts";
import { WORDING_PARTS } from "../../../src/base/text/wording.ts";
import { tempFolder } from "../../support/temp.ts";

function placeholders(part: string, language: string) {
  const messages = JSON.parse(readFileSync(shipped("locales", part, `${language}.json`), "utf8"));
  return Object.entries<string>(messages).map(([key, text]) => [key, [...new Set(text.match(/\{\w+\}/g))].sort()]);
}

test.for(["", ...WORDING_PARTS])("both languages have the same keys and placeholders in locales/%s", (part) => {
  expect(placeholders(part, "en")).toEqual(placeholders(part, "zh-CN"));
});

test("a value is never read as a template", () => {
  expect(new Locales().get("en").text("refusal.wrong_status", { task: "{status}$&", status: "done" })).toMatch(
    /\{status\}\$& .*: Done\.$/,
  );
});

test("a home can reword single texts", () => {
  const home = tempFolder();
  mkdirSync(join(home, "locales"));
  writeFileSync(join(home, "locales/zh-CN.json"), '{"button.approve": "准了"}');
  const locale = new Locales(home).get();
  expect([locale.text("button.approve"), locale.text("button.reject")]).toEqual(["准了", "驳回"]);
});
