import { plainText } from "../../../../base/markdown/spans.ts";
import { readSpans, type Span } from "../../markdown.ts";
import { lineStarts, splitSpans } from "../../measure.ts";

/** In points, on a slide scaled to be 540 high. */
export interface Box {
  x: number;
  y: number;
  w: number;
  h: number;
}

export interface Point {
  spans: Span[];
  level: number;
  /** "none" for a label, and for the rest of a point that began on the slide before. */
  marker: "bullet" | "none" | number;
}

export interface Text {
  points: Point[];
  size: number;
  /** Above each point, in ems. */
  gap: number;
}

// Line spacing is written to the file in points, so heights hold whichever font the reader has.
export const LEADING = 1.35;
export const TIGHT_GAP = 0.5;
const LOOSE_GAP = 1;

export function pointsOf(bullets: string[] | null | undefined): Point[] {
  const lines = (bullets ?? []).flatMap((bullet) => bullet.split(/\r?\n/));
  const points = lines.flatMap((line): Point[] => {
    const [, indent = "", number, text = ""] = /^(\s*)(?:[-*•·]\s+|([1-9]\d?)(?:[.)]\s+|、))?(.*)$/s.exec(line) ?? [];
    const spans = readSpans(text);
    const level = Math.min(2, Math.floor(indent.replace(/[\t\u3000]/g, "  ").length / 2));
    return spans.length > 0 ? [{ spans, level, marker: number ? Number(number) : "bullet" }] : [];
  });
  const shallowest = points.reduce((least, point) => Math.min(least, point.level), 2);
  return points.map((point) => ({ ...point, level: point.level - shallowest }));
}

export function metricsOf(point: Point, text: Omit<Text, "points">): { size: number; indent: number; before: number } {
  const step = text.size * (typeof point.marker === "number" ? 1.7 : 1.1);
  return {
    size: point.level > 0 ? text.size - 2 : text.size,
    indent: point.marker === "none" ? 0 : step,
    before: text.size * (point.level > 0 ? text.gap / 2 : text.gap),
  };
}

function emsFor(point: Point, text: Omit<Text, "points">, width: number): number {
  const { size, indent } = metricsOf(point, text);
  return (width - indent * (point.level + 1)) / size;
}

export function heightOf(text: Text, width: number): number {
  return text.points.reduce((sum, point, index) => {
    const { size, before } = metricsOf(point, text);
    return sum + (index > 0 ? before : 0) + lineStarts(point.spans, emsFor(point, text, width)).length * size * LEADING;
  }, 0);
}

/** No word is cut in two, and no character or two are left alone on a last line. */
function breaksWell(text: Text, width: number): boolean {
  return text.points.every((point) => {
    const words = plainText(point.spans);
    const wrapped = lineStarts(point.spans, emsFor(point, text, width)).filter(
      (at) => at > 0 && words[at - 1] !== "\n",
    );
    return !wrapped.some(
      (at) => /^[a-z]{2}$/i.test(words.slice(at - 1, at + 1)) || /^[^\n]{1,2}[。！？]?(\n|$)/.test(words.slice(at)),
    );
  });
}

/** The first of these settings, or one a little smaller if its lines break better. */
export function neatest<T>(settings: T[], textsOf: (setting: T) => [Text, width: number][]): T | undefined {
  const sizeOf = (setting: T): number => textsOf(setting)[0]?.[0].size ?? 0;
  const [first] = settings;
  const near = settings.filter(
    (setting) => first !== undefined && sizeOf(setting) >= Math.max(14, sizeOf(first) * 0.8),
  );
  return near.find((setting) => textsOf(setting).every(([text, width]) => breaksWell(text, width))) ?? first;
}

/** The largest of `sizes` at which all the points fit, spaced out if there is room. */
export function fitPoints(points: Point[], box: Box, sizes: number[]): Text | undefined {
  const fitting = sizes
    .flatMap((size) => [LOOSE_GAP, TIGHT_GAP].map((gap) => ({ points, size, gap })))
    .filter((text) => heightOf(text, box.w) <= box.h * (text.gap === LOOSE_GAP ? 0.95 : 1));
  return neatest(fitting, (text) => [[text, box.w]]);
}

/** Spaces a short list out towards the box's height. */
export function spread(text: Text, box: Box): Text {
  const wider = [1.5, 1.25].map((gap) => ({ ...text, gap }));
  return wider.find((each) => heightOf(each, box.w) <= box.h * 0.9) ?? text;
}

/** Fills the box and returns what is left. Only a point that is taller than the box is cut. */
export function takePoints(points: Point[], box: Box, size: number): [Text, Point[]] {
  const first = (count: number): Text => ({ points: points.slice(0, count), size, gap: TIGHT_GAP });
  let count = 0;
  while (count < points.length && heightOf(first(count + 1), box.w) <= box.h) count += 1;
  // A point should not be parted from the first of its sub-points.
  if (count > 1 && (points[count]?.level ?? 0) > (points[count - 1]?.level ?? 0)) count -= 1;
  const [tall, ...others] = points;
  if (count > 0 || !tall) return [first(count), points.slice(count)];
  const lines = Math.max(1, Math.floor(box.h / (size * LEADING)));
  const [head, tail] = splitSpans(tall.spans, emsFor(tall, first(0), box.w), lines);
  const rest: Point[] = tail.length > 0 ? [{ spans: tail, level: tall.level, marker: "none" }] : [];
  return [{ ...first(0), points: [{ ...tall, spans: head }] }, [...rest, ...others]];
}

export interface LabelSizes {
  sizes: [largest: number, smallest: number];
  /** How far to shrink before wrapping: smaller on one line looks better than a second line of two characters. */
  oneLineDownTo?: number;
}

/** Text that cannot continue elsewhere, such as a title: shrunk, and as a last resort cut short. */
export function fitLabel(spans: Span[], box: Box, limits: LabelSizes): Text & { clipped: boolean } {
  const [largest, smallest] = limits.sizes;
  const oneLineDownTo = limits.oneLineDownTo ?? largest * 0.8;
  const label = (shown: Span[], size: number, clipped: boolean): Text & { clipped: boolean } => ({
    points: [{ spans: shown, level: 0, marker: "none" }],
    size,
    gap: 0,
    clipped,
  });
  const linesAt = (size: number): number => lineStarts(spans, box.w / size).length;
  const sizes = Array.from({ length: largest - smallest + 1 }, (_, step) => largest - step);
  const written = plainText(spans).split("\n").length;
  const fitting = sizes.filter((size) => linesAt(size) * size * LEADING <= box.h + 0.01);
  const size =
    fitting.find((size) => size >= oneLineDownTo && linesAt(size) === written) ??
    neatest(fitting, (size) => [[label(spans, size, false), box.w]]);
  if (size) return label(spans, size, false);
  const [head] = splitSpans(spans, box.w / smallest - 1.5, Math.max(1, Math.floor(box.h / (smallest * LEADING))));
  return label([...head, { text: "…" }], smallest, true);
}

export function emboldened(spans: Span[]): Span[] {
  return spans.map((span) => ({ ...span, bold: true }));
}
