import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { expect, test } from "vitest";
import { loadTexts } from "../../src/playground/texts.ts";
import { setUp } from "./harness.ts";

async function setUpPage() {
  const context = await setUp();
  const { domain, pageUrl } = context.playground;
  const token = new URL(pageUrl).search;
  /** Through node:http, since fetch will not send a Host of our choosing. */
  async function call(path: string, headers: Record<string, string> = {}, body?: unknown): Promise<IncomingMessage> {
    const outgoing = request(domain + path, { method: body ? "POST" : "GET", headers, agent: false });
    const [response] = await once(outgoing.end(JSON.stringify(body)), "response");
    return response.destroy();
  }
  const status = async (...parameters: Parameters<typeof call>) => (await call(...parameters)).statusCode;
  const hello = { from: context.owner.openId, chat: context.feishu.group.id, text: "hello" };
  return { ...context, token, call, status, hello, own: { origin: domain } };
}

test("the page, its feed, its files and its actions all need the token", async () => {
  const { feishu, owner, token, status, hello, own } = await setUpPage();
  const file = await feishu.attach({ from: owner, name: "a.txt", bytes: Buffer.from("a") });
  for (const path of ["/", "/page/feed", `/page/files/${file.content.file_key}`]) {
    expect([await status(path), await status(`${path}?token=wrong`), await status(path + token)]).toEqual([
      403, 403, 200,
    ]);
  }
  expect(await status("/page/say", own, hello)).toBe(403);
  expect(feishu.messages()).toHaveLength(1);
});

test("a foreign Host is refused on every route, the API included", async () => {
  const { feishu, token, status } = await setUpPage();
  for (const path of [`/${token}`, "/assets/main.js", "/open-apis/bot/v3/info"]) {
    expect(await status(path, { host: "127.0.0.1.example.com" })).toBe(403);
  }
  expect(feishu.calls).toEqual([]);
  expect(await status(`/${token}`, { host: "localhost:8080" })).toBe(200);
});

test("an action needs the page's own Origin", async () => {
  const { feishu, token, status, hello, own } = await setUpPage();
  expect(await status(`/page/say${token}`, {}, hello)).toBe(403);
  expect(await status(`/page/say${token}`, { origin: "http://127.0.0.1:1" }, hello)).toBe(403);
  expect(await status(`/page/feed${token}`, { origin: "https://example.com" })).toBe(403);
  expect(feishu.messages()).toEqual([]);
  expect(await status(`/page/say${token}`, own, hello)).toBe(200);
});

test("bad input is refused and posts nothing", async () => {
  const { feishu, colleague, token, status, hello, own } = await setUpPage();
  const changes = [
    { text: " " },
    { from: feishu.bot.openId },
    { quote: "om_none" },
    { chat: feishu.directChat(colleague).id },
  ];
  for (const change of changes) expect(await status(`/page/say${token}`, own, { ...hello, ...change })).toBe(400);
  expect(await status(`/page/say${token}`, own, { ...hello, text: "a".repeat(2 ** 20) })).toBe(413);
  expect(await status("/assets/..%2Fpage%2Fmain.js")).toBe(404);
  expect(feishu.messages()).toEqual([]);
});

test("the page has a strict CSP, and an HTML file is only ever a download", async () => {
  const { feishu, owner, token, call } = await setUpPage();
  expect((await call(`/${token}`)).headers["content-security-policy"]).toMatch(
    /^default-src 'none'; script-src 'self';/,
  );
  const file = await feishu.attach({ from: owner, name: 'a"\r\n.html', bytes: Buffer.from("<h1>a</h1>") });
  expect((await call(`/page/files/${file.content.file_key}${token}`)).headers).toMatchObject({
    "content-type": "application/octet-stream",
    "content-disposition": expect.stringMatching(/^attachment;/),
    "x-content-type-options": "nosniff",
  });
});

test("both languages have the same texts, with the same slots", () => {
  const outline = (texts: Record<string, string>) =>
    Object.entries(texts).map(([key, text]) => [key, text.match(/\{\w+\}/g)?.sort()]);
  expect(outline(loadTexts("en").page)).toEqual(outline(loadTexts("zh-CN").page));
});
