import { checkSheetName } from "../../make/xlsx/sheet.ts";
import { RELATIONSHIPS } from "../../office/namespaces.ts";
import { EditablePackage, elementLike } from "../../office/package.ts";
import { type XmlElement, xml } from "../../office/xml.ts";
import { isTrue } from "../../read/xml.ts";
import { plainText } from "./cell.ts";
import { Sheet, type Table } from "./sheet.ts";
import { Styles } from "./styles.ts";

const MAX_SHEETS_MB = 20;
const WORKSHEET = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml";
/** What the schema puts after `calcPr`. */
const AFTER_CALCULATION =
  "oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes webPublishing fileRecoveryPr webPublishObjects extLst";

/** A workbook opened for changing. */
export class Workbook {
  readonly office: EditablePackage;
  readonly root: XmlElement;
  /** Those with cells: a sheet that is only a chart is left out. */
  readonly sheets: Sheet[] = [];
  readonly styles: Styles;
  readonly #strings: string[];
  #parsedBytes = 0;

  constructor(name: string, bytes: Buffer) {
    if (bytes.toString("latin1", 0, 2) !== "PK")
      throw new Error(
        `${name} is text, in an old format, or locked with a password. Change a CSV file with edit_file; otherwise ask for it as an unlocked .xlsx.`,
      );
    const office = new EditablePackage(name, bytes);
    this.office = office;
    this.root = office.xml(office.main);
    if (this.root.name !== "workbook") throw new Error(`${name} is not a workbook. Change it with edit_file.`);
    const [strings, styles] = ["sharedStrings", "styles"].map((type) =>
      office.related(office.main, type).map((path) => office.xml(path)),
    );
    this.#strings = strings?.[0]?.childrenNamed("si").map(plainText) ?? [];
    this.styles = new Styles(styles?.[0] ?? xml`<styleSheet/>`);
    const worksheets = office.related(office.main, "worksheet");
    for (const entry of this.#entries) {
      const path = office.target(office.main, entry.get("r:id")) ?? "";
      if (worksheets.includes(path)) this.#open(entry.get("name") ?? "", path);
    }
  }

  get #entries(): XmlElement[] {
    return this.root.child("sheets")?.children ?? [];
  }

  get isFrom1904(): boolean {
    return isTrue(this.root.child("workbookPr")?.get("date1904"));
  }

  get names(): XmlElement[] {
    return this.root.child("definedNames")?.children ?? [];
  }

  sheet(name: string): Sheet | undefined {
    return this.sheets.find((each) => each.name.toLowerCase() === name.toLowerCase());
  }

  table(name: string): { sheet: Sheet; table: Table } | undefined {
    const all = this.sheets.flatMap((sheet) => sheet.tables.map((table) => ({ sheet, table })));
    return all.find(({ table }) => table.name.toLowerCase() === name.toLowerCase());
  }

  /** What a defined name stands for in a sheet. The sheet's own comes before the workbook's. */
  definition(name: string, sheet: Sheet): string | undefined {
    const place = String(this.#entries.findIndex((each) => each.get("name") === sheet.name));
    const named = this.names.filter((each) => each.get("name")?.toLowerCase() === name.toLowerCase());
    const inScope = (scope?: string): XmlElement | undefined =>
      named.find((each) => each.get("localSheetId") === scope);
    return (inScope(place) ?? inScope(undefined))?.text;
  }

  /** The roots of the parts whose content type ends so. */
  parts(type: RegExp): XmlElement[] {
    const { office } = this;
    return office.paths.filter((path) => type.test(office.contentType(path) ?? "")).map((path) => office.xml(path));
  }

  addSheet(name: string): Sheet {
    checkSheetName(name);
    const { office } = this;
    const entries = this.#entries;
    if (entries.some((each) => each.get("name")?.toLowerCase() === name.toLowerCase()))
      throw new Error(`There is a sheet named ${name} already. Leave out \`new_sheet\` to change it.`);
    if (isTrue(this.root.child("workbookProtection")?.get("lockStructure")))
      throw new Error("The workbook's owner has protected it against new sheets. Ask for an unprotected copy.");
    const path = office.freePath("xl/worksheets/sheet1.xml");
    // A strict workbook has namespaces of its own.
    const namespace = this.root.get(this.root.tag.includes(":") ? `xmlns:${this.root.tag.split(":")[0]}` : "xmlns");
    const links = this.root.get("xmlns:r") ?? RELATIONSHIPS;
    office.write(path, xml`<worksheet xmlns="${namespace}"><sheetData/></worksheet>`, WORKSHEET);
    const entry = elementLike(this.root, "sheet")
      .set("name", name)
      .set("sheetId", Math.max(...entries.map((each) => Number(each.get("sheetId")))) + 1)
      .set("xmlns:r", links)
      .set("r:id", office.relate(office.main, `${links}/worksheet`, path));
    this.root.child("sheets")?.append(entry);
    return this.#open(name, path);
  }

  /** Excel calls a file damaged if its list of formulas is out of date, and makes the list anew if there is none. */
  dropFormulaList(): void {
    const { office } = this;
    for (const { id, type } of office.relationships(office.main))
      if (type === "calcChain") office.unrelate(office.main, id);
  }

  calculateOnOpening(): void {
    const settings =
      this.root.child("calcPr") ??
      this.root.insertBefore(AFTER_CALCULATION.split(" "), elementLike(this.root, "calcPr"));
    settings.set("fullCalcOnLoad", 1);
  }

  #open(name: string, path: string): Sheet {
    const weigh = (bytes: number): void => {
      this.#parsedBytes += bytes;
      if (this.#parsedBytes > MAX_SHEETS_MB * 2 ** 20)
        throw new Error(
          `The sheets that this edit concerns unpack to over the limit of ${MAX_SHEETS_MB} MB. Put the changed rows in a new workbook, with query_data and make_xlsx.`,
        );
    };
    const sheet = new Sheet(name, path, { office: this.office, strings: this.#strings, weigh });
    this.sheets.push(sheet);
    return sheet;
  }
}
