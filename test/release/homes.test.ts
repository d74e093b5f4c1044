import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { migrations } from "../../src/store/migrations.ts";
import { openStore } from "../../src/store/open.ts";
import { expectValidPlanFolder } from "../plans/folder/schemas.ts";
import { MENDED, PRICE } from "../support/model-server.ts";
import { runProgram } from "../support/program.ts";
import { writeFiles } from "../support/shell.ts";
import { tempFolder } from "../support/temp.ts";
import { filesUnder } from "../support/world.ts";
import { makeHome } from "./make-home.ts";

// A home from each released format. Never remake or remove one: add a migration instead.

const HOMES = join(import.meta.dirname, "homes");
const schemaOf = (path: string) => {
  const store = openStore(path);
  const names = store.values<string>("SELECT name FROM sqlite_schema ORDER BY name");
  const schema = names.map((name) => [
    name,
    store.values("SELECT name FROM pragma_table_xinfo(?) UNION ALL SELECT name FROM pragma_index_info(?)", name, name),
  ]);
  store.close();
  return schema;
};

test("the current format has a home; to add it, run this with MAKE_HOME=1", async () => {
  const path = join(HOMES, `format-${migrations.length}.zip`);
  if (process.env.MAKE_HOME && !existsSync(path)) await makeHome(path);
  expect(existsSync(path)).toBe(true);
});

test.for(readdirSync(HOMES))("%s opens whole, and its open work can be finished", async (name, context) => {
  const { "said.json": said, ...files } = unzipSync(readFileSync(join(HOMES, name)));
  const home = writeFiles(tempFolder(), files as never);
  const run = async (...args: string[]) => {
    const { code, stdout, stderr } = await runProgram(args, { LARKCREW_HOME: home });
    expect(code, stderr).toBe(0);
    return stdout.replaceAll(home, "HOME");
  };
  for (const [args, json] of JSON.parse(Buffer.from(said as Uint8Array).toString()))
    expect(JSON.parse(await run(...args, "--json"))).toMatchObject(json);
  expect(schemaOf(join(home, "larkcrew.db"))).toEqual(schemaOf(join(tempFolder(), "new.db")));
  expect(await run("kanban", "context", "T2")).toContain("价格写到元");

  for (const ref of ["T2", "P1"]) await run("kanban", "approve", ref);
  await run("kanban", "dispatch");
  expect(JSON.parse(await run("kanban", "stats", "--json")).by_status).toEqual({ done: 5 });
  const archived = Object.entries(filesUnder(join(home, "workspace/files")));
  expect(archived.filter(([path]) => /\/T[12] /.test(path)).map(([, text]) => text)).toEqual([
    MENDED + PRICE,
    expect.stringContaining(MENDED),
  ]);
  const plans = join(home, "workspace/.dwp/plans");
  for (const folder of readdirSync(plans).filter((one) => !one.startsWith(".")))
    expectValidPlanFolder(context, join(plans, folder));
});
