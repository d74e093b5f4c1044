import { z } from "zod";

/** A chart of a table's columns, as a picture or in a workbook. */
export const chartSchema = z.object({
  type: z
    .enum(["column", "bar", "line", "pie"])
    .nullish()
    .describe("bar to rank things, line over time. Default: column"),
  title: z.string().nullish().describe("Say the finding, with the unit and period"),
  x: z.string().nullish().describe("The column of labels. Default: the first"),
  y: z.array(z.string()).nullish().describe("The columns of numbers. Default: all"),
});

export const pictureSchema = chartSchema.extend({
  source: z.string().describe("A result that query_data saved"),
  percent: z.boolean().nullish().describe("The numbers are ratios: show 0.12 as 12%"),
});

export type ChartSpec = z.infer<typeof chartSchema>;
export type PictureSpec = z.infer<typeof pictureSchema>;
