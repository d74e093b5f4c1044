import { posix } from "node:path";
import { type Block, type List, readBlocks, type Table } from "../../base/markdown/read.ts";
import { plainText, type Span } from "../../base/markdown/spans.ts";
import { defuseCode, escapeMarkdown } from "./escape.ts";
import { cardLine } from "./spans.ts";

/** What is left of a card's room. Fitting text uses it up. */
export interface Room {
  bytes: number;
  tables: number;
  /** The names of the pictures that the card shows. A text that refers to any other is not whole. */
  pictures?: string[];
}

export interface Fitted {
  markdown: string;
  /** False when anything was cut or could not be drawn. */
  isWhole: boolean;
}

/** Feishu allows five, but cards have been seen to fail from four. */
export const TABLES_PER_CARD = 3;
/** A phone has no width for more indentation. */
const DEEPEST_NESTING = 6;

/** A card travels as a JSON string inside JSON, and Feishu's 30 KB counts that form. */
export function wireBytes(text: string): number {
  return Buffer.byteLength(JSON.stringify(JSON.stringify(text)));
}

/** Rewrites anyone's Markdown as card Markdown that cannot mention, embed or break anything, up to the room left. */
export function fitMarkdown(source: string, room: Room): Fitted {
  const head = headOf(source, room);
  return fitBlocks(readBlocks(head), room, head === source);
}

export function fitCode(code: string, language: string, room: Room): Fitted {
  const text = headOf(code, room);
  return fitBlocks([{ type: "code", text, language }], room, text === code);
}

/** Shows text exactly as it is, up to the room left. */
export function fitPlain(text: string, room: Room): Fitted {
  const head = headOf(text, room);
  const characters = [...head];
  let markdown = escapeMarkdown(head);
  const isWhole = head === text && wireBytes(markdown) <= room.bytes;
  while (wireBytes(markdown) > room.bytes && characters.length > 0) {
    characters.length = Math.floor(characters.length * 0.85);
    markdown = characters.length > 0 ? `${escapeMarkdown(characters.join(""))} …` : "";
  }
  room.bytes -= wireBytes(markdown);
  return { markdown, isWhole };
}

/** No character is under a byte, so nothing past this could fit. */
function headOf(text: string, room: Room): string {
  return text.slice(0, Math.max(room.bytes, 0)).replace(/\p{Cs}$/u, "");
}

function fitBlocks(blocks: Block[], room: Room, isAll: boolean): Fitted {
  const writer = new Writer(room);
  const drawn: string[] = [];
  for (const [at, block] of blocks.entries()) {
    const { tables } = room;
    const markdown = writer.block(blocks, at, 0);
    // The last block of a text that was cut may end in the middle of a figure.
    if (wireBytes(markdown) > room.bytes || (!isAll && at === blocks.length - 1)) {
      room.tables = tables;
      return { markdown: [...drawn, fitStart(block, room)].join("\n\n"), isWhole: false };
    }
    room.bytes -= wireBytes(markdown);
    drawn.push(markdown);
  }
  return { markdown: drawn.join("\n\n"), isWhole: isAll && !writer.hasLoss };
}

/** The first rows, items or lines of a block that does not fit, or failing that its first words. */
function fitStart(block: Block, room: Room): string {
  for (let start = shortened(block); start; start = shortened(start)) {
    const left = { ...room };
    const markdown = `${new Writer(left).block([start], 0, 0)}\n\n…`;
    left.bytes -= wireBytes(markdown);
    if (left.bytes < 0) continue;
    Object.assign(room, left);
    return markdown;
  }
  return fitPlain(`${wordsOf(block)} …`, room).markdown;
}

function shortened(block: Block): Block | undefined {
  const fewer = <Item>(items: Item[]): Item[] => items.slice(0, items.length * 0.7);
  if (block.type === "table" && block.rows.length > 2) return { ...block, rows: fewer(block.rows) };
  if (block.type === "list" && block.items.length > 1) return { ...block, items: fewer(block.items) };
  if (block.type === "code" && block.text.includes("\n"))
    return { ...block, text: fewer(block.text.split("\n")).join("\n") };
  return undefined;
}

function wordsOf(block: Block): string {
  const line = (spans: Span[]): string =>
    plainText(spans.map((span) => (span.strike ? { text: `~~${span.text}~~` } : span)));
  if ("spans" in block) return line(block.spans);
  if (block.type === "table") return block.rows.map((row) => row.map(line).join(" ｜ ")).join("\n");
  if (block.type === "code") return block.text;
  if (block.type === "rule") return "";
  return (block.type === "quote" ? block.blocks : block.items.flatMap(({ blocks }) => blocks)).map(wordsOf).join("\n");
}

class Writer {
  hasLoss = false;
  readonly #room: Room;

  constructor(room: Room) {
    this.#room = room;
  }

  block(siblings: Block[], at: number, depth: number): string {
    const block = siblings[at] as Block;
    switch (block.type) {
      case "rule":
        return "___";
      // A card is narrow, and its own title is the top level.
      case "heading":
        return `${"#".repeat(Math.min(block.depth + 2, 6))} ${this.#line(block.spans, " ").replace(/#\s*$/, "&#35;")}`;
      case "paragraph":
        return this.#line(block.spans, "\n");
      case "footnote":
        return this.#line([{ text: `[^${block.label}]: ` }, ...block.spans], "\n");
      case "code":
        return this.#code(block.text, block.language);
      case "quote":
        return this.#blocks(block.blocks, depth).replace(/^/gm, depth < DEEPEST_NESTING ? "> " : "");
      case "list": {
        // Feishu would join numbered lists that touch, and count on through them.
        const touches = [siblings[at - 1], siblings[at + 1]].some(
          (other) => other?.type === "list" && other.start !== undefined,
        );
        const mayCount = block.start === undefined || (block.start === 1 && !touches);
        return this.#list(block, depth, mayCount && depth < DEEPEST_NESTING);
      }
      case "table":
        return this.#table(block, depth);
    }
  }

  #blocks(blocks: Block[], depth: number): string {
    const drawn = blocks.map((_, at) => this.block(blocks, at, depth + 1));
    const followsLeadIn = (at: number): boolean => blocks[at - 1]?.type === "paragraph" && blocks[at]?.type === "list";
    return drawn.map((markdown, at) => (at === 0 ? "" : followsLeadIn(at) ? "\n" : "\n\n") + markdown).join("");
  }

  /** Without `asList`, the markers are written as text. */
  #list({ start, items }: List, depth: number, asList: boolean): string {
    const drawn = items.map(({ checked, blocks }, at) => {
      const marker = start === undefined ? "- " : `${start + at}. `;
      const box = checked === undefined ? "" : checked ? "☑ " : "☐ ";
      const body = box + this.#blocks(blocks, depth);
      // Only a paragraph can share the marker's line.
      const text = blocks[0]?.type === "paragraph" && body.trim() ? body : `&#160;\n\n${body}`.trimEnd();
      if (!asList) return escapeMarkdown(marker) + text;
      return marker + text.replaceAll("\n", `\n${" ".repeat(Math.max(marker.length, 4))}`);
    });
    return drawn.join(asList ? "\n" : "\n\n");
  }

  #table({ rows }: Table, depth: number): string {
    const lines = rows.map((cells) => cells.map((cell) => this.#line(cell, "<br>")));
    if (this.#room.tables <= 0 || depth > 0) return lines.map((cells) => `- ${cells.join(" ｜ ")}`).join("\n");
    this.#room.tables--;
    return lines
      .toSpliced(1, 0, lines[0]?.map(() => "---") ?? [])
      .map((cells) => `| ${cells.join(" | ")} |`)
      .join("\n");
  }

  #code(code: string, language: string): string {
    const defused = defuseCode(code);
    this.hasLoss ||= defused !== code;
    const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
    const fence = "`".repeat(longestRun + 1);
    return `${fence}${language}\n${defused}\n${fence}`;
  }

  #line(spans: Span[], lineBreak: string): string {
    const written = spans.map(({ picture, ...span }) => {
      if (picture === undefined) return span;
      const name = posix.basename(picture);
      this.hasLoss ||= picture.includes(":") || !this.#room.pictures?.includes(name);
      return { ...span, text: `[🖼 ${[span.text, name.slice(0, 100)].filter(Boolean).join(" · ")}]` };
    });
    return cardLine(written).replaceAll("\n", lineBreak);
  }
}
