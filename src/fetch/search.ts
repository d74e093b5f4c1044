import { z } from "zod";
import type { ProxyRule } from "../proxy/rule.ts";
import { linkKey } from "./links.ts";
import { callService, endpoint, type ServiceCall } from "./service.ts";

export interface SearchSettings {
  provider: "tavily" | "bocha" | "searxng";
  /** "" means the provider's own. SearXNG has none. */
  url: string;
  key: string;
  proxy?: ProxyRule;
}

export interface SearchResult {
  title: string;
  url: string;
  snippet: string;
  date?: string;
}

type Search = (query: string, count: number, url: string) => Omit<ServiceCall<SearchResult[]>, "key" | "seconds">;

/** Tavily's limit, and the lowest of the three. */
const MAX_RESULTS = 20;
const MAX_SNIPPET = 800;

/** One result with a missing field should not lose the others. */
const text = z.string().catch("");

const tavily: Search = (query, count, url) => ({
  name: "Tavily",
  url: endpoint(url || "https://api.tavily.com", "/search"),
  body: { query, max_results: count },
  hints: { 432: "the plan's limit is reached", 433: "the spending limit is reached" },
  answer: z
    .object({ results: z.array(z.object({ title: text, url: text, content: text, published_date: text })) })
    .transform(({ results }) => results.map((hit) => result(hit.title, hit.url, hit.content, hit.published_date))),
});

const bochaPage = z
  .object({ name: text, url: text, snippet: text, summary: text, datePublished: text })
  .transform((hit) => result(hit.name, hit.url, hit.summary || hit.snippet, hit.datePublished));

const bocha: Search = (query, count, url) => ({
  name: "Bocha",
  url: endpoint(url || "https://api.bochaai.com", "/v1/web-search"),
  body: { query, count, summary: true },
  answer: z
    .object({ data: z.object({ webPages: z.object({ value: z.array(bochaPage).nullish() }).nullish() }) })
    .transform(({ data }) => data.webPages?.value ?? []),
});

const searxng: Search = (query, _count, url) => {
  if (!url) throw new Error("SearXNG needs the address of an instance in the configuration.");
  return {
    name: "SearXNG",
    url: `${endpoint(url, "/search")}?${new URLSearchParams({ q: query, format: "json" })}`,
    hints: { 403: "json must be listed under search.formats in its settings.yml" },
    answer: z
      .object({
        results: z.array(z.object({ title: text, url: text, content: text, publishedDate: text })),
        unresponsive_engines: z.array(z.array(z.unknown())).catch([]),
      })
      .transform(({ results, unresponsive_engines: failed }) => {
        // Blocked engines still give HTTP 200, which must not pass for "nothing is written about this".
        if (results.length === 0 && failed.length > 0) {
          throw new Error(
            `SearXNG found nothing, and engines failed: ${failed.map((why) => why.join(" ")).join(", ")}`,
          );
        }
        return results.map((hit) => result(hit.title, hit.url, hit.content, hit.publishedDate));
      }),
  };
};

const PROVIDERS: Record<SearchSettings["provider"], Search> = { tavily, bocha, searxng };

export async function searchWeb(
  query: string,
  count: number,
  settings: SearchSettings,
  signal: AbortSignal,
): Promise<SearchResult[]> {
  const wanted = Math.min(MAX_RESULTS, Math.max(1, Math.floor(count)));
  const call = PROVIDERS[settings.provider](query, wanted, settings.url);
  const pages = new Map<string, SearchResult>();
  for (const hit of await callService({ ...call, key: settings.key, proxy: settings.proxy, seconds: 30 }, signal)) {
    const key = linkKey(hit.url);
    if (/^https?:\/\//i.test(hit.url) && !pages.has(key)) pages.set(key, hit);
  }
  return [...pages.values()].slice(0, wanted);
}

function result(title: string, url: string, content: string, date: string): SearchResult {
  const snippet = [...content.replace(/\s+/g, " ").trim()].slice(0, MAX_SNIPPET).join("");
  return { title: title.trim() || url, url, snippet, ...(date && { date: date.replace(/(?<=\d)T\d.*/, "") }) };
}
