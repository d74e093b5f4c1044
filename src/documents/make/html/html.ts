import type { MarkedToken, Token, Tokens } from "marked";
import { footnoteDefinitions, plainText, readBlocks, spansOf } from "../markdown.ts";
import type { LoadFile, Made } from "../pictures.ts";
import { escapeXml, hasChinese } from "../text.ts";
import { inlineHtml, type Page, tag, textHtml } from "./inline.ts";
import { DEFAULT_ACCENT, htmlStyles } from "./styles.ts";

// HTML for pasting into a rich-text editor. WeChat's keeps `style` attributes, and drops style sheets and classes.

export async function makeHtml(markdown: string, load: LoadFile, accent: string = DEFAULT_ACCENT): Promise<Made> {
  const tokens = readBlocks(markdown).filter(({ type }) => type !== "space");
  const styles = htmlStyles(accent);
  const page: Page = { styles, load, warnings: [], definitions: footnoteDefinitions(tokens), notes: [] };
  const first = tokens[0] as MarkedToken | undefined;
  // An editor has a field of its own for the title, and would show it twice.
  const title = first?.type === "heading" && first.depth === 1 ? plainText(spansOf(first.tokens)) : undefined;
  const body = await blocksHtml(tokens.slice(title === undefined ? 0 : 1), page, styles.paragraph);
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
<meta name="theme-color" content="${accent}">
<title>${escapeXml(title ?? "")}</title>
</head>
${tag("body", styles.page, tag("section", styles.article, article))}
</html>
`;
  return { bytes: Buffer.from(html), warnings: [...new Set(page.warnings)] };
}

/** The colour that a page was made with, so that making it again does not lose it. */
export function accentOf(html: Buffer): string | undefined {
  return /<meta name="theme-color" content="(#[\da-f]{6})">/i.exec(html.toString("utf8", 0, 500))?.[1];
}

/** One at a time, so that notes are numbered in reading order. */
async function inOrder<Item>(items: Item[], draw: (item: Item, at: number) => Promise<string>): Promise<string> {
  let html = "";
  for (const [at, item] of items.entries()) html += await draw(item, at);
  return html;
}

function blocksHtml(tokens: Token[], page: Page, paragraphStyle: string): Promise<string> {
  return inOrder(tokens, (token) => blockHtml(token as MarkedToken, page, paragraphStyle));
}

async function blockHtml(token: MarkedToken, page: Page, paragraphStyle: string): Promise<string> {
  const { styles } = page;
  switch (token.type) {
    case "heading": {
      const name = token.depth <= 2 ? "h2" : token.depth === 3 ? "h3" : "h4";
      return tag(name, styles[name], await inlineHtml(token.tokens, page));
    }
    case "paragraph":
    case "text":
      return tag("p", paragraphStyle, await inlineHtml(token.tokens ?? [token], page));
    case "html":
      return tag("p", paragraphStyle, textHtml(token.raw.trim()));
    case "blockquote":
      return tag("blockquote", styles.quote, await blocksHtml(token.tokens, page, styles.tight));
    case "code":
      // Pasting collapses plain spaces and line ends.
      return tag("section", styles.codeBlock, textHtml(token.text).replaceAll("\t", "    ").replaceAll(" ", "&nbsp;"));
    case "list":
      return tag("section", paragraphStyle, await listHtml(token, page));
    case "table":
      return tag("section", styles.scroller, await tableHtml(token, page));
    case "hr":
      return `<hr style="${styles.rule}">`;
    default:
      return "";
  }
}

/** Markers are written as text, since editors restyle and flatten real lists. */
function listHtml({ items, ordered, start }: Tokens.List, page: Page): Promise<string> {
  const { styles } = page;
  return inOrder(items, async ({ tokens, task, checked }, at) => {
    const sign = task ? (checked ? "☑" : "☐") : ordered ? `${Number(start) + at}.` : "•";
    const blocks = tokens.filter(({ type }) => type !== "checkbox" && type !== "space") as MarkedToken[];
    const [first] = blocks;
    const lead = first?.type === "text" || first?.type === "paragraph" ? first : undefined;
    const line = tag("span", styles.marker, sign) + (lead ? await inlineHtml(lead.tokens ?? [lead], page) : "");
    const rest = await blocksHtml(blocks.slice(lead ? 1 : 0), page, styles.tight);
    return tag("section", styles.item, tag("p", styles.tight, line) + rest);
  });
}

async function tableHtml({ header, rows }: Tokens.Table, page: Page): Promise<string> {
  const rowHtml = async (cells: Tokens.TableCell[], at: number): Promise<string> => {
    const name = at === 0 ? "th" : "td";
    const cellHtml = async ({ tokens, align }: Tokens.TableCell): Promise<string> =>
      tag(name, `${page.styles[name]};text-align:${align ?? "left"}`, await inlineHtml(tokens, page));
    return `<tr>${await inOrder(cells, cellHtml)}</tr>`;
  };
  return tag("table", page.styles.table, `<tbody>${await inOrder([header, ...rows], rowHtml)}</tbody>`);
}
