import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { defuseCsv } from "../../../src/documents/data/csv.ts";
import { MAX_ROWS } from "../../../src/documents/data/grid.ts";
import { parseDate, parseNumber } from "../../../src/documents/data/spellings.ts";
import { read } from "../../../src/documents/read/read.job.ts";
import { needs, samplesFolder } from "../../support/needs.ts";
import { tempFolder } from "../../support/temp.ts";
import { zip } from "../read/samples.ts";
import { ask, merges, STYLE, workbook } from "./tables.ts";

const CLEAN = "日期,产品,金额\n2026-03-05,龙井,1200.10\n2026-03-15,乌龙,0.20\n2026-04-01,龙井,-300.00\n";
const SUMS = "SELECT 产品, sum(金额)::DOUBLE, min(日期), count(*) FROM t GROUP BY 1 ORDER BY 2 DESC";
const dated = (...dates: string[]) => CLEAN.replace(/2026-\d\d-\d\d/g, () => dates.shift() ?? "");
const priced = (...amounts: string[]) => CLEAN.replace(/-?\d+\.\d\d/g, () => `"${amounts.shift()}"`);

test.for<[string, string | Buffer, string?]>([
  ["clean", CLEAN],
  ["tabs and CR", CLEAN.replaceAll(",", "\t").replaceAll("\n", "\r")],
  ["bars, and a separator at the end of each row", CLEAN.replaceAll(",", "|").replace(/(?<=\d)\n/g, "|\r\n")],
  [
    "semicolons and decimal commas",
    CLEAN.replaceAll(",", ";").replaceAll(".", ",").replace("1200", "1.200"),
    '"1.200,10" as 1200.10',
  ],
  ["GBK", iconv.encode(CLEAN, "gbk")],
  ["UTF-16", iconv.encode(CLEAN, "utf-16le", { addBOM: true })],
  ["spaces round the cells", CLEAN.replaceAll(",", " , ")],
  ["a title", `三月销售, 华东\n单位：元,,制表：李\n\n${CLEAN}`, 'above the header: row 1 "三月销售 | 华东"'],
  ["empty rows", CLEAN.replace("1200.10\n", "1200.10\n\n,,\n"), "Skipped 2 empty rows"],
  ["a total and a signature", `${CLEAN}合  计,,900.30\n\n制表人：李,,\n`, 'as totals: row 5 "合 计 | 900.30"'],
  ["a total with no label", `${CLEAN},,900.30\n`, "as totals: row 5"],
  ["a wrong total", `${CLEAN}Total,,1000\n`, "says 1000, but the rows add up to 900.30"],
  [
    "a subtotal and the header again",
    CLEAN.replace("0.20\n", "0.20\n三月小计,,1200.30\n日期,产品,金额\n"),
    "repeats of the header: row 5",
  ],
  [
    "a payment app's long preamble and footer",
    `账单\n${"昵称：李\n".repeat(16)}----\n${CLEAN}------\n共3笔记录\n导出时间:今天\n`,
  ],
  [
    "a web page",
    `<html><table><tr><th colspan=3>销售<tr><th>日期<th>产品<th>金额<tr><td>2026-03-05<td rowspan=2>龙井<td>1,200.10
      <tr><td>2026-04-01<td>-300<tr><td>2026-03-15<td><b>乌龙</b>&nbsp;<td>0.2</table>`,
  ],
  ["currency signs", priced("¥1,200.10", "0.2元", "(300)"), '"¥1,200.10" as 1200.10'],
  ["万 and full-width digits", priced("0.12001万", "０．２", "−300")],
  ["Chinese dates", dated("2026年3月5日", "2026.3.15", "20260401")],
  ["dates that lost their format", dated("46086", "46096", "46113"), '"46086" as 2026-03-05'],
  ["days first", dated("05/03/2026", "15/03/2026", "01/04/2026"), '"05/03/2026" as 2026-03-05'],
  ["months first", dated("3/5/2026", "3/15/2026", "1-Apr-26")],
  [
    "a workbook with a merged title",
    workbook(
      [
        ["销售"],
        ["日期", "产品", "金额"],
        [[46086, STYLE.date], "龙井", 1200.1],
        ["2026/3/15", "乌龙", 0.19999999999999998],
        [[46113, STYLE.date], "龙井", "-300"],
        ["合计", null, 900.3],
      ],
      merges("A1:C1", "A6:B6"),
    ),
    "as totals: row 6",
  ],
])("the same sums from %s", async ([, content, said = ""]) => {
  const { result, text } = await ask({ "t.csv": content }, SUMS);
  expect(result?.rows).toEqual([
    ["龙井", 900.1, "2026-03-05", "2"],
    ["乌龙", 0.2, "2026-03-15", "1"],
  ]);
  expect(text).toContain(said);
  expect(text.includes("WARNING")).toBe(said.includes("add up"));
});

test.for<[string, string | Buffer, unknown[][], string?]>([
  [
    "ids stay whole",
    "a,b,手机\n007,110101199003071234,13800138000\n12,1,2",
    [
      ["a", "b", "手机"],
      ["007", "110101199003071234", "13800138000"],
      ["12", "1", "2"],
    ],
  ],
  [
    "percentages are ratios",
    "a,率\nx,12%\ny,0.5%",
    [
      ["a", "率"],
      ["x", "0.120"],
      ["y", "0.005"],
    ],
  ],
  [
    "a header of two rows",
    "产品,上半年,,下半年,\n,量,额,量,额\nx,1,2,3,4",
    [
      ["产品", "上半年_量", "上半年_额", "下半年_量", "下半年_额"],
      ["x", "1", "2", "3", "4"],
    ],
  ],
  [
    "a header of years",
    "产品,2025,2026\nx,1,2",
    [
      ["产品", "2025", "2026"],
      ["x", "1", "2"],
    ],
  ],
  [
    "only words",
    "姓名,部门\n李,销售\n王,财务",
    [
      ["姓名", "部门"],
      ["李", "销售"],
      ["王", "财务"],
    ],
  ],
  ["one column", "额\n1\n\n2", [["额"], ["1"], ["2"]]],
  [
    "a customer called Total",
    "客户,城市,额\nTotal,Paris,5\nx,y,6",
    [
      ["客户", "城市", "额"],
      ["Total", "Paris", "5"],
      ["x", "y", "6"],
    ],
  ],
  [
    "a line break in a cell",
    'a,b\n"x\n\ny",1\n\n5" screen,2',
    [
      ["a", "b"],
      ["x\n\ny", "1"],
      ['5" screen', "2"],
    ],
  ],
  [
    "no header",
    "x,1\ny,2",
    [
      ["A", "B"],
      ["x", "1"],
      ["y", "2"],
    ],
    "WARNING: No header",
  ],
  [
    "dates that read two ways",
    "a,b\n01/02/2026,1",
    [
      ["a", "b"],
      ["01/02/2026", "1"],
    ],
    '"01/02/2026" (row 2) may be 2026-02-01 or 2026-01-02',
  ],
  [
    "numbers that read two ways",
    "a;b\nx;1.234",
    [
      ["a", "b"],
      ["x", "1.234"],
    ],
    '"1.234" (row 2) may be 1.234 or 1234',
  ],
  [
    "a row of units",
    "a,额,量\n,（元）,-\nx,1,2",
    [
      ["a", "额_（元）", "量"],
      ["x", "1", "2"],
    ],
  ],
  [
    "a short year",
    "a,b\n3/5/26,1",
    [
      ["a", "b"],
      ["3/5/26", "1"],
    ],
    "no year of four digits",
  ],
  [
    "a sheet's own number beside text with decimal commas",
    workbook([
      ["a", "b", "c"],
      [1.234, "1.234", "0,5"],
    ]),
    [
      ["a", "b", "c"],
      ["1.2340", "1.234", "0.5"],
    ],
    "b is ambiguous",
  ],
  [
    "a last row that may be a total",
    "a,b\nx,1\ny,2\n总和,3",
    [
      ["a", "b"],
      ["x", "1"],
      ["y", "2"],
      ["总和", "3"],
    ],
    "equals the sum of the others",
  ],
  [
    "two currencies",
    "a,b\nx,¥1\ny,$1",
    [
      ["a", "b"],
      ["x", "¥1"],
      ["y", "$1"],
    ],
    "mixes ¥ and $",
  ],
  [
    "a word among amounts",
    "a,b\nw,1\nx,约5\ny,2\nz,-",
    [
      ["a", "b", "b_text"],
      ["w", "1", "1"],
      ["x", null, "约5"],
      ["y", "2", "2"],
      ["z", null, "-"],
    ],
    'in no sum: "约5" (row 3)',
  ],
  [
    "every column under a merged heading",
    workbook(
      [
        ["甲", null, "乙", null],
        ["a", "b", "c", "d"],
        [1, 2, 3, 4],
      ],
      merges("A1:B1", "C1:D1"),
    ),
    [
      ["甲_a", "甲_b", "乙_c", "乙_d"],
      ["1", "2", "3", "4"],
    ],
  ],
  [
    "merged cells",
    workbook(
      [
        ["区", "收入", null],
        [null, "量", "额"],
        ["东", 1, 50],
        [null, 2, null],
      ],
      merges("A1:A2", "B1:C1", "A3:A4", "C3:C4"),
    ),
    [
      ["区", "收入_量", "收入_额"],
      ["东", "1", "50"],
      ["东", "2", null],
    ],
    "in the first of them only: C3",
  ],
  [
    "formats, and struck and hidden rows",
    workbook(
      [
        ["a", "b"],
        [
          [7, STYLE.padded],
          [0.125, STYLE.percent],
        ],
        [
          ["x", STYLE.struck],
          [1, STYLE.struck],
        ],
      ],
      "",
      [2],
    ),
    [
      ["a", "b", "_struck", "_hidden"],
      ["00007", "0.125", false, true],
      ["x", "1.000", true, false],
    ],
    "WHERE NOT _struck",
  ],
])("%s", async ([, content, expected, said = ""]) => {
  const { result, text } = await ask({ "t.csv": content }, "FROM t");
  expect([result?.columns.map(({ name }) => name), ...(result?.rows ?? [])]).toEqual(expected);
  expect(text).toContain(said);
});

test("what is no number or date is not taken for one", () => {
  expect(["1,2,3", "1.2.3", "3-5", "(5", "约5", "5kg", ".", "12,34.5"].filter(parseNumber)).toEqual([]);
  expect(["2026-02-30", "13/13/2026", "26/3/5", "2026-03-05 25:00", "3月5日"].filter(parseDate)).toEqual([]);
  expect(parseDate("2026/3/5 下午 2:05")?.readings[0]).toBe("2026-03-05 14:05:00");
});

test("money sums exactly, across a join of a range and a file", async () => {
  const files = {
    "t.csv": `k,v\n${"a,0.1\n".repeat(1000)}`,
    "u.xlsx#明细!B2:C3": workbook([
      ["x", "y", "z"],
      [1, "k", "名"],
      [2, "a", "甲"],
      [3, "a", "乙"],
    ]),
  };
  expect((await ask(files, "SELECT 名, sum(v) FROM t JOIN u USING (k) GROUP BY 1")).result?.rows).toEqual([
    ["甲", "100.0"],
  ]);
});

test("a table inside a zip is read in place", async () => {
  expect(
    (await ask({ "t.zip/三月/a.csv": zip({ "三月/a.csv": CLEAN }) }, "SELECT sum(金额) FROM t")).result?.rows,
  ).toEqual([["900.30"]]);
});

test("with no SQL, a table is described with its oddities", async () => {
  const { text } = await ask({ "t.csv": `${CLEAN}2026-04-01,龙井,-300.00\n` });
  for (const part of [
    "4 rows",
    "| 金额 | DECIMAL(18,2) | 0 | 3 | -300.00 to 1200.10, sum 600.30 |",
    "龙井 (3)",
    "and are counted: 1.",
  ])
    expect(text).toContain(part);
});

test("SQL can open no file, and cannot change that", async () => {
  const folder = tempFolder();
  writeFileSync(join(folder, "other.csv"), "a\n1");
  for (const sql of [
    `FROM '${folder}/other.csv'`,
    `COPY t TO '${folder}/out.csv'`,
    `ATTACH '${folder}/out.db'`,
    `FROM glob('${folder}/*')`,
    "SET enable_external_access = true",
  ])
    await expect(ask({ "t.csv": CLEAN }, sql, folder)).rejects.toThrow(/disabled|locked/);
  expect(readdirSync(folder).filter((name) => name.startsWith("out"))).toEqual([]);
});

test("a file is loaded once, and again when it changes", async () => {
  const folder = tempFolder();
  const first = await ask({ "t.csv": `标题\n${CLEAN}` }, SUMS, folder);
  rmSync(join(folder, "grid.csv"));
  expect(await ask({ "t.csv": `标题\n${CLEAN}` }, SUMS, folder)).toEqual(first);
  expect(existsSync(join(folder, "grid.csv"))).toBe(false);
  expect((await ask({ "t.csv": CLEAN.replace("0.20", "5") }, SUMS, folder)).text).toContain("| 乌龙 | 5 |");
});

test.for<[string, string | Buffer, RegExp]>([
  ["t.csv", "a,b\nx,1\ny,1,200.00\nz,3", /row 3 .* more cells than the header/],
  ["t.csv", 'a,b\n"x,1\ny,2', /quotation mark is not closed/],
  ["t.csv", "", /is empty/],
  ["t.csv", "1\n".repeat(MAX_ROWS + 2), /more than 1000000 rows/],
  ["t.xlsx#汇总", workbook([["a"]]), /no sheet 汇总. Its sheets: 明细/],
])("%s is refused with the cause (%#)", async ([name, content, cause]) => {
  await expect(ask({ [name]: content }, "FROM t")).rejects.toThrow(cause);
});

test("an .xls file is read through LibreOffice", async (context) => {
  needs(context, "libreoffice");
  const bytes = readFileSync(join(samplesFolder(context, "office-samples"), "old.xls"));
  expect((await ask({ "t.xls": bytes })).text).toContain("行业报告");
});

test("text that Excel would run is marked as text in a CSV file, and numbers are not", () => {
  expect(defuseCsv('=A1,"@b,=c",-5%\nx=1,"a""=",-2+3')).toBe(`'=A1,"'@b,=c",-5%\nx=1,"a""=",'-2+3`);
});

test("reading a workbook marks merged cells, struck and raised text, and links", async () => {
  const rich =
    '<r><rPr><strike/></rPr><t>80</t></r><r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>5</t></r>';
  const rows = [
    ["李", "海报"],
    [null, rich],
    [
      ["旧", STYLE.struck],
      [9, STYLE.struck],
    ],
    [["甲", STYLE.struck], "官网"],
  ];
  const bytes = workbook(rows, `${merges("A1:A2")}<hyperlinks><hyperlink ref="B4" r:id="r1"/></hyperlinks>`);
  expect((await read("a.xlsx", bytes, "")).match(/^\| \d.*/gm)).toEqual([
    "| 1 | 李 | 海报 |",
    "| 2 | [merged with A1: 李] | ~~80~~10<sup>5</sup> |",
    "| 3 | ~~旧~~ | ~~9~~ |",
    "| 4 | ~~甲~~ | [官网](https://example.com/a) |",
  ]);
});
