import { format, isDateFormat } from "numfmt";
import type { OfficePackage } from "./office-package.ts";
import { child, type Element, findAll, isTrue } from "./xml.ts";

const DAYS_FROM_1900_TO_1904 = 1462;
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

/** Gives a function from a cell of this workbook to the text that a person sees in it. */
export function cellReader(office: OfficePackage, main: string, workbook: Element): (cell: Element) => string {
  const strings: string[] = [];
  office.linked(main, "sharedStrings", { si: (item) => strings.push(richText(item)) });
  const patterns = patternsByStyle(office.linked(main, "styles")[0]);
  const from1904 = isTrue(child(workbook, "workbookPr")?.attributes.date1904);

  return (cell) => {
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
    const pattern = patterns[Number(style)];
    if (Number.isNaN(number) || (type === "d" && !pattern)) return value;
    return shown(number, pattern, from1904 && type !== "d");
  };
}

function patternsByStyle(styles: Element | undefined): (string | undefined)[] {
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

function shown(number: number, pattern: string | undefined, from1904: boolean): string {
  // Excel keeps 15 digits; the rest is binary noise.
  const plain = String(Number(number.toPrecision(15)));
  if (!pattern) return plain;
  try {
    const isDuration = /\[(h+|m+|s+)\]/i.test(pattern);
    const shift = from1904 && isDateFormat(pattern) && !isDuration ? DAYS_FROM_1900_TO_1904 : 0;
    const text = format(pattern, number + shift, { nbsp: false }).trim();
    return /^#*$/.test(text) ? plain : text;
  } catch {
    // A format that the library does not know must not hide the value.
    return plain;
  }
}

function serialOf(isoDate: string): number {
  return Date.parse(/T[\d:.]+$/.test(isoDate) ? `${isoDate}Z` : isoDate) / MS_PER_DAY + UNIX_EPOCH_SERIAL;
}

export function richText(item: Element | undefined): string {
  // `rPh` is the pronunciation guide above the text.
  const runs = item?.children.map((each) => (each.name === "r" ? child(each, "t") : each)) ?? [];
  return unescaped(runs.map((run) => (run?.name === "t" ? run.text : "")).join(""));
}

function unescaped(text: string): string {
  return text.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}
