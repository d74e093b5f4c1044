import { Document, Footer, Packer, PageNumber, Paragraph, TextRun } from "docx";
import { plainText } from "../../../base/markdown/spans.ts";
import type { LoadFile, Made } from "../made.ts";
import { footnoteDefinitions, readBlocks } from "../markdown.ts";
import { loadPicture } from "../pictures.ts";
import { hasChinese } from "../text.ts";
import { blocksOf, type Writing } from "./blocks.ts";
import { runsOf } from "./runs.ts";
import { documentStyles, PAGE, TEXT_WIDTH } from "./styles.ts";

export async function makeDocx(markdown: string, load: LoadFile): Promise<Made> {
  const blocks = readBlocks(markdown);
  const warnings: string[] = [];
  const footnotes: Record<number, { children: Paragraph[] }> = {};
  const definitions = footnoteDefinitions(blocks);
  const cited = new Set<string>();

  const writing: Writing = {
    lists: [],
    warnings,
    picture: (reference) => loadPicture(reference, load, warnings),
    async footnote(label) {
      const definition = definitions.get(label);
      if (!definition) {
        warnings.push(`The footnote [^${label}] has no text. Add a line "[^${label}]: …" after a blank line.`);
        return undefined;
      }
      const number = Object.keys(footnotes).length + 1;
      cited.add(label);
      // Word allows no footnote inside a footnote.
      const spans = definition.map((span) => ({ ...span, footnote: undefined }));
      const children = await runsOf([{ text: " " }, ...spans], TEXT_WIDTH, writing);
      footnotes[number] = { children: [new Paragraph({ style: "FootnoteText", children })] };
      return number;
    },
  };
  const children = await blocksOf(blocks, writing);
  if (children.length === 0) throw new Error("The Markdown is empty, so there is nothing to put in the document.");
  for (const label of definitions.keys()) {
    if (!cited.has(label)) warnings.push(`The footnote [^${label}] is never cited, so it was left out.`);
  }

  if (/^<table/im.test(markdown)) warnings.push("An HTML table became plain text. Write it in Markdown.");

  const title = blocks.find((block) => block.type === "heading");
  const { width, height, margin } = PAGE;
  const pageNumber = new TextRun({ children: [PageNumber.CURRENT, " / ", PageNumber.TOTAL_PAGES] });
  const document = new Document({
    title: title && plainText(title.spans),
    creator: "Larkcrew",
    lastModifiedBy: "Larkcrew",
    styles: documentStyles(hasChinese(markdown)),
    numbering: { config: writing.lists },
    footnotes,
    sections: [
      {
        properties: {
          page: { size: { width, height }, margin: { top: margin, right: margin, bottom: margin, left: margin } },
        },
        footers: { default: new Footer({ children: [new Paragraph({ style: "Footer", children: [pageNumber] })] }) },
        children,
      },
    ],
  });
  return { bytes: await Packer.toBuffer(document), warnings: [...new Set(warnings)] };
}
