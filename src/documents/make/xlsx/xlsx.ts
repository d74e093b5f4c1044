import { posix } from "node:path";
import { strToU8, zipSync } from "fflate";
import { Refusal } from "../../../base/refusal.ts";
import { type Brand, fontsOf, NO_BRAND, schemeOf } from "../brand.ts";
import type { LoadFile, Made } from "../made.ts";
import { causeOf, escapeXml } from "../text.ts";
import { chartXml, drawingXml, sheetReference } from "./charts.ts";
import { calculate } from "./formulas.ts";
import { buildSheet } from "./sheet.ts";
import type { WorkbookSpec } from "./spec.ts";
import { MAIN, Styles } from "./styles.ts";
import { filterRange, RELATIONSHIPS, worksheetXml } from "./worksheet.ts";

const MAX_CELLS = 1_500_000;
const PACKAGE = "http://schemas.openxmlformats.org/package/2006";
const CONTENT_TYPES = {
  officeDocument: "spreadsheetml.sheet.main",
  worksheet: "spreadsheetml.worksheet",
  styles: "spreadsheetml.styles",
  drawing: "drawing",
  chart: "drawingml.chart",
};

/** `from` is the part that links to it. A part's links are numbered rId1 and on, in order. */
type Part = { path: string; type: keyof typeof CONTENT_TYPES; from: string; xml: string };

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
  const book = "xl/workbook.xml";
  const parts = sheets.flatMap((sheet, at): Part[] => {
    const [path, drawing] = [`xl/worksheets/sheet${at + 1}.xml`, `xl/drawings/drawing${at + 1}.xml`];
    const charts = sheet.charts.map(
      (chart, index): Part => ({
        path: `xl/charts/chart${at * 10 + index + 1}.xml`,
        type: "chart",
        from: drawing,
        xml: inSheet(sheet.name, () => chartXml(chart, sheet, scheme.series)),
      }),
    );
    const own: Part = { path, type: "worksheet", from: book, xml: worksheetXml(sheet, styles) };
    return charts.length > 0
      ? [own, { path: drawing, type: "drawing", from: path, xml: drawingXml(sheet) }, ...charts]
      : [own];
  });
  const entries = sheets.map(
    (sheet, at) => `<sheet name="${escapeXml(sheet.name)}" sheetId="${at + 1}" r:id="rId${at + 1}"/>`,
  );
  const names = sheets.map(
    (sheet, at) =>
      `<definedName name="_xlnm._FilterDatabase" localSheetId="${at}" hidden="1">${sheetReference(sheet)}${filterRange(sheet)}</definedName>` +
      `<definedName name="_xlnm.Print_Titles" localSheetId="${at}">${sheetReference(sheet)}$1:$1</definedName>`,
  );
  const xml = `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONSHIPS}"><bookViews><workbookView/></bookViews><sheets>${entries.join("")}</sheets><definedNames>${names.join("")}</definedNames></workbook>`;
  parts.push(
    {
      path: "xl/styles.xml",
      type: "styles",
      from: book,
      xml: styles.xml(scheme, brand.fonts.chinese ?? brand.fonts.latin ?? fontsOf(brand).chinese),
    },
    { path: book, type: "officeDocument", from: "", xml },
  );
  const sizes = sheets.map(
    ({ name, header, body }) => `${name}: ${header.length} columns, rows 2 to ${body.length + 1}.`,
  );
  return { bytes: zipped(parts), warnings: [...sizes, ...results] };
}

function inSheet<Value>(name: string, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Error(`In the sheet ${name}: ${causeOf(error)}.`);
  }
}

function zipped(parts: Part[]): Buffer {
  const overrides = parts.map(
    ({ path, type }) =>
      `<Override PartName="/${path}" ContentType="application/vnd.openxmlformats-officedocument.${CONTENT_TYPES[type]}+xml"/>`,
  );
  const files = new Map<string, string>().set(
    "[Content_Types].xml",
    `<Types xmlns="${PACKAGE}/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>${overrides.join("")}</Types>`,
  );
  for (const { path, from, xml } of parts.toReversed()) {
    const folder = posix.dirname(from);
    const links = parts
      .filter((part) => part.from === from)
      .map(
        (part, at) =>
          `<Relationship Id="rId${at + 1}" Type="${RELATIONSHIPS}/${part.type}" Target="${posix.relative(folder, part.path)}"/>`,
      );
    files.set(
      posix.join(folder, "_rels", `${posix.basename(from)}.rels`),
      `<Relationships xmlns="${PACKAGE}/relationships">${links.join("")}</Relationships>`,
    );
    files.set(path, xml);
  }
  const entries = [...files].map(([path, xml]) => [
    path,
    strToU8(`<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n${xml}`),
  ]);
  // A fixed date, so that the same figures give the same bytes.
  return Buffer.from(zipSync(Object.fromEntries(entries), { mtime: new Date(2000, 0, 1) }));
}
