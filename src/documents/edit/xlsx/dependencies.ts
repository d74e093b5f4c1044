import type { Range } from "../../read/xlsx/cells.ts";
import { unescaped } from "../../read/xlsx/values.ts";
import type { Cell } from "./cell.ts";
import { addressOf, areaOf, holds, isOneCell, prefixFor, sheetOf, type Token, tokensOf } from "./references.ts";
import type { Sheet } from "./sheet.ts";
import type { Workbook } from "./workbook.ts";

// Which formulas a change reaches.

const MOST_NESTED_NAMES = 8;
/** A range with no more cells than this is indexed by each of them. */
const SMALL_RANGE = 64;
const OPERATOR = /^[-+*/^&=<>]$/;

type Position = { row: number; column: number };
export type Region = Range & { sheet: Sheet };

export interface Formula {
  sheet: Sheet;
  cell: Cell;
  /** With defined names and tables' columns replaced by the ranges that they stand for. */
  text: string;
  /** In capitals, without `_xlfn.`. */
  functions: string[];
  reads: Region[];
  /** It reads something that `reads` cannot list. */
  isOpaque: boolean;
  /** It reads another file. */
  isLinked: boolean;
  writes: Region;
}

export function formulasOf(book: Workbook): Formula[] {
  return book.sheets.flatMap((sheet) => sheet.formulas.map((cell) => formulaOf(book, sheet, cell)));
}

function formulaOf(book: Workbook, sheet: Sheet, cell: Cell): Formula {
  const tokens = expanded(book, sheet, cell, cell.formula ?? "", 0);
  const functions = tokens.flatMap(({ kind, text }) =>
    kind === "function" ? text.toUpperCase().replace(/^(_XL\w+\.)+/, "") : [],
  );
  const reads = tokens.flatMap((token) =>
    token.kind === "area" ? sheetsOf(book, sheet, token).map((each) => ({ ...areaOf(token.text), sheet: each })) : [],
  );
  const isOpaque =
    cell.formula === "" ||
    functions.some((name) => /^(INDIRECT|OFFSET|ANCHORARRAY|CELL)$/.test(name)) ||
    tokens.some(
      ({ kind, text }) =>
        kind === "table" || text === ":" || (kind === "name" && !/^(true|false|_xlpm\..*)$/i.test(text)),
    );
  const isLinked = tokens.some(({ prefix, text }) => prefix.includes("[") || text === "|");
  const text = tokens.map(({ prefix, text }) => prefix + text).join("");
  const writes = { ...areaOf(cell.fills ?? cell.address), sheet };
  return { sheet, cell, text, functions, reads, isOpaque: isOpaque && !isLinked, isLinked, writes };
}

/** Several for 一月:三月!B2, and none for a sheet of another file. */
function sheetsOf(book: Workbook, home: Sheet, token: Token): Sheet[] {
  const [first, last = first] = (sheetOf(token)?.split(":") ?? [home.name]).map((name) => book.sheet(name));
  return first && last ? book.sheets.slice(book.sheets.indexOf(first), book.sheets.indexOf(last) + 1) : [];
}

function expanded(book: Workbook, sheet: Sheet, cell: Position, formula: string, depth: number): Token[] {
  return tokensOf(formula).flatMap((token) => {
    const { kind, text, prefix } = token;
    if ((kind !== "name" && kind !== "table") || prefix.includes("[") || depth > MOST_NESTED_NAMES) return token;
    const definition = kind === "name" ? book.definition(text, book.sheet(sheetOf(token) ?? "") ?? sheet) : undefined;
    if (definition === undefined) return tableRange(book, sheet, cell, text) ?? token;
    const inner = expanded(book, sheet, cell, definition, depth + 1);
    // Without its $ signs, a name means other cells wherever it is used.
    const isRelative = tokensOf(definition).some(
      (each) => each.kind === "area" && Object.values(areaOf(each.text).fixed).includes(false),
    );
    return isRelative ? token : inner.length > 1 ? [...tokensOf("("), ...inner, ...tokensOf(")")] : inner;
  });
}

/** Reads Sales, Sales[金额] and Sales[[#This Row],[数量]:[单价]]. */
function tableRange(book: Workbook, home: Sheet, { row, column }: Position, text: string): Token | undefined {
  const [, name = "", inside = ""] = /^([^[]*)(?:\[(.*)\])?$/s.exec(text) ?? [];
  const found = book.table(name || (home.tables.find((table) => holds(table, row, column))?.name ?? ""));
  if (!found) return undefined;
  const { table, sheet } = found;
  const items = inside.startsWith("[")
    ? [...inside.matchAll(/\[((?:[^\]']|'.)*)\]/g)].map(([, item = ""]) => item)
    : [inside];
  const parts: Record<string, number[]> = {
    "#all": [table.top, table.bottom],
    "#data": [table.first, table.last],
    "#headers": [table.top],
    "#totals": [table.bottom],
    "#this row": [row],
  };
  const rows = items.flatMap((item) => (item.startsWith("#") ? (parts[item.toLowerCase()] ?? []) : []));
  const names = table.root
    .child("tableColumns")
    ?.children.map((each) => unescaped(each.get("name") ?? "").toLowerCase());
  const columns = items
    .filter((item) => item && !item.startsWith("#"))
    .map((item) => names?.indexOf(item.replace(/'(.)/g, "$1").toLowerCase()) ?? -1);
  if (columns.includes(-1)) return undefined;
  const down = rows.length > 0 ? rows : [table.first, table.last];
  const across = columns.length > 0 ? columns.map((at) => table.left + at) : [table.left, table.right];
  const corners = [Math.min, Math.max].map((end) => addressOf(end(...down), end(...across)));
  return { kind: "area", prefix: prefixFor(sheet.name), text: [...new Set(corners)].join(":") };
}

/** As SUM(A1:A9*B1:B9) does. Unless the file marks it as an array formula, Excel takes one cell of each range. */
export function computesOverRanges(formula: string): boolean {
  const tokens = tokensOf(formula).filter(({ text }) => text.trim());
  const calls: string[] = [];
  return tokens.some(({ kind, text }, at) => {
    if (text === "(") calls.push(tokens[at - 1]?.kind === "function" ? (tokens[at - 1]?.text ?? "") : "");
    if (text === ")") calls.pop();
    if (kind !== "area" || isOneCell(areaOf(text))) return false;
    const isOperand = [at - 1, at + 1].some((beside) => OPERATOR.test(tokens[beside]?.text ?? ""));
    return isOperand && !/^(SUMPRODUCT|LOOKUP)$/i.test(calls.findLast(Boolean) ?? "");
  });
}

/** These formulas, those that read the changed regions, and all that depend on either. */
export function downstream(all: Formula[], from: Iterable<Formula>, changed: Region[] = []): Set<Formula> {
  const byCell = new Map<string, Formula[]>();
  const large = new Map<string, Region & { readers: Formula[] }>();
  const keyOf = ({ path }: Sheet, row: number, column: number): string => `${path} ${row} ${column}`;
  const eachKey = ({ sheet, top, bottom, left, right }: Region, visit: (key: string) => void): void => {
    for (let row = top; row <= bottom; row++)
      for (let column = left; column <= right; column++) visit(keyOf(sheet, row, column));
  };
  for (const formula of all)
    for (const region of formula.reads) {
      const { sheet, top, bottom, left, right } = region;
      if ((bottom - top + 1) * (right - left + 1) <= SMALL_RANGE)
        eachKey(region, (key) => byCell.get(key)?.push(formula) ?? byCell.set(key, [formula]));
      else {
        const key = `${keyOf(sheet, top, left)} ${bottom} ${right}`;
        if (!large.get(key)?.readers.push(formula)) large.set(key, { ...region, readers: [formula] });
      }
    }
  const reached = new Set(from);
  const spread = (region: Region): void => {
    eachKey(region, (key) => {
      for (const reader of byCell.get(key) ?? []) reached.add(reader);
    });
    for (const [key, range] of large) {
      if (!overlap(range, region)) continue;
      for (const reader of range.readers) reached.add(reader);
      large.delete(key);
    }
  };
  if (reached.size > 0 || changed.length > 0) for (const formula of all) if (formula.isOpaque) reached.add(formula);
  for (const region of changed) spread(region);
  for (const { writes } of reached) spread(writes);
  return reached;
}

export function overlap(a: Region, b: Region): boolean {
  return a.sheet === b.sheet && a.top <= b.bottom && b.top <= a.bottom && a.left <= b.right && b.left <= a.right;
}

/** The cells of each sheet that a chart's or a pivot table's reference stands for. */
export function regionsOf(book: Workbook, reference: string): Region[] {
  const [home] = book.sheets;
  const tokens = home ? expanded(book, home, { row: 0, column: 0 }, reference.replaceAll("[0]!", ""), 0) : [];
  if (tokens.some(({ kind }) => kind === "function")) return [];
  return tokens.flatMap((token) =>
    token.kind === "area"
      ? sheetsOf(book, home as Sheet, token).map((sheet) => ({ ...areaOf(token.text), sheet }))
      : [],
  );
}
