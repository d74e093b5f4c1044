import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PACKAGE_ROOT } from "../../src/base/paths.ts";

// Sorts the test files by what they use, so that vitest.config.ts keeps no list of them.

const read = (path: string) => readFileSync(join(PACKAGE_ROOT, path), "utf8");

/** The file, the helpers under test/ that it imports however indirectly, and what they import in turn. */
function importsOf(file: string): Set<string> {
  const found = new Set([file]);
  for (const path of found) {
    if (!/^test\/.*\.ts$/.test(path)) continue;
    for (const [, name = ""] of read(path).matchAll(/^(?:import (?!type )[^;]*?|\} )from "([^"]+)";$/gm))
      found.add(name.startsWith(".") ? join(dirname(path), name) : name);
  }
  return found;
}

const files = readdirSync(join(PACKAGE_ROOT, "test"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".test.ts"))
  .map((name) => join("test", name));

/** A mock replaces a module only as it is first loaded, and would then stay for every later file. */
const mocking = files.filter((file) => read(file).includes("vi.mock("));

/** The built program, which every world can start, the eval's own bot, and a browser. */
const SLOW = ["test/support/program.ts", "test/eval/room.ts", "playwright-core"];
/** The web board's style sheets exist only once they are built. */
const fetchesStyles = (file: string) => file.startsWith("test/web/") && read(file).includes(".css");
const isSlow = (file: string) => fetchesStyles(file) || SLOW.some((name) => importsOf(file).has(name));
const slow = files.filter((file) => !mocking.includes(file) && isSlow(file));

export const TEST_FILES = {
  mocking,
  slow,
  quick: files.filter((file) => !mocking.includes(file) && !slow.includes(file)),
};
