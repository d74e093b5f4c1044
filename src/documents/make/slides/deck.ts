import { z } from "zod";

/** Models write a year or an amount as a number, and an empty cell as null, whatever the schema says. */
const cell = z.preprocess(
  (value) => (typeof value === "number" || typeof value === "boolean" ? String(value) : (value ?? "")),
  z.string(),
);
const amount = z.preprocess(
  (value) => (typeof value === "string" && /\d/.test(value) ? Number(value.replace(/[,%]/g, "")) : value),
  z.number().nullable(),
);
const bullets = z.preprocess((value) => (typeof value === "string" ? value.split("\n") : value), z.array(cell));

const table = z.object({
  header: z.array(cell).describe("Column names, at most 12"),
  rows: z.array(z.array(cell)).describe("A long table continues on further slides under the same header"),
});

const chart = z.object({
  type: z.enum(["column", "bar", "line", "pie"]).nullish().describe("Default column. A pie takes one series"),
  labels: z.array(cell).describe("The categories, such as months"),
  series: z.array(z.object({ name: cell, values: z.array(amount).describe("One number for each label") })),
  title: z.string().nullish().describe("What is measured, with its unit, such as 营收（万元）"),
});

const slide = z.object({
  layout: z
    .enum(["cover", "section", "content", "closing", "agenda", "timeline", "process", "comparison", "team"])
    .nullish()
    .describe("The last five draw `columns`. Omit it to have it chosen by what the slide holds"),
  title: cell.describe("The slide's point as one short sentence, not just its topic"),
  subtitle: z.string().nullish().describe("One line under the title. On a cover: the presenter and the date"),
  bullets: bullets
    .nullish()
    .describe("Three to six short points. Start one with two spaces to indent it. **bold** and [links](url) work"),
  columns: z
    .array(
      z.object({
        heading: cell,
        bullets: bullets.nullish(),
        image: z.string().nullish().describe("A team member's photo"),
        highlight: z.boolean().nullish(),
      }),
    )
    .nullish()
    .describe(
      "Cards, or a layout's items: each heading is a topic, date, step, option or person (role as first bullet)",
    ),
  figures: z
    .array(z.object({ value: cell.describe("Short, such as 38% or 1.2亿"), label: cell }))
    .nullish()
    .describe("One to four big key numbers. Up to three go beside a chart"),
  image: z.string().nullish().describe("A PNG, JPEG or SVG file of the task's folder. Shown beside any bullets"),
  chart: chart.nullish().describe("An editable chart. Shown beside any bullets"),
  table: table.nullish().describe("A row whose first cell is **bold** stands out"),
  takeaway: z.string().nullish().describe("The conclusion to draw, in a sentence. Set large beside a chart"),
  source: z.string().nullish().describe("A small line at the foot, such as 来源：国家统计局"),
  notes: z.string().nullish().describe("Speaker notes: the detail that does not belong on the slide"),
});

export const deckSchema = z.object({
  theme: z
    .enum(["blue", "green", "warm", "dark"])
    .nullish()
    .describe(
      "blue (default): business; green: calm; warm: brick red on cream; dark: for a stage. A chat's brand applies by itself",
    ),
  slides: z
    .array(slide)
    .min(1)
    .max(100)
    .describe("In order, starting with a cover: title, subtitle and perhaps an image"),
});

export type Deck = z.infer<typeof deckSchema>;
export type Slide = Deck["slides"][number];
