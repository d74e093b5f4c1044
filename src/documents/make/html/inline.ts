import { plainText } from "../../../base/markdown/spans.ts";
import type { LoadFile } from "../made.ts";
import type { Span } from "../markdown.ts";
import { isLogo, pictureSize } from "../picture-size.ts";
import { loadPicture } from "../pictures.ts";
import { dataUrl, normaliseRaster } from "../raster.ts";
import { escapeXml } from "../text.ts";
import type { HtmlStyles } from "./styles.ts";

export interface Page {
  styles: HtmlStyles;
  load: LoadFile;
  warnings: string[];
  /** The Markdown's own footnotes, by label. */
  definitions: Map<string, Span[]>;
  /** What is listed at the end, as plain text, in the order in which it is cited. */
  notes: string[];
}

const PICTURE_SIDE = 1600;
/** The article's column on a wide screen, in pixels. */
const COLUMN = { width: 677, height: 1400 };

export function tag(name: string, style: string, inner: string): string {
  return `<${name} style="${style}">${inner}</${name}>`;
}

export function textHtml(text: string): string {
  return escapeXml(text).replaceAll("\n", "<br>");
}

export async function inlineHtml(spans: Span[], page: Page): Promise<string> {
  let html = "";
  let linked = "";
  for (const [at, span] of spans.entries()) {
    html += await spanHtml(span, page);
    if (!span.link?.startsWith("http") || staysLink(span.link)) continue;
    linked += span.text;
    if (spans[at + 1]?.link === span.link) continue;
    // An address that is written out needs no note.
    if (URL.parse(linked)?.href !== span.link) html += noteMark(`${linked} ${span.link}`.trim(), page);
    linked = "";
  }
  return html;
}

/** WeChat's editor takes the link off any other address. */
function staysLink(address: string): boolean {
  return URL.parse(address)?.host === "mp.weixin.qq.com";
}

async function spanHtml(span: Span, page: Page): Promise<string> {
  const { styles } = page;
  if (span.picture !== undefined) return pictureHtml(span.picture, span, page);
  if (span.footnote !== undefined) return footnoteHtml(span.footnote, page) ?? textHtml(span.text);
  let html = textHtml(span.text);
  if (span.code) html = tag("code", styles.code, html);
  if (span.italic) html = tag("em", "font-style:italic", html);
  if (span.strike) html = tag("span", "text-decoration:line-through", html);
  if (span.bold) html = tag("strong", styles.strong, html);
  return span.link && staysLink(span.link)
    ? `<a href="${escapeXml(span.link)}" style="${styles.link}">${html}</a>`
    : html;
}

async function pictureHtml(reference: string, span: Span, { styles, load, warnings }: Page): Promise<string> {
  const picture = await normaliseRaster((await loadPicture(reference, load, warnings)).bytes, PICTURE_SIDE);
  const caption = span.text;
  // As a share of the column, which is narrower on a phone.
  const share = span.size || isLogo(span) ? pictureSize(picture, span, COLUMN).width / COLUMN.width : undefined;
  const style = share ? `${styles.picture};width:${Math.round(share * 100)}%` : styles.picture;
  const image = `<img src="${dataUrl(picture)}" alt="${escapeXml(caption)}" style="${style}">`;
  return caption && !isLogo(span) ? image + tag("span", styles.caption, textHtml(caption)) : image;
}

function footnoteHtml(label: string, page: Page): string | undefined {
  const definition = page.definitions.get(label);
  if (!definition) {
    page.warnings.push(`The footnote [^${label}] has no text. Add a line "[^${label}]: …" after a blank line.`);
    return undefined;
  }
  const text = plainText(definition);
  const addresses = definition.flatMap(({ link }) =>
    link?.startsWith("http") && !text.includes(link.replace(/\/$/, "")) ? link : [],
  );
  return noteMark([text, ...new Set(addresses)].join(" "), page);
}

function noteMark(note: string, { notes, styles }: Page): string {
  const number = notes.indexOf(note) + 1 || notes.push(note);
  return tag("sup", styles.mark, `[${number}]`);
}
