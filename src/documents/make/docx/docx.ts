import { Document, Footer, Packer, PageNumber, Paragraph, TextRun } from "docx";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import type { Block } from "../../../base/markdown/read.ts";
import { plainText } from "../../../base/markdown/spans.ts";
import type { LoadFile, Made } from "../made.ts";
import { footnoteDefinitions, readBlocks } from "../markdown.ts";
import { loadPicture } from "../pictures.ts";
import { hasChinese } from "../text.ts";
import { blocksOf, type Writing } from "./blocks.ts";
import { runsOf } from "./runs.ts";
import { documentStyles, PAGE, TEXT_WIDTH } from "./styles.ts";

/** Each costs the library about 18 KB, so a longer document is refused at once and not when memory runs out. */
const MAX_PARAGRAPHS = 50_000;

export async function makeDocx(markdown: string, load: LoadFile): Promise<Made> {
  const blocks = readBlocks(markdown);
  if (paragraphsIn(blocks) > MAX_PARAGRAPHS)
    throw new Error(
      `A document may hold ${MAX_PARAGRAPHS} paragraphs and table cells. Split it, or hand in a table as a spreadsheet.`,
    );
  const warnings: string[] = [];
  const footnotes: Record<number, { children: Paragraph[] }> = {};
  const definitions = footnoteDefinitions(blocks);
  let footnoteCount = 0;
  const cited = new Set<string>();

  const writing: Writing = {
    lists: new Map(),
    warnings,
    picture: (reference) => loadPicture(reference, load, warnings),
    async footnote(label) {
      const definition = definitions.get(label);
      if (!definition) {
        warnings.push(`The footnote [^${label}] has no text. Add a line "[^${label}]: …" after a blank line.`);
        return undefined;
      }
      const number = ++footnoteCount;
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
    numbering: { config: [...writing.lists].map(([reference, levels]) => ({ reference, levels })) },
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
  return { bytes: await pack(document), warnings: [...new Set(warnings)] };
}

function paragraphsIn(blocks: Block[]): number {
  return blocks.reduce((sum, block) => {
    if (block.type === "table") return sum + block.rows.flat().length;
    if (block.type === "list") return sum + paragraphsIn(block.items.flatMap((item) => item.blocks));
    return sum + (block.type === "quote" ? paragraphsIn(block.blocks) : 1);
  }, 0);
}

/** The library fills in list ids with one pass over the whole document for each list. Here one pass does them all. */
async function pack(document: Document): Promise<Buffer> {
  const { Numbering: numbering } = document;
  Object.defineProperty(numbering, "ConcreteNumbering", { value: [], configurable: true });
  const parts = unzipSync(await Packer.toBuffer(document));
  Reflect.deleteProperty(numbering, "ConcreteNumbering");
  const ids = new Map(numbering.ConcreteNumbering.map((list) => [`${list.reference}-${list.instance}`, list.numId]));
  const body = strFromU8(parts["word/document.xml"] as Uint8Array);
  parts["word/document.xml"] = strToU8(
    body.replace(/(?<=<w:numId w:val=")\{([^}]+)\}/g, (_, list) => String(ids.get(list))),
  );
  return Buffer.from(zipSync(parts));
}
