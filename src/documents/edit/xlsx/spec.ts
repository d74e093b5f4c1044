import { z } from "zod";

const value = z.union([
  z.string(),
  z.number(),
  z.boolean(),
  z.null(),
  z.object({ formula: z.string().min(1), format: z.string().nullish() }),
]);

export const cellEditSchema = z.object({
  sheet: z.string().nullish(),
  cells: z.record(z.string(), value).nullish().describe('{"B2": 5, "C2": {"formula": "B2*2"}}'),
  rows: z.array(z.array(value)).nullish().describe("New rows, from column A. Default place: last, above any total"),
  before: z.int().min(1).nullish().describe("Insert `rows` above this row"),
  new_sheet: z.boolean().nullish(),
});

export type Given = z.infer<typeof value>;
export type CellEdit = z.infer<typeof cellEditSchema>;
