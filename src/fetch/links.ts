/** Stops at spaces, quotes, table bars, Chinese punctuation and the `](` between a label and its target. */
const LINK =
  /https?:\/\/(?:(?!\]\(|[,;]https?:\/\/)[^\s<>"`|，。、；：！？（）【】《》〈〉「」『』〔〕［］“”‘’…～])+/gi;
/** The target of a Markdown link, where Chinese punctuation belongs to the address. */
const TARGET = /(?<=\]\()https?:\/\/(?:[^\s()]|\([^\s()]*\))+(?=\)|\s+["'])|(?<=<)https?:\/\/[^\s<>]+(?=>)/iy;
const CLOSERS: Record<string, string> = { ")": "(", "]": "[", "}": "{" };

const TRACKING =
  /^(utm_\w+|spm|spm_id_from|vd_source|share_(source|medium|token)|gclid|fbclid|msclkid|mc_[ce]id|igshid)$/i;
/** WeChat adds a dozen parameters for each reader; these four name the article. */
const WECHAT_ARTICLE = ["__biz", "mid", "idx", "sn"];

/** The http(s) links in Markdown or plain text, in order and each once. */
export function linksIn(text: string): string[] {
  const links = new Set<string>();
  const [plain, target] = [new RegExp(LINK), new RegExp(TARGET)];
  for (let match = plain.exec(text); match; match = plain.exec(text)) {
    target.lastIndex = match.index;
    const written = target.exec(text)?.[0] ?? withoutProse(match[0]);
    plain.lastIndex = match.index + written.length;
    const link = written.replace(/\\([()_*&])/g, "$1").replaceAll("&amp;", "&");
    if (URL.canParse(link)) links.add(link);
  }
  return [...links];
}

/** Equal for two ways to write the address of one page. It is for comparing, not for fetching. */
export function linkKey(url: string): string {
  if (!URL.canParse(url)) return url.trim();
  const { host, pathname, search, hash } = new URL(url);
  const query = search
    .slice(1)
    .split("&")
    .filter((pair) => pair !== "" && namesPage(pair.split("=")[0] ?? "", host, search))
    .map((pair) => evenEscapes(pair.replaceAll("+", "%20")))
    .sort()
    .join("&");
  // In a single-page application such a fragment is the path.
  const route = /^#!?\/./.test(hash) ? evenEscapes(hash) : "";
  return `${host.replace(/^www\./, "")}${evenEscapes(pathname).replace(/\/+$/, "")}${query && `?${query}`}${route}`;
}

function namesPage(parameter: string, host: string, search: string): boolean {
  if (host !== "mp.weixin.qq.com" || /[?&]signature=/.test(search)) return !TRACKING.test(parameter);
  return WECHAT_ARTICLE.includes(parameter) || /album|action/.test(parameter);
}

/** Unescapes what needs no escape. It works on bytes, since an escaped GBK query is not valid UTF-8. */
function evenEscapes(part: string): string {
  return part.replace(/%([\da-f]{2})/gi, (escaped, hex) => {
    const character = String.fromCharCode(Number.parseInt(hex, 16));
    return /[\w.~!*'(),:@|[\]-]/.test(character) ? character : escaped.toUpperCase();
  });
}

/** Drops what belongs to the sentence around a bare link. */
function withoutProse(candidate: string): string {
  const open: string[] = [];
  let end = 0;
  for (; end < candidate.length; end++) {
    const character = candidate.charAt(end);
    if ("([{".includes(character)) open.push(character);
    else if (character in CLOSERS && open.pop() !== CLOSERS[character]) break;
  }
  return (
    candidate
      .slice(0, end)
      // Chinese puts no space after a link, but a host or a file name does not go on in Chinese.
      .replace(/^(https?:\/\/[\w.:-]*\w|.*\.(?:s?html?|pdf|php|aspx?))\p{Script=Han}.*/iu, "$1")
      .replace(/[,;(]\p{Script=Han}[^)]*$/u, "")
      .replace(/(\[\^?\d+\])+$/, "")
      .replace(/[.,;:!?'*~(]+$/, "")
  );
}
