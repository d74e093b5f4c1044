import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as docx from "docx";
import { unzipSync } from "fflate";
import mammoth from "mammoth";
import { expect, test } from "vitest";
import { makeDocx } from "../../../src/documents/make/docx/docx.ts";
import { samplesFolder } from "../../support/needs.ts";
import { CONTROL_CHARACTERS, captures, folder, partsOf, solid } from "./support.ts";

async function html(markdown: string): Promise<string> {
  return (await mammoth.convertToHtml({ buffer: (await makeDocx(markdown, folder())).bytes })).value;
}

test.each([
  ["**结论：**可行", "<p><strong>结论：</strong>可行</p>"],
  ["称为**“轻店”**的模式", "<p>称为<strong>“轻店”</strong>的模式</p>"],
  ["***both*** **a *b***", "<p><strong><em>both</em></strong> <strong>a <em>b</em></strong></p>"],
  ["3~5天，7~9天，~~旧~~ 2*3*4", "<p>3~5天，7~9天，<s>旧</s> 2*3*4</p>"],
  [
    "List<String> &amp; `&amp; **x**`<br>m<sup>2</sup>",
    "<p>List&lt;String&gt; &amp; &amp;amp; **x**<br />m<sup>2</sup></p>",
  ],
  ["见https://example.com/a，然后", '<p>见<a href="https://example.com/a">https://example.com/a</a>，然后</p>'],
  ["[本地](file:///a.txt)", "<p>本地</p>"],
  ["```markdown\n# 一\n### 三\n```", "<h1>一</h1><h3>三</h3>"],
  ["1. 甲\n   - 乙\n2. 丙", "<ol><li>甲<ul><li>乙</li></ul></li><li>丙</li></ol>"],
  ["<div>\n<b>粗</b>细\n</div>", "<p><strong>粗</strong>细<br /></p>"],
])("writes %j as it was meant", async (markdown, expected) => {
  expect(await html(markdown)).toBe(expected);
});

test("each list counts by itself, from its own first number", async () => {
  const parts = await partsOf((await makeDocx("1. a\n2. b\n\n文字\n\n7. c", folder())).bytes);
  const [a, b, c] = captures(parts["word/document.xml"], /<w:numId w:val="(\d+)"/g);
  expect([a === b, a === c]).toEqual([true, false]);
  expect(parts["word/numbering.xml"]).toMatch(
    new RegExp(`<w:num w:numId="${c}">(?:(?!</w:num>).)*startOverride w:val="7"`),
  );
});

test("a table repeats its header, fills the page's width and gives it to the long column", async () => {
  const { bytes } = await makeDocx(`|城市|金额|说明|\n|-|-|-|\n|上海|1,200|${"很长的说明".repeat(20)}|`, folder());
  const xml = (await partsOf(bytes))["word/document.xml"];
  const [city = 0, amount = 0, note = 0] = captures(xml, /<w:gridCol w:w="(\d+)"/g).map(Number);
  expect(city + amount + note).toBeCloseTo(9026, -1);
  expect(note).toBeGreaterThan(city * 5);
  expect(captures(xml, /<w:tblHeader\/>/g)).toHaveLength(1);
  expect(captures(xml, /<w:jc w:val="(\w+)"/g).slice(3)).toEqual(["left", "right", "left"]);
});

test("a picture fits the page, keeps its shape and gets its caption", async () => {
  const files = folder({ "a.png": await solid(2000, 500).png().toBuffer() });
  const parts = await partsOf((await makeDocx("见下图：\n![图 1](a.png)", files)).bytes);
  const [, cx, cy] = /<wp:extent cx="(\d+)" cy="(\d+)"/.exec(parts["word/document.xml"] ?? "") ?? [];
  expect(Number(cx) / 635).toBeCloseTo(9026, 0);
  expect(Number(cx) / Number(cy)).toBeCloseTo(4);
  expect(parts["word/document.xml"]).toMatch(/"Caption".*图 1/);
  expect(parts["word/styles.xml"]).toMatch(/styleId="Figure"(?:(?!<\/w:style>).)*lineRule="auto"/);
});

test("footnotes are real, and a loose end is a warning", async () => {
  const { bytes, warnings } = await makeDocx("增长[^a]，下降[^b]\n\n[^a]: 统计局\n[^c]: 未引用", folder());
  expect((await partsOf(bytes))["word/footnotes.xml"]).toContain("统计局");
  expect(warnings).toEqual([
    expect.stringContaining("[^b] has no text"),
    expect.stringContaining("[^c] is never cited"),
  ]);
});

test("pages are A4 and numbered, with a Chinese font and language", async () => {
  const parts = await partsOf((await makeDocx("你好", folder())).bytes);
  expect(parts["word/document.xml"]).toContain('w:w="11906" w:h="16838"');
  expect(parts["word/footer1.xml"]).toContain(">PAGE<");
  expect(parts["word/styles.xml"]).toMatch(/w:eastAsia="Microsoft YaHei".*w:eastAsia="zh-CN"/);
});

test("control characters never reach the file", async () => {
  const bad = `a${CONTROL_CHARACTERS}b`;
  const { bytes } = await makeDocx(`# ${bad}&#1;\n\n[${bad}](https://example.com/?${bad}&c)\n\n    ${bad}`, folder());
  expect(captures((await partsOf(bytes))["word/document.xml"], /<w:t [^>]*>([^<]*)/g)).toEqual(["ab", "ab", "ab"]);
});

test.each([
  [" \n", /empty/],
  ["![](gone.png)", /"gone.png" cannot be used: There is no file/],
  ["![](https://example.com/a.png)", /URLs are not fetched/],
])("refuses %j", async (markdown, error) => {
  await expect(makeDocx(markdown, folder())).rejects.toThrow(error);
});

test("every list of a long quiz gets its own number, and text that looks like a list's id stays text", async () => {
  const parts = await partsOf((await makeDocx(`{list0-0}\n\n${"题\n\n1. 甲\n\n".repeat(50)}`, folder())).bytes);
  const ids = captures(parts["word/document.xml"], /<w:numId w:val="(\d+)"/g);
  expect(new Set(ids).size).toBe(50);
  for (const id of ids) expect(parts["word/numbering.xml"]).toContain(`<w:num w:numId="${id}">`);
  expect(parts["word/document.xml"]).toContain("{list0-0}");
});

test("a document past the limit is refused before it is made", async () => {
  const table = `|a|b|\n|-|-|\n${"|1|2|\n".repeat(25_000)}`;
  await expect(makeDocx(table, folder())).rejects.toThrow("50000 paragraphs and table cells");
});

test.each([
  ["![](a.png){width=50%}", 4513],
  ["![](a.png){ width=6cm }", 3402],
  ["![](a.png){height=2cm}", 4535],
  ['<img src="a.png" width="300">', 4500],
  ["![](a.png){width=90cm}", 9026],
])("%s is %i twips wide", async (markdown, twips) => {
  const files = folder({ "a.png": await solid(2000, 500).png().toBuffer() });
  const xml = (await partsOf((await makeDocx(markdown, files)).bytes))["word/document.xml"];
  expect(Number(captures(xml, /<wp:extent cx="(\d+)"/g)[0]) / 635).toBeCloseTo(twips, -1);
  expect(xml).not.toContain("<w:t ");
});

const chapters = (words: number) =>
  `# 报告\n\n${[..."甲乙丙丁戊"].map((name) => `## ${name}\n\n${"文".repeat(words)}`).join("\n\n")}`;

test.each([
  ["a long document", chapters(800), 5],
  ["a short one", chapters(50), 0],
  ["a short one that asks", `[TOC]\n\n${chapters(50)}`, 5],
  ["a long one that declines", `<!-- no toc -->\n\n${chapters(800)}`, 0],
])("the contents of %s lead to its headings", async (_, markdown, count) => {
  const xml = (await partsOf((await makeDocx(markdown, folder())).bytes))["word/document.xml"];
  const anchors = captures(xml, /w:anchor="(\w+)"/g);
  expect(anchors).toHaveLength(count);
  expect(captures(xml, /w:name="(_Toc\d+)"/g)).toEqual(expect.arrayContaining(anchors));
  expect(xml).not.toMatch(/\[TOC\]|no toc/);
});

const on = (template: Buffer) => ({ colours: ["AA0000"], fonts: {}, docx: template });

test("a template gives its header, footer and logo unchanged", async (context) => {
  const template = readFileSync(join(samplesFolder(context, "office-samples"), "contract.docx"));
  const { bytes, warnings } = await makeDocx(chapters(5), folder(), on(template));
  const [before, after] = [unzipSync(template), unzipSync(bytes)];
  const kept = Object.keys(before).filter((path) => /header|footer|media/.test(path));
  expect(kept.length).toBeGreaterThan(2);
  for (const path of kept) expect(after[path]).toEqual(before[path]);
  expect(JSON.stringify(await partsOf(bytes))).not.toMatch(/甲方|AA0000/);
  expect(warnings.join()).toContain("SL-2026-118");
});

test("contents on a template that prints no page numbers come with a warning", async () => {
  const warned = async (children: string[]) => {
    const footer = new docx.Footer({ children: [new docx.Paragraph({ children: [new docx.TextRun({ children })] })] });
    const template = new docx.Document({ sections: [{ footers: { default: footer }, children: [] }] });
    const { warnings } = await makeDocx(`[TOC]\n\n${chapters(5)}`, folder(), on(await docx.Packer.toBuffer(template)));
    return warnings.join().includes("no page numbers");
  };
  expect([await warned(["Page"]), await warned([docx.PageNumber.CURRENT])]).toEqual([true, false]);
});

test("nothing of a template's old text travels with a new document, but its look does", async () => {
  const old = () => [new docx.Paragraph("机密")];
  const prose = new docx.TextRun({ text: "机密正文".repeat(20), font: "仿宋", size: 32 });
  const template = await docx.Packer.toBuffer(
    new docx.Document({
      title: "机密",
      creator: "机密",
      footnotes: { 1: { children: old() } },
      comments: { children: [{ id: 0, author: "机密", children: old() }] },
      features: { trackRevisions: true },
      sections: [{ children: [new docx.Paragraph({ children: [prose, new docx.FootnoteReferenceRun(1)] })] }],
    }),
  );
  const parts = await partsOf((await makeDocx("新文[^1]\n\n- 一\n\n[^1]: 新注", folder(), on(template))).bytes);
  expect(JSON.stringify(parts)).not.toMatch(/机密|trackRevisions/);
  expect(parts["word/document.xml"]).toMatch(/仿宋.*<w:sz w:val="32".*新文/);
  expect(parts["word/footnotes.xml"]).toContain("新注");
});
