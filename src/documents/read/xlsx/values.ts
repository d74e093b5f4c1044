import { format, isDateFormat } from "numfmt";
import type { OfficePackage } from "../office-package.ts";
import { child, type Element, findAll, isTrue, val } from "../xml.ts";

export const DAYS_FROM_1900_TO_1904 = 1462;
const UNIX_EPOCH_SERIAL = 25569;
const MS_PER_DAY = 86_400_000;

/** Formats that a file names only by number, as Chinese Excel has them, but with dates that cannot be misread. */
const BUILT_IN: [string, ...number[]][] = [
  ["0", 1],
  ["0.00", 2],
  ["#,##0", 3, 37, 38, 41],
  ["#,##0.00", 4, 39, 40, 43],
  ["¥#,##0", 5, 6, 42],
  ["¥#,##0.00", 7, 8, 44],
  ["0%", 9],
  ["0.00%", 10],
  ["0.00E+00", 11],
  ["# ?/?", 12],
  ["# ??/??", 13],
  ["yyyy-mm-dd", 14, 15, 16, 30],
  ["yyyy-mm", 17],
  ["h:mm", 18, 20],
  ["h:mm:ss", 19, 21],
  ["yyyy-mm-dd h:mm", 22],
  ['yyyy"年"m"月"', 27, 36, 50, 52, 57],
  ['m"月"d"日"', 28, 29, 51, 53, 54, 58],
  ['yyyy"年"m"月"d"日"', 31],
  ['h"时"mm"分"', 32, 34, 55],
  ['h"时"mm"分"ss"秒"', 33, 35, 56],
  ["mm:ss", 45],
  ["[h]:mm:ss", 46],
  ["mm:ss.0", 47],
  ["##0.0E+0", 48],
];

/** `shown` is what a person sees. `stored` is for computing: every digit of a number, and dates as 2026-03-05. */
export type Spelling = "shown" | "stored";

export interface CellReader {
  text(cell: Element): string;
  isStruck(cell: Element): boolean;
}

export function cellReader(office: OfficePackage, main: string, workbook: Element, spelling: Spelling): CellReader {
  const strings: string[] = [];
  office.linked(main, "sharedStrings", { si: (item) => strings.push(richText(item)) });
  const [styles] = office.linked(main, "styles");
  const fonts = findAll(child(styles, "fonts"), "font");
  const struck = findAll(child(styles, "cellXfs"), "xf").map(({ attributes }) =>
    isStruck(fonts[Number(attributes.fontId)]),
  );
  const from1904 = isTrue(child(workbook, "workbookPr")?.attributes.date1904);
  const writers = patternsByStyle(styles).map((pattern) =>
    numberWriter(spelling === "shown" ? pattern : storing(pattern)),
  );
  const text = (cell: Element): string => {
    const { t: type, s: style = "0" } = cell.attributes;
    if (type === "inlineStr") return richText(child(cell, "is"));
    const value = child(cell, "v")?.text;
    const formula = child(cell, "f");
    if (formula && (value === undefined || (value === "" && type !== "str")))
      return `=${formula.text} [not calculated]`;
    if (!value) return "";
    if (type === "s") return strings[Number(value)] ?? "";
    if (type === "b") return isTrue(value) ? "TRUE" : "FALSE";
    // WPS keeps a picture in a cell as a call to a function of its own.
    if (type === "str" || type === "e") return value.includes("DISPIMG(") ? "[Picture]" : unescaped(value);
    const number = type === "d" ? serialOf(value) : Number(value);
    const write = writers[Number(style)];
    if (Number.isNaN(number) || (type === "d" && !write)) return value;
    if (write) return write(number, from1904 && type !== "d");
    // Typed as text, 1.234 may be a thousand and more. A fourth decimal says that this one is not.
    return spelling === "stored" ? plain(number).replace(/^-?[1-9]\d{0,2}\.\d{3}$/, "$&0") : plain(number);
  };
  return { text, isStruck: (cell) => struck[Number(cell.attributes.s ?? 0)] === true };
}

function isStruck(font: Element | undefined): boolean {
  const strike = child(font, "strike");
  return strike !== undefined && isTrue(strike.attributes.val ?? "1");
}

/** Keeps of a format only what the number means: a date, a time, or an id with leading zeros. */
function storing(pattern: string | undefined): string | undefined {
  if (!pattern || /^0{2,}$/.test(pattern)) return pattern;
  const codes = pattern.replace(/"[^"]*"|\\.|\[(?![hms]+\])[^\]]*\]|AM\/PM/gi, "");
  if (/general/i.test(codes) || !/[ymdhs]/i.test(codes)) return undefined;
  if (!/[hs]/i.test(codes)) return "yyyy-mm-dd";
  return /[yd]/i.test(codes) ? "yyyy-mm-dd hh:mm:ss" : "[hh]:mm:ss";
}

export function patternsByStyle(styles: Element | undefined): (string | undefined)[] {
  const byId = new Map(BUILT_IN.flatMap(([pattern, ...ids]) => ids.map((id) => [id, pattern] as const)));
  for (const { attributes } of findAll(child(styles, "numFmts"), "numFmt"))
    byId.set(Number(attributes.numFmtId), readable(attributes.formatCode ?? ""));
  return findAll(child(styles, "cellXfs"), "xf").map(({ attributes }) => byId.get(Number(attributes.numFmtId)));
}

function readable(pattern: string): string {
  if (/^(general|@)$/i.test(pattern)) return "";
  // Excel ignores the rest of these two and uses the computer's own long date and time.
  if (/\[\$-(F800|x-sysdate)\]/i.test(pattern)) return "yyyy-mm-dd";
  if (/\[\$-(F400|x-systime)\]/i.test(pattern)) return "h:mm:ss";
  // 01/02/24 means different days to different readers.
  if (/^(\[[^\]]*\])?[dm]{1,2}\\?[/.-][dm]{1,2}\\?[/.-]y+(;@)?$/i.test(pattern)) return "yyyy-mm-dd";
  return pattern.replace(/\[DBNum\d\]/gi, "");
}

/** Excel keeps 15 digits; the rest is binary noise. */
function plain(number: number): string {
  return String(Number.isSafeInteger(number) ? number : Number(number.toPrecision(15)));
}

function numberWriter(pattern: string | undefined): ((number: number, from1904: boolean) => string) | undefined {
  if (!pattern) return undefined;
  const isDuration = /\[(h+|m+|s+)\]/i.test(pattern);
  return (number, from1904) => {
    try {
      const shift = from1904 && isDateFormat(pattern) && !isDuration ? DAYS_FROM_1900_TO_1904 : 0;
      const text = format(pattern, number + shift, { nbsp: false }).trim();
      return /^#*$/.test(text) ? plain(number) : text;
    } catch {
      // A format that the library does not know must not hide the value.
      return plain(number);
    }
  };
}

/** The number by which Excel knows a date. */
export function serialOf(isoDate: string): number {
  return Date.parse(/T[\d:.]+$/.test(isoDate) ? `${isoDate}Z` : isoDate) / MS_PER_DAY + UNIX_EPOCH_SERIAL;
}

export function richText(item: Element | undefined): string {
  // Any other child, such as `rPh`, is a pronunciation guide above the text.
  const runs = item?.children.map((each) => (each.name === "t" ? each.text : each.name === "r" ? runText(each) : ""));
  return unescaped(runs?.join("") ?? "");
}

function runText(run: Element): string {
  const text = child(run, "t")?.text ?? "";
  if (!text.trim()) return text;
  const tag = /^su[pb]/.exec(val(run, "rPr", "vertAlign") ?? "")?.[0];
  const placed = tag ? `<${tag}>${text}</${tag}>` : text;
  return isStruck(child(run, "rPr")) ? `~~${placed}~~` : placed;
}

export function unescaped(text: string): string {
  return text.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}
