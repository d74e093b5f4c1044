import markdownIt, { type Env, type Token } from "markdown-it";
import { type Alignment, blockRules, DEEPEST_LEVEL } from "./block-rules.ts";
import { inlineRules } from "./inline-rules.ts";
import { type Span, spansOf } from "./spans.ts";

// The one reading of Markdown, which cards, the web board and the document makers all draw from.
// It keeps every character that is not markup, and takes time in proportion to the text.

export type Block =
  | { type: "paragraph"; spans: Span[] }
  | { type: "heading"; depth: number; spans: Span[] }
  | { type: "quote"; blocks: Block[] }
  | List
  | Table
  | { type: "code"; text: string; language: string }
  | { type: "footnote"; label: string; spans: Span[] }
  | { type: "rule" };

export interface List {
  type: "list";
  /** The first number, if the items are numbered. They count up by one: where the author skipped, a new list starts. */
  start?: number;
  items: { checked?: boolean; blocks: Block[] }[];
}

export interface Table {
  type: "table";
  align: Alignment[];
  /** The header first. All have the same number of cells. */
  rows: Span[][][];
}

const parser = markdownIt({ maxNesting: DEEPEST_LEVEL + 4 })
  .use(blockRules)
  .use(inlineRules);
// Lines are read into spans as the blocks are built, and a link's definition stays in case nothing uses it.
parser.core.ruler.disable(["inline", "text_join", "strip_references"]);
// `spansOf` decides what may be linked to.
parser.validateLink = () => true;
parser.normalizeLink = (href) => href;
parser.normalizeLinkText = (text) => text;

/** `adapt` is applied to each paragraph, heading and cell. */
export function readBlocks(markdown: string, adapt: (spans: Span[]) => Span[] = (spans) => spans): Block[] {
  const text = unfenced(markdown.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n"));
  return new Reader(text, adapt).blocks();
}

export function readSpans(text: string): Span[] {
  return spansOf(inlineTokens(text.trim(), {}));
}

function inlineTokens(text: string, env: Env): Token[] {
  const tokens: Token[] = [];
  parser.inline.parse(text, parser, env, tokens);
  return tokens;
}

/** Models often wrap a whole document in a fence. */
function unfenced(text: string): string {
  return /^(`{3,9})(?:markdown|md)\n([\s\S]*)\n\1$/.exec(text.trim())?.[2] ?? text;
}

class Reader {
  readonly #env: Env = {};
  readonly #tokens: Token[];
  readonly #lines: string[];
  readonly #adapt: (spans: Span[]) => Span[];
  readonly #inlines = new Map<Token, Token[]>();
  /** The labels of link definitions that the text refers to. */
  readonly #used = new Set<unknown>();
  #at = 0;

  constructor(text: string, adapt: (spans: Span[]) => Span[]) {
    this.#tokens = parser.parse(text, this.#env);
    this.#lines = text.split("\n");
    this.#adapt = adapt;
    for (const token of this.#tokens) if (token.type === "inline") this.#inlines.set(token, this.#parse(token.content));
  }

  /** Reads to the end of the container that it is in. */
  blocks(): Block[] {
    const blocks: Block[][] = [];
    for (let token = this.#next(); token && token.nesting >= 0; token = this.#next()) blocks.push(this.#block(token));
    return blocks.flat();
  }

  #next(): Token | undefined {
    return this.#tokens[this.#at++];
  }

  #parse(text: string, env: Env = this.#env): Token[] {
    const tokens = inlineTokens(text, env);
    for (const { meta } of tokens) if (meta?.label) this.#used.add(meta.label);
    return tokens;
  }

  #spans(tokens: Token[]): Span[] {
    return this.#adapt(spansOf(tokens));
  }

  #block(token: Token): Block[] {
    switch (token.type) {
      case "inline":
        return [{ type: "paragraph", spans: this.#spans(this.#inlines.get(token) ?? []) }];
      case "heading_open": {
        const spans = this.blocks().flatMap((block) => ("spans" in block ? block.spans : []));
        return [{ type: "heading", depth: Number(token.tag[1]), spans }];
      }
      case "blockquote_open":
        return [{ type: "quote", blocks: this.blocks() }];
      case "bullet_list_open":
      case "ordered_list_open":
        return this.#lists();
      case "table":
        return [this.#table(token.meta as { rows: string[][]; align: Alignment[] })];
      case "fence":
      case "code_block":
        return [codeOf(token)];
      case "footnote":
        return [{ type: "footnote", label: token.info, spans: this.#spans(this.#parse(token.content)) }];
      case "reference_definition": {
        // `[注]: 含税` has the form of a definition too. Of two with one label, links use the first.
        if (this.#used.delete(token.meta?.label)) return [];
        const text = this.#lines.slice(...(token.map ?? [0, 0])).join("\n");
        return [{ type: "paragraph", spans: this.#spans(this.#parse(text.slice(text.indexOf("[")), {})) }];
      }
      case "hr":
        return [{ type: "rule" }];
      default:
        return this.blocks();
    }
  }

  #lists(): List[] {
    const items: (List["items"][number] & { number?: number })[] = [];
    for (let token = this.#next(); token?.type === "list_item_open"; token = this.#next())
      items.push({ ...withBox(this.blocks()), number: token.info ? Number(token.info) : undefined });
    // Numbering every item 1 is Markdown's way to ask for counting.
    const counts = items.every(({ number }) => number === undefined || number === 1);
    const lists: List[] = [];
    for (const { number, ...item } of items) {
      const last = lists.at(-1);
      if (last && (counts || number === (last.start ?? 0) + last.items.length)) last.items.push(item);
      else lists.push({ type: "list", start: number, items: [item] });
    }
    return lists;
  }

  #table({ rows, align }: { rows: string[][]; align: Alignment[] }): Table {
    const columns = Array.from({ length: rows.reduce((most, row) => Math.max(most, row.length), 0) }, (_, at) => at);
    return {
      type: "table",
      align: columns.map((at) => align[at]),
      rows: rows.map((row) => columns.map((at) => (row[at] ? this.#spans(this.#parse(row[at])) : []))),
    };
  }
}

function withBox(blocks: Block[]): List["items"][number] {
  const [first] = blocks;
  const span = first?.type === "paragraph" ? first.spans[0] : undefined;
  const box = span && !span.code && /^\[([ x])\] /i.exec(span.text)?.[1];
  if (!box) return { blocks };
  span.text = span.text.slice(4);
  return { checked: box !== " ", blocks };
}

/** Words after the fence that name no language are kept as the first line. */
function codeOf({ info, content }: Token): Block {
  const [named, text] = [info.trim(), content.replace(/\n$/, "")];
  const isLanguage = /^(?:[a-z][\w+#-]{0,19})?$/i.test(named);
  return { type: "code", language: isLanguage ? named : "", text: isLanguage ? text : `${named}\n${text}` };
}
