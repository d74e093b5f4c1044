import { existsSync, mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { extractText } from "unpdf";
import { expect, onTestFinished, test } from "vitest";
import { pagesNamed } from "../../../src/crew/tools/documents/pages.ts";
import { PageCache, prunePages } from "../../../src/documents/pages/cache.ts";
import { drawPages } from "../../../src/documents/pages/pages.ts";
import { officeFormatOf } from "../../../src/documents/pages/to-pdf.ts";
import { convertOffice } from "../../../src/documents/programs/libreoffice.ts";
import { openPdf } from "../../../src/documents/read/pdf/open.ts";
import { needs, needsChineseFont } from "../../support/needs.ts";
import { tempFolder } from "../../support/temp.ts";
import { solid } from "../make/support.ts";
import { box, deckOf, group, linkingDocx, picture, table, title } from "./by-hand.ts";

const LONG = "这一段话很长，远远超过了它的框。".repeat(6);
const heading = title("季度回顾");
const panel = box([50, 110, 860, 350], "", { fill: "EEEEEE" });
const rows = (count: number) => Array.from({ length: count }, (_, at) => `第 ${at} 家门店的营收`);

/** A slide, and what is said of it. The second is hidden. */
const SLIDES: [shapes: string, finding?: RegExp][] = [
  [heading + picture([70, 190, 800, 240]), /spread across the cover/],
  [heading + box([50, 120, 300, 40], "只有一句"), /^Near-empty: there is little/],
  [heading + panel + box([70, 130, 800, 300], LONG)],
  [title("谢谢", [380, 230, 200, 60])],
  ["", /^Near-empty: there is nothing/],
  [heading + table([50, 110, 860, 160], rows(4)), /^Near-empty: the lower 50% is blank/],
  [heading + table([50, 110, 860, 160], rows(14)), /^Overflow: the table runs off the slide/],
  [heading + panel + box([70, 130, 400, 60], LONG, { fill: "DDEEFF" }), /^Overflow: “这一段话.*does not fit its box/],
  [heading + panel + box([70, 130, 400, 60], LONG, { fill: "DDEEFF", fit: "<a:spAutoFit/>" })],
  [
    heading + panel + box([70, 130, 400, 60], "营收增长很快") + box([90, 135, 400, 60], "成本有所下降"),
    /^Overlap: “成本/,
  ],
  [heading + panel + box([70, 130, 400, 60], "营收增长很快") + picture([60, 120, 200, 200]), /^Overlap: the picture/],
  [
    heading +
      picture([50, 110, 860, 350]) +
      box([70, 130, 400, 60], "图上的字") +
      box([50, 500, 400, 20], "来源", { size: 9 }),
  ],
  [heading + panel + box([70, 130, 800, 300], LONG, { size: 9 }), /^Tiny text: .* at 9 pt/],
  [heading + group([50, 110, 860, 350], [0, 0, 86, 35], box([0, 0, 86, 35], LONG, { fill: "DDEEFF" }))],
];

test("each fault of a deck is found on its slide, sound slides pass, and later pages are drawn when wanted", async (context) => {
  needs(context, "libreoffice");
  await needsChineseFont(context);
  const root = tempFolder();
  const shapes = SLIDES.map(([one]) => one);
  const source = { name: "a.pptx", hash: "a", bytes: deckOf(shapes, await solid(40, 12).png().toBuffer(), [2]) };
  const { findings } = await drawPages(root, source, [1], { chat: null });
  expect(findings).toEqual(
    SLIDES.flatMap(([, finding], at) => (finding ? { page: at + 1, text: expect.stringMatching(finding) } : [])),
  );
  const isDrawn = () => [12, 13].map((page) => existsSync(new PageCache(root, "a").picture(page)));
  expect(isDrawn()).toEqual([true, false]);
  // LibreOffice could not open these bytes, so the pages come from the first conversion.
  await drawPages(root, { ...source, bytes: source.bytes.fill(0, 40, 200) }, [13], { chat: null });
  expect(isDrawn()).toEqual([true, true]);
});

test("a document's links bring nothing into its PDF, even on a host with no sandbox", async (context) => {
  needs(context, "libreoffice");
  let requests = 0;
  const server = createServer((_, response) => response.end(`${++requests}`));
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());
  const site = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const folder = tempFolder();
  await solid(123, 45).toFile(join(folder, "private.png"));
  writeFileSync(join(folder, "private.txt"), "private");
  const both = (name: string) => [`file://${folder}/${name}`, `${site}/${name}`];
  const bytes = linkingDocx(both("private.png"), both("private.txt"));
  const made = (await convertOffice(bytes, { from: "docx", to: "pdf", confinement: "proxy" }, folder)) as Buffer;
  const { text } = await extractText(await openPdf("a.pdf", made), { mergePages: true });
  expect(text).toContain("saved");
  expect(text).not.toMatch(/(?<!\/)private/);
  expect(made.toString("latin1")).not.toContain("/Width 123");
  expect(requests).toBe(0);
});

test.for(["", "<html>报告</html>", "PK\x03\x04"])("%j named .docx never reaches LibreOffice", (content) => {
  expect(() => officeFormatOf("a.docx", Buffer.from(content))).toThrow(/a\.docx/);
});

test("pages are named as models write them", () => {
  expect(["3", "2,4-6", "５，１～２", "[2, 2]"].map(pagesNamed)).toEqual([[3], [2, 4, 5, 6], [1, 2, 5], [2]]);
  for (const text of ["0", "4-2", "last", "1-999999"]) expect(() => pagesNamed(text)).toThrow("Write `pages` as");
});

test("only the old pages of drafts are pruned", async () => {
  const root = tempFolder();
  for (const hash of ["draft", "kept", "recent"]) mkdirSync(join(root, hash));
  for (const hash of ["draft", "kept"]) utimesSync(join(root, hash), 0, 0);
  await prunePages(root, 1000, (hash) => hash === "kept");
  expect(readdirSync(root).sort()).toEqual(["kept", "recent"]);
});
