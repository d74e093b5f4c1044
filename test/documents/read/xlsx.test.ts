import { expect, test } from "vitest";
import { readDocument } from "../../../src/documents/read/index.ts";
import { links, zip } from "./samples.ts";

/** A cell's style is its place in `formats`, each a built-in number or a pattern. */
function workbook(sheet: string, formats: (number | string)[] = [], properties = ""): Buffer {
  const custom = formats.map((code, at) => `<numFmt numFmtId="${200 + at}" formatCode='${code}'/>`);
  const styles = formats.map((code, at) => `<xf numFmtId="${typeof code === "number" ? code : 200 + at}"/>`);
  return zip({
    "_rels/.rels": links(["officeDocument", "xl/workbook.xml"]),
    "xl/workbook.xml": `<workbook><workbookPr ${properties}/><sheets><sheet name="销售" r:id="/xl/b.xml"/>
      <sheet name="底稿" state="hidden" r:id="a.xml"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": links(
      ["worksheet", "a.xml"],
      ["worksheet", "/xl/b.xml"],
      ["styles", "styles.xml"],
      ["sharedStrings", "strings.xml"],
    ),
    "xl/a.xml": "<worksheet/>",
    "xl/b.xml": `<worksheet>${sheet}</worksheet>`,
    "xl/strings.xml": "<sst><si><r><t>华</t></r><r><t>东</t></r><rPh><t>huadong</t></rPh></si></sst>",
    "xl/styles.xml": `<styleSheet><numFmts>${custom.join("")}</numFmts><cellXfs>${styles.join("")}</cellXfs></styleSheet>`,
  });
}

test("every sheet is named, and cells keep their addresses", async () => {
  const bytes = workbook(`<cols><col min="28" max="28" hidden="1"/></cols><sheetData>
    <row r="2"><c r="B2" t="s"><v>0</v></c><c r="AB2"><f>1+2</f><v>3</v></c></row>
    <row r="9" hidden="1"><c r="B9" t="e"><v>#DIV/0!</v></c><c r="AB9"><f>AB2*2</f></c></row>
    </sheetData><mergeCells><mergeCell ref="B2:C2"/></mergeCells>`);
  expect((await readDocument("a.xlsx", bytes)).split(/\n+/)).toEqual([
    "## Sheet: 销售",
    "| Row | B | AB (hidden) |",
    "| --- | --- | --- |",
    "| 2 | 华东 | 3 |",
    "| 9 (hidden) | #DIV/0! | =AB2*2 [not calculated] |",
    "[Formulas: AB2 =1+2; AB9 =AB2*2]",
    "[Merged, with the value in the first cell: B2:C2]",
    "## Sheet: 底稿 (hidden)",
    "[No cells.]",
  ]);
});

test("a formula that was filled down is shown once, whether or not its cells share it", async () => {
  const formulas = [
    ['<f t="shared" si="0" ref="B1:C2">A1*$A$9</f>', '<f t="shared" si="0"/>'],
    ['<f t="shared" si="0"/>', '<f t="shared" si="0"/>'],
    ["<f>A3*$A$9</f>", "<f>SUM(C1:C2)</f>"],
  ];
  const rows = formulas.map((row) => `<row><c/>${row.map((each) => `<c>${each}<v>1</v></c>`).join("")}</row>`);
  expect(await readDocument("a.xlsx", workbook(`<sheetData>${rows.join("")}</sheetData>`))).toContain(
    "[Formulas: B1 =A1*$A$9, filled down to B3; C1 =B1*$A$9, filled down to C2; C3 =SUM(C1:C2)]",
  );
});

test("numbers appear as their formats show them", async () => {
  const cases: [format: number | string, stored: string, shown: string][] = [
    [0, "0.30000000000000004", "0.3"],
    [0, "13800138000", "13800138000"],
    [10, "0.125", "12.50%"],
    [14, "45356", "2024-03-05"],
    [31, "45356", "2024年3月5日"],
    [58, "45356", "3月5日"],
    [46, "1.5", "36:00:00"],
    ["dd/mm/yy", "45356", "2024-03-05"],
    ["yyyy年m月d日", "45356", "2024年3月5日"],
    ["[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "45356", "2024-03-05"],
    ['"¥"#,##0.00_);[Red]\\("¥"#,##0.00\\)', "-1234.5", "(¥1,234.50)"],
    ['0\\.0,"万"', "123456", "12.3万"],
    ["000000", "1", "000001"],
    [";;;", "7", "7"],
    ['[DBNum2][$-804]General"元"', "15", "15元"],
  ];
  const rows = cases.map(([, stored], at) => `<row><c s="${at}"><v>${stored}</v></c></row>`);
  const formats = cases.map(([format]) => format);
  const text = await readDocument("a.xlsx", workbook(rows.join(""), formats));
  expect(text.match(/(?<=^\| \d+ \| ).*(?= \|$)/gm)).toEqual(cases.map(([, , shown]) => shown));
});

test("a workbook that counts from 1904 shifts its dates but not its durations", async () => {
  const bytes = workbook('<row><c><v>43894</v></c><c s="1"><v>1.5</v></c></row>', [14, "[Red][h]:mm"], 'date1904="1"');
  expect(await readDocument("a.xlsx", bytes)).toContain("| 2024-03-05 | 36:00 |");
});
