import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { initSync, Model } from "@ironcalc/wasm";
import { columnLetters } from "../../read/xlsx/cells.ts";
import { rowsOf, type Sheet } from "./sheet.ts";

// Works out each formula's result. A phone's preview does not calculate, and shows only what the file has saved.

export const MAX_CELLS = 300_000;
const LISTED = 12;
/** As Excel's TYPE function numbers them. */
const TYPES = { number: 1, boolean: 4, error: 16 };
const EVERY_DIGIT = "0.00000000000000E+00";
/** What the engine cannot read or does not know, which includes every way to reach outside the workbook. */
const UNKNOWN = /^#(NAME\?|ERROR!|N\/IMPL!?|CIRC!|REF!|SPILL!|CALC!)/;
/** Their results spill over other cells, which the file would have to declare. */
export const SPILLING = /\b(FILTER|SORT|SORTBY|UNIQUE|SEQUENCE|TRANSPOSE|LET|LAMBDA)\(/i;
/** Left to round at a decimal place, the engine goes by binary noise: ROUND(1.005,2) is 1, and ROUNDUP(1.1,2) is 1.11. */
const ROUNDING = /"[^"]*"|'[^']*'|(?<![\w.])(ROUND|ROUNDUP|ROUNDDOWN|INT)\(/gi;

export type Value = string | number | boolean | { error: string } | null;
/** Sheets and columns count from 0, and rows from 1. */
export type Place = { sheet: number; row: number; column: number };

/** Gives each formula's cell its value, and returns some of the results in words. */
export function calculate(sheets: Sheet[]): string[] {
  const all = sheets.map(rowsOf);
  const formulas = all.flatMap((rows, sheet) =>
    rows.flatMap((cells, row) =>
      cells.flatMap((cell, column) => (cell.formula === undefined ? [] : { cell, sheet, row: row + 1, column })),
    ),
  );
  if (formulas.length === 0) return [];
  const isNeeded = sheets.map(({ name }, at) =>
    formulas.some(
      ({ cell, sheet }) =>
        sheet === at || cell.formula?.toLowerCase().includes(name.toLowerCase().replaceAll("'", "''")),
    ),
  );
  const count = all.reduce((sum, rows, at) => sum + (isNeeded[at] ? rows.length * (rows[0]?.length ?? 0) : 0), 0);
  if (count > MAX_CELLS)
    throw new Error(
      `Formulas can be worked out over ${MAX_CELLS} cells, and their sheets have ${count}. Compute those figures in the query.`,
    );
  const engine = new Engine(sheets.map(({ name }) => name));
  try {
    for (const [sheet, rows] of all.entries())
      for (const [row, cells] of isNeeded[sheet] ? rows.entries() : [])
        for (const [column, { value, formula }] of cells.entries())
          if (formula === undefined) engine.setValue({ sheet, row: row + 1, column }, value === "" ? null : value);
          else engine.setFormula({ sheet, row: row + 1, column }, formula);
    engine.evaluate();
    const lines = formulas.map(({ cell, ...place }) => {
      const result = engine.result(place);
      const address = `${sheets[place.sheet]?.name}!${columnLetters(place.column)}${place.row}`;
      cell.isError = typeof result === "object";
      cell.value = typeof result === "object" ? result.error : result;
      if (isUnknown(result) || SPILLING.test(cell.formula ?? ""))
        throw new Error(
          `The formula in ${address}, =${cell.formula}, cannot be worked out (${cell.value}). Use ordinary functions with one result, on cells of this workbook, or compute it in the query.`,
        );
      return { line: `${address} = ${cell.value}`, isError: cell.isError };
    });
    const listed = (some: typeof lines): string =>
      some
        .slice(-LISTED)
        .map(({ line }) => line)
        .join("; ");
    const errors = lines.filter(({ isError }) => isError);
    return [
      `${lines.length} formulas, ending with: ${listed(lines)}`,
      ...(errors.length > 0
        ? [`${errors.length} of them show an error, which you should mend: ${listed(errors)}`]
        : []),
    ];
  } finally {
    engine.free();
  }
}

export function isUnknown(result: Value): boolean {
  return typeof result === "object" && UNKNOWN.test(result?.error ?? "");
}

/** IronCalc, which must be freed after use. */
export class Engine {
  readonly #model: Model;

  constructor(sheets: string[]) {
    initSync({ module: readFileSync(createRequire(import.meta.url).resolve("@ironcalc/wasm/wasm_bg.wasm")) });
    this.#model = new Model("book", "en", "UTC", "en");
    this.#model.pauseEvaluation();
    // The engine's own first sheet gets an invisible name, so that one of ours may be called Sheet1.
    this.#model.renameSheet(0, "\u2063");
    sheets.forEach((name, at) => {
      this.#model.newSheet();
      this.#model.renameSheet(at + 1, name);
    });
  }

  setValue(place: Place, value: Value): void {
    if (value === null) return;
    const input = typeof value === "string" ? `'${value}` : typeof value === "object" ? value.error : String(value);
    this.#model.setUserInput(...positionOf(place), input);
  }

  setFormula(place: Place, formula: string): void {
    const mended = formula.replace(ROUNDING, (found, name?: string) => {
      if (!name) return found;
      return /^INT$/i.test(name)
        ? "LAMBDA(x,ROUNDDOWN(x,0)-(ROUNDDOWN(x,0)>x))("
        : `LAMBDA(x,n,${name}(x*10^TRUNC(n),0)/10^TRUNC(n))(`;
    });
    // Without the brackets, the engine would ignore whatever follows the part that it can read.
    this.#model.setUserInput(...positionOf(place), `=(${mended})`);
  }

  evaluate(): void {
    this.#model.evaluate();
  }

  result(place: Place): NonNullable<Value> {
    const [sheet, row, column] = positionOf(place);
    this.#model.updateRangeStyle({ sheet, row, column, width: 1, height: 1 }, "num_fmt", EVERY_DIGIT);
    const type = this.#model.getCellType(sheet, row, column);
    const text = this.#model.getFormattedCellValue(sheet, row, column);
    if (type === TYPES.error) return { error: text };
    return type === TYPES.number ? Number(text) : type === TYPES.boolean ? text === "TRUE" : text;
  }

  /** Whether the formula has several results. */
  spills(place: Place): boolean {
    const structure = this.#model.getCellArrayStructure(...positionOf(place));
    return typeof structure === "object" && "DynamicAnchor" in structure && Math.max(...structure.DynamicAnchor) > 1;
  }

  free(): void {
    this.#model.free();
  }
}

function positionOf({ sheet, row, column }: Place): [number, number, number] {
  return [sheet + 1, row, column + 1];
}
