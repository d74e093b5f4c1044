import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { chartSvg } from "../../../src/documents/make/chart/chart.ts";
import { makeXlsx } from "../../../src/documents/make/xlsx/xlsx.ts";
import { convertOffice } from "../../../src/documents/programs/libreoffice.ts";
import { openWorkbook } from "../../../src/documents/read/xlsx/cells.ts";
import { needs } from "../../support/needs.ts";
import { tempFolder } from "../../support/temp.ts";

const BRAND = { colours: ["1F6B4A", "D9A441"], fonts: {} };
const RESULT = {
  columns: [
    ["产品", "text"],
    ["首单", "date"],
    ["上期", "number"],
    ["本期", "number"],
  ].map(([name, type]) => ({ name, type })),
  rows: [
    ["=1+1", "2026-03-05", "1200.50", "600.25"],
    ["007", "2026-04-01", "3000.00", "3300.00"],
  ],
};
const load = () => Buffer.from(JSON.stringify(RESULT));
const SHEETS = [
  {
    name: "对比 & 'A'表",
    source: "saved",
    computed: [{ name: "变化", formula: "=D{row}/C{row}-1" }],
    total: ["上期", "本期"],
    formats: { 变化: "0.0%" },
    charts: ["column", "bar", "line", "pie"].map((type) => ({ type, y: ["本期"] })),
  },
  {
    name: "Sheet1",
    rows: [
      ["项", "值"],
      ["@甲_x0041_", { formula: "SUMIFS('对比 & ''A''表'!D2:D3,'对比 & ''A''表'!C2:C3,\">2000\")/7" }],
      ["<乙>", { formula: 'IFS(B2>1,"高")' }],
    ],
  },
];
const cellsOf = (bytes, spelling = "shown") =>
  openWorkbook("a.xlsx", bytes, spelling).map((sheet) =>
    sheet.read().rows.map(({ cells }) => Array.from(cells, (cell) => cell ?? "").join("|")),
  );

test("a workbook has real numbers and dates, saved results, and text that stays text", () => {
  const { bytes } = makeXlsx({ sheets: SHEETS }, load, BRAND);
  expect(cellsOf(bytes)).toEqual([
    [
      "产品|首单|上期|本期|变化",
      "=1+1|2026-03-05|1,200.50|600.25|-50.0%",
      "007|2026-04-01|3,000.00|3,300.00|10.0%",
      "合计||4,200.50|3,900.25",
    ],
    ["项|值", "@甲_x0041_|471.43", "<乙>|高"],
  ]);
  expect(cellsOf(bytes, "stored")[1]?.[1]).toContain("|471.428571428571");
  const part = (name: string) => strFromU8(unzipSync(bytes)[`xl/${name}.xml`]);
  for (const piece of ['state="frozen"', '<autoFilter ref="A1:E3"/>', "<v>46086</v>", "<f>D3/C3-1</f>", ">=1+1</t>"])
    expect(part("worksheets/sheet1")).toContain(piece);
  expect(part("worksheets/sheet2")).toContain("<f>_xlfn.IFS(");
  expect(part("charts/chart1")).toMatch(/1F6B4A.*\$D\$2:\$D\$3.*600\.25/);
  expect(part("styles")).toContain("FF1F6B4A");
});

test("LibreOffice opens it, with its charts and the same figures", async (context) => {
  needs(context, "libreoffice");
  const { bytes } = makeXlsx({ sheets: SHEETS }, load);
  const again = await convertOffice(bytes, { from: "xlsx", to: "xlsx" }, tempFolder());
  expect(cellsOf(again)).toEqual(cellsOf(bytes));
  expect(Object.keys(unzipSync(again)).filter((name) => /charts\/chart\d\.xml$/.test(name))).toHaveLength(4);
});

test.for<[object, RegExp]>([
  [{ rows: [["a"], [{ formula: "NOSUCH(1)" }]] }, /表!A2, =NOSUCH\(1\), cannot be worked out/],
  [{ rows: [["a"], [{ formula: "A2+1" }]] }, /cannot be worked out/],
  [{ rows: [["a"], [{ formula: "SUM(1,2" }]] }, /brackets/],
  [{ rows: [["a"], [{ formula: "1+1 元" }]] }, /cannot be worked out/],
  [{ rows: [["a"], [{ formula: "SUM(1；2)" }]] }, /cannot be worked out/],
  [{ rows: [["a"], [1, 2]] }, /Row 2 has more cells/],
  [{ rows: [["a"], ["1,200"]], total: ["a"] }, /holds text/],
  [{ source: "saved", total: ["金额"] }, /no column "金额". The columns are: 产品/],
  [{ source: "saved", formats: { 本期: "percent" } }, /no Excel format/],
  [{ source: "saved", name: "a/b" }, /31 characters/],
  [{}, /either `source` or `rows`/],
])("a sheet of %j is refused", ([sheet, cause]) => {
  expect(() => makeXlsx({ sheets: [{ name: "表", ...sheet }] }, load)).toThrow(cause);
});

test("a formula that ends in an error is reported", () => {
  const { warnings } = makeXlsx({ sheets: [{ name: "表", rows: [["a"], [{ formula: "1/0" }]] }] }, load);
  expect(warnings.at(-1)).toMatch(/1 of them show an error.*表!A2 = #DIV\/0!/);
});

const drawn = (spec: object, rows: unknown[][]) =>
  chartSvg({ source: "", ...spec }, { columns: [RESULT.columns[0], RESULT.columns[3]], rows }, BRAND);

test("a chart's bars are in proportion from zero, and its figures are in the reader's units", () => {
  const { svg } = drawn({ type: "bar", title: "<甲>" }, [
    ["甲", "1200000"],
    ["乙", "-600000"],
  ]);
  const [long, short] = [...svg.matchAll(/width="([\d.]+)" height="18.0" fill="#(?:1F6B4A|D9A441)"/g)].map(
    ([, width]) => Number(width),
  );
  expect(long / short).toBeCloseTo(2, 1);
  for (const words of [">120万<", ">-60万<", "&lt;甲&gt;"]) expect(svg).toContain(words);
  expect(drawn({ percent: true }, [["甲", -0.571]]).svg).toContain(">-57.1%<");
});

test("a chart that could not be read on a phone is turned or refused", () => {
  const rows = (count: number) => Array.from({ length: count }, (_, at) => [`云雾绿茶礼盒${"甲乙丙丁"[at % 4]}`, at]);
  expect(drawn({}, rows(8)).warnings).toEqual([expect.stringContaining("horizontal bars")]);
  expect(() => drawn({}, rows(41))).toThrow(/At most 40 bars/);
  expect(() => drawn({ type: "pie" }, [["甲", -1]])).toThrow(/no negative/);
});

test("a rate is worked out in the total row too, from the sums", () => {
  const computed = [{ name: "变化", formula: "D{row}/C{row}-1", in_total: true }];
  const sheet = { name: "表", source: "saved", computed, total: ["上期", "本期"], formats: { 变化: "0.0%" } };
  const { bytes } = makeXlsx({ sheets: [sheet] }, load);
  expect(cellsOf(bytes)[0].at(-1)).toMatch(/^合计\|.*\|-7\.1%$/);
});
