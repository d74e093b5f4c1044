import { checkCharacters, checkGrid } from "./bounds.ts";

function tableRow(cells: (string | undefined)[]): string {
  const escaped = Array.from(cells, (cell = "") =>
    cell
      .trim()
      .replaceAll("|", "\\|")
      .replace(/\s+/g, (gap) => (/[\r\n]/.test(gap) ? "<br>" : gap)),
  );
  return `| ${escaped.join(" | ")} |`;
}

/** The first row is the header. */
export function table(rows: (string | undefined)[][]): string {
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  if (width === 0) return "";
  checkGrid(rows.length, width);
  checkCharacters(rows.flat());
  const lines = rows.map((row) => tableRow(Array.from({ length: width }, (_, at) => row[at])));
  return lines.toSpliced(1, 0, tableRow(Array(width).fill("---"))).join("\n");
}

export function joinBlocks(blocks: string[]): string {
  checkCharacters(blocks);
  return blocks.filter((block) => block.trim()).join("\n\n");
}

export function picture(description: string | undefined): string {
  return description ? `[Picture: ${description}]` : "[Picture]";
}

export function comment(author: string | undefined, text: string): string {
  return `[Comment${author ? ` by ${author}` : ""}: ${text.trim()}]`;
}
