import { Refusal } from "../../../base/refusal.ts";
import { RELATIONSHIPS, SPREADSHEET } from "../../office/namespaces.ts";
import { DECLARATION, EditablePackage } from "../../office/package.ts";
import { type Brand, fontsOf, NO_BRAND, schemeOf } from "../brand.ts";
import type { LoadFile, Made } from "../made.ts";
import { causeOf, escapeXml } from "../text.ts";
import { chartXml, drawingXml, sheetReference } from "./charts.ts";
import { calculate } from "./formulas.ts";
import { buildSheet } from "./sheet.ts";
import type { WorkbookSpec } from "./spec.ts";
import { Styles } from "./styles.ts";
import { filterRange, worksheetXml } from "./worksheet.ts";

const MAX_CELLS = 1_500_000;
const BOOK = "xl/workbook.xml";
const CONTENT_TYPES = {
  officeDocument: "spreadsheetml.sheet.main",
  worksheet: "spreadsheetml.worksheet",
  styles: "spreadsheetml.styles",
  drawing: "drawing",
  chart: "drawingml.chart",
};

export function makeXlsx(spec: WorkbookSpec, load: LoadFile, brand: Brand = NO_BRAND): Made {
  const scheme = schemeOf(brand.colours);
  const sheets = spec.sheets.map((sheet) => inSheet(sheet.name, () => buildSheet(sheet, load)));
  if (new Set(sheets.map(({ name }) => name.toLowerCase())).size < sheets.length)
    throw new Error("Two sheets have the same name.");
  const cells = sheets.reduce((sum, { header, body }) => sum + header.length * body.length, 0);
  if (cells > MAX_CELLS)
    throw new Error(
      `A workbook may have ${MAX_CELLS} cells, and this has ${cells}. Save the rows as CSV with query_data.`,
    );
  const results = calculate(sheets);
  const styles = new Styles();
  const office = EditablePackage.empty("The workbook");
  // The markup relies on a part's relationships being numbered rId1 and on, in the order in which they are added.
  const add = (from: string, type: keyof typeof CONTENT_TYPES, path: string, xml: string): void => {
    office.write(path, DECLARATION + xml, `application/vnd.openxmlformats-officedocument.${CONTENT_TYPES[type]}+xml`);
    office.relate(from, type, path);
  };
  for (const [at, sheet] of sheets.entries()) {
    const [path, drawing] = [`xl/worksheets/sheet${at + 1}.xml`, `xl/drawings/drawing${at + 1}.xml`];
    const charts = sheet.charts.map((chart) => inSheet(sheet.name, () => chartXml(chart, sheet, scheme.series)));
    add(BOOK, "worksheet", path, worksheetXml(sheet, styles));
    if (charts.length > 0) add(path, "drawing", drawing, drawingXml(sheet));
    for (const chart of charts) add(drawing, "chart", office.freePath("xl/charts/chart1.xml"), chart);
  }
  const entries = sheets.map(
    (sheet, at) => `<sheet name="${escapeXml(sheet.name)}" sheetId="${at + 1}" r:id="rId${at + 1}"/>`,
  );
  const names = sheets.map(
    (sheet, at) =>
      `<definedName name="_xlnm._FilterDatabase" localSheetId="${at}" hidden="1">${escapeXml(sheetReference(sheet))}${filterRange(sheet)}</definedName>` +
      `<definedName name="_xlnm.Print_Titles" localSheetId="${at}">${escapeXml(sheetReference(sheet))}$1:$1</definedName>`,
  );
  const xml = `<workbook xmlns="${SPREADSHEET}" xmlns:r="${RELATIONSHIPS}"><bookViews><workbookView/></bookViews><sheets>${entries.join("")}</sheets><definedNames>${names.join("")}</definedNames></workbook>`;
  const font = brand.fonts.chinese ?? brand.fonts.latin ?? fontsOf(brand).chinese;
  add(BOOK, "styles", "xl/styles.xml", styles.xml(scheme, font));
  add("", "officeDocument", BOOK, xml);
  const sizes = sheets.map(
    ({ name, header, body }) => `${name}: ${header.length} columns, rows 2 to ${body.length + 1}.`,
  );
  return { bytes: office.save(), warnings: [...sizes, ...results] };
}

function inSheet<Value>(name: string, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Error(`In the sheet ${name}: ${causeOf(error)}.`);
  }
}
