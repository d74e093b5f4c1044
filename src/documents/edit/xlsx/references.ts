import { columnLetters, type Range, rangeOf } from "../../read/xlsx/cells.ts";

// The references in a formula, as a file spells them.

export const LAST_ROW = 1_048_576;
export const LAST_COLUMN = 16_383;

type Side = keyof Range;

export interface Area extends Range {
  /** B2, B2:C9, B:C or 2:9. */
  shape: "cell" | "range" | "columns" | "rows";
  /** The sides written with a $. */
  fixed: Record<Side, boolean>;
}

export interface Token {
  kind: "area" | "table" | "function" | "name" | "other";
  /** The sheet as written, with its !, or nothing. */
  prefix: string;
  text: string;
}

const LETTER = String.raw`[\w.\\\u0080-\uffff]`;
const CELL = String.raw`\$?[A-Z]{1,3}\$?\d+`;
const TOKEN = new RegExp(
  `"(?:[^"]|"")*"|#[A-Z/0_]+[!?]?|` +
    String.raw`(?<prefix>(?:'(?:[^']|'')+'|\[\d+\]${LETTER}*|${LETTER}+(?::${LETTER}+)?)!)?(?:` +
    String.raw`(?<area>${CELL}(?::${CELL})?|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+)(?!${LETTER}|[([!])|` +
    String.raw`[\d.]+(?:E[+-]?\d+)?|#REF!|` +
    String.raw`(?<table>${LETTER}*\[(?:[^[\]']|'.|\[(?:[^\]']|'.)*\])*\])|` +
    String.raw`(?<function>${LETTER}+(?=\())|(?<name>${LETTER}+))|.`,
  "gis",
);

export function tokensOf(formula: string): Token[] {
  return [...formula.matchAll(TOKEN)].map(({ 0: found, groups = {} }) => {
    const prefix = groups.prefix ?? "";
    const kind = (["area", "table", "function", "name"] as const).find((each) => groups[each]) ?? "other";
    return { kind, prefix, text: found.slice(prefix.length) };
  });
}

export function sheetOf({ prefix }: Token): string | undefined {
  return prefix ? prefix.replace(/^'|'?!$/g, "").replaceAll("''", "'") : undefined;
}

export function prefixFor(sheet: string): string {
  return `'${sheet.replaceAll("'", "''")}'!`;
}

export function areaOf(text: string): Area {
  const [from = "", to = from] = text.split(":");
  const shape = !/\d/.test(from) ? "columns" : !/[a-z]/i.test(from) ? "rows" : text.includes(":") ? "range" : "cell";
  const whole = { columns: `${from}1:${to}${LAST_ROW}`, rows: `A${from}:XFD${to}`, range: text, cell: text }[shape];
  const range = rangeOf(whole);
  if (!range) throw new Error(`"${text}" is no range of cells.`);
  const [top, bottom] = [Math.min(range.top, range.bottom), Math.max(range.top, range.bottom)];
  const [left, right] = [Math.min(range.left, range.right), Math.max(range.left, range.right)];
  const fixesRow = (end: string): boolean => shape === "columns" || /\$\d/.test(end);
  const fixesColumn = (end: string): boolean => shape === "rows" || /\$[a-z]/i.test(end);
  const fixed = { top: fixesRow(from), bottom: fixesRow(to), left: fixesColumn(from), right: fixesColumn(to) };
  return { top, bottom, left, right, shape, fixed };
}

export function spelled(area: Area): string {
  const { top, bottom, left, right, shape, fixed } = area;
  if (top < 1 || left < 0 || bottom > LAST_ROW || right > LAST_COLUMN) return "#REF!";
  const end = (column: Side, row: Side): string =>
    (shape === "rows" ? "" : (fixed[column] ? "$" : "") + columnLetters(area[column])) +
    (shape === "columns" ? "" : (fixed[row] ? "$" : "") + area[row]);
  return shape === "cell" && top === bottom ? end("left", "top") : `${end("left", "top")}:${end("right", "bottom")}`;
}

/** Also serves a list of ranges with spaces between. An area that comes back the same keeps its spelling. */
export function mapAreas(formula: string, change: (area: Area, sheet: string | undefined) => Area): string {
  const mapped = tokensOf(formula).map((token) => {
    if (token.kind !== "area") return token.prefix + token.text;
    const area = areaOf(token.text);
    const changed = spelled(change(area, sheetOf(token)));
    return token.prefix + (changed === spelled(area) ? token.text : changed);
  });
  return mapped.join("");
}

/** The formula as it reads when copied to a cell that many rows down and columns right. */
export function copied(formula: string, rows: number, columns = 0): string {
  return mapAreas(formula, (area) => {
    const moved = (side: Side, by: number): number => area[side] + (area.fixed[side] ? 0 : by);
    const [top, bottom] = [moved("top", rows), moved("bottom", rows)];
    return { ...area, top, bottom, left: moved("left", columns), right: moved("right", columns) };
  });
}

export function addressOf(row: number, column: number): string {
  return `${columnLetters(column)}${row}`;
}

export function holds({ top, bottom, left, right }: Range, row: number, column: number): boolean {
  return top <= row && row <= bottom && left <= column && column <= right;
}

export function isOneCell({ top, bottom, left, right }: Range): boolean {
  return top === bottom && left === right;
}
