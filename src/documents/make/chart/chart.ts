import sharp from "sharp";
import stringWidth from "string-width";
import type { Result } from "../../data/result.ts";
import { type Brand, fontFamily, NO_BRAND, schemeOf } from "../brand.ts";
import type { LoadFile, Made } from "../made.ts";
import { lineStarts } from "../measure.ts";
import { renderSvg } from "../svg/svg.ts";
import { cleanText, escapeXml, hasChinese } from "../text.ts";
import { chartColumns, colourAt, type Palette } from "./series.ts";
import type { PictureSpec } from "./spec.ts";

// Drawn at about the width of a phone's card, so that a font size here is what a person sees there.

const WIDTH = 400;
const PIXELS = 1200;
/** Pixels to an inch, at which a document shows the labels at the size of its text. */
const DENSITY = 254;
const MARGIN = 16;
const FONT = 13;
const PLOT_HEIGHT = 190;
const MOST = { bars: 40, points: 400, slices: 6, series: 6 };
const [TEXT, MUTED, RULE] = ["262B33", "626B78", "D9DDE3"];

interface Data {
  labels: string[];
  series: { name: string; colour: string; values: (number | null)[] }[];
  palette: Palette;
  write(value: number): string;
}

/** Its shapes, drawn from y = 0. */
type Drawing = { shapes: string[]; height: number };

export async function makeChart(
  spec: PictureSpec,
  result: Result,
  load: LoadFile,
  brand: Brand = NO_BRAND,
): Promise<Made> {
  const { svg, warnings } = chartSvg(spec, result, brand);
  const made = await renderSvg(svg, load, { width: PIXELS });
  const bytes = await sharp(made.bytes).withMetadata({ density: DENSITY }).png().toBuffer();
  return { bytes, warnings: [...warnings, ...made.warnings] };
}

export function chartSvg(spec: PictureSpec, result: Result, brand: Brand): { svg: string; warnings: string[] } {
  const scheme = schemeOf(brand.colours);
  const data = dataOf(spec, result, scheme.series);
  const { labels, series } = data;
  const asked = spec.type ?? "column";
  const isCrowded =
    labels.length * series.length > 24 || labels.some((label) => widthOf(label) > (WIDTH - 70) / labels.length);
  // Labels that do not fit side by side read well one above the other.
  const type =
    asked === "column" &&
    isCrowded &&
    (labels.length * series.length > 24 || !labels.every((label) => /\d/.test(label) && widthOf(label) < 80))
      ? "bar"
      : asked;
  const [count, most, what] =
    type === "line"
      ? [labels.length, MOST.points, "points"]
      : type === "pie"
        ? [labels.length, MOST.slices, "slices"]
        : [labels.length * series.length, MOST.bars, "bars"];
  if (count > most || series.length > MOST.series)
    throw new Error(
      `At most ${most} ${what} in ${MOST.series} series can be read on a phone, and this has ${count} in ${series.length}. Save a result with fewer: the top ten, or the rest as one.`,
    );
  const parts = [
    heading(spec.title ?? "", scheme.deep),
    legend(data, type === "pie" || (series.length === 1 && Boolean(spec.title))),
    type === "pie" ? pie(data) : type === "bar" ? bars(data) : upright(data, type === "line"),
  ];
  let y = MARGIN;
  const groups = parts.map(({ shapes, height }) => {
    y += height;
    return `<g transform="translate(0 ${y - height})">${shapes.join("")}</g>`;
  });
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${y + MARGIN}" font-family="${escapeXml(fontFamily(brand))}"><rect width="${WIDTH}" height="${y + MARGIN}" fill="#fff"/>${groups.join("")}</svg>`;
  return { svg, warnings: type === asked ? [] : ["It is drawn as horizontal bars, so that every label fits."] };
}

function dataOf(spec: PictureSpec, { columns, rows }: Result, palette: Palette): Data {
  if (rows.length === 0) throw new Error("The result has no rows.");
  const header = columns.map(({ name }) => name);
  const typed = rows.map((row) =>
    row.map((cell, at) => (cell !== null && columns[at]?.type === "number" ? Number(cell) : cell)),
  );
  const chosen = chartColumns(spec, header, typed);
  const labels = rows.map((row) => cleanText(String(row[chosen.labels] ?? "–")).replace(/\s+/g, " "));
  const series = chosen.series.map((at, index) => ({
    name: cleanText(header[at] ?? ""),
    colour: colourAt(palette, index),
    values: typed.map((row) => row[at] as number | null),
  }));
  const locale = hasChinese([spec.title, ...header, ...labels].join()) ? "zh-CN" : "en";
  const largest = Math.max(
    ...series.flatMap(({ values }) => values.slice(0, MOST.points).map((value) => Math.abs(value ?? 0))),
  );
  const style: Intl.NumberFormatOptions = spec.percent
    ? { style: "percent", maximumFractionDigits: 1 }
    : largest >= 100_000
      ? { notation: "compact", maximumFractionDigits: 1 }
      : largest >= 1
        ? { maximumFractionDigits: largest >= 1000 ? 0 : 2 }
        : { maximumSignificantDigits: 3 };
  return {
    labels: shortDates(labels, locale),
    series,
    palette,
    write: new Intl.NumberFormat(locale, style).format,
  };
}

/** Months lose their day, and dates within one year lose the year. */
function shortDates(labels: string[], locale: string): string[] {
  if (labels.length < 2 || !labels.every((label) => /^\d{4}-(0[1-9]|1[0-2])(-\d\d)?$/.test(label))) return labels;
  const isMonthly = labels.every((label) => /^.{7}(-01)?$/.test(label));
  if (new Set(labels.map((label) => label.slice(0, 4))).size > 1)
    return labels.map((label) => (isMonthly ? label.slice(0, 7) : label));
  const { format } = new Intl.DateTimeFormat(locale, {
    month: "short",
    day: isMonthly ? undefined : "numeric",
    timeZone: "UTC",
  });
  return labels.map((label) => (Date.parse(label) ? format(Date.parse(label)) : label));
}

function widthOf(words: string, size = FONT): number {
  return (
    [...words].reduce((sum, character) => sum + (stringWidth(character) > 1 || character === "%" ? 1 : 0.62), 0) * size
  );
}

function text(x: number, y: number, words: string, anchor = "start", colour = TEXT, size = FONT): string {
  const weight = size > FONT ? ' font-weight="bold"' : "";
  return `<text x="${x.toFixed(1)}" y="${y.toFixed(1)}" font-size="${size}" fill="#${colour}" text-anchor="${anchor}"${weight}>${escapeXml(words)}</text>`;
}

function box(x: number, y: number, width: number, height: number, colour: string): string {
  return `<rect x="${x.toFixed(1)}" y="${y.toFixed(1)}" width="${width.toFixed(1)}" height="${height.toFixed(1)}" fill="#${colour}"/>`;
}

function wrapped(words: string, width: number, size: number): string[] {
  const starts = lineStarts([{ text: words, bold: size > FONT }], (width / size) * 0.94);
  return starts.map((start, at) => words.slice(start, starts[at + 1]).trim());
}

function heading(title: string, colour: string): Drawing {
  const lines = title ? wrapped(cleanText(title), WIDTH - 2 * MARGIN, 17) : [];
  return {
    shapes: lines.map((line, at) => text(MARGIN, 16 + at * 24, line, "start", colour, 17)),
    height: lines.length * 24 + (title ? 8 : 0),
  };
}

function legend({ series }: Data, isNeedless: boolean): Drawing {
  let [x, y] = [MARGIN, 0];
  const shapes = (isNeedless ? [] : series).map(({ name, colour }) => {
    const width = widthOf(name) + 30;
    if (x > MARGIN && x + width > WIDTH) [x, y] = [MARGIN, y + 20];
    x += width;
    return box(x - width, y + 2, 11, 11, colour) + text(x - width + 15, y + 12, name);
  });
  return { shapes, height: isNeedless ? 0 : y + 26 };
}

/** The least and the greatest value. Bars start at zero, or they would exaggerate their differences. */
function extent({ series }: Data, ...also: number[]): [number, number] {
  const values = [...also, ...series.flatMap((one) => one.values).filter((value) => value !== null)];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return [low, high > low ? high : low + 1];
}

function bars(data: Data): Drawing {
  const { labels, series, write } = data;
  const [low, high] = extent(data, 0);
  const labelWidth = Math.min(140, Math.max(...labels.map((label) => widthOf(label) + 8)));
  const room = (value: number): number => (value === 0 ? 0 : widthOf(write(value)) + 10);
  const left = MARGIN + labelWidth + 6 + room(low);
  const x = (value: number): number =>
    left + ((value - low) / (high - low)) * (WIDTH - MARGIN - (room(high) || 14) - left);
  const thickness = series.length > 1 ? 15 : 19;
  let y = 0;
  const shapes = labels.flatMap((label, row) => {
    const lines = wrapped(label, labelWidth, FONT);
    const height = Math.max(series.length * thickness, lines.length * 16) + 10;
    const middle = y + height / 2;
    y += height;
    return [
      ...lines.map((line, at) =>
        text(MARGIN + labelWidth, middle + 4.5 + (at - (lines.length - 1) / 2) * 16, line, "end"),
      ),
      ...series.map(({ values, colour }, at) => {
        const value = values[row] ?? null;
        if (value === null) return "";
        const top = middle + (at - series.length / 2) * thickness;
        const figure = text(
          x(value) + (value < 0 ? -4 : 4),
          top + thickness / 2 + 4,
          write(value),
          value < 0 ? "end" : "start",
        );
        return (
          box(
            Math.min(x(0), x(value)),
            top,
            Math.abs(x(value) - x(0)),
            thickness - 1,
            value < 0 && series.length === 1 ? colourAt(data.palette, 1) : colour,
          ) + figure
        );
      }),
    ];
  });
  return { shapes: [...shapes, box(x(0) - 0.5, 0, 1, y, MUTED)], height: y };
}

/** Round numbers that take in the range, about four steps apart. */
function ticksOf(low: number, high: number): number[] {
  const unit = 10 ** Math.floor(Math.log10((high - low) / 4));
  const step = unit * ([1, 2, 5].find((times) => (high - low) / (unit * times) <= 5) ?? 10);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, at) => (first + at) * step);
}

/** Columns or lines. */
function upright(data: Data, isLine: boolean): Drawing {
  const { labels, series, write } = data;
  const ticks = ticksOf(...(isLine ? extent(data) : extent(data, 0)));
  const [low = 0, high = 1] = [ticks[0], ticks.at(-1)];
  const left = MARGIN + Math.max(...ticks.map((tick) => widthOf(write(tick)))) + 4;
  const band = (WIDTH - MARGIN - left) / labels.length;
  const x = (row: number): number => left + band * (row + 0.5);
  const y = (value: number): number => 18 + ((high - value) / (high - low)) * PLOT_HEIGHT;
  const thickness = Math.min((band * 0.72) / series.length, 44);
  const figureRoom = series.length === 1 ? band : isLine ? 0 : thickness;
  const hasFigures = series.every(({ values }) => values.every((value) => widthOf(write(value ?? 0)) <= figureRoom));
  const marks = series.flatMap(({ values, colour }, at) => {
    const path = values.map((value, row) =>
      value === null
        ? ""
        : `${(values[row - 1] ?? null) === null ? "M" : "L"}${x(row).toFixed(1)} ${y(value).toFixed(1)}`,
    );
    const points = values.map((value, row) => {
      if (value === null) return "";
      const middle = x(row) + (isLine ? 0 : (at - (series.length - 1) / 2) * thickness);
      const mark = isLine
        ? `<circle cx="${middle.toFixed(1)}" cy="${y(value).toFixed(1)}" r="${labels.length > 31 ? 1 : 3}" fill="#${colour}"/>`
        : box(middle - thickness / 2, Math.min(y(0), y(value)), thickness - 1, Math.abs(y(value) - y(0)), colour);
      return (
        mark + (hasFigures ? text(middle, y(value) + (value < 0 && !isLine ? 14 : -7), write(value), "middle") : "")
      );
    });
    return isLine
      ? [
          `<path d="${path.join("")}" fill="none" stroke="#${colour}" stroke-width="2.2" stroke-linejoin="round"/>`,
          ...points,
        ]
      : points;
  });
  const widest = Math.max(...labels.map((label) => widthOf(label)));
  const every = Math.ceil(widest / band);
  const shapes = [
    ...(hasFigures && !isLine ? [0] : ticks).map(
      (tick) =>
        box(left, y(tick) - 0.4, WIDTH - MARGIN - left, 0.8, tick === 0 ? MUTED : RULE) +
        text(left - 5, y(tick) + 4, write(tick), "end", MUTED),
    ),
    ...marks,
    ...labels.map((label, row) =>
      row % every === 0 && x(row) + widthOf(label) / 2 < WIDTH
        ? text(x(row), PLOT_HEIGHT + (low < 0 ? 48 : 38), label, "middle")
        : "",
    ),
  ];
  return { shapes, height: PLOT_HEIGHT + (low < 0 ? 52 : 42) };
}

/** A ring, with each slice named beneath it. */
function pie({ labels, series, palette, write }: Data): Drawing {
  const values = series[0]?.values.map((value) => value ?? 0) ?? [];
  const sum = values.reduce((all, value) => all + value, 0) || 1;
  const [radius, around] = [62, 2 * Math.PI * 62];
  let [turned, y] = [0, 176];
  const shapes = values.map((value, row) => {
    const [colour, share, top] = [colourAt(palette, row), value / sum, y];
    const lines = wrapped(labels[row] ?? "", 190, FONT);
    turned += share;
    y += lines.length * 16 + 7;
    return [
      `<circle cx="${WIDTH / 2}" cy="82" r="${radius}" fill="none" stroke="#${colour}" stroke-width="36" stroke-dasharray="${share * around} ${around}" transform="rotate(${(turned - share) * 360 - 90} ${WIDTH / 2} 82)"/>`,
      box(MARGIN + 14, top + 2, 11, 11, colour),
      ...lines.map((line, at) => text(MARGIN + 31, top + 12 + at * 16, line)),
      text(WIDTH - 90, top + 12, write(value), "end"),
      text(WIDTH - MARGIN - 14, top + 12, `${(share * 100).toFixed(1)}%`, "end", MUTED),
    ].join("");
  });
  return { shapes, height: y };
}
