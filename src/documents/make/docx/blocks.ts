import type { Block, List } from "../../../base/markdown/read.ts";
import { plainText } from "../../../base/markdown/spans.ts";
import type { Span } from "../markdown.ts";
import { isLogo } from "../picture-size.ts";
import { borders, type Look, NO_INDENT, numbered, type Properties, paragraph, textRun } from "./markup.ts";
import { tableOf } from "./table.ts";
import type { Writer } from "./writer.ts";

interface Place {
  indent: number;
  depth: number;
  style?: "Quote" | "List Item";
}

const MARGIN: Place = { indent: 0, depth: 0 };
const INDENT = 420;
const MAX_DEPTH = 8;

async function blocksOf(blocks: Block[], writer: Writer, place: Place): Promise<string> {
  let markup = "";
  for (const [index, block] of blocks.entries()) markup += await blockOf(block, blocks[index + 1], writer, place);
  return markup;
}

export async function blockOf(block: Block, next: Block | undefined, writer: Writer, place = MARGIN): Promise<string> {
  const { design } = writer;
  switch (block.type) {
    // One inside a quotation or a list is no part of the outline.
    case "heading":
      return paragraphOf(bold(block.spans), writer, place, { keepNext: {} });
    case "paragraph": {
      // A lead-in belongs on the same page as what it introduces.
      const isLeadIn = /[:：]$/.test(plainText(block.spans)) || next?.type === "table";
      const gap = next?.type === "table" && !place.style && design.gapBeforeTable;
      return proseOf(block.spans, writer, place, { keepNext: isLeadIn && {}, ...gap });
    }
    case "quote":
      return blocksOf(block.blocks, writer, { ...deeper(place, 240, writer), style: "Quote" });
    case "list":
      return listOf(block, writer, place);
    case "code": {
      if (block.language === "mermaid")
        writer.warnings.push(
          "A Mermaid diagram is shown as its source code. Use a picture, a table or a list instead.",
        );
      const keepLines = block.text.split("\n").length <= 15 && {};
      const ind = { left: place.indent + 130, right: 130, ...NO_INDENT };
      return paragraph(
        { pStyle: design.style("Code"), keepLines, ind },
        textRun({}, block.text.replaceAll("\t", "    ")),
      );
    }
    case "table":
      // A table has no spacing of its own, and two that touch become one.
      return (
        (await tableOf(block, place.indent, writer)) +
        paragraph({ spacing: { after: 0, line: 180, lineRule: "exact" } })
      );
    case "rule":
      return paragraph({
        pBdr: borders(["bottom"], design.scheme.rule, 4),
        spacing: { after: 200, line: 120, lineRule: "exact" },
      });
    case "footnote":
      return "";
  }
}

function bold(spans: Span[]): Span[] {
  return spans.map((span) => ({ ...span, bold: true }));
}

function deeper(place: Place, by: number, { design }: Writer): Place {
  return { ...place, indent: Math.min(place.indent + by, Math.floor(design.template.width / 2)) };
}

function paragraphOf(spans: Span[], writer: Writer, place: Place, more: Properties): Promise<string> {
  const { design } = writer;
  const ind = { leftChars: 0, left: place.indent, ...NO_INDENT };
  const { paragraph, run }: Look = place.style ? design.proseLook(place.style, { ind }) : design.body;
  return writer.paragraph(spans, { paragraph: { ...paragraph, ...more }, run }, design.template.width - place.indent);
}

/** A picture on a line of its own becomes a centred figure, with its description as the caption. */
async function proseOf(spans: Span[], writer: Writer, place: Place, more: Properties): Promise<string> {
  const { design } = writer;
  const endsLine = (span: Span | undefined): boolean => span === undefined || span.text === "\n";
  const at = spans.findIndex((span, index) => span.picture && endsLine(spans[index - 1]) && endsLine(spans[index + 1]));
  const figure = spans[at];
  if (!figure) {
    if (!spans.some((span) => span.picture || span.text.trim())) return "";
    // Lines that were broken by hand, such as an address, would be pulled apart by justifying and by an indent of the first.
    const isBroken = !place.style && spans.some((span) => span.text === "\n");
    return paragraphOf(spans, writer, place, { ...more, ...(isBroken && { jc: { val: "left" }, ind: NO_INDENT }) });
  }
  const isCaptioned = !isLogo(figure) && !/^(?:|image|img|图片?|.*\.(?:png|jpe?g|svg))$/i.test(figure.text.trim());
  const centred = { ind: { left: place.indent, ...NO_INDENT }, jc: { val: "center" } };
  const width = design.template.width - place.indent;
  return [
    await proseOf(spans.slice(0, Math.max(0, at - 1)), writer, place, { keepNext: {} }),
    await writer.paragraph([figure], design.look("Figure", { ...centred, keepNext: isCaptioned && {} }), width),
    isCaptioned ? await writer.paragraph([{ text: figure.text }], design.look("caption", centred), width) : "",
    await proseOf(spans.slice(at + 2), writer, place, more),
  ].join("");
}

async function listOf(list: List, writer: Writer, place: Place): Promise<string> {
  const { design, lists } = writer;
  const level = Math.min(place.depth, MAX_DEPTH);
  const start = list.start ?? 1;
  const isNumbered = list.start !== undefined;
  const scale = Math.max(1, design.bodyPoints / 12);
  const room = Math.round(scale * (INDENT + 120 * Math.max(0, String(start + list.items.length - 1).length - 2)));
  const inner: Place = { ...deeper(place, room, writer), depth: place.depth + 1, style: place.style ?? "List Item" };
  const marked = (marker?: string): Properties => {
    const indents = { left: inner.indent, hanging: marker ? Math.round(300 * scale) : room - 40 };
    const id = lists.idOf({ level, marker, start, ...indents });
    return { numPr: numbered(id, level), ind: { leftChars: 0, firstLineChars: 0, ...indents } };
  };

  const shared = marked(isNumbered ? undefined : level % 2 ? "–" : "•");
  let markup = "";
  for (const item of list.items) {
    const [first] = item.blocks;
    const opening = first?.type === "paragraph" || first?.type === "heading";
    const spans = !opening ? [] : first.type === "heading" ? bold(first.spans) : [...first.spans];
    const box = item.checked === undefined ? undefined : item.checked ? "☒" : "☐";
    if (box && isNumbered) spans.unshift({ text: `${box} ` });
    const isLast = level === 0 && item === list.items.at(-1) && item.blocks.length === 1;
    const spacing = isLast && !design.body.paragraph.spacing && { spacing: { after: 160 } };
    markup += await paragraphOf(spans, writer, inner, { ...(box && !isNumbered ? marked(box) : shared), ...spacing });
    markup += await blocksOf(item.blocks.slice(opening ? 1 : 0), writer, inner);
  }
  return markup;
}
