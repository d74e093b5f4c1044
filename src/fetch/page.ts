import { decodePage } from "../base/text/decode.ts";
import { type BlockPage, blockPageOf } from "./block-pages.ts";
import type { Download } from "./download.ts";
import { fileName } from "./file-types.ts";
import { readHtml } from "./html.ts";
import { MEGABYTE } from "./transfer.ts";

type Why = BlockPage | "empty" | "refused" | "failed";

export type Page =
  | { state: "read" /** After redirects. */; url: string; title: string; markdown: string }
  | { state: "file"; url: string; name: string; bytes: Buffer }
  | { state: "unread"; url: string; why: Why; detail: string };

const MAX_TEXT_BYTES = 5 * MEGABYTE;
const BLOCK_PAGES: Record<BlockPage, string> = {
  login: "the site wants a login or denies access",
  verification: "the site shows a check for human visitors instead of the page",
};

/** What a site's answer comes to: a page as Markdown, a file, or why it could not be read. */
export function pageOf(answer: Download): Page {
  const { status, bytes } = answer;
  const url = answer.url.href;
  const unread = (why: Why, detail: string): Page => ({ state: "unread", url, why, detail });
  const isOk = status < 300;

  const name = isOk && fileName(answer);
  if (name) return { state: "file", url, name, bytes };
  if (bytes.length > MAX_TEXT_BYTES) return unread("failed", `the page is larger than ${MAX_TEXT_BYTES / MEGABYTE} MB`);

  const type = answer.headers.get("content-type") ?? "";
  const source = decodePage(bytes);
  if (source === undefined)
    return unread(
      "failed",
      isOk ? "the file is not text, PDF, DOCX, XLSX, PPTX or a picture" : `the site answered HTTP ${status}`,
    );
  const asHtml = isHtml(type, source);
  const page = asHtml
    ? readHtml(source, answer.url)
    : { title: "", text: source, asksPassword: false, markdown: source };
  const blockPage = (asHtml || !isOk) && blockPageOf(answer, source, page);
  if (blockPage) return unread(blockPage, isOk ? BLOCK_PAGES[blockPage] : `${BLOCK_PAGES[blockPage]} (HTTP ${status})`);
  if (!isOk) return unread("failed", `the site answered HTTP ${status}`);
  if (isBlank(page.text, asHtml))
    return unread("empty", "the page has no text; it may need JavaScript, which is not run");
  return { state: "read", url, title: page.title, markdown: page.markdown };
}

function isHtml(type: string, source: string): boolean {
  // PHP and others label JSON as HTML unless told otherwise.
  if (/html/i.test(type)) return !/^\s*\[?\s*\{\s*"/.test(source.slice(0, 100));
  return !/text\/|json|xml/i.test(type) && /^\s*<(!doctype html|html|head|body)/i.test(source);
}

/** An application's shell often holds one line that its script would replace. */
function isBlank(text: string, asHtml: boolean): boolean {
  if (text.trim() === "") return true;
  return asHtml && text.length < 100 && /^(loading|(正在|页面)?加载中?)\W*$|(enable|启用|开启) ?JavaScript/i.test(text);
}
