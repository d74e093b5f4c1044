import { createRequire } from "node:module";
import type StringWidth from "string-width";

/** Slow to load, and most commands print no table. */
function stringWidth(text: string): number {
  return (createRequire(import.meta.url)("string-width").default as typeof StringWidth)(text);
}

/** Text from people and models could otherwise move a terminal's cursor or change its title. */
export function forTerminal(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "");
}

/** Pads by display width, in which a Chinese character counts twice. The last column is left ragged. */
export function table(rows: string[][]): string {
  const cells = rows.map((row) => row.map((cell) => forTerminal(cell).replace(/\s+/g, " ")));
  const known = new Map<string, number>();
  const widthOf = (cell: string): number => {
    if (!known.has(cell)) known.set(cell, /^[ -~]*$/.test(cell) ? cell.length : stringWidth(cell));
    return known.get(cell) ?? 0;
  };
  const widths: number[] = [];
  for (const row of cells) {
    for (const [at, cell] of row.slice(0, -1).entries()) widths[at] = Math.max(widths[at] ?? 0, widthOf(cell));
  }
  const pad = (cell: string, at: number, row: string[]): string =>
    at === row.length - 1 ? cell : cell + " ".repeat((widths[at] ?? 0) - widthOf(cell));
  return cells.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}
