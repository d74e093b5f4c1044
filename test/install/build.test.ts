import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PROGRAM, runProgram } from "../support/program.ts";
import { tempFolder } from "../support/temp.ts";

const DIST = join(PROGRAM, "../../..");

test("the build holds each module once, so that instanceof and module state work across entries", () => {
  const owners = new Map<string, string[]>();
  for (const name of readdirSync(DIST, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".js"))) {
    // The bundler heads each module's code with its path.
    const modules = readFileSync(join(DIST, name), "utf8").match(/(?<=^\/\/ )(?:src|handlers)\/\S+$/gm);
    for (const module of new Set(modules)) owners.set(module, [...(owners.get(module) ?? []), name]);
  }
  expect(owners.get("src/base/refusal.ts")).toHaveLength(1);
  expect([...owners].filter(([, names]) => names.length > 1)).toEqual([]);
});

test("a board command loads only the packages that it needs, once the settings are cached", async () => {
  const env = { LARKCREW_HOME: tempFolder(), NODE_DEBUG: "esm" };
  await runProgram(["kanban", "list"], env);
  const { stderr } = await runProgram(["kanban", "create", "周报", "--assignee", "writer"], env);
  const packages = new Set(stderr.match(/(?<=Storing file:\S*node_modules\/)[^/]+/g));
  expect([...packages]).toEqual(["fastest-levenshtein"]);
});
