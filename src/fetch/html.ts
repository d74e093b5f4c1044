import { Readability } from "@mozilla/readability";
import { parseHTML } from "linkedom";
import { all, type Document, type Element } from "./dom.ts";
import { toMarkdown } from "./markdown.ts";

export interface HtmlPage {
  title: string;
  /** All that a visitor would read, menus included. */
  text: string;
  asksPassword: boolean;
  markdown: string;
}

const UNSEEN = "title, script, style, noscript, template, svg, iframe, object, select";
/** Less than this is a stray paragraph that Readability took for want of an article. */
const MIN_ARTICLE = 140;
/** Readability's time grows faster than the page does. */
const MAX_ELEMENTS = 15_000;
/** As deep as browsers go. */
const MAX_DEPTH = 512;

export function readHtml(html: string, url: URL): HtmlPage {
  const document = parse(html);
  const title = titleOf(document);
  const asksPassword = document.querySelector('input[type="password" i]') !== null;
  // WeChat hides the article until its script has run.
  document.querySelector("#js_content")?.removeAttribute("style");
  for (const element of all(document, UNSEEN)) element.remove();
  resolveLinks(document, url);

  const text = squeeze(document.body.textContent);
  // Readability takes the document apart.
  const body = document.body.innerHTML;
  return { title, text, asksPassword, markdown: toMarkdown(articleOf(document) ?? body) };
}

/** Unlike a browser, linkedom neither adds a missing `<body>` nor lowers the case of attributes. */
function parse(html: string): Document {
  const content = html.replace(/<(?:\/?(?:html|head|body)|!doctype|\?xml)(?:\s[^<>]*)?>/gi, "");
  const { document } = parseHTML(`<html><head></head><body>${content}</body></html>`);
  if (isDeeper(document.body, MAX_DEPTH))
    throw new Error(`the page is too complex to read: it nests more than ${MAX_DEPTH} elements deep`);
  for (const element of all(document, "*")) {
    for (const { name, value } of Array.from(element.attributes)) {
      if (name !== name.toLowerCase()) element.setAttribute(name.toLowerCase(), value);
    }
  }
  return document;
}

function isDeeper(element: Element, depth: number): boolean {
  return depth < 0 || Array.from(element.children).some((child) => isDeeper(child, depth - 1));
}

function titleOf(document: Document): string {
  const titles = [
    document.querySelector("title")?.textContent,
    document.querySelector('meta[property="og:title"]')?.getAttribute("content"),
    document.querySelector("h1")?.textContent,
  ];
  return (titles.map(squeeze).find(Boolean) ?? "").slice(0, 200);
}

function resolveLinks(document: Document, url: URL): void {
  const base = absolute(document.querySelector("base[href]")?.getAttribute("href"), url.href) ?? url.href;
  for (const link of all(document, "a[href]")) {
    const href = absolute(link.getAttribute("href"), base);
    if (href) link.setAttribute("href", href);
    else link.removeAttribute("href");
  }
  for (const image of all(document, "img")) {
    const source = absolute(image.getAttribute("data-src") || image.getAttribute("src"), base);
    // Without a description a picture tells the reader nothing, and its address costs tokens.
    if (source && squeeze(image.getAttribute("alt"))) image.setAttribute("src", source);
    else image.remove();
  }
}

function absolute(link: string | null | undefined, base: string): string | undefined {
  if (!link || !URL.canParse(link, base)) return undefined;
  const { href } = new URL(link, base);
  return /^(https?|mailto):/.test(href) ? href : undefined;
}

function articleOf(document: Document): string | undefined {
  if (all(document, "*").length > MAX_ELEMENTS) return undefined;
  const article = new Readability(document, { charThreshold: MIN_ARTICLE }).parse();
  return article?.content && squeeze(article.textContent).length >= MIN_ARTICLE ? article.content : undefined;
}

function squeeze(text: string | null | undefined): string {
  return (text ?? "").replace(/\s+/g, " ").trim();
}
