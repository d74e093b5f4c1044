import type { Block } from "../../../base/markdown/read.ts";
import { plainText } from "../../../base/markdown/spans.ts";
import { listLabels } from "../../read/word/numbering.ts";
import { parseXml } from "../../read/xml.ts";
import type { Design } from "./design.ts";
import { type Look, numbered } from "./markup.ts";
import { listOf } from "./samples.ts";

export interface Heading {
  look: Look;
  /** 0 for the title. */
  level: number;
  /** With the number that the template gives it. */
  text: string;
  bookmark: number;
}

const OWN_NUMBER =
  /^(?:第[\d一二三四五六七八九十百]+[章节条部篇]|[（(]?[一二三四五六七八九十]+[、）)]|[（(]?\d{1,2}(?:[.．]\d{1,2})*[.．、）)\s]|(?:chapter|part|section) \w+)/i;

/** Gives each heading of the document its place among the template's levels. */
export function outlineOf(blocks: Block[], design: Design): Map<Block, Heading> {
  const all = blocks.filter((block) => block.type === "heading");
  const [first, second] = all;
  const hasChapters = all.slice(1).some(({ depth }) => depth === 1);
  const at = first ? blocks.indexOf(first) : 0;
  const title =
    first?.depth === 1 && at <= 2 && (!hasChapters || (second?.depth === 1 && blocks[at + 1] === second))
      ? first
      : undefined;
  const shift = title && !hasChapters ? design.topLevel - 2 : design.isTitleHeading ? 0 : design.topLevel - 1;
  // A template that numbers its headings would add a second number to the author's.
  const hasOwnNumbers = all.some((block) => block !== title && OWN_NUMBER.test(plainText(block.spans)));
  const { office, styles } = design.template;
  const [numbering] = office.related(office.main, "numbering");
  const labelOf = listLabels(numbering ? parseXml(String(office.xml(numbering))) : undefined);

  return new Map(
    all.map((block, bookmark): [Block, Heading] => {
      const level = block === title ? 0 : Math.min(block.depth + shift, 6);
      const look = level === 0 ? design.title : design.heading(level);
      const list = listOf(look, styles);
      const words = plainText(block.spans.filter((span) => !span.footnote && !span.picture)).replace(/\s+/g, " ");
      if (list && (hasOwnNumbers || level === 0)) {
        const paragraph = { ...look.paragraph, numPr: numbered(0, 0) };
        return [block, { look: { ...look, paragraph }, level, text: words, bookmark }];
      }
      return [block, { look, level, text: list ? `${labelOf(list.id, list.level)} ${words}` : words, bookmark }];
    }),
  );
}
