import * as docx from "docx";
import { expect, test } from "vitest";
import { readDocument } from "../../../src/documents/read/index.ts";
import { wordFile } from "./samples.ts";

async function read(children: docx.FileChild[], options: Partial<docx.IPropertiesOptions> = {}): Promise<string> {
  const document = new docx.Document({ ...options, sections: [{ children }] });
  return readDocument("合同.docx", await docx.Packer.toBuffer(document));
}

test("headings, bullets and tables become Markdown, and a merged cell keeps the columns in line", async () => {
  const cell = (text: string, columnSpan = 1): docx.TableCell =>
    new docx.TableCell({ columnSpan, children: [new docx.Paragraph(text)] });
  const rows = [
    [cell("名称"), cell("A|B"), cell("价格")],
    [cell("合计", 2), cell("29")],
  ];
  const text = await read([
    new docx.Paragraph({ text: "报价", heading: "Heading2" }),
    new docx.Paragraph({ text: "含税", bullet: { level: 1 } }),
    new docx.Table({ rows: rows.map((children) => new docx.TableRow({ children })) }),
  ]);
  expect(text).toBe(
    "## 报价\n\n  - 含税\n\n| 名称 | A\\|B | 价格 |\n| --- | --- | --- |\n| 合计 | [Same cell as left] | 29 |",
  );
});

test("clauses carry the numbers that Word shows", async () => {
  const levels = [
    { level: 0, format: "chineseCounting", text: "第%1条", start: 10 },
    { level: 1, format: "lowerRoman", text: "(%2)" },
  ] as const;
  const clauses = [0, 1, 1, 0, 1].map(
    (level) => new docx.Paragraph({ text: "款", numbering: { reference: "clauses", level } }),
  );
  const text = await read(clauses, { numbering: { config: [{ reference: "clauses", levels }] } });
  expect(text.split("\n\n")).toEqual(["第十条 款", "  (i) 款", "  (ii) 款", "第十一条 款", "  (i) 款"]);
});

test("tracked changes, comments and footnotes are shown where they apply", async () => {
  const by = { author: "法务", date: "2026-01-01T00:00:00Z" };
  const children = [
    new docx.DeletedTextRun({ ...by, id: 1, text: "30" }),
    new docx.InsertedTextRun({ ...by, id: 2, text: "60" }),
    new docx.TextRun("天"),
    new docx.TextRun({ children: [new docx.CommentReference(0)] }),
    new docx.FootnoteReferenceRun(1),
  ];
  const text = await read([new docx.Paragraph({ children })], {
    comments: { children: [{ id: 0, author: "法务", children: [new docx.Paragraph("太长")] }] },
    footnotes: { 1: { children: [new docx.Paragraph("自然日")] } },
  });
  expect(text.split("\n\n")).toEqual([
    expect.stringContaining("has tracked changes"),
    "{--30--}{++60++}天[Comment by 法务: 太长][^footnote-1]",
    "[^footnote-1]: 自然日",
  ]);
});

test("Chinese Word's headings, tick boxes and text boxes are each read once", async () => {
  const box = "<w:txbxContent><w:p><w:r><w:t>附注</w:t></w:r></w:p></w:txbxContent>";
  const bytes = wordFile(
    `<w:p><w:pPr><w:pStyle w:val="1"/></w:pPr><w:r><w:t>总则</w:t></w:r></w:p>
    <w:p><w:r><w:sym w:font="Wingdings 2" w:char="0052"/><w:t>同意</w:t></w:r></w:p>
    <w:p><w:r><mc:AlternateContent><mc:Choice><w:drawing>${box}</w:drawing></mc:Choice>
    <mc:Fallback><w:pict>${box}</w:pict></mc:Fallback></mc:AlternateContent></w:r></w:p>`,
    '<w:style w:styleId="1"><w:name w:val="heading 1"/></w:style>',
  );
  expect(await readDocument("a.docx", bytes)).toBe("# 总则\n\n☑同意\n\n附注");
});
