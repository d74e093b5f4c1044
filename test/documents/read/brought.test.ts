import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { fileTools } from "../../../src/crew/tools/files.ts";
import { convertOffice } from "../../../src/documents/programs/libreoffice.ts";
import { checkReadable } from "../../../src/documents/read/check.job.ts";
import { layOut } from "../../../src/documents/read/pdf/layout.ts";
import { problemOf, read } from "../../../src/documents/read/read.job.ts";
import { unpack } from "../../../src/documents/read/zip-entries.ts";
import { inflating } from "../../limits/swollen.ts";
import { needs, samplesFolder } from "../../support/needs.ts";
import { pdfFile, wordFile, zip } from "./samples.ts";

const folder = mkdtempSync(join(tmpdir(), "larkcrew-read-"));
afterAll(() => rmSync(folder, { recursive: true }));

test.for([
  ["sales.xlsx", "| 3001 |"],
  ["contract.docx", "| 合计 | [Same cell as left] | [Same cell as left] | 180,000 |", "SL-2026-118"],
  ["pitch-brief.docx", "山岚"],
  ["template.pptx", "## Slide 1: 在此输入标题"],
  ["discussion.txt", "林岚：年货节方案今天定一下"],
  ["struck.docx", "单价：~~80~~65元"],
  ["form.docx", "☐同意 ☑不同意", "付款方式：银行转账"],
  ["merged.docx", "| 场地 | [Same cell as above: 张三] |\n| 茶歇 |  |"],
  ["ledger.pdf", "| 03-01 | 往来款 | 5000.00 |  |\n| 03-02 | 往来款 |  | 5000.00 |"],
  ["scan-with-stamp.pdf", "This page is a scan"],
  ["old.xls", "| [行业报告](https://example.com/report-7) | 有效 |"],
  ["public/docx_rich_cells.docx", "~~strikethrough~~", "x<sup>2</sup>", "H<sub>2</sub>O"],
  ["public/word_tables.docx", "| Cell 2.0 | [Same cell as above: Merged Cell 1.1 2.1] | Cell 2.2 |"],
  ["public/powerpoint_sample.pptx", "| Class1 | [Same cell as left] |", "2. List item5\n3. List item6"],
  ["public/legacy_sample.ppt", "[Same cell as above: R3]", "2. List item5"],
  ["public/gold.xlsx", "https://www.npmjs.com/package/exceljs"],
  ["public/SPARSE-2024-INV-1234_borderless_table.pdf", "|  | B-07 |  | 289 | -23 |  |"],
  ["public/pdf_image_middle.pdf", "introductory text.\n[Picture]\nSection 2"],
  ["public/footnote-hyperlink.docx", "[Example](http://www.example.com)"],
  ["public/cht-replace-data.pptx", "| Series 2 | 8.1 | 2.3 | 10.0 |"],
])("the sample %s reads rightly", async ([name, ...passages], context) => {
  if (/\.(xls|ppt)$/.test(name)) needs(context, "libreoffice");
  const text = await read(name, readFileSync(join(samplesFolder(context, "office-samples"), name)), folder);
  for (const passage of passages) expect(text).toContain(passage);
});

test("a scan is shown to the model, and recognised for one that cannot see it", async (context) => {
  needs(context, "tesseract");
  const samples = samplesFolder(context, "office-samples");
  const tools = {
    board: { limits: { file_bytes: 2 ** 20 } },
    task: { chatId: null },
    workspace: { existingFile: (name) => join(samples, name) },
  };
  expect(await fileTools.read_file.run({ path: "scan-with-stamp.pdf" }, tools)).toMatchObject({
    text: expect.stringContaining("ocr: true"),
    picture: { mediaType: expect.stringMatching(/^image/) },
  });
  expect(await fileTools.read_file.run({ path: "scan-with-stamp.pdf", ocr: true }, tools)).toMatch(
    /Recognised by OCR.*19500/s,
  );
});

const run = (look: string, text: string) => `<r><rPr>${look}</rPr><t>${text}</t></r>`;
const mark = (type: string) => `<r><fldChar fldCharType="${type}"/></r>`;
const field = (code: string, result: string) =>
  `${mark("begin")}<r><instrText>${code}</instrText></r>${mark("separate")}${run("", result)}${mark("end")}`;

test.for([
  [run("<strike/>", "8") + run("<dstrike/>", "0") + run('<strike val="0"/>', "65"), "~~80~~65"],
  [run("", "报价") + run("<vanish/>", "底价50"), "报价[Hidden: 底价50]"],
  [run('<rStyle val="up"/>', "5"), "<sup>5</sup>"],
  [run('<rFonts ascii="Wingdings 2"/>', "R"), "☑"],
  [field("eq \\o\\ac(□,√)", ""), "☑"],
  [field('HYPERLINK "https://example.com/a"', "官网"), "[官网](https://example.com/a)"],
  [field('HYPERLINK \\l "_Toc1"', "总则"), "总则"],
  [`<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>${run("", "同意")}</sdtContent></sdt>`, "[Not filled in: 同意]"],
])("Word's runs %# read as they look", async ([runs, text]) => {
  const style = '<style styleId="up"><rPr><vertAlign val="superscript"/></rPr></style>';
  expect(await read("a.docx", wordFile(`<p>${runs}</p>`, style), folder)).toBe(text);
});

const piece = (text: string, left: number, y: number, size = 10) => ({ text, left, right: left + 20, y, size });

test("a PDF's wrapped cell stays in its row, and a table keeps its columns on the next page", () => {
  const heading = [piece("摘要", 0, 0), piece("收入", 100, 0), piece("支出", 200, 0)];
  const first = layOut([...heading, piece("往来", 0, 20), piece("款项", 0, 32), piece("50", 100, 20)]);
  expect(first.text).toContain("| 往来<br>款项 | 50 |  |");
  expect(layOut([piece("退款", 0, 0), piece("70", 200, 0)], first.columns).text).toContain("| 退款 |  | 70 |");
  expect(layOut([piece("10", 0, 0), piece("5", 20, -4, 6)]).text).toBe("10<sup>5</sup>");
});

test("a zip's files are listed and read under their GBK names, also in a zip inside it", async () => {
  const packed = zip({ "AAAA/BBBB.txt": "29" }, 0).toString("latin1");
  const bytes = Buffer.from(packed.replaceAll("AAAA/BBBB", "\xd7\xca\xc1\xcf/\xb1\xa8\xbc\xdb"), "latin1");
  expect(await read("a.zip", bytes, folder)).toContain("- a.zip/资料/报价.txt");
  expect(unpack("b.zip", zip({ "a.zip": bytes }), "a.zip/资料/报价.txt").toString()).toBe("29");
  expect(() => unpack("a.zip", bytes, "别的.txt")).toThrow(/holds no 别的/);
});

function lockedZip() {
  const bytes = zip({ "a.txt": "29" });
  bytes[bytes.lastIndexOf("PK\x01\x02") + 8] = 1;
  return bytes;
}

test("a file in a zip is refused past the unpacking limit", () => {
  expect(() => unpack("a.zip", inflating("docx", 151), "word/document.xml")).toThrow(/limit is 150 MB/);
});

test.for([
  ["a.zip", lockedZip(), "password"],
  ["a.docx", wordFile("").subarray(0, 200), "damaged"],
  ["a.xlsx", Buffer.from("ff80ff81", "hex"), "protected"],
  ["a.ofd", zip({ "OFD.xml": "" }), "format"],
  ["a.pdf", pdfFile(["合计"]), undefined],
] as const)("opening %s shows what is wrong with it", async ([name, bytes, why]) => {
  expect((await problemOf(name, bytes, folder))?.why).toBe(why);
});

test("RTF is read, and so is the PDF made of it, with its struck and raised text", async (context) => {
  needs(context, "libreoffice");
  const rtf = Buffer.from(`{\\rtf1\\ansi\\ansicpg936 \\'bc\\'db {\\strike 80}65 and 10{\\super 5}}`, "latin1");
  for (const bytes of [rtf, await convertOffice(rtf, { from: "rtf", to: "pdf" }, folder)])
    expect(await read("a", bytes, folder)).toContain("价 ~~80~~65 and 10<sup>5</sup>");
});

test("a PDF's link keeps its address", async () => {
  const link = "/Annots[<</Subtype/Link/Rect[74 695 98 712]/A<</S/URI/URI(https://example.com/)>>>>]/MediaBox";
  const bytes = Buffer.from(pdfFile(["详见官网"]).toString().replace("/MediaBox", link));
  expect(await read("a.pdf", bytes, folder)).toContain("详见[官网](https://example.com/)");
});

test.for([
  [["", ""], true, "scan"],
  [["", "合计"], true, undefined],
  [["", ""], false, undefined],
] as const)(
  "a PDF is a problem only if it is all scans and nothing reads them: %j %s",
  async ([pages, cannot, why]) => {
    expect((await checkReadable("a.pdf", pdfFile([...pages]), folder, async () => cannot))?.why).toBe(why);
  },
);
