import { type EditablePackage, elementLike } from "../../office/package.ts";
import type { XmlElement } from "../../office/xml.ts";
import type { Range } from "../../read/xlsx/cells.ts";
import { isTrue } from "../../read/xml.ts";
import { Cell } from "./cell.ts";
import { addressOf, areaOf, copied } from "./references.ts";

const HAS_REFERENCES = /<(\w+:)?(f|formula\d?|hyperlink)[\s/>]/;

export interface Row {
  element: XmlElement;
  /** Column A is at 0, and a cell that the file leaves out is a hole. */
  cells: Cell[];
}

export interface Table extends Range {
  root: XmlElement;
  name: string;
  /** The rows between its header and its totals. */
  first: number;
  last: number;
}

interface Source {
  office: EditablePackage;
  strings: string[];
  /** Told of a part's size before it is parsed. */
  weigh(bytes: number): void;
}

/** A worksheet. It is parsed at first use, so a large one that an edit does not concern costs little. */
export class Sheet {
  readonly name: string;
  readonly path: string;
  readonly #source: Source;
  #rows: Row[] | undefined;
  #tables: XmlElement[] | undefined;

  constructor(name: string, path: string, source: Source) {
    this.name = name;
    this.path = path;
    this.#source = source;
  }

  /** By number, with holes. */
  get rows(): Row[] {
    this.#rows ??= this.#read();
    return this.#rows;
  }

  get root(): XmlElement {
    this.#rows ??= this.#read();
    return this.#source.office.xml(this.path);
  }

  get mayHoldReferences(): boolean {
    if (this.#rows) return true;
    const bytes = Buffer.from(this.#source.office.bytes(this.path));
    return HAS_REFERENCES.test(bytes.toString("latin1").replaceAll("\0", ""));
  }

  get formulas(): Cell[] {
    if (!this.mayHoldReferences) return [];
    return this.rows.flatMap(({ cells }) => cells.filter(({ formula }) => formula !== undefined));
  }

  get isProtected(): boolean {
    return isTrue(this.root.child("sheetProtection")?.get("sheet"));
  }

  get merged(): Range[] {
    return this.root.child("mergeCells")?.children.map((each) => areaOf(each.get("ref") ?? "")) ?? [];
  }

  get tables(): Table[] {
    this.#tables ??= this.linked("table");
    return this.#tables.map((root) => {
      const area = areaOf(root.get("ref") ?? "");
      return {
        ...area,
        root,
        name: root.get("displayName") ?? "",
        first: area.top + Number(root.get("headerRowCount") ?? 1),
        last: area.bottom - Number(root.get("totalsRowCount") ?? 0),
      };
    });
  }

  linked(type: string): XmlElement[] {
    const { office } = this.#source;
    return office.related(this.path, type).map((path) => office.xml(path));
  }

  at(row: number, column: number): Cell | undefined {
    return this.rows[row]?.cells[column];
  }

  within({ top, bottom, left, right }: Range): Cell[] {
    return this.rows.slice(top, bottom + 1).flatMap(({ cells }) => cells.slice(left, right + 1).flat());
  }

  /** The `col` element that covers a column. */
  column(column: number): XmlElement | undefined {
    const all = this.root.child("cols")?.children;
    return all?.find((each) => Number(each.get("min")) <= column + 1 && column < Number(each.get("max")));
  }

  /** Adds an empty row. `like` gives it its height and style. */
  addRow(number: number, like?: XmlElement): Row {
    const data = this.root.child("sheetData") as XmlElement;
    const element = (like?.emptyClone() ?? elementLike(data, "row")).set("r", number);
    for (const name of ["spans", "hidden", "collapsed"]) element.set(name, undefined);
    const next = this.rows.slice(number + 1).find(Boolean);
    if (next) next.element.before(element);
    else data.append(element);
    this.rows[number] = { element, cells: [] };
    return this.rows[number];
  }

  addCell(number: number, column: number): Cell {
    const row = this.rows[number] ?? this.addRow(number);
    for (const each of row.cells.flat()) each.element.set("r", each.address);
    const element = elementLike(row.element, "c").set("r", addressOf(number, column));
    const next = row.cells.slice(column + 1).find(Boolean);
    if (next) next.element.before(element);
    else row.element.insertBefore(["extLst"], element);
    row.element.set("spans", undefined);
    row.cells[column] = new Cell(element, number, column, this.#source.strings);
    return row.cells[column];
  }

  /** Gives each cell that shares a formula with one of these a copy of its own, so that these can change. */
  unshare(cells: Cell[]): void {
    const groupOf = ({ element }: Cell): string | undefined =>
      element.child("f")?.get("t") === "shared" ? element.child("f")?.get("si") : undefined;
    const groups = new Set<string | undefined>(cells.flatMap((cell) => groupOf(cell) ?? []));
    if (groups.size === 0) return;
    for (const each of this.formulas.filter((other) => groups.has(groupOf(other)))) {
      const written = each.element.child("f") as XmlElement;
      written.set("t", undefined).set("si", undefined).set("ref", undefined).text = each.formula ?? "";
    }
  }

  #read(): Row[] {
    const { office, strings, weigh } = this.#source;
    weigh(office.bytes(this.path).length);
    const rows: Row[] = [];
    const origins = new Map<string | undefined, Cell>();
    let number = 0;
    for (const element of office.xml(this.path).child("sheetData")?.childrenNamed("row") ?? []) {
      number = Number(element.get("r") ?? number + 1);
      const cells: Cell[] = [];
      let column = -1;
      for (const each of element.childrenNamed("c")) {
        const address = each.get("r");
        column = address ? areaOf(address).left : column + 1;
        const cell = new Cell(each, number, column, strings);
        cells[column] = cell;
        const { t: type, si: group } = cell.formula === undefined ? {} : (each.child("f")?.attributes ?? {});
        if (type !== "shared") continue;
        const origin = origins.get(group);
        if (cell.formula) origins.set(group, cell);
        else if (origin) cell.formula = copied(origin.formula ?? "", number - origin.row, column - origin.column);
      }
      rows[number] = { element, cells };
    }
    return rows;
  }
}
