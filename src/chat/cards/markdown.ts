import { type MarkedToken, marked, type Token, type Tokens } from "marked";
import { defuseCode, escapeMarkdown } from "./escape.ts";

/** What is left of a card's room. Fitting text uses it up. */
export interface Room {
  bytes: number;
  tables: number;
}

export interface Fitted {
  markdown: string;
  /** False when anything was cut or could not be drawn. */
  isWhole: boolean;
}

/** Feishu allows five, but cards have been seen to fail from four. */
export const TABLES_PER_CARD = 3;
const DEEPEST_NESTING = 8;

/** A card travels as a JSON string inside JSON, and Feishu's 30 KB counts that form. */
export function wireBytes(text: string): number {
  return Buffer.byteLength(JSON.stringify(JSON.stringify(text)));
}

/** Rewrites anyone's Markdown as card Markdown that cannot mention, embed or break anything, up to the room left. */
export function fitMarkdown(source: string, room: Room): Fitted {
  // No character is under a byte, so nothing past this could fit; it also bounds the lexer's work.
  const head = source.slice(0, Math.max(room.bytes, 0)).replace(/\p{Cs}$/u, "");
  const writer = new Writer(room);
  const blocks: string[] = [];
  for (const token of lex(head)) {
    const block = writer.block(token, 0);
    if (block === "") continue;
    if (wireBytes(block) > room.bytes) {
      blocks.push(fitPlain(token.raw, room).markdown);
      return { markdown: blocks.join("\n\n"), isWhole: false };
    }
    room.bytes -= wireBytes(block);
    blocks.push(block);
  }
  return { markdown: blocks.join("\n\n"), isWhole: head === source && !writer.hasLoss };
}

/** Shows text exactly as it is, up to the room left. */
export function fitPlain(text: string, room: Room): Fitted {
  const head = text.slice(0, Math.max(room.bytes, 0));
  const characters = [...head];
  let markdown = escapeMarkdown(head);
  const isWhole = head === text && wireBytes(markdown) <= room.bytes;
  while (wireBytes(markdown) > room.bytes && characters.length > 0) {
    characters.length = Math.floor(characters.length * 0.85);
    markdown = characters.length > 0 ? `${escapeMarkdown(characters.join(""))}…` : "";
  }
  room.bytes -= wireBytes(markdown);
  return { markdown, isWhole };
}

export function fenced(code: string, language: string = ""): string {
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}${/^[\w+-]{1,20}/.exec(language)?.[0] ?? ""}\n${code}\n${fence}`;
}

function lex(source: string): Token[] {
  try {
    return marked.lexer(source);
  } catch {
    // Thousands of nested quotes overflow the lexer's stack.
    return [{ type: "text", raw: source, text: source }];
  }
}

class Writer {
  hasLoss = false;
  readonly #room: Room;

  constructor(room: Room) {
    this.#room = room;
  }

  block(given: Token, depth: number): string {
    const token = given as MarkedToken;
    if (depth > DEEPEST_NESTING) return escapeMarkdown(token.raw);
    switch (token.type) {
      case "space":
        return "";
      case "hr":
        return "---";
      // A card is narrow, and its own title is the top level.
      case "heading":
        return `${"#".repeat(Math.min(token.depth + 2, 6))} ${this.#inline(token.tokens).replaceAll("\n", " ")}`;
      case "paragraph":
        return this.#inline(token.tokens);
      case "code":
        return fenced(this.#code(token.text), token.lang);
      case "blockquote":
        return this.#blocks(token.tokens, depth, "\n\n").replace(/^/gm, "> ");
      case "list":
        return token.items.map((item, at) => this.#item(token, item, at, depth)).join("\n");
      case "table":
        return this.#table(token);
      default:
        return this.#inline([token]).trimEnd();
    }
  }

  #blocks(tokens: Token[], depth: number, gap: string): string {
    const blocks = tokens.map((token) => this.block(token, depth + 1));
    return blocks.filter(Boolean).join(gap);
  }

  #item(list: Tokens.List, item: Tokens.ListItem, at: number, depth: number): string {
    const marker = list.ordered ? `${Number(list.start || 1) + at}. ` : "- ";
    const box = item.task ? (item.checked ? "☑ " : "☐ ") : "";
    const body = this.#blocks(item.tokens, depth, item.loose ? "\n\n" : "\n");
    return marker + box + body.replaceAll("\n", `\n${" ".repeat(Math.max(marker.length, 4))}`);
  }

  #table({ header, rows }: Tokens.Table): string {
    const lines = [header, ...rows].map((cells) =>
      cells.map((cell) => this.#inline(cell.tokens).replaceAll("|", "\\|")),
    );
    if (this.#room.tables <= 0) return lines.map((cells) => `- ${cells.join(" ｜ ")}`).join("\n");
    this.#room.tables--;
    const divider = header.map(() => "---");
    return lines
      .toSpliced(1, 0, divider)
      .map((cells) => `| ${cells.join(" | ")} |`)
      .join("\n");
  }

  #code(code: string): string {
    const defused = defuseCode(code);
    this.hasLoss ||= defused !== code;
    return defused;
  }

  #inline(tokens: Token[]): string {
    // A `!` just before a link would turn it into an image, and a bad image fails the card.
    return tokens.reduce((text, token) => {
      const next = this.#span(token as MarkedToken);
      return (next.startsWith("[") ? text.replace(/!$/, "&#33;") : text) + next;
    }, "");
  }

  #span(token: MarkedToken): string {
    switch (token.type) {
      case "strong":
        return `**${this.#inline(token.tokens)}**`;
      case "em":
        return `*${this.#inline(token.tokens)}*`;
      case "del":
        return `~~${this.#inline(token.tokens)}~~`;
      case "codespan":
        return /[`<![]/.test(token.text) ? escapeMarkdown(token.text) : `\`${token.text}\``;
      case "br":
        return "\n";
      case "checkbox":
        return "";
      case "escape":
        return escapeMarkdown(token.text);
      case "link":
        if (!/^https?:\/\/[^\s<>()\\`]+$/i.test(token.href)) return escapeMarkdown(token.raw);
        return `[${escapeMarkdown(token.text)}](${token.href})`;
      case "image":
        this.hasLoss = true;
        return escapeMarkdown(`[🖼 ${token.text || token.href.slice(0, 100)}]`);
      case "text":
        return token.tokens ? this.#inline(token.tokens) : boldInChinese(escapeMarkdown(token.raw));
      default:
        return escapeMarkdown(token.raw);
    }
  }
}

/** CommonMark does not read `**结论：**可行` as bold, though every Chinese writer means it so. A space mends it. */
function boldInChinese(escaped: string): string {
  return escaped.replace(/&#42;&#42;(\S(?:.*?\S)??)&#42;&#42;/g, (whole, inner: string, at: number) =>
    /\p{Script=Han}/u.test(inner) ? `${at > 0 && /^\p{P}/u.test(inner) ? " " : ""}**${inner}** ` : whole,
  );
}
