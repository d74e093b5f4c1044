import { elementLike } from "../../office/package.ts";
import type { XmlElement } from "../../office/xml.ts";
import { type Block, blockAt, isTotalRow } from "./block.ts";
import type { Cell } from "./cell.ts";
import { type Area, areaOf, copied, LAST_ROW, mapAreas, spelled, tokensOf } from "./references.ts";
import type { Sheet } from "./sheet.ts";
import type { Workbook } from "./workbook.ts";

// Inserting rows as Excel does, and then what a careful person would do next: making the total and all else that
// covers the data cover the new rows too.

/** When a range that ends beside the new rows takes them in. */
type Growth = "never" | "at a fixed end" | "if it covers the data" | "if it ends above" | "if it has the pattern row";

const FORMULAS = ["f", "formula", "formula1", "formula2", "calculatedColumnFormula", "totalsRowFormula"];
/** These apply to each cell alone, so a new row has them if its pattern row has. */
const RULES = ["conditionalFormatting", "dataValidation", "ignoredError", "protectedRange"];
const DATA_RANGES = ["autoFilter", "sortState", "sortCondition", "table"];

export interface Insertion {
  at: number;
  count: number;
  /** The cells that got a formula from the pattern row. */
  rewritten: Set<Cell>;
  /** Those whose range took in the new rows. */
  grown: { sheet: Sheet; cell: Cell }[];
}

export function insertRows(book: Workbook, sheet: Sheet, at: number, count: number): Insertion {
  check(sheet, at, count);
  const block = blockAt(sheet, at);
  if (at === block.first) checkNoOpening(sheet, at);
  // The pattern row gives the new rows their look and their formulas. A first row's are often unlike the others'.
  const isNearTop = block.first <= at && at <= Math.min(block.first + 1, block.last);
  const pattern = isNearTop ? at : at > block.first ? at - 1 : undefined;
  const shift = new Shift(sheet, at, count, block, pattern);
  const fillings = pattern === undefined ? [] : fillingsOf(sheet, pattern, shift);
  const grown = shiftFormulas(book, shift);
  shiftRanges(book, shift);
  shiftDrawings(book, shift);
  moveRows(sheet, shift);
  const like = pattern === undefined ? undefined : sheet.rows[shift.row(pattern)];
  for (let row = at; row < at + count; row++) {
    sheet.addRow(row, like?.element);
    for (const { column, style } of like?.cells.flat() ?? []) sheet.addCell(row, column).style = style;
  }
  if (pattern !== undefined) copyMerges(sheet, shift.row(pattern), shift);
  const rewritten = fillings.flatMap(({ row, column, formula, isArray }) => {
    const cell = sheet.at(row, column);
    if (!cell || cell.formula === formula) return [];
    sheet.unshare([cell]);
    cell.replaceFormula(formula, { isArray });
    return cell;
  });
  return { at, count, rewritten: new Set(rewritten), grown };
}

function check(sheet: Sheet, at: number, count: number): void {
  if (Math.max(at, sheet.rows.length) + count - 1 > LAST_ROW) throw new Error(`A sheet ends at row ${LAST_ROW}.`);
  if (sheet.isProtected)
    throw new Error(`Its owner has protected ${sheet.name} against new rows. Ask for an unprotected copy.`);
  for (const { fills, element } of sheet.formulas) {
    if (!fills) continue;
    if (element.child("f")?.get("t") === "dataTable")
      throw new Error(`${fills} is a what-if data table, and rows cannot be added to a sheet that has one.`);
    if (areaOf(fills).top < at && at <= areaOf(fills).bottom)
      throw new Error(`One array formula fills ${fills}, and new rows would split it.`);
  }
}

/** A balance starts as =B2 and goes on as =C2+B3, so it would leave out a row above its first. */
function checkNoOpening(sheet: Sheet, first: number): void {
  const opening = sheet.rows[first]?.cells.flat().find(({ address, column, formula }) => {
    const next = sheet.at(first + 1, column)?.formula ?? "";
    return tokensOf(next).some(({ prefix, text }) => !prefix && text === address) && copied(formula ?? "", 1) !== next;
  });
  if (opening)
    throw new Error(`The formulas under ${opening.address} carry on from it. Add the rows below row ${first}.`);
}

class Shift {
  readonly sheet: Sheet;
  readonly at: number;
  readonly count: number;
  readonly block: Block;
  readonly #pattern: number | undefined;

  constructor(sheet: Sheet, at: number, count: number, block: Block, pattern: number | undefined) {
    this.sheet = sheet;
    this.at = at;
    this.count = count;
    this.block = block;
    this.#pattern = pattern;
  }

  row(row: number): number {
    return row < this.at ? row : Math.min(row + this.count, LAST_ROW);
  }

  area(area: Area, growth: Growth): Area {
    if (area.shape === "columns") return area;
    const { at, block } = this;
    const { top, bottom } = area;
    const isRun = area.shape !== "cell" && (top < bottom || area.left === area.right);
    const grows = {
      never: false,
      "at a fixed end": isRun && (area.fixed.top ? top === at && at === block.first : bottom === block.last),
      "if it covers the data": isRun && top <= block.first && bottom >= block.last,
      "if it ends above": isRun && (bottom === at - 1 || (top <= block.first && bottom >= block.last)),
      "if it has the pattern row": this.#pattern !== undefined && top <= this.#pattern && this.#pattern <= bottom,
    }[growth];
    return {
      ...area,
      top: grows && top === at && this.#pattern === at ? top : this.row(top),
      bottom: grows && bottom === at - 1 && at >= block.first ? bottom + this.count : this.row(bottom),
    };
  }

  /** `home` is the sheet that a reference without one means. */
  formula(text: string, home: Sheet | undefined, growth: Growth | ((area: Area) => Growth)): string {
    return mapAreas(text, (area, name) =>
      this.isOurs(name ?? home?.name) ? this.area(area, typeof growth === "string" ? growth : growth(area)) : area,
    );
  }

  isOurs(name: string | undefined): boolean {
    return name?.toLowerCase() === this.sheet.name.toLowerCase();
  }

  text(element: XmlElement, home: Sheet | undefined, growth: Growth): void {
    const text = this.formula(element.text, home, growth);
    if (text !== element.text) element.text = text;
  }

  attribute(element: XmlElement | undefined, name: string, home: Sheet | undefined, growth: Growth): void {
    const text = element?.get(name);
    if (text && this.formula(text, home, growth) !== text) element?.set(name, this.formula(text, home, growth));
  }
}

/** In a row of data, SUM($B$2:$B$9) means all the data, while SUM($B$2:B9) is a running total. */
function growthInData({ fixed }: Area): Growth {
  return fixed.top && fixed.bottom ? "if it covers the data" : fixed.top || fixed.bottom ? "at a fixed end" : "never";
}

/** The pattern row's formulas for each new row, and for the row after them, whose balance must carry on from the last. */
function fillingsOf(sheet: Sheet, pattern: number, shift: Shift) {
  const { at, count, block } = shift;
  const cells = sheet.rows[pattern]?.cells.flat() ?? [];
  return cells.flatMap(({ formula, column, fills }) => {
    const isWorking = formula && tokensOf(formula).some(({ kind }) => kind !== "other");
    if (!isWorking || fills?.includes(":")) return [];
    const carriesOn = at <= block.last && sheet.at(at, column)?.formula === copied(formula, at - pattern);
    return Array.from({ length: count + Number(carriesOn) }, (_, index) => {
      const by = at + index - pattern;
      const filled = mapAreas(formula, (area, name) => {
        const held = shift.isOurs(name ?? sheet.name) ? shift.area(area, growthInData(area)) : area;
        const top = area.fixed.top ? held.top : area.top + by;
        return { ...area, top, bottom: area.fixed.bottom ? held.bottom : area.bottom + by };
      });
      return { row: at + index, column, formula: filled, isArray: fills !== undefined };
    });
  });
}

function shiftFormulas(book: Workbook, shift: Shift): Insertion["grown"] {
  const grown: Insertion["grown"] = [];
  for (const sheet of book.sheets) {
    const isOurs = sheet === shift.sheet;
    const changes = sheet.formulas.flatMap((cell) => {
      const { row, formula: old = "" } = cell;
      const isInData = isOurs && shift.block.first <= row && row <= shift.block.last;
      const isTotal = isOurs && !isInData && row >= shift.at && isTotalRow(sheet, row);
      const growth = isInData ? growthInData : isTotal ? "if it ends above" : "if it covers the data";
      const formula = shift.formula(old, sheet, growth);
      if (formula !== old && formula !== shift.formula(old, sheet, "never")) grown.push({ sheet, cell });
      return formula !== old || (isOurs && row >= shift.at) ? { cell, formula } : [];
    });
    sheet.unshare(changes.map(({ cell }) => cell));
    for (const { cell, formula } of changes) {
      const written = cell.element.child("f") as XmlElement;
      if (formula !== cell.formula) written.text = formula;
      cell.formula = formula;
      shift.attribute(written, "ref", sheet, "never");
    }
  }
  return grown;
}

function shiftRanges(book: Workbook, shift: Shift): void {
  for (const sheet of book.sheets.filter(({ mayHoldReferences }) => mayHoldReferences)) {
    const tops = [...sheet.root.children.filter(({ name }) => name !== "sheetData"), ...sheet.linked("table")];
    for (const element of tops.flatMap((top) => [top, ...top.descendants()])) {
      const { name } = element;
      if (FORMULAS.includes(name) && element.children.length === 0)
        shift.text(element, sheet, element.ancestor("sparkline") ? "never" : "if it covers the data");
      if (name === "hyperlink") shift.attribute(element, "location", sheet, "never");
      if (sheet !== shift.sheet || element.ancestor("sheetViews")) continue;
      const growth = RULES.includes(name === "sqref" ? (element.parent?.name ?? "") : name)
        ? "if it has the pattern row"
        : DATA_RANGES.includes(name)
          ? "if it covers the data"
          : "never";
      if (name === "sqref") shift.text(element, sheet, growth);
      for (const attribute of ["ref", "sqref"]) shift.attribute(element, attribute, sheet, growth);
      if (name === "brk" && element.parent?.name === "rowBreaks")
        element.set("id", shift.row(Number(element.get("id")) + 1) - 1);
    }
  }
  const { sheet } = shift;
  for (const part of ["comments", "threadedComment", "pivotTable"].flatMap((type) => sheet.linked(type)))
    for (const element of part.descendants("comment", "threadedComment", "location"))
      shift.attribute(element, "ref", sheet, "never");
  for (const name of book.names) shift.text(name, undefined, "if it covers the data");
  for (const source of book.parts(/pivotCacheDefinition/).flatMap((part) => part.descendants("worksheetSource")))
    if (!source.get("r:id"))
      shift.attribute(source, "ref", book.sheet(source.get("sheet") ?? ""), "if it covers the data");
}

function shiftDrawings(book: Workbook, shift: Shift): void {
  const { office } = book;
  for (const formula of book.parts(/chart(ex)?\+xml$/).flatMap((chart) => chart.descendants("f", "sqref")))
    shift.text(formula, undefined, "if it covers the data");
  // Drawings count rows from 0.
  const moved = (row: string): number => shift.row(Number(row) + 1) - 1;
  const controls = shift.sheet.root.children.filter(({ name }) => name !== "sheetData");
  for (const from of [...shift.sheet.linked("drawing"), ...controls].flatMap((part) => part.descendants("from"))) {
    const [top, bottom] = [from.child("row"), from.parent?.child("to", "row")];
    const by = top ? moved(top.text) - Number(top.text) : 0;
    // Both corners move together, so that no picture is stretched.
    for (const corner of by ? [top, bottom] : []) if (corner) corner.text = String(Number(corner.text) + by);
  }
  // The boxes of notes and of form controls. Excel's VML is not always well-formed XML.
  for (const path of office.related(shift.sheet.path, "vmlDrawing")) {
    const old = Buffer.from(office.bytes(path)).toString("latin1");
    const text = old
      .replace(/(<\w+:Row>\s*)(\d+)/g, (_, tag, row) => tag + moved(row))
      .replace(/(<\w+:Anchor>)([^<]*)/g, (found, tag, list: string) => {
        const numbers = list.split(",").map(Number);
        const by = moved(String(numbers[2])) - Number(numbers[2]);
        return by ? tag + numbers.map((number, at) => (at % 4 === 2 ? number + by : number)).join(", ") : found;
      })
      .replace(/(<\w+:Fmla\w+>)([$A-Z\d:]+)(?=<)/g, (_, tag, link) => tag + shift.formula(link, shift.sheet, "never"));
    if (text !== old) office.write(path, Buffer.from(text, "latin1"));
  }
  for (const control of shift.sheet.linked("ctrlProp"))
    for (const link of ["fmlaLink", "fmlaRange"]) shift.attribute(control, link, shift.sheet, "never");
}

function moveRows({ rows }: Sheet, { at, count }: Shift): void {
  // A row that does not give its number counts on from the one before, which is about to be a new one.
  for (let number = rows.length - 1; number >= at; number--) {
    const row = rows[number];
    if (!row) continue;
    row.element.set("r", number + count);
    for (const cell of row.cells.flat()) {
      cell.row += count;
      cell.element.set("r", cell.address);
    }
    rows[number + count] = row;
    delete rows[number];
  }
}

function copyMerges(sheet: Sheet, pattern: number, { at, count }: Shift): void {
  const list = sheet.root.child("mergeCells");
  const across = sheet.merged.filter(({ top, bottom }) => top === pattern && bottom === pattern);
  if (!list || across.length === 0) return;
  for (let row = at; row < at + count; row++)
    for (const range of across)
      list.append(
        elementLike(list, "mergeCell").set("ref", spelled({ ...areaOf("A1:B1"), ...range, top: row, bottom: row })),
      );
  list.set("count", list.children.length);
}
