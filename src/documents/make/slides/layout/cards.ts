import { across, centred, down, inset, strip } from "./boxes.ts";
import {
  type Content,
  type Item,
  inReadingOrder,
  Labeller,
  type LabelStyle,
  type Part,
  sameSize,
  shape,
  type TextPart,
} from "./page.ts";
import { type Box, fitPoints, heightOf, neatest, type Point, pointsOf, TIGHT_GAP, takePoints } from "./text.ts";

const PADDING = 20;
const HEADING: LabelStyle = { sizes: [26, 14], oneLineDownTo: 18, bold: true, ink: "accent", valign: "middle" };

type Style = Omit<TextPart, "kind" | "box" | "text">;

/** Sets the words of several items in matching sizes, and notes whether they all fit whole. */
export class Typesetter {
  readonly #labels = new Labeller();
  #overflows = false;

  labels<T>(items: T[], each: (item: T, index: number) => [string | undefined, Box, Partial<LabelStyle>?]): TextPart[] {
    const parts = items.flatMap((item, index) => {
      const [words, box, style] = each(item, index);
      return this.#labels.set(words, box, { ...HEADING, ...style, item: index });
    });
    return sameSize(parts);
  }

  /** Centred lines, and a line alone, have no bullets. */
  lists(items: Item[], largest: number, each: (item: Item, index: number) => [Box, Partial<Style>?]): TextPart[] {
    const isPlain = items.every(({ bullets }) => pointsOf(bullets).length <= 1);
    const lists = items.flatMap((item, index) => {
      const [box, style] = each(item, index);
      const points = pointsOf(item.bullets).map(
        (point): Point =>
          point.marker === "bullet" && (isPlain || style?.align) ? { ...point, marker: "none" } : point,
      );
      return points.length > 0 ? { box, style: { ...style, item: index }, points } : [];
    });
    const fits = (size: number, gap: number): boolean =>
      lists.every(({ points, box }) => heightOf({ points, size, gap }, box.w) <= box.h);
    const size = neatest(
      [24, 22, 20, 18, 16, 14].filter((size) => size <= largest && fits(size, 0.25)),
      (size) => lists.map(({ points, box }) => [{ points, size, gap: 0 }, box.w]),
    );
    if (!size) this.#overflows = true;
    const gap = size && fits(size * 1.1, TIGHT_GAP) ? TIGHT_GAP : 0.25;
    return lists.map(({ box, style, points }) => ({
      kind: "text",
      box,
      text: { points, size: size ?? 0, gap },
      ink: "text",
      ...style,
    }));
  }

  /** Nothing, if any words were cut. */
  whole(parts: Part[]): Part[] | undefined {
    return this.#overflows || this.#labels.clipped.size > 0 ? undefined : inReadingOrder(parts);
  }
}

/** Items of a line or two would leave tall cards empty, so they lie across the slide. */
export function rows(items: Item[], room: Box): Part[] | undefined {
  const counts = items.map(({ bullets }) => pointsOf(bullets).length);
  if (items.length < 3 || items.length > 6 || Math.max(...counts) > 2 || Math.min(...counts) === 0) return undefined;
  const set = new Typesetter();
  const row = (at: number): Box => down(room, at, items.length);
  const head = (at: number): Box => ({ ...row(at), w: room.w * 0.27 });
  const isLit = ({ highlight }: Item): boolean => Boolean(highlight) || !items.some((item) => item.highlight);
  const lists = set.lists(items, 24, (_, at) => [inset(row(at), 6, PADDING, 6, head(at).w + 32), { valign: "middle" }]);
  if (lists.some(({ text }) => text.size < 18)) return undefined;
  return set.whole([
    ...items.flatMap((item, at) => [shape(row(at)), shape(head(at), isLit(item) ? "main" : "wash")]),
    ...set.labels(items, (item, at) => [
      item.heading,
      inset(head(at), 4, 16),
      { ink: isLit(item) ? "onMain" : "accent", align: "center" },
    ]),
    ...lists,
  ]);
}

/** Cards side by side, holding as much of each item's `points` as fits. */
export function cards(
  items: Item[],
  points: Point[][],
  room: Box,
  fills: boolean,
  labels: Labeller,
): { parts: Part[]; height: number; rest: Point[][] } {
  const top = fills ? 84 : 60;
  const inside = (card: Box): Box => inset(card, top, PADDING, 14);
  const first = inside(across(room, 0, items.length));
  const sizes = fills ? [items.length > 2 ? 22 : 24, 20, 18, 16] : [18, 16];
  const fitting = sizes.filter((size) => points.every((each) => fitPoints(each, first, [size])));
  const size = neatest(fitting, (size) => points.map((each) => [{ points: each, size, gap: 0 }, first.w])) ?? 14;
  const taken = points.map((each) => takePoints(each, first, size));
  const tallest = (gap: number): number => Math.max(...taken.map(([text]) => heightOf({ ...text, gap }, first.w)));
  const gap = fills && tallest(1) <= first.h ? 1 : TIGHT_GAP;
  const height = Math.min(room.h, Math.max(fills ? 290 : 0, top + tallest(gap) + (fills ? 48 : PADDING)));
  const row = fills ? centred(room, height) : { ...room, h: height };
  const card = (at: number): Box => across(row, at, items.length);
  const headings = items.flatMap(({ heading }, at) =>
    labels.set(heading, strip(card(at), 12, top - 30, PADDING), { ...HEADING, sizes: [fills ? 26 : 22, 14], item: at }),
  );
  const parts = items.flatMap(({ highlight }, at) => [
    shape(card(at), highlight ? "wash" : "card", "rect"),
    shape(strip(card(at), 0, 5), highlight ? "second" : "main", "rect"),
  ]);
  const bodies = taken.flatMap(([text], at): Part[] =>
    text.points.length > 0
      ? [{ kind: "text", box: inside(card(at)), text: { ...text, gap }, ink: "text", item: at }]
      : [],
  );
  return {
    parts: inReadingOrder([...parts, ...sameSize(headings), ...bodies]),
    height: fills ? room.h : height,
    rest: taken.map(([, left]) => left),
  };
}

export function figureCards(
  figures: NonNullable<Content["figures"]>,
  card: (index: number) => Box,
  labels: Labeller,
): Part[] {
  const { h } = card(0);
  const [large, small] = h >= 220 ? [72, 24] : h >= 150 ? [54, 20] : [h >= 110 ? 42 : 32, 18];
  const top = Math.max(4, (h - (large + small) * 1.4) / 2);
  const line = Math.min(large * 1.4, h * 0.6);
  const values = figures.flatMap(({ value }, at) =>
    labels.set(value, strip(card(at), top, line, 10), {
      ...HEADING,
      sizes: [large, 16],
      oneLineDownTo: 20,
      item: at,
      align: "center",
    }),
  );
  const captions = figures.flatMap(({ label }, at) =>
    labels.set(label, inset(card(at), top + line, 14, 2), {
      sizes: [small, 12],
      ink: "text",
      align: "center",
      item: at,
    }),
  );
  return inReadingOrder([...figures.map((_, at) => shape(card(at))), ...sameSize(values), ...sameSize(captions)]);
}
