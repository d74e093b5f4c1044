import type { MarkdownIt, StateBlock } from "markdown-it";

// Where CommonMark and GFM would drop part of what was written.

export type Alignment = "left" | "center" | "right" | undefined;

/** markdown-it drops whatever lies deeper than its own limit, so lines this deep are taken as they are. */
export const DEEPEST_LEVEL = 32;
/** Short rows are padded, so the width bounds what one line can cost. */
const WIDEST_TABLE = 100;

function lineAt(state: StateBlock, line: number): string {
  return state.src.slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line]);
}

function indentOf(state: StateBlock, line: number): number {
  return (state.sCount[line] ?? 0) - state.blkIndent;
}

/** A line whose opening sign is no markup: it is nested too deep, or says "more than", as in `>100 万`. */
function literalLine(state: StateBlock, line: number): boolean {
  const text = lineAt(state, line);
  if (state.level < DEEPEST_LEVEL && !/^>[\d=]/.test(text)) return false;
  state.push("inline", "", 0).content = text;
  state.line = line + 1;
  return true;
}

function footnote(state: StateBlock, line: number, end: number, silent: boolean): boolean {
  const [, label, first = ""] = /^\[\^([^[\]\s]{1,50})\]:(.*)/.exec(lineAt(state, line)) ?? [];
  if (!label) return false;
  if (silent) return true;
  const lines = [first];
  for (state.line = line + 1; state.line < end && !state.isEmpty(state.line); state.line++) {
    if (indentOf(state, state.line) < 2) break;
    lines.push(lineAt(state, state.line));
  }
  Object.assign(state.push("footnote", "", 0), { info: label, content: lines.join(" ").trim() });
  return true;
}

function cellsOf(line: string): string[] {
  const cells = line.trim().split(/(?<!\\)\|/);
  if (cells[0] === "") cells.shift();
  if (cells.at(-1) === "") cells.pop();
  return cells.map((cell) => cell.trim().replaceAll("\\|", "|"));
}

function alignmentOf(divider: string): Alignment {
  if (divider.endsWith(":")) return divider.startsWith(":") ? "center" : "right";
  return divider.startsWith(":") ? "left" : undefined;
}

/** GFM cuts each row to the header's width. Here the widest row sets the table's. */
function table(state: StateBlock, line: number, end: number, silent: boolean): boolean {
  if (line + 1 >= end || indentOf(state, line) > 3 || indentOf(state, line + 1) < 0) return false;
  const [head, divider] = [lineAt(state, line), lineAt(state, line + 1)];
  if (!/^(?!- )[-|: \t]+$/.test(divider) || !divider.includes("|") || !head.includes("|")) return false;
  const [header, dividers] = [cellsOf(head), cellsOf(divider)];
  const fits = (cells: string[]): boolean => cells.length > 0 && cells.length <= WIDEST_TABLE;
  if (!fits(header) || !fits(dividers) || !dividers.every((cell) => /^:?-+:?$/.test(cell))) return false;
  if (silent) return true;

  const rows = [header];
  const enders = state.md.block.ruler.getRules("blockquote");
  for (state.line = line + 2; state.line < end && indentOf(state, state.line) >= 0; state.line++) {
    const text = lineAt(state, state.line);
    const cells = cellsOf(text);
    if (!text.includes("|") || !fits(cells) || enders.some((rule) => rule(state, state.line, end, true))) break;
    rows.push(cells);
  }
  state.push("table", "", 0).meta = { rows, align: dividers.map(alignmentOf) };
  return true;
}

export function blockRules(parser: MarkdownIt): void {
  const { ruler } = parser.block;
  const interrupts = { alt: ["paragraph", "reference"] };
  ruler.at("table", table, interrupts);
  ruler.before("table", "literal_line", literalLine);
  ruler.before("reference", "footnote", footnote, interrupts);
}
