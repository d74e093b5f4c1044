import { readFileSync } from "node:fs";
import { join } from "node:path";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import type { Call, Script } from "../../support/model-server.ts";
import { startShell, writeFiles } from "../../support/shell.ts";
import { tempFolder } from "../../support/temp.ts";

const COMPLETE: Call = ["kanban_complete", { summary: "Done" }];
const APPROVE: Call = ["kanban_approve", { comment: "Fine" }];
const square = (fill: string) =>
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 90"><rect width="90" height="90" fill="${fill}"/></svg>`;
const authorDoes =
  (...calls: Call[]): Script =>
  ({ isReview }) => ({ calls: isReview ? [APPROVE] : [...calls, COMPLETE] });
const { encode } = iconv;
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");

test("an edit keeps the file's encoding and line ends", async () => {
  const cases: [name: string, before: Buffer | string, old: string, changed: string, after: Buffer | string][] = [
    ["gbk.csv", Buffer.from("bcdb2cd2bb", "hex"), "一", "二", Buffer.from("bcdb2cb6fe", "hex")],
    ["rare.csv", encode("𠮷野家,一", "gb18030"), "一", "二", encode("𠮷野家,二", "gb18030")],
    ["big5.csv", encode("品名,數量", "big5"), "數量", "價格", encode("品名,價格", "big5")],
    ["emoji.csv", encode("品名,數量", "big5"), "數量", "😀", "\ufeff品名,😀"],
    ["plain.txt", "a,b", "b", "乙", "a,乙"],
    ["big-endian.txt", utf16("价,一").swap16(), "一", "二", utf16("价,二").swap16()],
    ["marked.csv", "\ufeff价,一", "一", "二", "\ufeff价,二"],
    ["wide.txt", utf16("价,一"), "一", "二", utf16("价,二")],
    ["windows.txt", "a\r\nb\r\n", "a\nb", "a\nc", "a\r\nc\r\n"],
    ["mixed.txt", "x\r\na\nb\n", "a\nb", "a\nc", "x\r\na\nc\n"],
  ];
  const folder = writeFiles(tempFolder(), Object.fromEntries(cases.map(([name, before]) => [name, before])));
  const { kanban } = await startShell({
    script: authorDoes(...cases.map(([path, , old, changed]): Call => ["edit_file", { path, old, new: changed }])),
  });
  await kanban("create", "Edit", "--assignee", "writer", "--workspace", `dir:${folder}`, "--max-retries", "1");
  await kanban("dispatch");
  for (const [name, , , , after] of cases) expect(readFileSync(join(folder, name)), name).toEqual(Buffer.from(after));
});

test("a Chinese table is marked as UTF-8 and runs nothing in Excel, unless it is a coder's data; test caches are no work", async () => {
  const { kanban, archived } = await startShell({
    script: authorDoes(
      ["write_file", { path: "表.csv", content: "价,一" }],
      ["edit_file", { path: "表.csv", old: "一", new: "=一" }],
      ["write_file", { path: ".pytest_cache/README.md", content: "Made by a test run" }],
    ),
  });
  for (const role of ["researcher", "coder"]) await kanban("create", "Table", "--assignee", role);
  await kanban("dispatch");
  expect(Object.values(archived())).toEqual(["\ufeff价,'=一", "价,=一"]);
});

test("a picture that is mended outdates the document that holds it", async () => {
  const review: Call[][] = [
    [["render_svg", { path: "cover.png", svg: square("blue") }], APPROVE],
    [["make_docx", { path: "report.docx" }], APPROVE],
  ];
  const author = authorDoes(
    ["render_svg", { path: "cover.png", svg: square("red") }],
    ["make_docx", { path: "report.docx", markdown: "# Report\n\n![](./cover.png)" }],
  );
  const { kanban, model, statuses } = await startShell({
    script: (asked) => (asked.isReview ? { calls: review[asked.step] } : author(asked)),
  });
  await kanban("create", "Report", "--assignee", "designer");
  await kanban("dispatch");
  expect(model.requests.at(-1)?.lastResult).toMatch(/cover\.png.*report\.docx.*make_docx/);
  expect(await statuses()).toEqual(["done"]);
});

test("two parents' documents of one name are not taken for outdated", async () => {
  const { kanban, statuses } = await startShell({
    script: (asked) =>
      authorDoes(
        asked.task === "T3"
          ? ["write_file", { path: "both.md", content: "Both" }]
          : ["make_docx", { path: "report.docx", markdown: asked.task }],
      )(asked),
  });
  for (const title of ["One", "Two"]) await kanban("create", title, "--assignee", "writer");
  await kanban("create", "Both", "--assignee", "researcher", "--parent", "T1", "--parent", "T2", "--max-retries", "1");
  await kanban("dispatch");
  expect(await statuses()).toEqual(["done", "done", "done"]);
});

test("a deck can be given another theme without its slides being sent again", async () => {
  const { kanban, home } = await startShell({
    script: authorDoes(
      ["make_slides", { path: "deck.pptx", slides: [{ title: "One" }] }],
      ["make_slides", { path: "deck.pptx", theme: "dark" }],
    ),
  });
  await kanban("create", "Deck", "--assignee", "designer", "--max-retries", "1");
  await kanban("dispatch");
  const outline = JSON.parse(readFileSync(join(home, "workspace/tasks/T1/deck.slides.json"), "utf8"));
  expect(outline).toMatchObject({ theme: "dark", slides: [{ title: "One" }] });
});
