import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Folder } from "../../../src/crew/workspace/folder.ts";
import { tempFolder } from "../../support/temp.ts";

function folderWithLinks() {
  const [folder, outside] = [new Folder(tempFolder()), tempFolder()];
  writeFileSync(join(outside, "other.txt"), "not yours");
  symlinkSync(outside, join(folder.root, "dir"));
  symlinkSync(join(outside, "other.txt"), join(folder.root, "link.txt"));
  symlinkSync(join(outside, "new.txt"), join(folder.root, "dangling.txt"));
  return { folder, outside };
}

test("no path leaves the folder, directly or through a link", () => {
  const { folder, outside } = folderWithLinks();
  for (const name of [
    "../x",
    "a/../../x",
    "..\\x",
    join(outside, "x"),
    "dir/x",
    "link.txt",
    "dangling.txt",
    ".git/config",
    "a\0b",
  ]) {
    expect(() => folder.write(name, Buffer.from("x")), name).toThrow("outside_workspace");
    expect(() => folder.existingFile(name), name).toThrow("outside_workspace");
  }
  expect(readdirSync(outside)).toEqual(["other.txt"]);
});

test("a listing holds regular files only", () => {
  const { folder } = folderWithLinks();
  for (const name of ["文档/..稿.md", "node_modules/a.js"]) folder.write(name, Buffer.from("x"));
  expect(folder.list()).toMatchObject([{ name: "文档/..稿.md", size: 1 }]);
});

test.runIf(process.platform === "linux")("a name that is not UTF-8 is reported, and hides no other file", () => {
  const root = tempFolder();
  mkdirSync(Buffer.concat([Buffer.from(`${root}/`), Buffer.from("b9fe", "hex")]));
  writeFileSync(join(root, "a.txt"), "");
  const misnamed: string[] = [];
  const listed = new Folder(root).list(".", (name) => misnamed.push(name));
  expect([listed.map(({ name }) => name), misnamed]).toEqual([["a.txt"], ["\ufffd\ufffd"]]);
});
