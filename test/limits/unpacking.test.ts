import { crc32 } from "node:zlib";
import sharp from "sharp";
import { expect, test } from "vitest";
import { pageOf, readBytes } from "../../src/crew/tools/files.ts";
import { renderSvg } from "../../src/documents/make/svg/svg.ts";
import { call } from "../support/model-server.ts";
import { startWorld } from "../support/world.ts";
import { enter, linkOfChat } from "../web/visit.ts";
import * as swollen from "./swollen.ts";

const { deck, inflating, officeFile, workbook } = swollen;

async function pictureClaiming(side: number) {
  const bytes = await sharp({ create: { width: 1, height: 1, channels: 3, background: "red" } })
    .png()
    .toBuffer();
  bytes.writeUInt32BE(side, 16);
  bytes.writeUInt32BE(side, 20);
  bytes.writeUInt32BE(crc32(bytes.subarray(12, 29)), 29);
  return bytes;
}

test.for([
  ["honest.docx", () => inflating("docx", 4000), /too large.*4001 MB and the limit is 150 MB/],
  ["honest.pptx", () => inflating("pptx", 151), /too large.*limit is 150 MB/],
  ["lying.xlsx", () => inflating("xlsx", 4000, 1000), /damaged/],
  ["sparse.xlsx", swollen.sparseSheet, /too large.*50001 rows by 16384 columns/],
  ["sparse.docx", swollen.sparseTable, /too large.*10000000 cells/],
  ["echo.xlsx", () => swollen.echoingSheet(6000), /too large.*30000000 characters/],
  ["repeated.pptx", () => deck(" ".repeat(2 ** 20), 5000), /too large.*repeats its own parts/],
  ["stream.pdf", () => swollen.inflatingPdf(4000), /too large.*limit of 150 MB/],
  ["vast.png", () => pictureClaiming(60_000), /pixel limit/],
] as const)("%s is refused with its cause", async ([name, make, cause]) => {
  await expect(readBytes(name, await make())).rejects.toThrow(cause);
});

test.for([
  ["entities.docx", officeFile("docx", `${swollen.NESTED_ENTITIES}<d><p><t>&e9;</t></p></d>`), "&e9;"],
  [
    "corner.xlsx",
    workbook('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
    "## Sheet: a\n\n| Row | XFD |\n| --- | --- |\n| 1048576 | 1 |",
  ],
  ["indented.pptx", deck('<sp><p><pPr lvl="100000000"/><t>深</t></p></sp>'), `## Slide 1\n\n${" ".repeat(16)}- 深`],
] as const)("%s is read without swelling", async ([name, bytes, text]) => {
  expect(await readBytes(name, bytes)).toBe(text);
});

test("a zip of very many files is listed in pages", async () => {
  expect(await readBytes("many.zip", swollen.manyEntries(5000))).toMatch(/zip archive.*Page 1 of \d+\. Read page 2/s);
});

test("a vast SVG is scaled down, and one with entities is refused", async () => {
  const svg = '<svg width="9000000" height="9000"><rect width="9" height="9"/></svg>';
  const noFiles = () => Buffer.alloc(0);
  expect(await renderSvg(svg, noFiles)).toMatchObject({ width: 8192, height: 8 });
  await expect(renderSvg(swollen.NESTED_ENTITIES + svg, noFiles)).rejects.toThrow(/entities/);
});

test("a page holds 20,000 characters and splits none", () => {
  const full = "😀\n".repeat(10_000);
  expect(pageOf(full, 1)).toBe(full);
  expect(pageOf(`${full}尾`, 2)).toBe("尾\n\n[Page 2 of 2.]");
});

test("the agent is told, the review and the board carry on, and the file is kept", async () => {
  const bytes = swollen.sparseTable();
  const world = await startWorld({
    script: ({ step, isReview }) =>
      step === 0 && !isReview
        ? call("read_file", { path: /- (\S*表.docx)/.exec(world.model.requests[0].brief)[1] })
        : undefined,
  });
  await world.write("按这份写", {
    quote: await world.feishu.attach({ from: world.requester, name: "表.docx", bytes }),
  });
  expect(world.model.requests[1].lastResult).toContain("表.docx is too large to read");
  const get = await enter(linkOfChat(world));
  const path = /href="([^"]+)\?as=text"/.exec(await (await get("/board/task/T1")).text())[1];
  expect(await (await get(`${path}?as=text`)).text()).toContain("读不出这个文件的文字，请下载后查看。");
  expect(Buffer.from(await (await get(path)).arrayBuffer()).equals(bytes)).toBe(true);
});
