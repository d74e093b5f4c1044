import { quoteStart } from "../../make/text.ts";
import type { Value } from "../../make/xlsx/formulas.ts";
import { DAYS_FROM_1900_TO_1904 } from "../../read/xlsx/values.ts";
import type { Cell } from "./cell.ts";
import type { Insertion } from "./insert.ts";
import type { Sheet } from "./sheet.ts";
import type { Workbook } from "./workbook.ts";

// What the model is told of an edit, so that it need not read the workbook again.

const LISTED = 24;

export type Located = { sheet: Sheet; cell: Cell };
type Content = Pick<Cell, "value" | "formula" | "style">;
export type Written = { cell: Cell; old: Content; isNewRow: boolean };

export interface Outcome {
  sheet: Sheet;
  insertion: Insertion | undefined;
  written: Written[];
  /** The cells whose saved result changed. */
  results: (Located & { old: Value })[];
  dropped: Located[];
  leftBehind: Located[];
  charts: number;
  hasStalePivots: boolean;
}

export function reportOf(book: Workbook, outcome: Outcome): string {
  const { sheet, insertion, written, results, dropped, charts } = outcome;
  const place = (each: Located): string => (each.sheet === sheet ? "" : `${each.sheet.name}!`) + each.cell.address;
  const shown = (value: Value, style: number): string => {
    if (value === null) return "empty";
    if (typeof value !== "number")
      return typeof value === "string"
        ? quoteStart(value)
        : typeof value === "object"
          ? value.error
          : `${value}`.toUpperCase();
    const { styles, isFrom1904 } = book;
    if (styles.isDate(style)) return styles.shown(style, value + (isFrom1904 ? DAYS_FROM_1900_TO_1904 : 0));
    const seen = styles.pattern(style) ? styles.shown(style, value) : String(value);
    return Number(seen.replace(/[^\d.e-]/g, "")) === value ? String(value) : `${value} (shown as ${seen})`;
  };
  const content = ({ value, formula, style }: Content): string =>
    formula === undefined ? shown(value, style) : `=${formula}${value === null ? "" : ` = ${shown(value, style)}`}`;
  const isNew = ({ row }: Cell): boolean =>
    insertion !== undefined && insertion.at <= row && row < insertion.at + insertion.count;
  const given = new Set(written.map(({ cell }) => cell));
  const filled = [...(insertion?.rewritten ?? [])].filter((cell) => !given.has(cell));
  const told = new Set([...given, ...filled]);
  const change = ({ cell, old }: Written): string =>
    `${cell.address}: ${isNew(cell) ? "" : `${content(old)} → `}${content(cell)}`;
  const recalculated = results.filter(({ cell }) => !told.has(cell) && cell.value !== null);
  const result = (each: Outcome["results"][number]): string =>
    `${place(each)}: ${each.old === null ? "" : `${shown(each.old, each.cell.style)} → `}${shown(each.cell.value, each.cell.style)}`;
  const wordsAmongNumbers = written.filter(
    ({ cell, old }) =>
      typeof cell.value === "string" &&
      cell.formula === undefined &&
      typeof (old.value ?? sheet.at(cell.row - 1, cell.column)?.value) === "number",
  );
  const addresses = (some: Written[]): string[] => some.map(({ cell }) => cell.address);
  const lines = [
    insertion ? inserted(sheet, insertion) : "",
    list(`Written in ${sheet.name}`, written.map(change)),
    list(
      "Formulas filled in from the neighbouring row",
      filled.map((cell) => `${cell.address}: ${content(cell)}`),
    ),
    list(
      "Ranges that took in the new rows",
      [...(insertion?.grown ?? [])].map((each) => `${place(each)}: =${each.cell.formula}`),
    ),
    list("Recalculated", recalculated.map(result)),
    charts > 0 ? `Charts brought up to date: ${charts}.` : "",
    list(
      "Check: formulas replaced by fixed values",
      addresses(written.filter(({ cell, old }) => old.formula && !cell.formula)),
    ),
    list("Check: text where numbers were, which sums skip", addresses(wordsAmongNumbers)),
    list(
      'Check: kept as text. For a formula, give {"formula": …}',
      addresses(written.filter(({ cell }) => !cell.formula && String(cell.value).startsWith("="))),
    ),
    list(
      "Check: these show an error",
      results.filter(({ cell }) => cell.value && typeof cell.value === "object").map(place),
    ),
    list(
      `Check: these do not count what you wrote${insertion ? "" : " (rows added with `rows` are taken into ranges)"}`,
      outcome.leftBehind.map(
        (each) => `${place(each)}: ${each.cell.formula ? content(each.cell) : `a typed ${content(each.cell)}`}`,
      ),
    ),
    list(
      "These could not be worked out here, so they have no saved result. They show empty in a preview until Excel or WPS opens the file; say so when you hand in",
      dropped.map(place),
    ),
    outcome.hasStalePivots
      ? "Pivot tables over these cells show the old figures until Excel or WPS opens the file; say so when you hand in."
      : "",
  ];
  return lines.filter(Boolean).join("\n");
}

function inserted(sheet: Sheet, { at, count }: Insertion): string {
  const labelOf = (row: number): string | undefined => {
    const cell = sheet.rows[row]?.cells.find((each) => typeof each?.value === "string" && each.value !== "");
    return cell && `row ${row} (${quoteStart(String(cell.value))})`;
  };
  const [above, below] = [labelOf(at - 1), labelOf(at + count)];
  const rows = count > 1 ? `rows ${at} to ${at + count - 1}` : `row ${at}`;
  const moved =
    sheet.rows.length > at + count
      ? ` Later rows moved down by ${count}, and the addresses here are the new ones.`
      : "";
  return `Added ${rows}${above ? `, under ${above}` : ""}${below ? `, above ${below}` : ""}.${moved}`;
}

/** Totals come last in a sheet, so a long list keeps both its ends. */
function list(title: string, items: string[]): string {
  const kept =
    items.length > LISTED
      ? [...items.slice(0, LISTED / 2), `… ${items.length - LISTED} more …`, ...items.slice(-LISTED / 2)]
      : items;
  return items.length > 0 ? `${title}: ${kept.join("; ")}` : "";
}
