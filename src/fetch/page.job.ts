import { defineJob } from "../pool/job.ts";
import type { Download } from "./download.ts";

/** A download in a form that can be sent to another process. */
type Sent = Omit<Download, "url" | "headers"> & { url: string; headers: [string, string][] };

export const pageJob = defineJob(import.meta.url, {
  name: "read page",
  seconds: 30,
  async run({ url, headers, ...rest }: Sent) {
    return (await import("./page.ts")).pageOf({ ...rest, url: new URL(url), headers: new Headers(headers) });
  },
});
