import type { ChartSpec } from "./spec.ts";

/** Colours are RRGGBB. The first is the accent. */
export type Palette = readonly [string, ...string[]];

export function colourAt(palette: Palette, at: number): string {
  return palette[at % palette.length] ?? palette[0];
}

export function columnNamed(header: string[], name: string): number {
  const at = header.indexOf(name);
  if (at < 0) throw new Error(`There is no column "${name}". The columns are: ${header.join(", ")}.`);
  return at;
}

/** The places of a chart's label column and of its number columns. */
export function chartColumns(
  { type, x, y }: ChartSpec,
  header: string[],
  rows: unknown[][],
): { labels: number; series: number[] } {
  const labels = x ? columnNamed(header, x) : 0;
  const isNumbers = (at: number): boolean =>
    rows.some((row) => typeof row[at] === "number") &&
    rows.every((row) => typeof (row[at] ?? 0) === "number" || row[at] === "");
  const series = y?.length
    ? y.map((name) => columnNamed(header, name))
    : [...header.keys()].filter((at) => at !== labels && isNumbers(at));
  const other = series.find((at) => !isNumbers(at));
  if (series.length === 0 || other !== undefined)
    throw new Error(
      `A chart needs a column of numbers, and ${other === undefined ? "there is none" : `"${header[other]}" is not one`}.`,
    );
  if (type === "pie" && (series.length > 1 || rows.some((row) => Number(row[series[0] ?? 0]) < 0)))
    throw new Error("A pie chart takes one column with no negative values. Name it in `y`, or use a bar chart.");
  return { labels, series };
}
