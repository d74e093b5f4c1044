import { strFromU8, unzipSync } from "fflate";
import { makeXlsx } from "../../../src/documents/make/xlsx/xlsx.ts";
import { EditablePackage } from "../../../src/documents/office/package.ts";
import { parseElement } from "../../../src/documents/office/xml.ts";
import { openWorkbook } from "../../../src/documents/read/xlsx/cells.ts";

export const SHEET = "xl/worksheets/sheet1.xml";
export const CHART = "xl/charts/chart1.xml";
const TYPES = "application/vnd.openxmlformats-officedocument.spreadsheetml";

export const formula = (text: string) => ({ formula: text });
export const made = (...sheets) => makeXlsx({ sheets }, () => Buffer.alloc(0)).bytes;

/** A quotation with a chart and a second sheet, and with what Excel adds: shared formulas, rules and a list of formulas. */
export function quotation(change: (office: EditablePackage) => void = () => {}) {
  const office = new EditablePackage(
    "a.xlsx",
    made(
      {
        name: "报价",
        rows: [
          ["品名", "数量", "单价", "日期"],
          ["龙井", 2, 100, "2026-03-05"],
          ["乌龙", 3, 50, "2026-03-06"],
          ["普洱", 1, 80, "2026-03-07"],
        ],
        computed: [{ name: "金额", formula: "B{row}*C{row}" }],
        total: ["金额"],
        charts: [{ y: ["金额"] }],
      },
      {
        name: "汇总",
        rows: [
          ["含税", "笔数"],
          [formula("ROUND(报价!E5*1.13,2)"), formula("COUNT(报价!B2:B4)")],
        ],
      },
    ),
  );
  const sheet = office.xml(SHEET);
  const [first, ...copies] = sheet.descendants("f").slice(0, 3);
  first.set("t", "shared").set("si", 0).set("ref", "E2:E4");
  for (const copy of copies) copy.replaceWith(parseElement('<f t="shared" si="0"/>'));
  sheet
    .child("autoFilter")
    .after(
      parseElement('<mergeCells count="1"><mergeCell ref="A5:D5"/></mergeCells>'),
      parseElement(
        '<dataValidations><dataValidation type="whole" operator="greaterThan" sqref="B2:B4"><formula1>0</formula1></dataValidation></dataValidations>',
      ),
    );
  addPart(office, office.main, "calcChain", `<calcChain xmlns="${sheet.get("xmlns")}"><c r="E2" i="1"/></calcChain>`);
  change(office);
  return office.save();
}

export function addPart(office: EditablePackage, from: string, type: string, content: string) {
  office.write(`xl/${type}.xml`, content, `${TYPES}.${type}+xml`);
  return office.relate(from, type, `xl/${type}.xml`);
}

export const rowsOf = (bytes, sheet = 0, spelling = "stored") =>
  openWorkbook("a.xlsx", bytes, spelling)
    [sheet].read()
    .rows.map(({ cells }) => Array.from(cells, (cell) => cell ?? "").join("|"));

export const partOf = (bytes, path: string) => strFromU8(unzipSync(bytes)[path]);

export function changedParts(before, after) {
  const [old, now] = [unzipSync(before), unzipSync(after)];
  return Object.keys({ ...old, ...now })
    .filter((path) => !old[path] || !now[path] || Buffer.compare(old[path], now[path]) !== 0)
    .sort();
}

/** So that LibreOffice has to work out every formula itself. */
export function withoutResults(bytes) {
  const office = new EditablePackage("a.xlsx", bytes);
  for (const path of office.related(office.main, "worksheet"))
    for (const { parent: cell } of office.xml(path).descendants("f")) cell.set("t", undefined).child("v")?.remove();
  return office.save();
}
