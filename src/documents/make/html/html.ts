import { type Block, type List, readBlocks, type Table } from "../../../base/markdown/read.ts";
import { plainText, type Span } from "../../../base/markdown/spans.ts";
import { type Brand, NO_BRAND } from "../brand.ts";
import type { LoadFile, Made } from "../made.ts";
import { applySizes, footnoteDefinitions, isContentsMark, NO_CONTENTS } from "../markdown.ts";
import { cleanText, escapeXml, hasChinese } from "../text.ts";
import { inlineHtml, type Page, tag, textHtml } from "./inline.ts";
import { htmlStyles } from "./styles.ts";

// HTML for pasting into a rich-text editor. WeChat's keeps `style` attributes, and drops style sheets and classes.

/** `accent` is a colour for this page alone, in place of the brand's. */
export async function makeHtml(
  markdown: string,
  load: LoadFile,
  accent?: string,
  brand: Brand = NO_BRAND,
): Promise<Made> {
  // The same Markdown often makes a Word file too, and what it says of that file's contents is no text.
  const written = readBlocks(cleanText(markdown).replace(NO_CONTENTS, ""), applySizes);
  const blocks = written.filter((block) => !isContentsMark(block));
  const styles = htmlStyles(brand, accent);
  const page: Page = { styles, load, warnings: [], definitions: footnoteDefinitions(blocks), notes: [] };
  const [first] = blocks;
  // An editor has a field of its own for the title, and would show it twice.
  const title = first?.type === "heading" && first.depth === 1 ? plainText(first.spans) : undefined;
  const body = await blocksHtml(blocks.slice(title === undefined ? 0 : 1), page, styles.paragraph);
  if (body === "") throw new Error("The Markdown has no text below its title, so there is nothing to put on the page.");
  const isChinese = hasChinese(markdown);
  const notes = page.notes.map((note, at) => `[${at + 1}] ${note}`);
  const noteLines = [isChinese ? "参考资料" : "References", ...notes].map((line) =>
    tag("p", styles.tight, textHtml(line)),
  );
  const article = body + (notes.length > 0 ? tag("section", styles.notes, noteLines.join("")) : "");
  const html = `<!doctype html>
<html lang="${isChinese ? "zh-CN" : "en"}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
${accent ? `<meta name="theme-color" content="${accent}">\n` : ""}<title>${escapeXml(title ?? "")}</title>
</head>
${tag("body", styles.page, tag("section", styles.article, article))}
</html>
`;
  return { bytes: Buffer.from(html), warnings: [...new Set(page.warnings)] };
}

/** The colour that was chosen for a page, so that making it again does not lose it. */
export function accentOf(html: Buffer): string | undefined {
  return /<meta name="theme-color" content="(#[\da-f]{6})">/i.exec(html.toString("utf8", 0, 500))?.[1];
}

/** One at a time, so that notes are numbered in reading order. */
async function inOrder<Item>(items: Item[], draw: (item: Item, at: number) => Promise<string>): Promise<string> {
  let html = "";
  for (const [at, item] of items.entries()) html += await draw(item, at);
  return html;
}

function blocksHtml(blocks: Block[], page: Page, paragraphStyle: string): Promise<string> {
  return inOrder(blocks, (block) => blockHtml(block, page, paragraphStyle));
}

async function blockHtml(block: Block, page: Page, paragraphStyle: string): Promise<string> {
  const { styles } = page;
  switch (block.type) {
    case "heading": {
      const name = block.depth <= 2 ? "h2" : block.depth === 3 ? "h3" : "h4";
      return tag(name, styles[name], await inlineHtml(block.spans, page));
    }
    case "paragraph":
      return tag("p", paragraphStyle, await inlineHtml(block.spans, page));
    case "quote":
      return tag("blockquote", styles.quote, await blocksHtml(block.blocks, page, styles.tight));
    case "code":
      // Pasting collapses plain spaces and line ends.
      return tag("section", styles.codeBlock, textHtml(block.text).replaceAll("\t", "    ").replaceAll(" ", "&nbsp;"));
    case "list":
      return tag("section", paragraphStyle, await listHtml(block, page));
    case "table":
      return tag("section", styles.scroller, await tableHtml(block, page));
    case "rule":
      return `<hr style="${styles.rule}">`;
    case "footnote":
      return "";
  }
}

/** Markers are written as text, since editors restyle and flatten real lists. */
function listHtml({ items, start }: List, page: Page): Promise<string> {
  const { styles } = page;
  return inOrder(items, async ({ blocks, checked }, at) => {
    const sign = checked !== undefined ? (checked ? "☑" : "☐") : start === undefined ? "•" : `${start + at}.`;
    const [first] = blocks;
    const lead = first?.type === "paragraph" ? first : undefined;
    const line = tag("span", styles.marker, sign) + (lead ? await inlineHtml(lead.spans, page) : "");
    const rest = await blocksHtml(blocks.slice(lead ? 1 : 0), page, styles.tight);
    return tag("section", styles.item, tag("p", styles.tight, line) + rest);
  });
}

async function tableHtml({ rows, align }: Table, page: Page): Promise<string> {
  const rowHtml = async (cells: Span[][], at: number): Promise<string> => {
    const name = at === 0 ? "th" : "td";
    const cellHtml = async (spans: Span[], column: number): Promise<string> =>
      tag(name, `${page.styles[name]};text-align:${align[column] ?? "left"}`, await inlineHtml(spans, page));
    return `<tr>${await inOrder(cells, cellHtml)}</tr>`;
  };
  return tag("table", page.styles.table, `<tbody>${await inOrder(rows, rowHtml)}</tbody>`);
}
