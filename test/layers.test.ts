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

/** Each comes with a file and a module that would break it. */
const RULES: { rule: string; isBrokenBy(one: Import): boolean; example: [from: string, specifier: string] }[] = [
  {
    rule: "the board imports only the store",
    isBrokenBy: ({ from, to }) => under(from, "src/board/") && !under(to, "node:", "src/board/", "src/store/"),
    example: ["src/board/tasks/tasks.ts", "../chat/outbox.ts"],
  },
  {
    rule: "the store brings nothing of the program into the board but its paths",
    isBrokenBy: ({ from, to }) =>
      under(from, "src/store/") && under(to, "src/") && !under(to, "src/store/", "src/base/paths.ts"),
    example: ["src/store/store.ts", "../crew/roles.ts"],
  },
  {
    rule: "only src/feishu imports the SDK",
    isBrokenBy: ({ from, to }) => under(to, "@larksuiteoapi/") && !under(from, "src/feishu/"),
    example: ["src/chat/outbound/sender.ts", "@larksuiteoapi/node-sdk"],
  },
  {
    rule: "only app.ts imports the handlers",
    isBrokenBy: ({ from, to }) => under(to, "handlers/") && !under(from, "handlers/", "src/app.ts"),
    example: ["src/engine/engine.ts", "../handlers/index.ts"],
  },
  {
    rule: "handlers import neither the wire nor the network",
    isBrokenBy: ({ from, to }) =>
      under(from, "handlers/") && /^(src\/(feishu|proxy)\/|node:(http|net|tls|dns|dgram)|undici$|ws$)/.test(to),
    example: ["handlers/commands/work.ts", "../src/feishu/client.ts"],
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
    example: ["src/engine/engine.ts", "./remote/pool.ts"],
  },
];

const WAYS_TO_LOAD = [
  'import { a } from "X";',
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

test("the rules see the real tree, and no module is loaded by a name that they cannot read", () => {
  expect(imports).toContainEqual({ from: "src/feishu/sdk.ts", to: "@larksuiteoapi/node-sdk", isStatic: false });
  expect(imports).toContainEqual({ from: "src/app.ts", to: "handlers/index.ts", isStatic: true });
  const unreadable = /\bimport\((?!\s*")|\bcreateRequire\((?![^()]*\)(?:\.resolve)?\(\s*")/;
  expect(sources.filter(({ text }) => unreadable.test(text)).map(({ path }) => path)).toEqual([]);
});
