import { BorderStyle, type ILevelsOptions, type IParagraphOptions, LevelFormat, Paragraph, type Table } from "docx";
import type { Block, List } from "../../../base/markdown/read.ts";
import { plainText } from "../../../base/markdown/spans.ts";
import type { Span } from "../markdown.ts";
import { runsOf, type Sources, textRuns } from "./runs.ts";
import { COLOURS, INDENT, TEXT_WIDTH } from "./styles.ts";
import { tableOf } from "./table.ts";

export interface Writing extends Sources {
  /** By reference. Each numbered list has its own, which is what makes Word restart the count. */
  lists: Map<string, ILevelsOptions[]>;
  warnings: string[];
}

interface Place {
  indent: number;
  depth: number;
  style?: "Quote" | "ListParagraph";
}
type Part = Paragraph | Table;

const HEADINGS = ["Heading1", "Heading2", "Heading3", "Heading4", "Heading5", "Heading6"] as const;
const NUMBER_FORMATS = [LevelFormat.DECIMAL, LevelFormat.LOWER_LETTER, LevelFormat.LOWER_ROMAN];
const MAX_DEPTH = 8;

export async function blocksOf(
  blocks: Block[],
  writing: Writing,
  place: Place = { indent: 0, depth: 0 },
): Promise<Part[]> {
  const parts: Part[][] = [];
  for (const [index, block] of blocks.entries()) parts.push(await blockOf(block, blocks[index + 1], writing, place));
  return parts.flat();
}

async function blockOf(block: Block, next: Block | undefined, writing: Writing, place: Place): Promise<Part[]> {
  switch (block.type) {
    case "heading":
      return [
        await paragraphOf(block.spans, writing, { ...place, style: undefined }, { heading: HEADINGS[block.depth - 1] }),
      ];
    case "paragraph": {
      const { spans } = block;
      // A lead-in belongs on the same page as what it introduces.
      const keepNext = /[:：]$/.test(plainText(spans)) || next?.type === "table" || undefined;
      return proseOf(spans, writing, place, { keepNext });
    }
    case "quote":
      return blocksOf(block.blocks, writing, { ...deeper(place, 240), style: "Quote" });
    case "list":
      return listOf(block, writing, place);
    case "code":
      if (block.language === "mermaid") {
        writing.warnings.push(
          "A Mermaid diagram is shown as its source code. Use a picture, a table or a list instead.",
        );
      }
      return [codeOf(block.text, place)];
    case "table":
      // A table has no spacing of its own, and two that touch become one.
      return [
        await tableOf(block, place.indent, writing),
        new Paragraph({ spacing: { after: 0, line: 180, lineRule: "exact" } }),
      ];
    case "rule": {
      const bottom = { style: BorderStyle.SINGLE, size: 4, color: COLOURS.rule };
      return [new Paragraph({ border: { bottom }, spacing: { after: 200, line: 120, lineRule: "exact" } })];
    }
    case "footnote":
      return [];
  }
}

function deeper(place: Place, by: number): Place {
  return { ...place, indent: Math.min(place.indent + by, TEXT_WIDTH / 2) };
}

async function paragraphOf(
  spans: Span[],
  writing: Writing,
  place: Place,
  options: IParagraphOptions,
): Promise<Paragraph> {
  return new Paragraph({
    style: place.style,
    indent: place.indent > 0 && !options.numbering ? { left: place.indent } : undefined,
    widowControl: true,
    children: await runsOf(spans, TEXT_WIDTH - place.indent, writing),
    ...options,
  });
}

/** A picture on a line of its own becomes a centred figure, with its description as the caption. */
async function proseOf(spans: Span[], writing: Writing, place: Place, options: IParagraphOptions): Promise<Part[]> {
  const endsLine = (span: Span | undefined): boolean => span === undefined || span.text === "\n";
  const at = spans.findIndex((span, index) => span.picture && endsLine(spans[index - 1]) && endsLine(spans[index + 1]));
  const figure = spans[at];
  if (!figure) {
    return spans.some((span) => span.picture || span.text.trim())
      ? [await paragraphOf(spans, writing, place, options)]
      : [];
  }
  const captioned = !/^(?:|image|img|图片?|.*\.(?:png|jpe?g|svg))$/i.test(figure.text.trim());
  return [
    ...(await proseOf(spans.slice(0, Math.max(0, at - 1)), writing, place, { keepNext: true })),
    await paragraphOf([figure], writing, place, { style: "Figure", keepNext: captioned }),
    ...(captioned ? [await paragraphOf([{ text: figure.text }], writing, place, { style: "Caption" })] : []),
    ...(await proseOf(spans.slice(at + 2), writing, place, options)),
  ];
}

function codeOf(code: string, place: Place): Paragraph {
  return new Paragraph({
    style: "Code",
    indent: { left: place.indent + 130, right: 130 },
    keepLines: code.split("\n").length <= 15,
    children: textRuns({ text: code.replaceAll("\t", "    ") }),
  });
}

async function listOf(list: List, writing: Writing, place: Place): Promise<Part[]> {
  const level = Math.min(place.depth, MAX_DEPTH);
  const start = list.start ?? 1;
  const isNumbered = list.start !== undefined;
  const hanging = INDENT + 120 * Math.max(0, String(start + list.items.length - 1).length - 2);
  const inner: Place = { ...deeper(place, hanging), depth: place.depth + 1, style: place.style ?? "ListParagraph" };
  const define = (marker?: string): string => {
    // Bullets have no count to restart, so lists that look alike share one definition.
    const reference = marker ? `bullets${marker.charCodeAt(0)}x${level}x${inner.indent}` : `list${writing.lists.size}`;
    const levels = Array.from({ length: level + 1 }, (_, depth) => ({
      level: depth,
      start: depth === level ? start : 1,
      // Letters would hide a number that the author chose.
      format: marker ? LevelFormat.BULLET : NUMBER_FORMATS[start === 1 ? depth % NUMBER_FORMATS.length : 0],
      text: marker ?? `%${depth + 1}.`,
      style: { paragraph: { indent: { left: inner.indent, hanging: marker ? 300 : hanging - 40 } } },
    }));
    writing.lists.set(reference, levels);
    return reference;
  };

  const shared = define(isNumbered ? undefined : level % 2 ? "–" : "•");
  const parts: Part[][] = [];
  for (const item of list.items) {
    const [first] = item.blocks;
    const opening = first?.type === "paragraph" || first?.type === "heading";
    const spans = opening ? first.spans.map((span) => (first.type === "heading" ? { ...span, bold: true } : span)) : [];
    const box = item.checked === undefined ? undefined : item.checked ? "☒" : "☐";
    if (box && isNumbered) spans.unshift({ text: `${box} ` });
    const numbering = { reference: box && !isNumbered ? define(box) : shared, level };
    const spacing = level === 0 && item === list.items.at(-1) && item.blocks.length === 1 ? { after: 160 } : undefined;
    parts.push([await paragraphOf(spans, writing, inner, { numbering, spacing })]);
    parts.push(await blocksOf(item.blocks.slice(opening ? 1 : 0), writing, inner));
  }
  return parts.flat();
}
