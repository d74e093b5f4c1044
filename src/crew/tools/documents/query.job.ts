import { BYTE_ORDER_MARK } from "../../../base/text/decode.ts";
import { defuseCsv } from "../../../documents/data/csv.ts";
import { valuesIn } from "../../../documents/data/figures.ts";
import type { TableSource } from "../../../documents/data/tables.ts";
import { defineJob, type JobContext } from "../../../pool/job.ts";

/** Of a saved result, a conclusion is unlikely to quote more. */
const TRACED_ROWS = 1000;

interface Order {
  sources: TableSource[];
  sql?: string;
  cache: string;
  saveAs?: "json" | "csv";
}

export async function runQuery(
  { sources, sql, cache, saveAs }: Order,
  { folder }: JobContext,
): Promise<{ text: string; figures: number[]; saved?: Buffer }> {
  const { query } = await import("../../../documents/data/query.ts");
  const { text, result } = await query(sources, sql, { cache, scratch: folder }, saveAs !== undefined);
  const figures = valuesIn([text, ...(result?.rows.slice(0, TRACED_ROWS).flat() ?? [])].join(" "));
  if (!result || !saveAs) return { text, figures };
  if (saveAs === "json") return { text, figures, saved: Buffer.from(JSON.stringify(result)) };
  const csv = (await import("papaparse")).default.unparse([result.columns.map(({ name }) => name), ...result.rows]);
  return { text, figures, saved: Buffer.from(BYTE_ORDER_MARK + defuseCsv(csv)) };
}

export const queryJob = defineJob(import.meta.url, {
  name: "query data",
  seconds: 120,
  megabytes: 1536,
  run: runQuery,
});
