import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { initSync, Model } from "@ironcalc/wasm";
import { columnLetters } from "../../read/xlsx-cells.ts";
import { type Cell, rowsOf, type Sheet } from "./sheet.ts";

// Works out each formula's result. A phone's preview does not calculate, and shows only what the file has saved.

const MAX_CELLS = 300_000;
const LISTED = 12;
/** As Excel's TYPE function numbers them. */
const TYPES = { number: 1, boolean: 4, error: 16 };
const EVERY_DIGIT = "0.00000000000000E+00";
/** What the engine cannot read or does not know, which includes every way to reach outside the workbook. */
const UNKNOWN = /^#(NAME\?|ERROR!|N\/IMPL!?|CIRC!|REF!|SPILL!|CALC!)/;
/** Their results spill over other cells, which the file would have to declare. */
const SPILLING = /\b(FILTER|SORT|SORTBY|UNIQUE|SEQUENCE|TRANSPOSE|LET|LAMBDA)\(/i;

/** Gives each formula's cell its value, and returns some of the results in words. */
export function calculate(sheets: Sheet[]): string[] {
  const all = sheets.map(rowsOf);
  const formulas = all.flatMap((rows, sheet) =>
    rows.flatMap((cells, row) =>
      cells.flatMap((cell, column) =>
        cell.formula === undefined ? [] : { cell, sheet, row: row + 1, column: column + 1 },
      ),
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
  initSync({ module: readFileSync(createRequire(import.meta.url).resolve("@ironcalc/wasm/wasm_bg.wasm")) });
  const model = new Model("book", "en", "UTC", "en");
  try {
    model.pauseEvaluation();
    // The engine's own first sheet gets an invisible name, so that one of ours may be called Sheet1.
    model.renameSheet(0, "\u2063");
    sheets.forEach(({ name }, at) => {
      model.newSheet();
      model.renameSheet(at + 1, name);
    });
    for (const [sheet, rows] of all.entries())
      for (const [row, cells] of isNeeded[sheet] ? rows.entries() : [])
        for (const [column, cell] of cells.entries())
          if (inputOf(cell)) model.setUserInput(sheet + 1, row + 1, column + 1, inputOf(cell));
    model.evaluate();
    const lines = formulas.map(({ cell, sheet, row, column }) => {
      model.updateRangeStyle({ sheet: sheet + 1, row, column, width: 1, height: 1 }, "num_fmt", EVERY_DIGIT);
      const type = model.getCellType(sheet + 1, row, column);
      const text = model.getFormattedCellValue(sheet + 1, row, column);
      const address = `${sheets[sheet]?.name}!${columnLetters(column - 1)}${row}`;
      cell.isError = type === TYPES.error;
      if ((cell.isError && UNKNOWN.test(text)) || SPILLING.test(cell.formula ?? ""))
        throw new Error(
          `The formula in ${address}, =${cell.formula}, cannot be worked out (${text}). Use ordinary functions with one result, on cells of this workbook, or compute it in the query.`,
        );
      cell.value = type === TYPES.number ? Number(text) : type === TYPES.boolean ? text === "TRUE" : text;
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
    model.free();
  }
}

function inputOf({ value, formula }: Cell): string {
  // Without the brackets, the engine would ignore whatever follows the part that it can read.
  if (formula !== undefined) return `=(${formula})`;
  return typeof value === "string" ? value && `'${value}` : String(value ?? "");
}
