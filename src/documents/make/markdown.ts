import { Lexer, Marked, type MarkedToken, type Token, type TokenizerExtension } from "marked";
import { cleanText, decodeEntities } from "./text.ts";

/** A stretch of text in one style. A picture's text is its description, and a line break is "\n". */
export interface Span {
  text: string;
  bold?: boolean;
  italic?: boolean;
  strike?: boolean;
  code?: boolean;
  superscript?: boolean;
  subscript?: boolean;
  link?: string;
  picture?: string;
  footnote?: string;
}
type Style = Omit<Span, "text">;

/** CommonMark will not close `**` between punctuation and a letter, which is how Chinese writes `**结论：**可行`. */
const chineseBold: TokenizerExtension = {
  name: "chineseBold",
  level: "inline",
  tokenizer(source) {
    const [raw, text] = /^\*\*(?![\s*])((?:`[^`\n]*`|\\.|[^*`\\\n]|\*(?!\*))+?)(?<!\*)\*\*(?!\*)/.exec(source) ?? [];
    if (!raw || !text || /[\w\s]\s$/.test(text)) return undefined;
    return { type: "strong", raw, text, tokens: this.lexer.inlineTokens(text) };
  },
};

/** A lone ~ marks a range (3~5天), and a * after a digit multiplies (2*3*4): neither is formatting. */
const literalSign: TokenizerExtension = {
  name: "literalSign",
  level: "inline",
  tokenizer(source, before) {
    const times = /^\*\d/.test(source) && /\d$/.test(before.at(-1)?.raw ?? "");
    return times || /^~(?!~)/.test(source)
      ? { type: "text", raw: source.charAt(0), text: source.charAt(0) }
      : undefined;
  },
};

/** GFM runs a bare URL on to the next space, which Chinese may not have until the paragraph ends. */
const urlBeforeChinese: TokenizerExtension = {
  name: "urlBeforeChinese",
  level: "inline",
  tokenizer(source) {
    const raw = /^https?:\/\/[^\s<\u3000-\u303f\uff00-\uffef]+(?=[\u3000-\u303f\uff00-\uffef])/.exec(source)?.[0];
    if (!raw || this.lexer.state.inLink) return undefined;
    return { type: "link", raw, href: raw, text: raw, tokens: [{ type: "text", raw, text: raw }] };
  },
};

const footnoteMark: TokenizerExtension = {
  name: "footnoteMark",
  level: "inline",
  tokenizer(source) {
    const [raw, label] = /^\[\^([^\]\s]+)\]/.exec(source) ?? [];
    return raw ? { type: "footnoteMark", raw, label } : undefined;
  },
};

/** Without this, marked takes `[^1]: source` for a link definition and drops it. */
const footnote: TokenizerExtension = {
  name: "footnote",
  level: "block",
  tokenizer(source) {
    const [raw, label, text = ""] = /^\[\^([^\]\s]+)\]: *(.*(?:\n {2,}\S.*)*)\n*/.exec(source) ?? [];
    return raw ? { type: "footnote", raw, label, tokens: this.lexer.inline(text.replace(/\n +/g, " ")) } : undefined;
  },
};

const marked = new Marked({
  gfm: true,
  breaks: true,
  extensions: [chineseBold, literalSign, urlBeforeChinese, footnoteMark, footnote],
});

export function readBlocks(markdown: string): Token[] {
  const text = cleanText(markdown);
  const unfenced = /^\s*(`{3,})(?:markdown|md)\n([\s\S]*)\n\1\s*$/.exec(text)?.[2];
  return marked.lexer(unfenced ?? text);
}

export function readSpans(text: string): Span[] {
  return spansOf(Lexer.lexInline(cleanText(text).trim(), marked.defaults));
}

export function plainText(spans: Span[]): string {
  return spans.map((span) => span.text).join("");
}

const STYLE_TAGS = new Map<string, keyof Style>([
  ["b", "bold"],
  ["strong", "bold"],
  ["i", "italic"],
  ["em", "italic"],
  ["s", "strike"],
  ["del", "strike"],
  ["code", "code"],
  ["sup", "superscript"],
  ["sub", "subscript"],
]);
const LAYOUT_TAGS =
  /^(?:a|u|p|div|span|font|center|mark|small|kbd|details|summary|ul|ol|li|h\d|table|t[rdh]|thead|tbody)$/;

export function spansOf(tokens: Token[], inherited: Style = {}): Span[] {
  const style = { ...inherited };
  return tokens.flatMap((any): Span[] => {
    if (any.type === "footnoteMark") return [{ ...style, text: any.raw, footnote: any.label }];
    const token = any as MarkedToken;
    switch (token.type) {
      case "strong":
        return spansOf(token.tokens, { ...style, bold: true });
      case "em":
        return spansOf(token.tokens, { ...style, italic: true });
      case "del":
        return spansOf(token.tokens, { ...style, strike: true });
      case "link": {
        const link = /^(?:https?:\/\/|mailto:)/i.test(token.href) ? URL.parse(decodeEntities(token.href)) : null;
        return spansOf(token.tokens, { ...style, link: link?.href });
      }
      case "image":
        return [{ ...style, text: decodeEntities(token.text), picture: token.href }];
      case "codespan":
        return [{ ...style, text: token.text, code: true }];
      case "br":
        return [{ ...style, text: "\n" }];
      case "checkbox":
        return [];
      case "html":
        return readTag(token.raw, style);
      case "escape":
        return [{ ...style, text: token.text }];
      case "text":
        return token.tokens ? spansOf(token.tokens, style) : [{ ...style, text: decodeEntities(token.raw) }];
      default:
        return [{ ...style, text: token.raw }];
    }
  });
}

/** Formatting tags switch `style` for what follows. Any other tag is meant literally, as in `List<String>`. */
function readTag(raw: string, style: Style): Span[] {
  const [, closing, written = ""] = /^<(\/?)(\w+)/.exec(raw) ?? [];
  const name = written.toLowerCase();
  const switched = STYLE_TAGS.get(name);
  if (switched) Object.assign(style, { [switched]: !closing });
  if (name === "br" || (closing && /^(?:li|tr)$/.test(name))) return [{ text: "\n" }];
  if (closing && /^t[dh]$/.test(name)) return [{ text: "\t" }];
  const picture = name === "img" ? /\ssrc=["']([^"']+)/.exec(raw)?.[1] : undefined;
  if (picture) return [{ text: /\salt=["']([^"']*)/.exec(raw)?.[1] ?? "", picture }];
  return switched || raw.startsWith("<!--") || LAYOUT_TAGS.test(name) ? [] : [{ ...style, text: raw }];
}

export function footnoteDefinitions(tokens: Token[]): Map<string, Token[]> {
  const definitions = new Map<string, Token[]>();
  for (const token of tokens) if (token.type === "footnote") definitions.set(token.label, token.tokens ?? []);
  return definitions;
}
