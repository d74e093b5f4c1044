import { z } from "zod";
import { chartSchema } from "../chart/spec.ts";

const cell = z.union([z.string(), z.number(), z.boolean(), z.null(), z.object({ formula: z.string().min(1) })]);

const sheet = z.object({
  name: z.string().trim().min(1),
  source: z
    .string()
    .nullish()
    .describe("A result that query_data saved. Always prefer it to typing figures into `rows`"),
  rows: z
    .array(z.array(cell))
    .nullish()
    .describe(
      'The header, which is row 1, then the rows. A cell is a value or {"formula": "B2*C2"}; write a date as 2026-03-05',
    ),
  computed: z
    .array(
      z.object({
        name: z.string(),
        formula: z.string().min(1),
        in_total: z.boolean().nullish().describe("Also work it out from the sums in the total row, as a rate needs"),
      }),
    )
    .nullish()
    .describe("Columns to add, each a formula for every row, such as C{row}/B{row}-1"),
  total: z.array(z.string()).nullish().describe("The columns to sum in a row at the foot"),
  formats: z
    .record(z.string(), z.string())
    .nullish()
    .describe("By column name, Excel's own codes: 0.0%, ¥#,##0.00, yyyy-mm"),
  charts: z.array(chartSchema).max(6).nullish(),
});

export const workbookSchema = z.object({ sheets: z.array(sheet).min(1).max(50) });

export type SheetSpec = z.infer<typeof sheet>;
export type WorkbookSpec = z.infer<typeof workbookSchema>;
