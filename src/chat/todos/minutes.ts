import { type Block, type List, readBlocks, type Table } from "../../base/markdown/read.ts";
import { plainText, type Span } from "../../base/markdown/spans.ts";
import type { Board } from "../../board/board.ts";
import { type Round, versionsIn } from "../../board/review/rounds.ts";
import { MARKDOWN, textOf } from "../cards/parts.ts";

// The to-dos that minutes offer are read from the very files that were approved, so no tool or prompt carries them.

/** As the minutes word it. `when` is unset where no place is kept for it, and the text may then hold the date. */
export interface WrittenTodo {
  who: string;
  text: string;
  when?: string;
}

const HEADING = /待办|行动项|后续行动|跟进事项|任务分工|\baction items?\b|\bto-?dos?\b/i;
const COLUMNS = {
  who: /负责|责任|执行人|谁|owner|who|assignee/i,
  when: /截止|期限|时间|日期|时限|due|when|deadline|date/i,
  text: /事项|任务|待办|内容|工作|行动|什么|task|action|what|to-?do|item/i,
};
const LONGEST_HEADING = 30;
/** A round is read on the main thread, and minutes are short. */
const READ = { files: 5, bytes: 100_000 };

/** From the round's Markdown, and from the Markdown that its Word files were made from. */
export function todosInRound(board: Board, round: Round): WrittenTodo[] {
  const approved = new Set(round.files.flatMap(({ hash, madeFrom }) => [hash, madeFrom]));
  const files = versionsIn(board, round.id)
    .flatMap((version) => version.files)
    .filter(({ name, hash, size }) => MARKDOWN.test(name) && size <= READ.bytes && approved.delete(hash));
  return files.slice(0, READ.files).flatMap((file) => todosIn(textOf(board, file) ?? ""));
}

/** The rows of tables, and the items of lists, that name an owner and stand under a heading such as 待办. */
export function todosIn(markdown: string): WrittenTodo[] {
  if (!HEADING.test(markdown)) return [];
  // The depth of the heading that the to-dos stand under. A line of text that serves as one is deeper than any.
  let depth: number | undefined;
  return readBlocks(markdown).flatMap((block) => {
    if (block.type === "table") return rowsOf(block, depth !== undefined);
    if (block.type === "list") return depth === undefined ? [] : itemsOf(block);
    const level = levelOf(block);
    // A document's title may name its to-dos, and still stand over all the rest.
    if (level && (depth === undefined || depth === 1 || level <= depth))
      depth = "spans" in block && HEADING.test(plainText(block.spans)) ? level : undefined;
    return [];
  });
}

function levelOf(block: Block): number | undefined {
  if (block.type === "heading") return block.depth;
  return block.type === "paragraph" && plainText(block.spans).length <= LONGEST_HEADING ? 7 : undefined;
}

function rowsOf({ rows: [header = [], ...rows] }: Table, isUnderHeading: boolean): WrittenTodo[] {
  const names = header.map(standing);
  const who = names.findIndex((name) => COLUMNS.who.test(name));
  const dates = names.flatMap((name, at) => (COLUMNS.when.test(name) && !/开始|提出|start/i.test(name) ? at : []));
  const text = names.findIndex((name, at) => at !== who && !dates.includes(at) && COLUMNS.text.test(name));
  if (who < 0 || text < 0 || !(isUnderHeading || HEADING.test(names[text] ?? ""))) return [];
  return rows
    .map((row) => row.map(standing))
    .filter((cells) => /[\p{L}\d]/u.test(cells[text] ?? "") && !cells.some((cell) => /^(?:已完成|done)$/i.test(cell)))
    .map((cells) => ({ who: cells[who] ?? "", text: cells[text] ?? "", when: cells[dates[0] ?? -1] }));
}

function itemsOf({ items }: List): WrittenTodo[] {
  return items.flatMap(({ checked, blocks: [first] }) => {
    const line = first?.type === "paragraph" && !checked ? standing(first.spans) : "";
    const [, named, mentioned, text] = /^(?:([^:：\d]{1,20})[:：]|[@＠](\S{1,20})\s)\s*(.+)$/s.exec(line) ?? [];
    return text ? { who: named ?? mentioned ?? "", text } : [];
  });
}

/** Without what is struck out. */
function standing(spans: Span[]): string {
  return plainText(spans.filter((span) => !span.strike))
    .replace(/\s+/g, " ")
    .trim();
}
