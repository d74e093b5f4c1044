import { fetch } from "undici";
import type { z } from "zod";
import { parseJson } from "../base/json.ts";
import { dispatcherFor } from "../proxy/dispatcher.ts";
import type { ProxyRule } from "../proxy/rule.ts";
import { MEGABYTE, readBody, rootCause, withDeadline } from "./transfer.ts";

export interface ServiceCall<T> {
  /** Opens every error message. */
  name: string;
  url: string;
  key: string;
  /** Sent as JSON by POST. Without it the call is a GET. */
  body?: object;
  answer: z.ZodType<T>;
  seconds: number;
  proxy?: ProxyRule;
  /** What a status means at this service. */
  hints?: Record<number, string>;
}

const MAX_BYTES = 30 * MEGABYTE;
const HINTS: Record<number, string> = {
  401: "its key is wrong or missing",
  429: "too many requests, or no quota left",
};

/** Calls a JSON service. The operator chose its address, so it may be private. */
export async function callService<T>(call: ServiceCall<T>, signal: AbortSignal): Promise<T> {
  const key = call.key.trim();
  // Services and `fetch` both quote what they were sent. Hiding comes first, or the cut could leave half a key.
  const failure = (what: string, detail: string): Error => {
    const hidden = (key ? detail.replaceAll(key, "[key]") : detail).replace(/\/\/[^/\s]*@/g, "//");
    const quote = hidden.replace(/\s+/g, " ").trim().slice(0, 300);
    return new Error(`${call.name} ${what}${quote ? `: ${quote}` : "."}`);
  };

  const dispatcher = dispatcherFor(call.proxy, call.url);
  const { status, text } = await withDeadline(call.seconds, signal, async (signal) => {
    const response = await fetch(call.url, {
      signal,
      dispatcher,
      method: call.body ? "POST" : "GET",
      headers: {
        accept: "application/json",
        ...(call.body && { "content-type": "application/json" }),
        ...(key && { authorization: `Bearer ${key}` }),
      },
      body: call.body && JSON.stringify(call.body),
      redirect: "manual",
    });
    return { status: response.status, text: (await readBody(response, MAX_BYTES)).toString() };
  }).catch((error: unknown) => {
    signal.throwIfAborted();
    throw failure("did not answer", rootCause(error).message);
  });

  if (status >= 300) {
    const hint =
      status < 400 ? "a redirect, so its configured address is wrong" : (call.hints?.[status] ?? HINTS[status]);
    throw failure(`answered HTTP ${status}${hint ? ` (${hint})` : ""}`, text);
  }
  const parsed = call.answer.safeParse(parseJson(text));
  if (!parsed.success) throw failure("gave an unexpected answer", text);
  return parsed.data;
}

/** `base` with `path` at its end, for people configure either the whole address or a part of it. */
export function endpoint(base: string, path: string): string {
  const trimmed = base.replace(/\/+$/, "");
  const parts = path.split(/(?=\/)/);
  const known = parts.findLastIndex((_, at) => trimmed.endsWith(parts.slice(0, at + 1).join("")));
  return trimmed + parts.slice(known + 1).join("");
}
