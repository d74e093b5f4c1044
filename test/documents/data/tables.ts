import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { query } from "../../../src/documents/data/query.ts";
import { tempFolder } from "../../support/temp.ts";
import { links, zip } from "../read/samples.ts";

/** Runs SQL over files given by content. Each table is named after its file: t.csv is t. */
export function ask(files: Record<string, string | Buffer>, sql?: string, folder = tempFolder()) {
  const sources = Object.entries(files).map(([given, content]) => {
    const [name = "", part = ""] = given.split("#");
    const [file = "", inZip] = name.split(/(?<=\.zip)\//);
    writeFileSync(join(folder, file), content);
    return { alias: name.replace(/\..*/, ""), name, path: join(folder, file), inZip, part };
  });
  return query(sources, sql, { cache: join(folder, "cache"), scratch: folder });
}

export const STYLE = { date: 1, struck: 2, padded: 3, percent: 4 };

type Cell = string | number | null | [value: string | number, style: number];

/** A workbook of one sheet, 明细. `after` follows the rows in its XML. */
export function workbook(rows: Cell[][], after = "", hidden: number[] = []) {
  const cellXml = (cell: Cell) => {
    const [value, style] = Array.isArray(cell) ? cell : [cell, 0];
    if (typeof value !== "string") return `<c s="${style}"><v>${value ?? ""}</v></c>`;
    return `<c s="${style}" t="inlineStr"><is>${value.startsWith("<") ? value : `<t>${value}</t>`}</is></c>`;
  };
  const body = rows.map((row, at) => `<row hidden="${hidden.includes(at + 1)}">${row.map(cellXml).join("")}</row>`);
  return zip({
    "_rels/.rels": links(["officeDocument", "xl/workbook.xml"]),
    "xl/workbook.xml": '<workbook><sheets><sheet name="明细" r:id="a.xml"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": links(["worksheet", "a.xml"], ["styles", "styles.xml"]),
    "xl/a.xml": `<worksheet><sheetData>${body.join("")}</sheetData>${after}</worksheet>`,
    "xl/_rels/a.xml.rels":
      '<Relationships><Relationship Id="r1" Target="https://example.com/a" TargetMode="External"/></Relationships>',
    "xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="200" formatCode="00000"/></numFmts><fonts><font><strike val="0"/></font><font><strike/></font></fonts>
      <cellXfs><xf fontId="0"/><xf numFmtId="58"/><xf fontId="1"/><xf numFmtId="200"/><xf numFmtId="9"/></cellXfs></styleSheet>`,
  });
}

export const merges = (...ranges: string[]) =>
  `<mergeCells>${ranges.map((ref) => `<mergeCell ref="${ref}"/>`).join("")}</mergeCells>`;
