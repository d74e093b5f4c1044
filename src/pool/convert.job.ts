import { type Conversion, runConverter } from "./converter.ts";
import { defineJob } from "./job.ts";

/** One call of an outside converter. A job with work of its own around the call uses `runConverter` instead. */
export const convert = defineJob(import.meta.url, {
  name: "convert",
  seconds: 120,
  megabytes: 2048,
  run: (conversion: Conversion, { folder }) => runConverter(conversion, folder),
});
