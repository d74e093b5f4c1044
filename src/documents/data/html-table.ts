import { Parser } from "htmlparser2";
import { checkGrid } from "../read/bounds.ts";
import type { Cells } from "../read/xlsx/cells.ts";
import { columnLetters } from "../read/xlsx/cells.ts";
import type { Element } from "../read/xml.ts";

/** Banks and ERP systems export a web page and name it .xls. Its tables, one under another, are read as a sheet. */
export function htmlCells(html: string): Cells {
  const rows: Cells["rows"] = [];
  const merges: Element[] = [];
  /** By column, the last row that a cell from above reaches into. */
  const takenUntil: number[] = [];
  let [number, column, cells, isInCell] = [0, -1, [] as string[], false];
  const parser = new Parser({
    onopentag(name, { rowspan, colspan }) {
      if (name === "tr") [number, column, cells] = [number + 1, -1, []];
      if (name === "br" && isInCell) cells[column] += " ";
      if (name !== "td" && name !== "th") return;
      do column++;
      while ((takenUntil[column] ?? 0) >= number && number > 0);
      const [bottom, right] = [number + (Number(rowspan) || 1) - 1, column + (Number(colspan) || 1) - 1];
      checkGrid(number, right);
      for (let at = column; at <= right; at++) takenUntil[at] = bottom;
      const ref = `${columnLetters(column)}${number}:${columnLetters(right)}${bottom}`;
      if (bottom > number || right > column)
        merges.push({ name: "mergeCell", attributes: { ref }, children: [], text: "" });
      [cells[column], isInCell] = ["", true];
    },
    ontext(text) {
      if (isInCell) cells[column] += text;
    },
    onclosetag(name) {
      if (name === "tr") rows.push({ number, cells, isHidden: false, isStruck: false });
      if (name !== "td" && name !== "th") return;
      [cells[column], isInCell] = [cells[column]?.replace(/\s+/g, " ").trim() ?? "", false];
    },
  });
  parser.end(html);
  return { rows, computed: [], formulas: [], rest: { name: "worksheet", attributes: {}, children: merges, text: "" } };
}
