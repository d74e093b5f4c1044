import { Refusal } from "../base/refusal.ts";
import type { Caller } from "../pool/job.ts";
import { download, type FetchOptions, RefusedAddress } from "./download.ts";
import { pageJob } from "./page.job.ts";
import type { Page } from "./page.ts";
import { rootCause } from "./transfer.ts";

export type { FetchOptions, Page };

/** Reads a link as Markdown. Throws only when `options.signal` aborts. */
export async function fetchPage(url: string, options: FetchOptions, caller: Caller = { chat: null }): Promise<Page> {
  const { signal } = options;
  try {
    const answer = await download(url, options);
    return await pageJob({ ...answer, url: answer.url.href, headers: [...answer.headers] }, { ...caller, signal });
  } catch (error) {
    signal.throwIfAborted();
    return {
      state: "unread",
      url,
      why: error instanceof RefusedAddress ? "refused" : "failed",
      detail: detailOf(error),
    };
  }
}

function detailOf(error: unknown): string {
  if (!(error instanceof Refusal)) return rootCause(error).message;
  const { seconds, megabytes } = error.details;
  if (!seconds && !megabytes) return "the process that was reading the page stopped; try once more";
  return `the page is too complex to read within the limit of ${seconds ? `${seconds} seconds` : `${megabytes} MB`}`;
}
