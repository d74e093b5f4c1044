import type { Block } from "../../../base/markdown/read.ts";
import { plainText } from "../../../base/markdown/spans.ts";
import { type Brand, NO_BRAND } from "../brand.ts";
import type { LoadFile, Made } from "../made.ts";
import { footnoteDefinitions, isContentsMark, readBlocks } from "../markdown.ts";
import { hasChinese, quoteStart } from "../text.ts";
import { blockOf } from "./blocks.ts";
import { bookmarked, contentsOf, type PageOf } from "./contents.ts";
import { Design } from "./design.ts";
import { outlineOf } from "./outline.ts";
import { Writer } from "./writer.ts";

const MAX_PARAGRAPHS = 50_000;

/** Built on the brand's template, or else on our own in the brand's colours. */
export async function makeDocx(
  markdown: string,
  load: LoadFile,
  brand: Brand = NO_BRAND,
  pageOf: PageOf | "no contents" = () => undefined,
): Promise<Made> {
  const blocks = readBlocks(markdown);
  if (paragraphsIn(blocks) > MAX_PARAGRAPHS)
    throw new Error(
      `A document may hold ${MAX_PARAGRAPHS} paragraphs and table cells. Split it, or hand in a table as a spreadsheet.`,
    );
  const design = await Design.of(brand, hasChinese(markdown));
  const { template } = design;
  const definitions = footnoteDefinitions(blocks);
  const writer = new Writer(design, load, definitions);
  const outline = outlineOf(blocks, design);
  const contents = pageOf === "no contents" ? undefined : contentsOf(markdown, blocks, outline, design, pageOf);

  let body = "";
  for (const [at, block] of blocks.entries()) {
    const heading = outline.get(block);
    if (block === contents?.before) body += contents.markup;
    if (heading && block.type === "heading")
      body += await writer.paragraph(
        block.spans,
        heading.look,
        template.width,
        contents && ((runs) => bookmarked(heading, runs)),
      );
    else if (!isContentsMark(block)) body += await blockOf(block, blocks[at + 1], writer);
  }
  if (body === "") throw new Error("The Markdown is empty, so there is nothing to put in the document.");
  writer.lists.save();

  const { warnings } = writer;
  for (const label of definitions.keys())
    if (!writer.cited.has(label)) warnings.push(`The footnote [^${label}] is never cited, so it was left out.`);
  if (/^<table/im.test(markdown)) warnings.push("An HTML table became plain text. Write it in Markdown.");
  if (contents && !isContentsMark(contents.before))
    warnings.push(
      `It is long, so it has a table of contents. A line [TOC] moves that, and <!-- no toc --> removes it.`,
    );
  if (contents && !template.numbersPages)
    warnings.push(
      "It has a table of contents, but this chat's template prints no page numbers. Say so in your summary: people can add them to the template's footer.",
    );
  if (markdown.includes("![") && !markdown.includes("{width"))
    warnings.push("To size a picture, write ![caption](a.png){width=50%}, or {width=6cm}.");
  if (template.marginText.length > 0)
    warnings.push(
      `It is on this chat's template, whose header and footer read ${template.marginText.map(quoteStart).join(", ")}. edit_file can change them.`,
    );
  const title = blocks.find((block) => block.type === "heading");
  return { bytes: template.fill(body, title ? plainText(title.spans) : ""), warnings: [...new Set(warnings)] };
}

function paragraphsIn(blocks: Block[]): number {
  return blocks.reduce((sum, block) => {
    if (block.type === "table") return sum + block.rows.flat().length;
    if (block.type === "list") return sum + paragraphsIn(block.items.flatMap((item) => item.blocks));
    return sum + (block.type === "quote" ? paragraphsIn(block.blocks) : 1);
  }, 0);
}
