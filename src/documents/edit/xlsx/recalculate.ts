import { Engine, isUnknown, MAX_CELLS, type Place, SPILLING, type Value } from "../../make/xlsx/formulas.ts";
import { convertOffice, missingOfficeParts } from "../../programs/libreoffice.ts";
import { isTrue } from "../../read/xml.ts";
import type { Cell } from "./cell.ts";
import { computesOverRanges, downstream, type Formula } from "./dependencies.ts";
import { isOneCell, tokensOf } from "./references.ts";
import type { Sheet } from "./sheet.ts";
import { Workbook } from "./workbook.ts";

// Saved results are what a phone's preview shows. Each is worked out by IronCalc, else by LibreOffice, else removed.

/** The functions on which the tests find IronCalc to agree with LibreOffice. It has others, some of them wrong for Chinese. */
export const TRUSTED =
  `ABS AND AVERAGE AVERAGEIF AVERAGEIFS CHOOSE COLUMN CONCAT CONCATENATE COUNT COUNTA COUNTBLANK COUNTIF
  COUNTIFS DATE DATEDIF DAY EDATE EOMONTH FALSE FIND HLOOKUP IF IFERROR IFNA IFS INDEX INT ISBLANK ISERROR ISNA ISNUMBER ISTEXT
  LARGE LEFT LEN LOWER MATCH MAX MAXIFS MEDIAN MID MIN MINIFS MOD MONTH NA NOT OR PMT POWER PRODUCT RANK RANK.EQ RIGHT ROUND
  ROUNDDOWN ROUNDUP ROW SMALL SQRT SUBSTITUTE SUBTOTAL SUM SUMIF SUMIFS SUMPRODUCT TEXTJOIN TRIM TRUE UPPER VLOOKUP WEEKDAY
  XLOOKUP YEAR`.split(/\s+/);
/** What LibreOffice 7 lacks, or would have to leave the file for. Inside IFERROR, its failure would pass for a result. */
const BEYOND_LIBREOFFICE =
  /^(XLOOKUP|XMATCH|TEXTBEFORE|TEXTAFTER|TEXTSPLIT|[HV]STACK|TAKE|DROP|ANCHORARRAY|NUMBERSTRING|DATESTRING|DISPIMG|WEBSERVICE|DDE|RTD|CELL|INFO|GETPIVOTDATA)$/;
/** IronCalc turns 0.1+0.2 into text with all its binary noise. */
const NOISE = /\.\d{15}/;

export interface Recalculation {
  /** The cells whose saved result is another now, each with the one before. */
  changed: Map<Cell, { sheet: Sheet; old: Value }>;
  /** The formulas that were left without a result. */
  dropped: Formula[];
}

/**
 * `stale` are the formulas that the edit reaches.
 * `folder` is the job's own. Without one, LibreOffice is not used.
 */
export async function recalculate(
  book: Workbook,
  all: Formula[],
  stale: Set<Formula>,
  folder: string | undefined,
): Promise<Recalculation> {
  const settings = book.root.child("calcPr");
  // Programs that write workbooks save no results, or zeros, and leave the working to Excel.
  const isUnworked = isTrue(settings?.get("fullCalcOnLoad")) || settings?.get("calcMode") === "manual";
  const unworked = isUnworked ? all : all.filter(({ cell }) => cell.value === null);
  const wanted = new Set([
    ...stale,
    ...downstream(
      all,
      unworked.filter(({ isLinked }) => !isLinked),
    ),
  ]);
  // A subtotal leaves out the subtotals in its range, so it must see them as formulas.
  if ([...wanted].some(isSubtotal)) for (const formula of all.filter(isSubtotal)) wanted.add(formula);

  const results = new Map<Cell, Value>();
  const { doubtful, circular } = withEngine(book, wanted, results);
  const beyond = downstream(
    [...doubtful],
    [...doubtful].filter((each) => circular.has(each) || isBeyondLibreOffice(each)),
  );
  const rest = [...doubtful].filter((formula) => !beyond.has(formula));
  const saved = new Map<Cell, { sheet: Sheet; old: Value }>();
  const save = (sheet: Sheet, cell: Cell, value: Value): void => {
    if (isSame(cell.value, value)) return;
    if (!saved.has(cell)) saved.set(cell, { sheet, old: cell.value });
    cell.value = value;
  };
  for (const { sheet, cell } of wanted) if (results.has(cell)) save(sheet, cell, results.get(cell) ?? null);
  if (rest.length > 0 && folder && !missingOfficeParts().includes("calc"))
    await withLibreOffice(book, rest, folder, results);
  const dropped = [...doubtful].filter((formula) => !results.has(formula.cell) && stale.has(formula));
  for (const { sheet, cell, writes } of [...rest.filter(({ cell }) => results.has(cell)), ...dropped])
    for (const each of sheet.within(writes)) save(sheet, each, results.has(cell) ? (results.get(each) ?? null) : null);
  if (dropped.length > 0) book.calculateOnOpening();
  return { changed: saved, dropped };
}

function isSubtotal({ functions }: Formula): boolean {
  return functions.includes("SUBTOTAL") || functions.includes("AGGREGATE");
}

function isBeyondLibreOffice({ isLinked, functions, cell }: Formula): boolean {
  // `cm` marks a formula whose results spill as far as they need.
  const spills = cell.element.get("cm") !== undefined && cell.fills?.includes(":");
  return isLinked || spills || functions.some((name) => BEYOND_LIBREOFFICE.test(name) || SPILLING.test(`${name}(`));
}

function isSame(a: Value, b: Value): boolean {
  if (typeof a === "number" && typeof b === "number") return Math.abs(a - b) <= Math.abs(a) * 1e-13;
  return JSON.stringify(a) === JSON.stringify(b);
}

/** Puts the results that IronCalc can be trusted with in `results`, and gives the other formulas. */
function withEngine(book: Workbook, wanted: Set<Formula>, results: Map<Cell, Value>) {
  const formulas = [...wanted];
  const hidden = new Map<Sheet, number[]>();
  const hiddenRows = (sheet: Sheet): number[] => {
    if (!hidden.has(sheet))
      hidden.set(
        sheet,
        sheet.rows.flatMap(({ element }, row) => (isTrue(element.get("hidden")) ? row : [])),
      );
    return hidden.get(sheet) ?? [];
  };
  const inputs = inputsOf(formulas);
  const isOdd = book.isFrom1904 || /^(0|false)$/.test(book.root.child("calcPr")?.get("fullPrecision") ?? "");
  const isTrusted = (formula: Formula): boolean =>
    !isOdd &&
    inputs.length <= MAX_CELLS &&
    !formula.isOpaque &&
    !formula.isLinked &&
    isOneCell(formula.writes) &&
    formula.functions.every((name) => TRUSTED.includes(name)) &&
    !tokensOf(formula.text).some(({ prefix }) => prefix.includes(":")) &&
    (formula.cell.fills !== undefined || !computesOverRanges(formula.text)) &&
    !(
      isSubtotal(formula) &&
      formula.reads.some(({ sheet, top, bottom }) => hiddenRows(sheet).some((row) => top <= row && row <= bottom))
    );
  const doubts = new Set(formulas.filter((formula) => !isTrusted(formula)));
  const circular = new Set<Formula>();
  const placeOf = (sheet: Sheet, { row, column }: Cell): Place => ({ sheet: book.sheets.indexOf(sheet), row, column });
  const loaded = formulas.filter((formula) => !doubts.has(formula));
  if (loaded.length === 0) return { doubtful: doubts, circular };
  const engine = new Engine(book.sheets.map(({ name }) => name));
  try {
    const cells = new Set(loaded.map(({ cell }) => cell));
    for (const { sheet, cell } of inputs) if (!cells.has(cell)) engine.setValue(placeOf(sheet, cell), cell.value);
    for (const { sheet, cell, text } of loaded) engine.setFormula(placeOf(sheet, cell), text);
    engine.evaluate();
    for (const formula of loaded) {
      const place = placeOf(formula.sheet, formula.cell);
      const result = engine.result(place);
      const error = typeof result === "object" ? result.error : "";
      if (error === "#CIRC!") circular.add(formula);
      const isDoubtful = isUnknown(result) || error === "#VALUE!" || (typeof result === "string" && NOISE.test(result));
      if (isDoubtful || engine.spills(place)) doubts.add(formula);
      results.set(formula.cell, result);
    }
  } finally {
    engine.free();
  }
  const doubtful = downstream(formulas, doubts);
  for (const { cell } of doubtful) results.delete(cell);
  return { doubtful, circular };
}

/** The cells that these formulas read, and perhaps some between them. */
function inputsOf(formulas: Formula[]): { sheet: Sheet; cell: Cell }[] {
  const spans = new Map<string, Formula["writes"]>();
  for (const region of formulas.flatMap(({ reads }) => reads)) {
    const key = `${region.sheet.path} ${region.left} ${region.right}`;
    const { top, bottom } = spans.get(key) ?? region;
    spans.set(key, { ...region, top: Math.min(top, region.top), bottom: Math.max(bottom, region.bottom) });
  }
  const sheets = new Map(
    [...spans.values()].flatMap((span) => span.sheet.within(span).map((cell) => [cell, span.sheet])),
  );
  return [...sheets].map(([cell, sheet]) => ({ sheet, cell }));
}

/** LibreOffice gets a copy in which only these formulas are left to work out, and none of its own file is kept. */
async function withLibreOffice(
  book: Workbook,
  formulas: Formula[],
  folder: string,
  results: Map<Cell, Value>,
): Promise<void> {
  const copy = new Workbook("copy.xlsx", book.office.save());
  const asked = new Set(formulas.map(({ cell }) => cell));
  for (const [at, sheet] of book.sheets.entries())
    for (const cell of sheet.formulas) {
      const twin = copy.sheets[at]?.at(cell.row, cell.column) as Cell;
      const { value, formula = "", fills } = cell;
      const isKept = asked.has(cell) || /SUBTOTAL\(|AGGREGATE\(/i.test(formula);
      if (isKept && fills) continue;
      twin.replaceFormula(isKept ? inChinese(formula) : undefined);
      if (!isKept) twin.value = value;
    }
  for (const { sheet, writes } of formulas)
    for (const twin of copy.sheet(sheet.name)?.within(writes) ?? []) twin.value = null;
  copy.dropFormulaList();
  const bytes = await convertOffice(copy.office.save(), { from: "xlsx", to: "xlsx" }, folder);
  if (!bytes) return;
  const worked = new Workbook("copy.xlsx", bytes);
  const resultOf = (sheet: Sheet, { row, column }: Cell): Value =>
    worked.sheet(sheet.name)?.at(row, column)?.value ?? null;
  const failed = formulas.filter(({ sheet, cell }) => {
    const value = resultOf(sheet, cell);
    return value === null || (typeof value === "object" && value.error === "#NAME?");
  });
  const unknown = downstream(formulas, failed);
  for (const { sheet, writes } of formulas.filter((formula) => !unknown.has(formula)))
    for (const cell of sheet.within(writes)) results.set(cell, resultOf(sheet, cell));
}

/** Chinese Excel reads the formats in TEXT(A1,"[DBNum2]") and TEXT(A1,"aaaa") in its own language. LibreOffice must be told. */
function inChinese(formula: string): string {
  return formula.replace(/"(?:[^"]|"")*"/g, (text) => {
    if (/^"a{3,4}"$/i.test(text)) return `"[$-804]${text.slice(1)}`;
    const format = text.replaceAll("G/通用格式", "General").replace(/(\[DBNum\d\])(?!\[\$-)/gi, "$1[$$-804]");
    return format.replace(/(\[DBNum\d\]\[\$-804\])"$/i, '$1General"');
  });
}
