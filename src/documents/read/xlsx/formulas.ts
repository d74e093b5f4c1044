import { addressOf, copied } from "../../edit/xlsx/references.ts";
import type { Formula } from "./cells.ts";

export const FORMULAS_NOTE = "[Formulas";
const MOST_READ = 20_000;
const MOST_LISTED = 100;

/** One line for a sheet. A formula that was filled down is given once, as its first cell has it. */
export function formulasText(formulas: Formula[]): string {
  const sources = new Map(formulas.flatMap((each) => (each.text && each.shared ? [[each.shared, each] as const] : [])));
  const stretches: (Formula & { bottom: number })[] = [];
  const lastIn = new Map<number, (typeof stretches)[number]>();
  let read = 0;
  for (const formula of formulas.slice(0, MOST_READ)) {
    const { row, column } = formula;
    // Of cells that share a formula, only the first spells it.
    const source = formula.text ? undefined : sources.get(formula.shared ?? "");
    const text = source ? copied(source.text, row - source.row, column - source.column) : formula.text;
    const above = lastIn.get(column);
    if (above?.bottom === row - 1 && copied(above.text, row - above.row) === text) above.bottom = row;
    else if (stretches.length === MOST_LISTED) break;
    else if (text) {
      const stretch = { row, column, text, bottom: row };
      stretches.push(stretch);
      lastIn.set(column, stretch);
    }
    read++;
  }
  const listed = stretches.map(
    ({ row, column, text, bottom }) =>
      `${addressOf(row, column)} =${text.replace(/\s*\n\s*/g, " ")}${bottom > row ? `, filled down to ${addressOf(bottom, column)}` : ""}`,
  );
  const next = formulas[read];
  if (next) listed.push(`and ${formulas.length - read} more from row ${next.row} on`);
  return listed.length > 0 ? `${FORMULAS_NOTE}: ${listed.join("; ")}]` : "";
}
