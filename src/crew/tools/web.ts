import { z } from "zod";
import { linksIn } from "../../fetch/links.ts";
import { noteSources } from "../hand-in/sources.ts";
import { page, pageOf, readBytes } from "./files.ts";
import { callerOf, defineTool } from "./tool.ts";

const RESULTS = 8;

export const webTools = {
  web_search: defineTool({
    description:
      "Search the web. The snippets are leads, not sources: read a page with fetch_url before relying on it.",
    input: z.object({ query: z.string().trim().min(1) }),
    isReadOnly: true,
    async run({ query }, { board, config, task, signal }) {
      const { provider, url, key } = config.search;
      if (provider === "")
        return "No web search is configured here. Use fetch_url on pages that you know, and say that you could not search.";
      const results = await (await import("../../fetch/search.ts")).searchWeb(
        query,
        RESULTS,
        { provider, url, key, proxy: config.proxy },
        signal,
      );
      noteSources(
        board,
        task.id,
        results.map((result) => result.url),
        "found",
      );
      const entries = results.map((result) =>
        [result.title, result.url, result.date, result.snippet].filter(Boolean).join("\n"),
      );
      return entries.join("\n\n") || "Nothing was found.";
    },
  }),

  fetch_url: defineTool({
    description: "Read a web page, or a document on the web, as Markdown. A long one comes in pages.",
    input: z.object({ url: z.string().trim(), page }),
    isReadOnly: true,
    async run(input, { board, config, task, signal }) {
      const fetched = await (await import("../../fetch/fetch-page.ts")).fetchPage(
        input.url,
        {
          allow: config.fetch.allow_private,
          proxy: config.proxy,
          signal,
        },
        callerOf({ task, signal }),
      );
      if (fetched.state === "unread") {
        noteSources(board, task.id, [input.url], fetched.why);
        return `UNREAD (${fetched.why}): ${fetched.detail}\nYou have not seen this page. Do not cite it as read; look for another source.`;
      }
      const output =
        fetched.state === "file"
          ? await readBytes(fetched.name, fetched.bytes, input.page, callerOf({ task, signal }))
          : pageOf(`# ${fetched.title}\n${fetched.url}\n\n${fetched.markdown}`, input.page ?? 1);
      noteSources(board, task.id, [input.url, fetched.url], "read");
      if (typeof output === "string") noteSources(board, task.id, linksIn(output), "found");
      return output;
    },
  }),
};
