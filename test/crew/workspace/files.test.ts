import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { archiveJob } from "../../../src/crew/workspace/archive.job.ts";
import { collectJob, layJob } from "../../../src/crew/workspace/files.job.ts";
import { Folder } from "../../../src/crew/workspace/folder.ts";
import { writeAllDurably } from "../../../src/store/files.ts";
import { tempFolder } from "../../support/temp.ts";

const CALLER = { chat: null };
const numbered = (count: number) => Array.from({ length: count }, (_, at) => `d${at % 3}/${at}.txt`);

/** Each file holds its own name. */
function folderWith(names: string[]) {
  const root = tempFolder();
  for (const name of names) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), name);
  }
  return root;
}

function collect(root: string, objects: string, named: string[] = []) {
  return collectJob(
    { root, objects, limits: { file_bytes: 100 } as never, named: new Set(named), inputs: new Map() },
    CALLER,
  );
}

test("many files go to the store, to another folder and to the archive whole, and never over another file", async () => {
  const names = numbered(100).sort();
  const [objects, next, archive] = [tempFolder(), tempFolder(), folderWith(["taken.txt"])];
  const files = await collect(folderWith(names), objects);
  await layJob({ root: next, objects, files }, CALLER);
  expect(new Folder(next).list().map(({ name }) => readFileSync(join(next, name), "utf8"))).toEqual(names);

  const copying = {
    root: archive,
    objects,
    files: files.map((file, at) => ({ ...file, fallback: at < 2 ? "taken.txt" : file.name })),
  };
  const paths = await archiveJob(copying, CALLER);
  expect(paths.slice(0, 3)).toEqual(["taken (2).txt", "taken (3).txt", names[2]]);
  expect(paths.map((path) => readFileSync(join(archive, path), "utf8"))).toEqual(names);
  expect(await archiveJob(copying, CALLER)).toEqual(paths);
});

test("environments and caches are left uncollected, unless a file of theirs is named", async () => {
  const clutter = [
    "venv/a.py",
    "my-env/pyvenv.cfg",
    "my-env/lib/a.py",
    "target/CACHEDIR.TAG",
    "target/app",
    "ui/.next/a.js",
  ];
  const files = await collect(folderWith([...clutter, "env/settings.py", "main.py"]), tempFolder(), ["target/app"]);
  expect(files.map(({ name }) => name)).toEqual(["env/settings.py", "main.py", "target/app"]);
});

test("a folder past the limit is refused before anything is stored", async () => {
  const objects = tempFolder();
  await expect(collect(folderWith(numbered(10_001)), objects)).rejects.toMatchObject({
    code: "too_many_files",
    details: { limit: 10_000 },
  });
  expect(readdirSync(objects)).toEqual([]);
});

test("a batch that fails half way leaves no file behind", () => {
  const root = tempFolder();
  const fill = (write) => {
    write(join(root, "a"), Buffer.from("a"));
    throw new Error("no space");
  };
  expect(() => writeAllDurably(fill)).toThrow("no space");
  expect(readdirSync(root)).toEqual([]);
});
