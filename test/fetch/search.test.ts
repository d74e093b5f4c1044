import { expect, test } from "vitest";
import { type SearchSettings, searchWeb } from "../../src/fetch/search.ts";
import { json, type Route, redirect, send, signal, startSite } from "./site.ts";

const key = "test-key-0123456789";
const url = "https://a.example/1";
const FOUND = { title: "飞书", url, snippet: "摘要", date: "2026-01-02" };

async function search(provider: SearchSettings["provider"], route: Route, count = 2, path = "") {
  const site = await startSite({ "/search": route, "/v1/web-search": route });
  const results = await searchWeb("飞书 & co", count, { provider, url: site.url + path, key }, signal);
  return { results, asked: site.asked[0] };
}

test("Tavily is asked for no more than it allows", async () => {
  const hit = { title: "飞书", url, content: "摘要", published_date: "2026-01-02" };
  const { results, asked } = await search("tavily", json({ results: [hit] }), 99);
  expect(results).toEqual([FOUND]);
  expect(asked?.headers.authorization).toBe(`Bearer ${key}`);
  expect(JSON.parse(asked?.body ?? "")).toEqual({ query: "飞书 & co", max_results: 20 });
});

test.each(["", "/v1/", "/v1/web-search"])("Bocha's summaries are read, with '%s' ending its address", async (path) => {
  const hit = { name: "飞书", url, snippet: "短", summary: "摘要", datePublished: "2026-01-02T08:00:00+08:00" };
  const { results, asked } = await search("bocha", json({ code: 200, data: { webPages: { value: [hit] } } }), 2, path);
  expect(results).toEqual([FOUND]);
  expect(JSON.parse(asked?.body ?? "")).toEqual({ query: "飞书 & co", count: 2, summary: true });
});

test("Bocha leaves the list out when it finds nothing", async () => {
  expect((await search("bocha", json({ code: 200, data: {} }))).results).toEqual([]);
});

test("SearXNG's results are cut to the count, without repeats or odd links", async () => {
  const hits = [url, `${url}#x`, "magnet:?x", `${url}2`, `${url}3`].map((url) => ({ url, publishedDate: null }));
  const { results, asked } = await search("searxng", json({ results: hits }));
  expect(results).toStrictEqual([url, `${url}2`].map((url) => ({ title: url, url, snippet: "" })));
  expect(asked?.url).toBe("/search?q=%E9%A3%9E%E4%B9%A6+%26+co&format=json");
});

test.each([
  ["tavily", "HTTP 401 (its key is wrong or missing): bad [key]", send(`bad ${key}`, "text/plain", 401)],
  ["tavily", "its configured address is wrong", redirect("/elsewhere")],
  ["tavily", "Tavily did not answer", ((response) => response.destroy()) as Route],
  ["bocha", "余额不足", json({ code: 403, msg: "余额不足", data: null })],
  ["searxng", "search.formats", send("Forbidden", "text/html", 403)],
  ["searxng", "unexpected answer", send("<html>")],
  ["searxng", "google timeout", json({ results: [], unresponsive_engines: [["google", "timeout"]] })],
] as const)("a failure of %s says: %s", async (provider, message, route) => {
  await expect(search(provider, route)).rejects.toThrow(message);
});

test("a key that is no valid header stays out of the error", async () => {
  const site = await startSite({});
  const failed = searchWeb("x", 1, { provider: "tavily", url: site.url, key: "secret\nkey" }, signal);
  await expect(failed).rejects.toThrow(/^Tavily did not answer(?!.*secret)/);
});

test("SearXNG has no default address", async () => {
  await expect(searchWeb("x", 1, { provider: "searxng", url: "", key }, signal)).rejects.toThrow("needs the address");
});
