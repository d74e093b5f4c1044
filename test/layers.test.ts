import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "../src/config/paths.ts";

const imports = ["src", "handlers"].flatMap((top) =>
  readdirSync(join(PACKAGE_ROOT, top), { recursive: true, encoding: "utf8" })
    .filter((name) => /\.tsx?$/.test(name))
    .flatMap((name) => {
      const from = join(top, name);
      const specifiers = readFileSync(join(PACKAGE_ROOT, from), "utf8").matchAll(/(?:from |import\(|\)\()"([^"]+)"/g);
      return [...specifiers].map(([, to = ""]) => ({
        from,
        to: to.startsWith(".") ? relative(".", join(dirname(from), to)) : to,
      }));
    }),
);

const importersOf = (prefix: string) => [
  ...new Set(imports.filter(({ to }) => to.startsWith(prefix)).map(({ from }) => from)),
];

test("the board imports only the store", () => {
  const targets = imports
    .filter(({ from }) => from.startsWith("src/board/"))
    .map(({ to }) => /^(node:|src\/\w+)/.exec(to)?.[0] ?? to);
  expect([...new Set(targets)].sort()).toEqual(["node:", "src/board", "src/store"]);
});

test("only src/feishu imports the SDK", () => {
  expect([...new Set(importersOf("@larksuiteoapi").map(dirname))]).toEqual(["src/feishu"]);
});

test("only app.ts imports the handlers", () => {
  expect(importersOf("handlers/").filter((from) => !from.startsWith("handlers/"))).toEqual(["src/app.ts"]);
});

test("the queue's libraries are loaded only where there is a queue", () => {
  const users = [...importersOf("bullmq"), ...importersOf("ioredis")];
  expect([...new Set(users.map(dirname))]).toEqual(["src/remote"]);
  const outside = importersOf("src/remote/").filter((from) => !from.startsWith("src/remote/"));
  expect(outside.sort()).toEqual(["src/app.ts", "src/cli/worker.ts"]);
  expect(readFileSync(join(PACKAGE_ROOT, "src/app.ts"), "utf8")).not.toMatch(/from "\.\/remote\//);
});
