import type { Context } from "hono";
import { streamSSE } from "hono/streaming";
import type { Changes } from "./changes.ts";

/** Often enough for a proxy to keep the stream open, and for a link's end to close it. */
const PING_MS = 25_000;

/** Sends `change` whenever the page may be out of date, for as long as the link is good. */
export function changeStream(
  c: Context,
  changes: Changes,
  chatId: string | null,
  isGood: () => boolean,
  stopping: AbortSignal,
): Response {
  c.header("X-Accel-Buffering", "no");
  return streamSSE(c, async (stream) => {
    let [hasChanged, wake] = [false, (): void => {}];
    const tell = (): void => {
      hasChanged = true;
      wake();
    };
    const leave = (): void => wake();
    const unwatch = changes.watch({ chatId, tell });
    const pings = setInterval(leave, PING_MS);
    stream.onAbort(leave);
    stopping.addEventListener("abort", leave);
    try {
      while (!stream.aborted && !stopping.aborted && isGood()) {
        const next = new Promise<void>((resolve) => {
          wake = resolve;
        });
        const event = hasChanged ? "change" : "ping";
        hasChanged = false;
        await stream.writeSSE({ event, data: "" });
        await next;
      }
    } finally {
      unwatch();
      clearInterval(pings);
      stopping.removeEventListener("abort", leave);
    }
  });
}
