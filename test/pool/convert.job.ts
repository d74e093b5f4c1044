import { type Conversion, runConverter } from "../../src/pool/converter.ts";
import { defineJob } from "../../src/pool/job.ts";

/** One call of an outside converter, with no work of its own around it. */
export const convert = defineJob(import.meta.url, {
  name: "convert",
  seconds: 120,
  megabytes: 2048,
  run: (conversion: Conversion, { folder }) => runConverter(conversion, folder),
});
