import { oneLine } from "../../base/text/shorten.ts";
import { areaOf, around, type Box, common, excess, heightOf, widthOf } from "./boxes.ts";
import type { Printed } from "./printed-text.ts";
import type { Shape, Slide } from "./shapes.ts";

// What a person would see at a glance. The file says where each shape is, and the printed page where its words fell.

/** In points. A chart's labels are thin and stand alone, so they need more than running text. */
const SMALLEST = { text: 12, chart: 14 };
/** Shares of the slide's height. Sources and page numbers lie below `footer`. */
const LEVELS = { heading: 0.25, half: 0.62, footer: 0.86 };
/** Content that spans less of the slide than this is lost on it. */
const LEAST_AREA = 0.08;
/** This many characters are known for a paragraph's own wherever they are, and fewer only within `NEAR` points. */
const [UNMISTAKABLE, NEAR] = [6, 100];
const FURNITURE = /^(dt|ftr|sldNum)$/;

interface Placed extends Shape {
  /** Its own words, as they were printed. */
  words: Printed[];
  /** Some of them are not on the page. */
  isCut: boolean;
}

/** English sentences that a model can act on. */
export function checkSlide(slide: Slide, printed: Printed[]): string[] {
  const shapes = withWords(slide.shapes, printed);
  return [
    ...shapes.flatMap((shape) => overflow(shape, shapes, slide.box) ?? []),
    ...overlaps(shapes, slide.box),
    ...tinyText(shapes, slide.box),
    ...emptiness(shapes, slide),
    ...coverLogo(slide),
  ];
}

/** Words are printed in the order of their shapes, so each paragraph is looked for among those that nobody has claimed. */
function withWords(shapes: Shape[], printed: Printed[]): Placed[] {
  const squeezed = (text: string): string => text.normalize("NFKC").toLowerCase().replace(/\s/g, "");
  const owners = printed.flatMap((piece) => Array<Printed>(squeezed(piece.text).length).fill(piece));
  let unclaimed = printed.map(({ text }) => squeezed(text)).join("");
  const claim = (text: string, box: Box, reach: number): Printed[] => {
    const starts: number[] = [];
    for (let at = unclaimed.indexOf(text); at >= 0; at = unclaimed.indexOf(text, at + 1)) starts.push(at);
    // The same words may stand twice on a slide: then it is the ones in, or nearest to, the shape.
    const distance = (at: number): number => Math.max(excess(owners[at] as Printed, box), 0);
    const [start] = starts.sort((a, b) => distance(a) - distance(b));
    if (start === undefined || distance(start) > reach) return [];
    unclaimed = unclaimed.slice(0, start) + " ".repeat(text.length) + unclaimed.slice(start + text.length);
    return owners.slice(start, start + text.length);
  };
  const placed = shapes.map((shape) => {
    const words = new Set<Printed>();
    let isCut = false;
    for (const text of shape.paragraphs.map(squeezed).filter(Boolean)) {
      const length = printedLength(text, unclaimed);
      isCut ||= length < text.length;
      if (length < Math.min(text.length, UNMISTAKABLE)) continue;
      // A few characters far from the shape are another shape's, and this paragraph's own are off the page.
      const reach = length < UNMISTAKABLE ? NEAR : Infinity;
      const found = claim(text.slice(0, length), around([shape.box, ...words]), reach);
      for (const piece of found) words.add(piece);
    }
    return { ...shape, words: [...words], isCut };
  });
  const taken = new Set(placed.flatMap(({ words }) => words));
  // A chart's words are in a part of their own.
  for (const shape of placed.filter(({ kind }) => kind === "chart" || kind === "graphic"))
    shape.words = printed.filter((piece) => !taken.has(piece) && excess(piece, shape.box) < 1);
  return placed;
}

/** How much of the start of `text` is found. */
function printedLength(text: string, page: string): number {
  let [found, absent] = [0, text.length + 1];
  while (absent - found > 1) {
    const length = (found + absent) >> 1;
    if (page.includes(text.slice(0, length))) found = length;
    else absent = length;
  }
  return found;
}

function nameOf({ kind, paragraphs }: Shape): string {
  return kind === "shape"
    ? paragraphs.join("").trim()
      ? `“${oneLine(paragraphs.join(" "), 20)}”`
      : "a shape"
    : `the ${kind}`;
}

function overflow(shape: Placed, all: Placed[], slide: Box): string | undefined {
  const { words, kind } = shape;
  const [ink, size] = [around(words), Math.max(0, ...words.map((piece) => piece.size))];
  const isOff = kind === "chart" ? excess(shape.box, slide) > 12 : excess(ink, slide) > (shape.isCut ? -2.5 * size : 1);
  if (words.length > 0 && isOff) return `Overflow: ${nameOf(shape)} runs off the slide.`;
  if (words.length === 0 || kind !== "shape" || shape.isRotated) return undefined;
  // Text is often a bare box of its own, laid on a card.
  const card = all
    .slice(0, all.indexOf(shape) + 1)
    .findLast(
      (other) =>
        other.kind === "shape" &&
        other.isDrawn &&
        excess(shape.box, other.box) < 1 &&
        !(other === shape && shape.isElastic),
    );
  const spills = card ? excess(ink, card.box) > size / 3 : !shape.isElastic && excess(ink, shape.box) > 2 * size;
  return spills ? `Overflow: ${nameOf(shape)} does not fit its box.` : undefined;
}

function overlaps(shapes: Placed[], slide: Box): string[] {
  const hides = (box: Box, piece: Printed): boolean => {
    const both = common(box, piece);
    return widthOf(both) > 0.8 * piece.size && heightOf(both) > 0.3 * piece.size;
  };
  const clash = (under: Placed, over: Placed): boolean => {
    // A shadow or a glow is made by setting the same words twice, and an ornament by setting them huge.
    const isEffect = (a: Printed, b: Printed): boolean =>
      a.text === b.text || Math.max(a.size, b.size) > 3 * Math.min(a.size, b.size);
    if (under.words.some((a) => over.words.some((b) => !isEffect(a, b) && hides(b, a)))) return true;
    // A picture as large as the slide that lies over text is a see-through frame.
    const isCover = over.isOpaque && !over.isRotated && areaOf(over.box) < 0.8 * areaOf(slide);
    if (isCover && under.words.some((piece) => hides(over.box, piece))) return true;
    const isFigure = ({ kind }: Shape): boolean => kind === "chart" || kind === "table";
    const least = Math.min(areaOf(under.box), areaOf(over.box));
    return isFigure(under) && isFigure(over) && areaOf(common(under.box, over.box)) > least / 5;
  };
  return shapes.flatMap((under, at) => {
    const over = shapes.slice(at + 1).find((other) => clash(under, other));
    return over ? `Overlap: ${nameOf(over)} lies over ${nameOf(under)}.` : [];
  });
}

function isFooter({ role, words, box }: Placed, slide: Box): boolean {
  return FURNITURE.test(role ?? "") || (words.length > 0 ? around(words) : box).top > LEVELS.footer * slide.bottom;
}

function tinyText(shapes: Placed[], slide: Box): string[] {
  const tiny = shapes.flatMap((shape) => {
    const least = shape.kind === "chart" ? SMALLEST.chart : SMALLEST.text;
    const small = shape.words.filter(({ size }) => Math.round(size) < least);
    const lengthOf = (pieces: Printed[]): number => pieces.reduce((sum, { text }) => sum + text.length, 0);
    // A raised figure or a unit is small on purpose.
    if (isFooter(shape, slide) || lengthOf(small) <= lengthOf(shape.words) / 4) return [];
    return { shape, least, size: Math.round(Math.min(...small.map(({ size }) => size))) };
  });
  const [worst] = tiny.sort((a, b) => a.size - b.size);
  if (!worst) return [];
  const others = tiny.length > 1 ? ` (and ${tiny.length - 1} more)` : "";
  return [
    `Tiny text: ${nameOf(worst.shape)}${others} is set at ${worst.size} pt. A room needs ${worst.least} pt or more.`,
  ];
}

function emptiness(shapes: Placed[], { box: slide, isOpener, number }: Slide): string[] {
  const isBackdrop = ({ kind, box }: Shape): boolean => kind === "shape" && areaOf(box) > 0.8 * areaOf(slide);
  const content = shapes
    .filter((shape) => !isFooter(shape, slide))
    .flatMap((shape) => {
      // Words that were not found are turned or upright, and somewhere in their box.
      const isWhole = (shape.isDrawn && !isBackdrop(shape)) || (shape.isCut && shape.words.length === 0);
      return isWhole || shape.words.length > 0
        ? { shape, seen: around([...shape.words, ...(isWhole ? [shape.box] : [])]) }
        : [];
    });
  if (isOpener) return [];
  if (content.length === 0) return ["Near-empty: there is nothing on it."];
  const isHeading = ({ seen }: { seen: Box }): boolean => seen.bottom < LEVELS.heading * slide.bottom;
  // With no heading at the top it is a cover, a quotation or a closing word.
  if (number === 1 || !content.some((one) => isHeading(one) && one.shape.words.length > 0)) return [];
  const body = around(content.filter((one) => !isHeading(one)).map(({ seen }) => seen));
  if (areaOf(body) < LEAST_AREA * areaOf(slide))
    return ["Near-empty: there is little under the title. Add to it, or merge it with another slide."];
  if (body.bottom > LEVELS.half * slide.bottom) return [];
  const share = Math.round(100 - (100 * body.bottom) / slide.bottom);
  return [`Near-empty: the lower ${share}% is blank. Add to it, or choose a layout that fills the slide.`];
}

/** A photograph on a cover runs to an edge. A long, low picture that floats there is a logo. */
function coverLogo({ number, shapes, box: slide }: Slide): string[] {
  const isBanner = ({ kind, box }: Shape): boolean =>
    kind === "picture" &&
    widthOf(box) > Math.max(0.6 * widthOf(slide), 2.5 * heightOf(box)) &&
    heightOf(box) > slide.bottom / 4 &&
    excess(box, slide) < -10;
  return number === 1 && shapes.some(isBanner)
    ? ["A picture is spread across the cover. If it is the logo, make it small."]
    : [];
}
