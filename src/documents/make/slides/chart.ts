import { OFFICE_FONTS } from "../fonts.ts";
import { cleanText } from "../text.ts";
import type { Chart } from "./page.ts";
import type { Position, PptxSlide } from "./pptx.ts";
import type { Theme } from "./themes.ts";

export function checkChart({ type, labels, series }: Chart): void {
  if (labels.length === 0 || series.length === 0) throw new Error("The chart needs labels and at least one series.");
  const uneven = series.find(({ values }) => values.length !== labels.length);
  if (uneven) {
    const { name, values } = uneven;
    throw new Error(`The chart has ${labels.length} labels, but the series "${name}" has ${values.length} values.`);
  }
  if (type === "pie" && (series.length > 1 || series[0]?.values.some((value) => (value ?? 0) < 0))) {
    throw new Error("A pie chart takes one series with no negative values. Use a column chart.");
  }
}

export function drawChart(slide: PptxSlide, chart: Chart, place: Position, theme: Theme): void {
  const type = chart.type ?? "column";
  const pie = type === "pie";
  const line = (text: string): string => cleanText(text).replace(/\s+/g, " ");
  const values = chart.series.flatMap((series) => series.values).filter((value) => value !== null);
  const labelled = values.length <= (type === "line" && chart.series.length > 1 ? 0 : 16);
  const decimals = values.reduce((most, value) => Math.max(most, String(value).split(".")[1]?.length ?? 0), 0);
  const palette = [theme.accent, ...theme.series];
  const font = OFFICE_FONTS.latin;
  const data = chart.series.map((series) => ({
    name: line(series.name),
    labels: chart.labels.map(line),
    // A null is written as a gap. So is a zero, in the chart's workbook, unless it is given as text.
    values: series.values.map((value) => (value === 0 ? "0" : value)) as number[],
  }));
  slide.addChart(type === "column" ? "bar" : type, data, {
    ...place,
    altText: line(chart.title ?? ""),
    barDir: type === "bar" ? "bar" : "col",
    barGapWidthPct: 70,
    // Given several colours and one series, the library paints every bar differently.
    chartColors: Array.from(
      { length: pie ? chart.labels.length : data.length },
      (_, index) => palette[index % palette.length] ?? theme.accent,
    ),
    showTitle: Boolean(chart.title),
    title: line(chart.title ?? ""),
    titleFontSize: 14,
    titleFontFace: font,
    titleColor: theme.muted,
    showLegend: pie || data.length > 1,
    legendPos: pie ? "r" : "b",
    legendFontSize: 13,
    legendFontFace: font,
    legendColor: theme.text,
    showValue: labelled && !pie,
    showPercent: pie,
    dataLabelPosition: type === "line" ? "t" : "outEnd",
    dataLabelFormatCode: pie ? "0%" : `#,##0${decimals > 0 ? `.${"0".repeat(Math.min(decimals, 4))}` : ""}`,
    dataLabelFontSize: 12,
    dataLabelColor: theme.text,
    catAxisOrientation: (type === "bar" ? "maxMin" : "minMax") as "minMax", // the types lack maxMin
    catAxisLabelPos: "low",
    catAxisLabelFontSize: 12,
    catAxisLabelColor: theme.text,
    catAxisLineColor: theme.rule,
    valAxisHidden: labelled,
    // Bars that do not start at zero exaggerate their differences.
    valAxisMinVal: type !== "line" && values.every((value) => value >= 0) ? 0 : undefined,
    valAxisLineShow: false,
    valAxisLabelFontSize: 12,
    valAxisLabelColor: theme.muted,
    valGridLine: labelled ? { style: "none" } : { color: theme.rule, size: 0.5 },
    displayBlanksAs: "gap",
    lineSize: 2.5,
  });
}
