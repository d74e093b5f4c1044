import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "../../src/base/paths.ts";

const { dependencies } = JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8"));
const IMPORT =
  /(?:^import (?!type )[^;]*?from |\bimport\(|import\.meta\.url\)(?:\.resolve)?\()"((?:@[\w.-]+\/)?\w[\w.-]*)["/]/gm;

function sourceIn(...folders: string[]) {
  const read = (folder: string) =>
    readdirSync(join(PACKAGE_ROOT, folder), { recursive: true, encoding: "utf8" })
      .filter((name) => /\.m?[jt]sx?$/.test(name))
      .map((name) => readFileSync(join(PACKAGE_ROOT, folder, name), "utf8"));
  return folders.flatMap(read).join("\n");
}

test("the dependencies are exactly the packages that the program loads", () => {
  const loaded = new Set([...sourceIn("src", "handlers").matchAll(IMPORT)].map(([, name]) => name));
  // Only when the program runs from its source, as it does in tests.
  loaded.delete("tsx");
  expect([...loaded].sort()).toEqual(Object.keys(dependencies).sort());
});
