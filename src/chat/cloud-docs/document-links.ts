export interface DocumentLink {
  /** As in the address: `docx`, `wiki`, `sheets`, … */
  kind: string;
  token: string;
  url: string;
}

const PUBLIC_SITES = ["feishu.cn", "larksuite.com", "larkoffice.com"];
const KINDS = "docx|wiki|docs|doc|sheets|base|bitable|mindnotes|slides|minutes|file|drive/folder";
/** The token is ASCII, so the match ends by itself where Chinese words or punctuation run on. */
const LINK = new RegExp(`https?://([a-z0-9.-]{1,253})(?::\\d{1,5})?/(${KINDS})/([a-z0-9]{20,40})(?![a-z0-9])`, "gi");
/** Feishu's own pages, which anyone may read on the web. */
const NOT_A_TENANT = /^open\.(feishu\.cn|larksuite\.com|larkoffice\.com)$/;

/** Each document that the text links to, once. Only a link's token is ever used: its host is never called. */
export function documentLinks(text: string, domain: string): DocumentLink[] {
  const own = URL.canParse(domain) ? [new URL(domain).hostname.replace(/^open\./, "")] : [];
  const links = new Map<string, DocumentLink>();
  for (const [url, written = "", kind = "", token = ""] of text.matchAll(LINK)) {
    const host = written.toLowerCase();
    const isFeishu = [...PUBLIC_SITES, ...own].some((site) => host === site || host.endsWith(`.${site}`));
    if (isFeishu && !NOT_A_TENANT.test(host)) links.set(token, { kind: kind.toLowerCase(), token, url });
  }
  return [...links.values()];
}
