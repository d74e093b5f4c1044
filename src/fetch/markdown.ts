import { parseHTML } from "linkedom";
import TurndownService from "turndown";
import { all, type Document, type Element } from "./dom.ts";

const MAX_SPAN = 50;
const STAND_IN = "data-larkcrew-table";

/** Turndown has no tables of its own, and fences only the code that sits in `<pre><code>`. */
export function toMarkdown(html: string): string {
  const turndown = new TurndownService({ headingStyle: "atx", bulletListMarker: "-", hr: "---" });
  turndown.addRule("code", { filter: "pre", replacement: (_, pre) => fenced(pre) });
  turndown.addRule("cell", { filter: ["td", "th", "caption"], replacement: (content) => `\n\n${content}\n\n` });
  // Turndown's time grows with the square of a table's rows, so it is given only a stand-in for each table.
  const { body } = parseHTML(`<html><body>${html}</body></html>`).document as Document;
  const render = (cell: Element): string =>
    cell.children.length > 0 ? turndown.turndown(cell.innerHTML) : turndown.escape((cell.textContent ?? "").trim());
  const tables = all(body, "table")
    .filter(holdsData)
    .map((table, at) => {
      const markdown = pipeTable(table, render);
      table.outerHTML = `<div ${STAND_IN}="${at}">table</div>`;
      return markdown;
    });
  turndown.addRule("table", {
    filter: (node) => node.getAttribute(STAND_IN) !== null,
    replacement: (content, node) => tables[Number(node.getAttribute(STAND_IN))] ?? content,
  });
  return turndown.turndown(body.innerHTML).trim();
}

function fenced(pre: Element): string {
  for (const lineBreak of all(pre, "br")) lineBreak.textContent = "\n";
  const code = (pre.textContent ?? "").trimEnd();
  let fence = "```";
  while (code.includes(fence)) fence += "`";
  return `\n\n${fence}\n${code}\n${fence}\n\n`;
}

/** Older sites lay out whole pages with tables; those are read as plain blocks. */
function holdsData(table: Element): boolean {
  const rows = all(table, "tr");
  return rows.length > 1 && rows.some((row) => row.children.length > 1) && !table.querySelector("table, pre, h1, h2");
}

function pipeTable(table: Element, render: (cell: Element) => string): string {
  const rows = all(table, "tr");
  const grid: string[][] = rows.map(() => []);
  rows.forEach((row, top) => {
    let left = 0;
    for (const cell of all(row, "th, td")) {
      while (grid[top]?.[left] !== undefined) left++;
      const text = render(cell).replace(/\s+/g, " ").replaceAll("|", "\\|");
      const right = left + span(cell, "colspan");
      // A merged cell is repeated, so that every figure stays under its heading.
      for (const line of grid.slice(top, top + span(cell, "rowspan"))) {
        for (let column = left; column < right; column++) line[column] = text;
      }
    }
  });
  const width = grid.reduce((widest, line) => Math.max(widest, line.length), 0);
  const lines = grid.map((line) => `| ${Array.from({ length: width }, (_, at) => line[at] ?? "").join(" | ")} |`);
  lines.splice(1, 0, `|${" --- |".repeat(width)}`);
  const caption = all(table, "caption").map((element) => `${render(element)}\n\n`);
  return `\n\n${caption.join("")}${lines.join("\n")}\n\n`;
}

function span(cell: Element, attribute: string): number {
  return Math.min(MAX_SPAN, Math.max(1, Number.parseInt(cell.getAttribute(attribute) ?? "", 10) || 1));
}
