import { isPlaceholder, isValue, parseDate } from "./spellings.ts";

// Which rows of a sheet are its header, and which are no records: titles, totals and footnotes.

/** A row's cells, trimmed, with "" for an empty one. */
export interface Line {
  number: number;
  cells: string[];
}

/** Also run by DuckDB, to find the rows worth a look. */
export const TOTAL_HINT = "[合总總小共][ \u3000]*[计計]|汇总|平均|total|average";
const TOTAL = /^(合计|总计|小计|共计|合計|總計|小計|汇总|(grand|sub-?)?totals?)(\(.*\)|（.*）)?[:：]?$/i;
const NAMED_TOTAL = /(合计|总计|小计|合計|總計|小計|\s汇总|\s(sub)?total)[:：]?$|^(合计|总计|小计|total\s)/i;
const UNIT =
  /^([(（[].*[)）\]]|单位.*|[万千亿]?[元个件台吨人次天]|公斤|小时|[%¥$€]|k?g|[ckm]?m|pcs|units?|RMB|CNY|USD|EUR)$/i;
const AVERAGE = /^(平均值?|average)[:：]?$/i;
const CAPTION = /^[^(（]*[:：]/;
const FOOTNOTE = /[:：]|^([#*※]|[-=`]{3}|注|备注|说明|制表|数据来源|共.*[条行笔]|\(?\d+ (rows?|records?))/i;

const filled = ({ cells }: Line): string[] => cells.filter(Boolean);
const isPeriod = (cell: string): boolean => /^(19|20)\d\d$/.test(cell) || parseDate(cell) !== undefined;

/** The header's rows among the first of a sheet, none if it has no header. */
export function findHeader(head: Line[]): Line[] {
  const lines = head.filter((line) => filled(line).length > 0);
  // A title merged across the sheet fills every cell with the same words.
  const counts = lines.map((line) => (new Set(filled(line)).size > 1 ? filled(line).length : 1));
  const extent = Math.max(...counts);
  // The second fullest row, since the fullest may be one that has spilled over.
  const usual = counts.filter((count) => count > 1).sort((a, b) => b - a)[1] ?? extent;
  const records = lines.filter((line, at) => counts[at] === extent && !isLabels(line));
  const candidates = lines.filter(
    (line, at) => (counts[at] ?? 0) > usual / 2 && isLabels(line) && line.number < (records[3]?.number ?? Infinity),
  );
  // A narrow line, such as "Exported by, Li", is no header if a full one follows before any record.
  const [first] = candidates;
  const full = candidates.find((line) => filled(line).length >= usual && line.number < (records[0]?.number ?? 0));
  const main = full && lines.slice(0, lines.indexOf(full)).every((line) => filled(line).length < usual) ? full : first;
  if (!main) return [];
  let top = lines.indexOf(main);
  let bottom = top;
  const isPair = (at: number): boolean => isTiered(lines[at], lines[at + 1]);
  while (isPair(top - 1) && (counts[top - 1] ?? 0) > 1) top--;
  while (bottom - top < 3 && isPair(bottom) && lines.slice(bottom + 2).some((line) => !isLabels(line))) bottom++;
  const next = lines[bottom + 1];
  return lines.slice(top, bottom + (next && isUnits(next) && lines[bottom + 2]?.cells.some(isValue) ? 2 : 1));
}

function isUnits(line: Line): boolean {
  return filled(line).every((cell) => UNIT.test(cell) || isPlaceholder(cell)) && isLabels(line);
}

/** Whether a row could name columns: words, or years, dates or days in a row, and not a line of "Name: value". */
function isLabels(line: Line): boolean {
  const cells = filled(line);
  const values = cells.filter(isValue);
  const isCounting = values.length > 4 && values.every((cell, at) => cell === String(at + 1));
  const arePeriods =
    values.length > 1 &&
    values.every(isPeriod) &&
    cells.slice(-values.length + 1).some(isValue) &&
    values.length * 2 >= cells.length;
  const captions = cells.filter((cell) => CAPTION.test(cell) && !isValue(cell));
  return (values.length === 0 || isCounting || arePeriods) && captions.length * 2 < cells.length;
}

/** Whether the upper row has a heading that spans several of the lower row's. */
function isTiered(upper: Line | undefined, lower: Line | undefined): boolean {
  if (!upper || !lower || lower.number !== upper.number + 1 || !isLabels(upper) || !isLabels(lower)) return false;
  const spans = upper.cells.some(
    (cell, at) =>
      cell &&
      [cell, ""].includes(upper.cells[at + 1] ?? "?") &&
      lower.cells[at] &&
      lower.cells[at + 1] &&
      lower.cells[at] !== lower.cells[at + 1],
  );
  // Beside a spanning heading, the lower row is empty or repeats the upper; or else it needs the upper to tell its names apart.
  const leans = upper.cells.some((cell, at) =>
    cell ? [cell, ""].includes(lower.cells[at] ?? "") : at === 0 && lower.cells[0],
  );
  const repeats = new Set(filled(lower)).size < filled(lower).length;
  const isMerged = upper.cells.some((cell, at) => cell && cell === upper.cells[at + 1]);
  return spans && (leans || repeats || isMerged) && !upper.cells.some((cell) => CAPTION.test(cell));
}

/** A name for each column, "" where the header has none. Tiers are joined, as in 上半年_销量. */
export function headerNames(header: Line[]): string[] {
  const tiers = header.map(({ cells }, tier) => {
    let spanning = "";
    return cells.map((cell, at) => {
      spanning = cell || (header[tier + 1]?.cells[at] ? spanning : "");
      return (isPlaceholder(spanning) ? "" : spanning)
        .replace(/(?<=\p{Script=Han})\s+|\s+(?=\p{Script=Han})/gu, "")
        .replace(/\s+/g, " ");
    });
  });
  return (tiers[0] ?? []).map((_, at) => [...new Set(tiers.map((tier) => tier[at]))].filter(Boolean).join("_"));
}

/** A dated row is a record, whatever it is called. */
export function isTotal({ cells }: Line): boolean {
  const opening = cells.find(Boolean);
  const at = cells.findIndex(
    (cell) => TOTAL.test(cell.replace(/\s/g, "")) || NAMED_TOTAL.test(cell) || (cell === opening && AVERAGE.test(cell)),
  );
  const label = cells[at];
  if (!label || cells.some((cell) => /\D/.test(cell) && parseDate(cell))) return false;
  const words = (some: string[]): string[] =>
    some.filter((cell) => cell !== label && !isPlaceholder(cell) && !isValue(cell));
  const isPlain = TOTAL.test(label.replace(/\s/g, "")) && /\p{Script=Han}/u.test(label);
  // "Total" may be a customer, and 费用合计 a remark: such a label counts only with nothing but amounts after it.
  return isPlain || (!cells.slice(0, at).some(isValue) && words(cells.slice(at)).length === 0);
}

/** The rows at the very end that only remark on the table. `tail` is its last rows, empty ones included. */
export function findFootnotes(tail: Line[], width: number): Line[] {
  const footnotes: Line[] = [];
  for (const [at, line] of [...tail.entries()].reverse()) {
    const cells = [...new Set(filled(line))];
    if (cells.length === 0 || isTotal(line)) continue;
    const above = tail[at - 1];
    const isApart = above !== undefined && (filled(above).length === 0 || isTotal(above));
    const isCaptioned = cells.filter((cell) => FOOTNOTE.test(cell) && !isValue(cell)).length * 2 >= cells.length;
    const isRemark = FOOTNOTE.test(cells[0] ?? "") ? isCaptioned : isApart && cells.length === 1;
    if (!isRemark || isValue(cells[0] ?? "") || cells.length >= width) break;
    footnotes.unshift(line);
  }
  return footnotes;
}
