import type { Download } from "./download.ts";
import type { HtmlPage } from "./html.ts";

export type BlockPage = "login" | "verification";

/** A login or verification page says little. A page with more to say is read, whatever words it uses. */
const MAX_BLOCK_PAGE_WORDS = 150;
/** No more than the labels of a form. */
const MAX_FORM_WORDS = 30;

const VERIFICATION_TITLE =
  /^((百度)?安全验证|环境异常|人机验证|访问验证|验证码(中间页|拦截)?|Sina Visitor System|just a moment|attention required|security check)[.…!！]*(\s*[-|–_].*)?$/i;
const VERIFICATION_TEXTS = [
  /当前环境异常|完成验证后即可继续访问/, // WeChat
  /(网络环境|当前请求|网络)存在异常/, // Zhihu
  /请(先)?完成(下方|以下)?(安全|人机)?验证|请(按住|拖动)(下方)?滑块/, // Baidu, Alibaba
  /enable JavaScript and cookies to continue|checking your browser before|verify(ing)? (that )?you are (a )?human/i, // Cloudflare
];
/** Scripts of challenges that show no text of their own. */
const VERIFICATION_SCRIPT = /_cf_chl_opt|zh-zse-ck|aliyun_waf|acw_sc__v2/;
const VERIFICATION_PATH = /\/(\w*captcha|unhuman|antispider)([/.]|$)/i;

const LOGIN_TITLE = /^((用户|账号|请)?登[录陆]|(log|sign) ?in)($|\s*[-|–_·/]|\s+to\s)/i;
const LOGIN_TEXT =
  /登[录陆]后(才能|才可|即可|可以?)?(查看|阅读|访问|继续)|请先登[录陆]|扫码登[录陆]|(log|sign) ?in to (continue|view|read|see)/i;
const LOGIN_ADDRESS = /^(login|passport|accounts|sso)\.|\/(log_?in|sign[-_]?in|passport|sso)([/.]|$)/i;

/** Whether the answer is a login or verification page that stands in for the one asked for. */
export function blockPageOf(answer: Download, source: string, page: HtmlPage): BlockPage | undefined {
  const { status, headers, redirected, url } = answer;
  const words = countWords(page.text);
  const isBrief = words <= MAX_BLOCK_PAGE_WORDS;
  const isBare = words <= MAX_FORM_WORDS;

  if (headers.get("cf-mitigated") === "challenge") return "verification";
  if (isBrief || status >= 400) {
    if (VERIFICATION_TITLE.test(page.title) || VERIFICATION_SCRIPT.test(isBare ? source : "")) return "verification";
    if (VERIFICATION_TEXTS.some((wording) => wording.test(page.text))) return "verification";
    if (redirected && VERIFICATION_PATH.test(url.pathname)) return "verification";
  }

  if (status === 401 || status === 403) return "login";
  if (status >= 400) return undefined;
  const looksLikeLogin = LOGIN_TITLE.test(page.title) || (redirected && LOGIN_ADDRESS.test(url.host + url.pathname));
  if (looksLikeLogin && (isBrief || page.asksPassword)) return "login";
  if (redirected && isBrief && page.asksPassword && LOGIN_TEXT.test(page.text)) return "login";
  return isBare && (page.asksPassword || LOGIN_TEXT.test(page.text)) ? "login" : undefined;
}

/** Two Chinese characters say about as much as one English word. */
function countWords(text: string): number {
  return text.match(/\p{Script=Han}{1,2}|[^\p{Script=Han}\p{P}\s]{1,12}/gu)?.length ?? 0;
}
