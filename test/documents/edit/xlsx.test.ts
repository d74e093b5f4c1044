import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { editWorkbook } from "../../../src/documents/edit/xlsx/edit.ts";
import { TRUSTED } from "../../../src/documents/edit/xlsx/recalculate.ts";
import { parseElement } from "../../../src/documents/office/xml.ts";
import { convertOffice } from "../../../src/documents/programs/libreoffice.ts";
import { needs, samplesFolder } from "../../support/needs.ts";
import { tempFolder } from "../../support/temp.ts";
import {
  addPart,
  CHART,
  changedParts,
  formula,
  made,
  partOf,
  quotation,
  rowsOf,
  SHEET,
  withoutResults,
} from "./workbooks.ts";

const edit = (bytes, change, folder?) => editWorkbook("a.xlsx", bytes, change, folder);
const onQuote = (change, bytes = quotation(), folder?) => edit(bytes, { sheet: "报价", ...change }, folder);
const reopened = (bytes) => convertOffice(bytes, { from: "xlsx", to: "xlsx" }, tempFolder());
const SUMMARY = "xl/worksheets/sheet2.xml";

test("a changed value reaches its formulas, other sheets and the chart, and nothing else", async () => {
  const before = quotation();
  const { bytes, report, figures } = await onQuote({ cells: { B3: 5 } }, before);
  expect(changedParts(before, bytes)).toEqual([CHART, SHEET, SUMMARY]);
  expect(partOf(bytes, SHEET)).toBe(
    partOf(before, SHEET).replace("<v>3<", "<v>5<").replace("<v>150<", "<v>250<").replace("<v>430<", "<v>530<"),
  );
  expect(partOf(bytes, CHART)).toBe(partOf(before, CHART).replace(">150<", ">250<"));
  expect(rowsOf(bytes, 1)[1]).toBe("598.9|3");
  expect(report).toContain("E5: 430 → 530");
  expect(figures).toEqual(expect.arrayContaining([250, 530, 598.9]));
  expect(figures).not.toContain(5);
});

test("new rows go above the total, with their neighbour's formulas, and all that covers the data takes them in", async () => {
  const { bytes } = await onQuote({ rows: [["白茶", "1,000", 0.5, "2026/3/8"]] });
  expect(rowsOf(bytes).slice(-2)).toEqual(["白茶|1000|0.5|2026-03-08|500", "合计||||930"]);
  expect(rowsOf(bytes, 1)[1]).toBe("1050.9|4");
  for (const piece of ['ref="A1:E5"', 'ref="A6:D6"', 'sqref="B2:B5"', "<f>B5*C5</f>"])
    expect(partOf(bytes, SHEET)).toContain(piece);
  expect(partOf(bytes, CHART)).toMatch(/\$A\$2:\$A\$5.*白茶.*\$E\$2:\$E\$5.*>500</s);
  expect(changedParts(quotation(), bytes)).toContain("xl/calcChain.xml");
});

test("wherever rows are inserted, a running balance and a total count them", async () => {
  const amounts = fc.array(fc.integer({ min: 1, max: 99 }), { minLength: 2, maxLength: 5 });
  const property = fc.asyncProperty(amounts, amounts, fc.nat(), async (old, added, place) => {
    const line = (amount) => ["茶", amount];
    const computed = [{ name: "累计", formula: "SUM($B$2:B{row})" }];
    const book = made({ name: "账", rows: [["项", "额"], ...old.map(line)], computed, total: ["额"] });
    const at = place % (old.length + 1);
    const { bytes } = await edit(book, { rows: added.map(line), before: at + 2 });
    let sum = 0;
    const lines = old.toSpliced(at, 0, ...added).map((amount) => {
      sum += amount;
      return `茶|${amount}|${sum}`;
    });
    expect(rowsOf(bytes).slice(1)).toEqual([...lines, `合计|${sum}`]);
  });
  await fc.assert(property, { seed: 19, numRuns: 40 });
});

test.for([3, 4, 5])("a balance that is carried down takes in a row added above row %i", async (before) => {
  const rows = [
    ["项", "额", "余额"],
    ["甲", 1, formula("B2")],
    ["乙", 2, formula("C2+B3")],
    ["丙", 4, formula("C3+B4")],
  ];
  const { bytes } = await edit(made({ name: "账", rows }), { rows: [["丁", 8]], before });
  expect(rowsOf(bytes).at(-1)).toMatch(/\|15$/);
  await expect(edit(bytes, { rows: [["戊", 1]], before: 2 })).rejects.toThrow("below row 2");
});

test("a table grows, and formulas that name its columns follow", async () => {
  const book = quotation((office) => {
    const columns = ["品名", "数量", "单价", "日期", "金额"].map(
      (name, at) => `<tableColumn id="${at + 1}" name="${name}"/>`,
    );
    const table = `<table id="1" name="明细" displayName="明细" ref="A1:E4"><tableColumns>${columns.join("")}</tableColumns></table>`;
    addPart(office, SHEET, "table", table);
    office.xml(SUMMARY).descendants("f")[1].text = "SUM(明细[数量])";
  });
  const { bytes } = await onQuote({ rows: [["白茶", 4, 10]] }, book);
  expect(partOf(bytes, "xl/table.xml")).toContain('ref="A1:E5"');
  expect(rowsOf(bytes, 1)[1]).toBe("531.1|10");
  await expect(onQuote({ cells: { B1: "件数" } }, book)).rejects.toThrow("names a column of the table 明细");
});

test("a number too wide for its column widens it, where it would show as ####", async () => {
  const widthOf = (bytes) => Number(/<col min="3"[^>]* width="([\d.]+)/.exec(partOf(bytes, SHEET))[1]);
  expect(widthOf(quotation())).toBeLessThan(15);
  expect(widthOf((await onQuote({ cells: { C2: 123456789012 } })).bytes)).toBeGreaterThan(15);
});

test("a new sheet leaves the others as they were", async () => {
  const rows = [
    ["项", "值"],
    ["均价", formula('AVERAGEIF(报价!B2:B4,">1",报价!C2:C4)')],
  ];
  const { bytes } = await edit(quotation(), { sheet: "备注 & 说明", new_sheet: true, rows });
  expect(rowsOf(bytes, 2)).toEqual(["项|值", "均价|75"]);
  expect(changedParts(quotation(), bytes).filter((path) => /sheet\d|chart/.test(path))).toEqual([
    "xl/worksheets/sheet3.xml",
  ]);
});

test.for([
  ["A2", "=1+1", "=1+1", "kept as text"],
  ["A2", "<b>&_x0041_", "<b>&_x0041_", ""],
  ["A2", "007", "007", ""],
  ["B2", "12%", "0.12", "E2: 200 → 12"],
  ["B2", "待定", "待定", "text where numbers were"],
  ["D2", "2026年4月1日", "2026-04-01", ""],
  ["E2", 1, "1", "formulas replaced by fixed values: E2"],
  ["C2", null, "", "E5: 430 → 230"],
])("%s given %j holds %j", async ([address, given, stored, told]) => {
  const { bytes, report } = await onQuote({ cells: { [address]: given } });
  expect(rowsOf(bytes)[1].split("|")["ABCDE".indexOf(address[0])]).toBe(stored);
  expect(rowsOf(bytes)[2]).toBe("乌龙|3|50|2026-03-06|150");
  expect(report).toContain(told);
});

test.for([
  [{ sheet: null, cells: { A1: 1 } }, "Say which `sheet`: 报价, 汇总"],
  [{ sheet: "汇总", new_sheet: true }, "already"],
  [{ cells: { "A1:B2": 1 } }, "no cell's address"],
  [{ cells: { B5: 1 } }, "Write to A5"],
  [{ cells: { D2: "01/02/2026" } }, "may be"],
  [{ cells: { B2: formula("E5") } }, "depends on its own result"],
  [{ cells: { F2: formula("IFERROR(NOPE(1),0)") } }, "NOPE"],
  [{ cells: { F2: formula("别处!A1") } }, "there is none"],
  [{ cells: { F2: formula("B2+") } }, "cannot be read"],
  [{ cells: { F2: formula("[1]a!A1") } }, "reaches outside"],
  [{ rows: Array(10_001).fill([1]) }, "may write 10000"],
])("a bad edit is refused with its cause: %#", async ([change, cause]) => {
  await expect(onQuote(change)).rejects.toThrow(cause);
});

test("what its owner locked, or what is no .xlsx, is refused", async () => {
  const locked = quotation((office) =>
    office.xml(SHEET).child("sheetData").after(parseElement('<sheetProtection sheet="1"/>')),
  );
  await expect(onQuote({ cells: { B2: 1 } }, locked)).rejects.toThrow("locked it");
  await expect(onQuote({ cells: { B2: 1 } }, Buffer.from("a,b"))).rejects.toThrow("unlocked .xlsx");
});

test("a total that was typed is pointed out", async () => {
  const book = made({
    name: "账",
    rows: [
      ["项", "额"],
      ["甲", 1],
      ["乙", 2],
      ["合计", 3],
    ],
  });
  expect((await edit(book, { cells: { B2: 5 } })).report).toContain("B4: a typed 3");
});

const inCapitals = () =>
  quotation((office) => {
    office.xml(SUMMARY).descendants("f")[1].text = 'TEXT(报价!E5,"[DBNum2]")';
  });

test("a result that cannot be worked out is removed, and never left stale", async () => {
  const { bytes, report } = await onQuote({ cells: { B3: 5 } }, inCapitals());
  expect(rowsOf(bytes, 1)[1]).toMatch(/^598.9\|=TEXT.*not calculated/);
  expect(report).toMatch(/no saved result.*汇总!B2/);
  expect(partOf(bytes, "xl/workbook.xml")).toContain('fullCalcOnLoad="1"');
});

test("LibreOffice works out what IronCalc cannot", async (context) => {
  needs(context, "libreoffice");
  const { bytes } = await onQuote({ cells: { B3: 5 } }, inCapitals(), tempFolder());
  expect(rowsOf(bytes, 1)[1]).toBe("598.9|伍佰叁拾");
});

const PROBES = `ABS(-C2) AND(B2>1,TRUE(),NOT(FALSE())) OR(B2>5,B3>5) AVERAGE(C2:C4) AVERAGEIF(A2:A4,"*龙*",C2:C4)
  AVERAGEIFS(C2:C4,B2:B4,">1") CHOOSE(B2,"甲","乙") COLUMN(C2)+ROW(C3) CONCAT(A2,B2) CONCATENATE(A2,C2) COUNT(A1:E4) COUNTA(A1:F4)
  COUNTBLANK(E1:F4) COUNTIF(A2:A4,"<>龙井") COUNTIFS(B2:B4,">=2",A2:A4,"乌?") DATE(2026,14,31)-D2 DATEDIF(D2,D4+400,"m")
  DAY(EDATE(D2+26,1)) DAY(EOMONTH(D2,-1)) FIND("井",A2) HLOOKUP("单价",A1:E4,3,0) IF(ISBLANK(F2),"空",1) IFERROR(B2/0,"无")
  IFNA(NA(),1) IFS(B2>5,1,B2>1,2) INDEX(C2:C4,MATCH("普洱",A2:A4,0)) INT(-4.35*100) INT(-2.5) ISERROR(1/0) ISNA(B2) ISNUMBER(D2)
  ISTEXT(A2) LARGE(C2:C4,2)-SMALL(C2:C4,1) LEFT(A2,1)&RIGHT(A3,1)&MID(A4,2,1) LEN(A2) LOWER("Aa")&UPPER("Aa") MAX(C2:C4)-MIN(C2:C4)
  MAXIFS(C2:C4,B2:B4,"<>2") MINIFS(C2:C4,B2:B4,"<3") MEDIAN(C2:C4) MOD(-7,B3) YEAR(D2)+MONTH(D2) ROUND(PMT(0.05/12,36,10000),4)
  POWER(B2,10) PRODUCT(B2:B4) RANK(C3,C2:C4) RANK.EQ(C3,C2:C4,1) ROUND(1.005,2) ROUND(-1250,-2) ROUNDDOWN(4.35,2) ROUNDUP(1.1,2)
  SQRT(C2) SUBSTITUTE(A2,"龙","虎") SUBTOTAL(9,E2:E5) SUM(B2:B4*C2:C4) SUMIF(D2:D4,">"&D2,E2:E4) SUMIFS(E2:E4,A2:A4,"龙井")
  SUMPRODUCT((B2:B4>1)*C2:C4) TEXTJOIN("、",TRUE,A2:A4) TRIM("_a__b_") VLOOKUP("乌龙",A2:E4,5,FALSE) WEEKDAY(D2,2)`
  .split(/\s+/)
  .map((probe) => probe.replaceAll("_", " "));

test("LibreOffice agrees on every function that is left to IronCalc", async (context) => {
  // LibreOffice 7 has no XLOOKUP.
  const lookup = await onQuote({ cells: { F2: formula('XLOOKUP("普洱",A2:A4,C2:C4)') } });
  expect(rowsOf(lookup.bytes)[1]).toMatch(/\|80$/);
  expect(
    TRUSTED.filter(
      (name) =>
        !PROBES.join()
          .split(/[^\w.]/)
          .includes(name),
    ),
  ).toEqual(["XLOOKUP"]);
  needs(context, "libreoffice");
  const cells = PROBES.flatMap((probe, at) => [
    [`G${at + 10}`, probe],
    [`H${at + 10}`, formula(probe)],
  ]);
  const { bytes } = await onQuote({ cells: Object.fromEntries(cells) });
  expect(rowsOf(bytes)).toEqual(rowsOf(await reopened(withoutResults(bytes))));
});

test.for(["sales.xlsx", "public/gold.xlsx"])(
  "in %s an edit changes only its cell, and LibreOffice opens the result",
  async (name, context) => {
    needs(context, "libreoffice");
    const before = readFileSync(join(samplesFolder(context, "office-samples"), name));
    const sheet = /<sheet [^>]*name="([^"]*)"/.exec(partOf(before, "xl/workbook.xml"))[1];
    const { bytes } = await edit(before, { sheet, cells: { B2: "已改" } });
    expect(changedParts(before, bytes)).toEqual([SHEET]);
    const others = (book) => partOf(book, SHEET).replace(/<c r="B2".*?<\/c>/, "");
    expect(others(bytes)).toBe(others(before));
    const grown = await edit(bytes, { sheet, rows: [["新行"]], before: 3 });
    const added = await edit(grown.bytes, { sheet: "新表", new_sheet: true, cells: { A1: 1 } });
    const rows = rowsOf(await reopened(added.bytes));
    expect([rows[1].split("|")[1], rows[2].split("|")[0], rows.length]).toEqual([
      "已改",
      "新行",
      rowsOf(before).length + 1,
    ]);
  },
);
