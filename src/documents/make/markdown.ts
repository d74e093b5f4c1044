import * as shared from "../../base/markdown/read.ts";
import { plainText, type Span as WrittenSpan } from "../../base/markdown/spans.ts";
import { cleanText } from "./text.ts";

// The shared reading of Markdown, with what Office files add: no character that XML forbids, and formatting tags.

export interface Span extends WrittenSpan {
  superscript?: boolean;
  subscript?: boolean;
  /** Of a picture, as written. */
  size?: { width?: string; height?: string };
}

export function readBlocks(markdown: string): shared.Block[] {
  return shared.readBlocks(cleanText(markdown), applyTags);
}

export function readSpans(text: string): Span[] {
  return applyTags(shared.readSpans(cleanText(text)));
}

const STYLE_TAGS = new Map<string, keyof Span>([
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

/** Takes `{width=50%}` after a picture, as Pandoc writes it, for the picture's size. */
export function applySizes(spans: Span[]): Span[] {
  const writtenAfter = (at: number): string =>
    (spans[at]?.picture !== undefined && /^ ?\{[^{}]*(?:width|height)[^{}]*\}/i.exec(spans[at + 1]?.text ?? "")?.[0]) ||
    "";
  return spans.flatMap((span, at) => {
    const [own, earlier] = [writtenAfter(at), writtenAfter(at - 1)];
    if (earlier) return span.text === earlier ? [] : { ...span, text: span.text.slice(earlier.length) };
    return own ? { ...span, size: sizeIn(own) } : span;
  });
}

function sizeIn(attributes: string): Span["size"] {
  const [width, height] = ["width", "height"].map(
    (side) =>
      new RegExp(`(?<![\\w-])${side}\\s*[=:]\\s*["']?(?!auto)([^\\s"',;/>}]+(?: [cm]m)?)`, "i").exec(attributes)?.[1],
  );
  return width || height ? { width, height } : undefined;
}

function applyTags(spans: Span[]): Span[] {
  const style: Partial<Span> = {};
  return applySizes(spans).flatMap((span, at) => {
    if (span.text === "\n" && spans[at - 1]?.isTag && spans[at + 1]?.isTag) return [];
    // An entity may have spelt a forbidden character, which the parser either replaces or lets through.
    if (span.text === "\ufffd") return [];
    const styled = { ...span, ...style, text: cleanText(span.text) };
    return span.isTag ? readTag(styled, style) : styled;
  });
}

/** Formatting tags switch `style` for what follows. Any other tag is meant literally, as in `List<String>`. */
function readTag(span: Span, style: Partial<Span>): Span[] {
  const raw = span.text;
  const [, closing, written = ""] = /^<(\/?)(\w+)/.exec(raw) ?? [];
  const name = written.toLowerCase();
  const switched = STYLE_TAGS.get(name);
  if (switched && closing) delete style[switched];
  else if (switched) Object.assign(style, { [switched]: true });
  if (closing && /^(?:li|tr)$/.test(name)) return [{ text: "\n" }];
  if (closing && /^t[dh]$/.test(name)) return [{ text: "\t" }];
  const picture = name === "img" ? /\ssrc=["']([^"']+)/.exec(raw)?.[1] : undefined;
  if (picture) return [{ text: /\salt=["']([^"']*)/.exec(raw)?.[1] ?? "", picture, size: sizeIn(raw) }];
  return switched || raw.startsWith("<!--") || LAYOUT_TAGS.test(name) ? [] : [span];
}

export function footnoteDefinitions(blocks: shared.Block[]): Map<string, Span[]> {
  return new Map(blocks.flatMap((block) => (block.type === "footnote" ? [[block.label, block.spans]] : [])));
}

/** `[TOC]` on a line of its own asks for a table of contents there. */
export function isContentsMark(block: shared.Block): boolean {
  return block.type === "paragraph" && /^\[\[?(?:_?toc_?|目录)\]\]?$/i.test(plainText(block.spans).trim());
}

export const NO_CONTENTS = /<!--\s*no.?toc\s*-->/gi;
