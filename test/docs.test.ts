import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "../src/base/paths.ts";

const markdown = new MarkdownIt({ html: true });
const read = (path: string) => readFileSync(join(PACKAGE_ROOT, path), "utf8");
const filesIn = (folder: string, names: RegExp) =>
  readdirSync(join(PACKAGE_ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => names.test(name))
    .map((name) => join(folder, name));

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (page: string) =>
  [...markdown.render(read(page)).matchAll(/<h\d>(.*)<\/h\d>/g)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/<[^>]+>|&\w+;|[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

function resolves(link: string): boolean {
  const [path, anchor] = link.split("#");
  return existsSync(join(PACKAGE_ROOT, path)) && (!anchor || anchorsOf(path).includes(anchor));
}

const linksOf = (page: string) =>
  [...markdown.render(read(page)).matchAll(/<(?:a|img) [^>]*?(?:href|src)="(?!\w+:)([^"]+)"/g)]
    .map(([, link]) => decodeURI(link))
    .map((link) => (link.startsWith("#") ? page + link : join(dirname(page), link)));

const pagesNamedIn = (file: string) => read(file).match(/(?<![\w/-])docs\/[\w/-]+\.md(#[\p{L}\p{N}-]+)?/gu) ?? [];

test.each([
  ["the manual", ["README.md", "README.zh-CN.md", ...filesIn("docs", /\.md$/)], linksOf],
  [
    "messages, settings and source",
    ["config", "src", "handlers", "test/eval"].flatMap((folder) => filesIn(folder, /\.\w+$|Dockerfile/)),
    pagesNamedIn,
  ],
])("every link in %s leads to a file and a heading", (_, files, find) => {
  const links = files.flatMap((file) => find(file).map((link) => ({ file, link })));
  expect(links).not.toEqual([]);
  expect(links.filter(({ link }) => !resolves(link))).toEqual([]);
});

test("Chinese messages name only Chinese pages", () => {
  const pages = filesIn("config/locales", /zh-CN\.json$/).flatMap(pagesNamedIn);
  expect(pages).not.toEqual([]);
  expect(pages.filter((page) => !page.startsWith("docs/zh/"))).toEqual([]);
});
