import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { PACKAGE_ROOT } from "../src/base/paths.ts";

type Import = { from: string; to: string; isStatic: boolean };

/** What may come before a module's name. The first two load it at start-up. */
const STATIC = /(?:\bfrom|^import) "([^"\n]+)"/gm;
const ON_DEMAND = /\b(?:import|require|createRequire\([^()]*\)(?:\.resolve)?)\(\s*["`]([^"`\n]+)["`]/g;

function importsIn(from: string, source: string): Import[] {
  return [STATIC, ON_DEMAND].flatMap((pattern) =>
    [...source.matchAll(pattern)].map(([, to = ""]) => ({
      from,
      to: to.startsWith(".") ? join(dirname(from), to) : to,
      isStatic: pattern === STATIC,
    })),
  );
}

const sources = ["src", "handlers"].flatMap((top) =>
  readdirSync(join(PACKAGE_ROOT, top), { recursive: true, encoding: "utf8" })
    .filter((name) => /\.m?tsx?$/.test(name))
    .map((name) => ({ path: join(top, name), text: readFileSync(join(PACKAGE_ROOT, top, name), "utf8") })),
);
const imports = sources.flatMap(({ path, text }) => importsIn(path, text));

const under = (path: string, ...prefixes: string[]) => prefixes.some((prefix) => path.startsWith(prefix));

/** Lowest first. A file may import from its own layer and from those before it. */
const LAYERS = `
  base store proxy calendar board config runtime.ts pool documents fetch models memory plans crew chat feishu verbs
  mcp remote metrics hermes upkeep web playground doctor setup engine handlers app.ts cli`
  .trim()
  .split(/\s+/);

/** -1 for a package, and for a folder that LAYERS does not name. */
const layerOf = (path: string) => LAYERS.indexOf(/^(?:src\/([^/]+)|(handlers)\/)/.exec(path)?.slice(1).join("") ?? "");

const MOST_FILES_IN_A_FOLDER = 22;

/** Each comes with a file and a module that would break it. */
const RULES: { rule: string; isBrokenBy(one: Import): boolean; example: [from: string, specifier: string] }[] = [
  {
    rule: "no layer imports a later one",
    isBrokenBy: ({ from, to }) => layerOf(to) > layerOf(from),
    example: ["src/board/tasks/tasks.ts", "../../chat/outbound/outbox.ts"],
  },
  {
    rule: "the board imports only Node, the base and the store",
    isBrokenBy: ({ from, to }) =>
      under(from, "src/board/") && !under(to, "node:", "src/base/", "src/store/", "src/board/"),
    example: ["src/board/board.ts", "../proxy/rule.ts"],
  },
  {
    rule: "only src/feishu imports the SDK",
    isBrokenBy: ({ from, to }) => under(to, "@larksuiteoapi/") && !under(from, "src/feishu/"),
    example: ["src/chat/outbound/sender.ts", "@larksuiteoapi/node-sdk"],
  },
  {
    rule: "only app.ts imports the handlers",
    isBrokenBy: ({ from, to }) => under(to, "handlers/") && !under(from, "handlers/", "src/app.ts"),
    example: ["src/cli/main.ts", "../../handlers/index.ts"],
  },
  {
    rule: "handlers import neither the wire nor the network",
    isBrokenBy: ({ from, to }) =>
      under(from, "handlers/") && /^(src\/(feishu|proxy)\/|node:(http|net|tls|dns|dgram)|undici$|ws$)/.test(to),
    example: ["handlers/commands/work.ts", "../../src/feishu/client.ts"],
  },
  {
    rule: "only src/remote imports the queue's libraries",
    isBrokenBy: ({ from, to }) => under(to, "bullmq", "ioredis") && !under(from, "src/remote/"),
    example: ["src/crew/dispatcher.ts", "bullmq"],
  },
  {
    rule: "src/remote is loaded by a worker, and by app.ts only on demand",
    isBrokenBy: ({ from, to, isStatic }) =>
      under(to, "src/remote/") &&
      !under(from, "src/remote/", "src/cli/commands/worker.ts") &&
      (isStatic || from !== "src/app.ts"),
    example: ["src/engine/engine.ts", "../remote/pool.ts"],
  },
];

const WAYS_TO_LOAD = [
  'import { a } from "X";',
  'import type { A } from "X";',
  'import "X";',
  'export * from "X";',
  'await import("X");',
  "await import(\n  `X`\n);",
  'require("X");',
  'createRequire(import.meta.url)("X");',
];

describe.each(RULES)("$rule", ({ isBrokenBy, example: [from, specifier] }) => {
  test("holds", () => expect(imports.filter(isBrokenBy)).toEqual([]));

  test("would catch a breach, however the module is loaded", () => {
    const missed = WAYS_TO_LOAD.filter((way) => !importsIn(from, way.replace("X", specifier)).some(isBrokenBy));
    expect(missed).toEqual([]);
  });
});

/** One circle for each import that closes one, found depth first. Imports of types and on demand count too. */
function circlesIn(all: Import[]): string[][] {
  const circles: string[][] = [];
  const cleared = new Set<string>();
  const visit = (file: string, trail: string[]) => {
    if (trail.includes(file)) circles.push(trail.slice(trail.indexOf(file)));
    else if (!cleared.has(file)) {
      for (const { from, to } of all) if (from === file) visit(to, [...trail, file]);
      cleared.add(file);
    }
  };
  for (const { from } of all) visit(from, []);
  return circles;
}

describe("no files import each other in a circle", () => {
  test("holds", () => expect(circlesIn(imports)).toEqual([]));

  test.for(WAYS_TO_LOAD)("would catch one that is closed by %j", (way) => {
    const planted = importsIn("src/base/refusal.ts", way.replace("X", "../runtime.ts"));
    expect(circlesIn([...imports, ...planted])).toContainEqual(expect.arrayContaining(["src/base/refusal.ts"]));
  });
});

describe(`no folder holds more than ${MOST_FILES_IN_A_FOLDER} source files`, () => {
  const crowded = (paths: string[]) =>
    [...new Set(paths.map(dirname))].filter(
      (folder) => paths.filter((path) => dirname(path) === folder).length > MOST_FILES_IN_A_FOLDER,
    );

  test("holds", () => expect(crowded(sources.map(({ path }) => path))).toEqual([]));

  test("would catch one more", () => {
    const paths = Array.from({ length: MOST_FILES_IN_A_FOLDER + 1 }, (_, at) => `src/heap/${at}.ts`);
    expect([crowded(paths), crowded(paths.slice(1))]).toEqual([["src/heap"], []]);
  });
});

test("every source file is in a layer", () => {
  expect(sources.map(({ path }) => path).filter((path) => layerOf(path) < 0)).toEqual([]);
  expect(layerOf("src/elsewhere/file.ts")).toBe(-1);
});

test("the rules see the real tree, and no module is loaded by a name that they cannot read", () => {
  expect(imports).toContainEqual({ from: "src/feishu/sdk.ts", to: "@larksuiteoapi/node-sdk", isStatic: false });
  expect(imports).toContainEqual({ from: "src/app.ts", to: "handlers/index.ts", isStatic: true });
  // A pool process loads whichever *.job.ts it is told to, and those files are checked like any other.
  const unreadable = /\bimport\((?!\s*")|\bcreateRequire\((?![^()]*\)(?:\.resolve)?\(\s*")/;
  expect(sources.filter(({ text }) => unreadable.test(text)).map(({ path }) => path)).toEqual(["src/pool/worker.ts"]);
});
