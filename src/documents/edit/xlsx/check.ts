import { Engine, SPILLING } from "../../make/xlsx/formulas.ts";
import { downstream, type Formula, overlap } from "./dependencies.ts";
import { areaOf, isOneCell, sheetOf, tokensOf } from "./references.ts";
import type { Workbook } from "./workbook.ts";

// Excel calls a whole file damaged for one formula that it cannot read, so the model's formulas are checked first.

const REACHES_OUT = /^(WEBSERVICE|HYPERLINK|IMAGE|RTD|DDE|CALL|REGISTER(\.ID)?|STOCKHISTORY)$/;
const CIRCLES_SOUGHT = 50;

export function checkFormulas(book: Workbook, all: Formula[], written: Formula[]): void {
  if (written.length === 0) return;
  const engine = new Engine(["probes", "cells"]);
  try {
    for (const [at, formula] of written.entries()) {
      const cause =
        faultOf(book, formula) ?? faultIn(engine, formula) ?? (at < CIRCLES_SOUGHT && circleOf(all, formula));
      if (cause) throw new Error(`The formula in ${formula.cell.address}, =${formula.cell.formula}, ${cause}.`);
    }
  } finally {
    engine.free();
  }
}

function faultOf(book: Workbook, { text, functions, isLinked }: Formula): string | undefined {
  if (isLinked || functions.some((name) => REACHES_OUT.test(name))) return "reaches outside the workbook";
  if (SPILLING.test(text)) return "spills over several cells. Use ordinary functions with one result";
  for (const token of tokensOf(text)) {
    const absent = sheetOf(token)
      ?.split(":")
      .find((name) => !book.sheet(name));
    if (absent) return `reads a sheet ${absent}, and there is none`;
    if (token.kind === "table") return `reads ${token.text}, which is no column of a table. Use plain references`;
    if (token.kind === "name" && !/^(true|false)$/i.test(token.text))
      return `has ${token.text}, which is no name in this workbook. Put text in double quotes, and use ASCII punctuation`;
  }
  return undefined;
}

/** Tries the formula on empty cells, and each of its functions alone, since IFERROR would hide one that is unknown. */
function faultIn(engine: Engine, { text, functions }: Formula): string | undefined {
  const place = { sheet: 0, row: 1, column: 0 };
  const errorOf = (formula: string): string | undefined => {
    engine.setFormula(place, formula);
    engine.evaluate();
    const result = engine.result(place);
    return typeof result === "object" ? result.error : undefined;
  };
  const unknown = functions.find((name) => errorOf(`${name}()`) === "#NAME?");
  if (unknown) return `calls ${unknown}, which is no known function`;
  const small = tokensOf(text).map(({ kind, text }) =>
    kind !== "area" ? text : isOneCell(areaOf(text)) ? "cells!A1" : "cells!A1:A2",
  );
  if (errorOf(small.join("")) === "#ERROR!") return "cannot be read, or gives a function the wrong number of arguments";
  return engine.spills(place) ? "has several results. Give each cell a formula with one" : undefined;
}

function circleOf(all: Formula[], formula: Formula): string | undefined {
  // ROW(A5) in A5 reads no value, and what an opaque formula reads is not known.
  if (formula.functions.some((name) => /^(ROWS?|COLUMNS?)$/.test(name))) return undefined;
  const known = all.filter(({ isOpaque }) => !isOpaque);
  const reached = [...downstream(known, [formula])];
  const isCircular = reached.some(({ writes }) => formula.reads.some((region) => overlap(region, writes)));
  return isCircular ? "depends on its own result" : undefined;
}
