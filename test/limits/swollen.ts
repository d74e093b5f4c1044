import { constants, deflateRawSync } from "node:zlib";
import { links, zip } from "../documents/read/samples.ts";

// Small files that ask for a great deal of memory or time.

const MAIN = { docx: "word/document.xml", xlsx: "xl/workbook.xml", pptx: "ppt/presentation.xml" };

/** A deflate stream of so many megabytes of spaces, made without holding them. */
function spaces(megabytes: number): Buffer {
  const block = deflateRawSync(Buffer.alloc(2 ** 20, " "), { finishFlush: constants.Z_FULL_FLUSH });
  return Buffer.concat([...Array(megabytes).fill(block), deflateRawSync("")]);
}

export function officeFile(kind: keyof typeof MAIN, main: string | Buffer, parts = {}): Buffer {
  return zip({ "_rels/.rels": links(["officeDocument", MAIN[kind]]), ...parts, [MAIN[kind]]: main }, 0);
}

/** The main part unpacks to `megabytes`, and the zip's directory says `declared` bytes. */
export function inflating(kind: keyof typeof MAIN, megabytes: number, declared = megabytes * 2 ** 20): Buffer {
  const bytes = officeFile(kind, spaces(megabytes));
  const entry = bytes.lastIndexOf(MAIN[kind]) - 46;
  bytes.writeUInt16LE(8, entry + 10);
  bytes.writeUInt32LE(declared, entry + 24);
  return bytes;
}

export function workbook(rows: string, { shared = "", sheets = 1 } = {}): Buffer {
  return officeFile(
    "xlsx",
    `<workbook><sheets>${'<sheet name="a" r:id="a.xml"/>'.repeat(sheets)}</sheets></workbook>`,
    {
      "xl/_rels/workbook.xml.rels": links(["worksheet", "a.xml"], ["sharedStrings", "shared.xml"]),
      "xl/a.xml": `<worksheet><dimension ref="A1:XFD1048576"/><sheetData>${rows}</sheetData></worksheet>`,
      "xl/shared.xml": `<sst><si><t>${shared}</t></si></sst>`,
    },
  );
}

/** One full row, then rows of one cell. */
export const sparseSheet = () =>
  workbook(`<row>${"<c><v>1</v></c>".repeat(16_384)}</row>${"<row><c><v>1</v></c></row>".repeat(50_000)}`);

/** Every cell shows the same long text. */
export const echoingSheet = (cells: number) =>
  workbook('<row><c t="s"><v>0</v></c></row>'.repeat(cells), { shared: "x".repeat(32_000) });

export const sparseTable = () =>
  officeFile("docx", `<document><tbl><tr>${"<tc/>".repeat(20_000)}</tr>${"<tr/>".repeat(50_000)}</tbl></document>`);

export const deck = (slide: string, times = 1) =>
  officeFile("pptx", `<presentation><sldIdLst>${'<sldId r:id="a.xml"/>'.repeat(times)}</sldIdLst></presentation>`, {
    "ppt/_rels/presentation.xml.rels": links(["slide", "a.xml"]),
    "ppt/a.xml": `<sld>${slide}</sld>`,
  });

export const NESTED_ENTITIES = `<!DOCTYPE d [<!ENTITY e0 "ha">${Array.from(
  { length: 9 },
  (_, at) => `<!ENTITY e${at + 1} "${`&e${at};`.repeat(10)}">`,
).join("")}]>`;

export const manyEntries = (count: number) =>
  zip(Object.fromEntries(Array.from({ length: count }, (_, at) => [`${at}.xml`, ""])), 0);

export function inflatingPdf(megabytes: number): Buffer {
  const stream = Buffer.concat([Buffer.from("789c", "hex"), spaces(megabytes)]);
  return Buffer.concat([
    Buffer.from(`%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R>> endobj
4 0 obj <</Filter/FlateDecode/Length ${stream.length}>>\nstream\n`),
    stream,
    Buffer.from("\nendstream endobj\ntrailer <</Root 1 0 R>>\n%%EOF"),
  ]);
}
