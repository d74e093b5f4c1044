import { gzipSync } from "node:zlib";
import { strToU8, zipSync } from "fflate";
import { expect, test, vi } from "vitest";
import { fetchPage } from "../../src/fetch/fetch-page.ts";
import { local, PNG, type Route, redirect, send, signal, startSite } from "./site.ts";

const SENTENCE = "云雀笔记今年发布了新版本，团队可以在同一页里写作、评论和整理资料，价格保持不变。";
const PROSE = `<p>${SENTENCE.repeat(3)}</p>`.repeat(4);
const GBK = Buffer.from("b7c9cae9bbfac6f7c8cb", "hex");
const html = (title: string, body: string) =>
  `<!DOCTYPE html><html><head><title>${title}</title></head><body>${body}</body></html>`;
const join = (...parts: (string | Buffer)[]) => Buffer.concat(parts.map((part) => Buffer.from(part)));

async function visit(route: Route, others: Record<string, Route> = {}) {
  return fetchPage(`${(await startSite({ "/a/b": route, ...others })).url}/a/b`, local);
}

async function markdownOf(route: Route) {
  const page = await visit(route);
  if (page.state !== "read") throw new Error(JSON.stringify(page));
  return page.markdown;
}

test("an article is read after redirects, with absolute links and without its surroundings", async () => {
  const body = `<nav><a href="/">首页菜单</a></nav><article><h2>价格</h2>${PROSE}<p>详见<a href="../price">价目</a>
    <img alt="图" src="data:image/png;base64,AAAA"></p><pre>a_b<br>c</pre></article><footer>版权所有</footer><script>track()</script>`;
  const site = await startSite({
    "/": redirect(Buffer.from("/news/飞").toString("latin1")),
    "/news/%E9%A3%9E": send(html("新版", body)),
  });
  const page = await fetchPage(site.url, local);
  expect(page).toMatchObject({ state: "read", title: "新版", url: `${site.url}/news/%E9%A3%9E` });
  const { markdown } = page as { markdown: string };
  for (const part of ["## 价格", `[价目](${site.url}/price)`, "```\na_b\nc\n```"]) expect(markdown).toContain(part);
  expect(markdown).not.toMatch(/首页菜单|版权所有|track|base64/);
});

test("merged cells keep their figures under the right headings", async () => {
  const table = `<table><caption>价目</caption><tr><th>版本<th>月<th>年<tr><td rowspan=2>团队<td>a|b<td><p>290</p><p>元</p>
    <tr><td colspan=2>面议</table>`;
  expect(await markdownOf(send(html("t", `<article>${PROSE}${table}</article>`)))).toContain(
    "价目\n\n| 版本 | 月 | 年 |\n| --- | --- | --- |\n| 团队 | a\\|b | 290 元 |\n| 团队 | 面议 | 面议 |",
  );
});

test("an old page with no article, no body and a layout table is still read", async () => {
  const page = '<BASE HREF="https://a.example/x/"><TABLE><TR><TD><A HREF="1.htm">通知</A><TD>周五放假</TABLE>';
  expect(await markdownOf(send(page))).toBe("[通知](https://a.example/x/1.htm)\n\n周五放假");
});

test("a WeChat article is read although its script has not revealed it", async () => {
  const body = `<div id="js_content" style="visibility: hidden">${PROSE}</div><p>${"微信扫一扫，关注该公众号。".repeat(12)}</p>`;
  expect(await markdownOf(send(html("", body)))).toContain(SENTENCE);
});

test.each(
  [
    ["the header", GBK, "text/html; charset=GB2312"],
    ["a meta tag", join('<meta charset="big5">', Buffer.from("a4a4a4e5", "hex")), "text/html", "中文"],
    ["a meta tag under a default header", join('<meta charset="gbk">', GBK), "text/html; charset=ISO-8859-1"],
    ["nothing", GBK, "text/plain"],
    ["a header that wrongly says UTF-8", GBK, "text/html; charset=utf-8"],
    ["a header that wrongly says GBK", join("飞书机器人"), "text/html; charset=gbk"],
    ["an unknown label", join("飞书机器人"), "text/html; charset=none"],
    ["a byte-order mark", Buffer.from("\ufeff飞书机器人", "utf16le"), "text/html; charset=gbk"],
    ["a true Latin-1 header", Buffer.from("Größe", "latin1"), "text/html; charset=ISO-8859-1", "Größe"],
  ].map(([by, bytes, type, text = "飞书机器人"]) => ({ by, bytes, type, text })),
)("the charset is found given $by", async (row) => {
  expect(await markdownOf(send(row.bytes as Buffer, row.type as string))).toBe(row.text);
});

test.each(["text/plain", "application/json", "text/html"])("JSON sent as %s is left as it is", async (type) => {
  const body = '{"a_b": "<b>请先登录</b>"}\n';
  expect(await markdownOf(send(body, type))).toBe(body);
});

test.each([
  ["b.pdf", join("%PDF-1.7"), ""],
  ["b.png", PNG, ""],
  [
    "报告.docx",
    Buffer.from(zipSync({ "word/document.xml": strToU8("x") })),
    "attachment; filename*=UTF-8''%E6%8A%A5%E5%91%8A.docx",
  ],
  ["飞书.pdf", join("%PDF-1.7"), 'attachment; filename="../../%B7%C9%CA%E9.exe"'],
])("a file is told by its bytes and named %s", async (name, bytes, disposition) => {
  const route = send(bytes, "application/octet-stream", 200, { "content-disposition": disposition });
  expect(await visit(route)).toMatchObject({ state: "file", name, bytes });
});

const FORM = '<form>账号<input name="u">密码<input type="password"></form>';

test.each([
  ["verification", "WeChat", send(html("", "<h2>环境异常</h2><p>当前环境异常，完成验证后即可继续访问。</p>"))],
  ["verification", "Baidu", send(html("百度安全验证", "网络不给力，请稍后重试"))],
  ["verification", "Zhihu", send(html("", '<meta id="zh-zse-ck">知乎，让每一次点击都充满意义'), "text/html", 403)],
  ["verification", "Zhihu's JSON", send('{"error":{"message":"您当前请求存在异常"}}', "application/json", 403)],
  ["verification", "Cloudflare's page", send(html("Just a moment...", ""), "text/html", 503)],
  ["verification", "Cloudflare's header", send("", "text/html", 403, { "cf-mitigated": "challenge" })],
  ["login", "a redirect to a long login page", redirect("/login?next=a")],
  ["login", "a bare form", send(html("内网", FORM))],
  ["login", "a notice", send(html("帖子", "登录后查看全文"))],
  ["login", "401", send("", "text/plain", 401)],
  ["login", "403", send(html("Forbidden", PROSE), "text/html", 403)],
  ["empty", "an application's shell", send(html("App", "<div>Loading...</div><script>run()</script>"))],
  ["empty", "no content", send("", "text/plain", 204)],
  ["failed", "404", send(html("Gone", PROSE), "text/html", 404)],
  ["failed", "an unknown binary", send(Buffer.from([1, 0, 2, 0]), "application/octet-stream")],
  ["failed", "a dropped connection", ((response) => response.destroy()) as Route],
])("unread as %s: %s", async (why, _, route) => {
  expect(await visit(route, { "/login": send(html("云雀", FORM + PROSE)) })).toMatchObject({ state: "unread", why });
});

test.each([
  ["a login box", html("新版", `<a href="/login">登录</a>${FORM}${PROSE}<p>登录后查看评论</p>`)],
  ["talk of captchas", html("安全验证", `<p>微信会提示：当前环境异常，完成验证后即可继续访问。</p>${PROSE}`)],
  ["few words and a login link", html("验证码的历史", `<a href="/login">登录</a><p>${SENTENCE}</p>`)],
])("an article with %s is read", async (_, page) => {
  expect(await markdownOf(send(page))).toContain(SENTENCE);
});

test("loopback is never asked unless allowed, however it is written", async () => {
  const site = await startSite({ "/": send("hello") });
  for (const host of ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"]) {
    expect(await fetchPage(`http://${host}:${site.port}`, { allow: [], signal }), host).toMatchObject({
      why: "refused",
    });
  }
  expect(site.asked).toEqual([]);
  for (const entry of ["localhost", "127.0.0.0/8"]) {
    expect(await fetchPage(`http://localhost:${site.port}`, { allow: [entry], signal })).toMatchObject({
      state: "read",
    });
  }
});

test("a redirect is judged afresh", async () => {
  const inner = await startSite({ "/": send("inside") });
  const outer = await startSite({ "/": redirect(inner.url) });
  const page = await fetchPage(`http://localhost:${outer.port}`, { allow: ["localhost"], signal });
  expect(page).toMatchObject({ why: "refused" });
  expect([outer.asked.length, inner.asked.length]).toEqual([1, 0]);
});

test("only plain http links are fetched", async () => {
  const site = await startSite({ "/": redirect("data:text/plain,x") });
  for (const url of ["data:text/plain,x", "no link", site.url, site.url.replace("//", "//me:pw@")]) {
    expect(await fetchPage(url, local), url).toMatchObject({ why: "refused" });
  }
});

test.each([
  ["more than 8 redirects", redirect("/a/b")],
  ["larger than 20 MB", send(gzipSync(Buffer.alloc(21 << 20, "a")), "text/plain", 200, { "content-encoding": "gzip" })],
  ["larger than 5 MB", send(Buffer.alloc(6 << 20, "a"))],
  ["too complex", send(`${"<div>".repeat(600)}x`)],
])("it gives up: %s", async (detail, route) => {
  expect(await visit(route)).toMatchObject({ why: "failed", detail: expect.stringContaining(detail) });
});

test("a page that never ends fails at the deadline", async ({ onTestFinished }) => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const page = await visit((response) => response.write("a", () => vi.advanceTimersByTime(30_000)));
  expect(page).toMatchObject({ why: "failed", detail: "no full answer within 30 seconds" });
});

test("an abort is thrown", async () => {
  const stop = new AbortController();
  const site = await startSite({ "/": (response) => response.write("a", () => stop.abort(new Error("cancelled"))) });
  await expect(fetchPage(site.url, { ...local, signal: stop.signal })).rejects.toThrow("cancelled");
});

test("parsing past its cap is stopped, and the limit is named", async () => {
  const site = await startSite({ "/": send(PROSE) });
  expect(await fetchPage(site.url, local, { chat: null, seconds: 0.001 })).toMatchObject({
    why: "failed",
    detail: "the page is too complex to read within the limit of 0.001 seconds",
  });
});
