import { plainText } from "../../../../base/markdown/spans.ts";
import { readSpans } from "../../markdown.ts";
import { lineStarts } from "../../measure.ts";
import { hasChinese } from "../../text.ts";
import type { Slide } from "../deck.ts";
import { across, centred, down, inset, strip } from "./boxes.ts";
import { Typesetter } from "./cards.ts";
import { type Item, type Part, shape } from "./page.ts";
import { type Box, pointsOf } from "./text.ts";

interface Diagram {
  /** How many items one slide takes. */
  most: number;
  /** Nothing, if the words do not fit. `before` counts the items on earlier slides. */
  draw(items: Item[], room: Box, before: number): Part[] | undefined;
}

export const DIAGRAMS: Partial<Record<NonNullable<Slide["layout"]>, Diagram>> = {
  agenda: { most: 10, draw: agenda },
  timeline: { most: 8, draw: timeline },
  process: { most: 6, draw: steps },
  comparison: { most: 4, draw: comparison },
  team: { most: 6, draw: team },
};

/** Items that were given as bullets. `2024：建厂` is a heading and its text, and so is a line with indented ones under it. */
export function itemsFrom(bullets: string[]): Item[] {
  const items: Item[] = [];
  for (const line of bullets.flatMap((bullet) => bullet.split(/\r?\n/)).filter((each) => each.trim())) {
    const words = line.trim().replace(/^(?:[-*•·]\s+|[1-9]\d?(?:[.)]\s+|、))/, "");
    const [, heading = words, text] =
      /^(.{1,40}?)(?:：|: |:(?=\*\*))(.+)$/.exec(words.replace(/^\*\*(.*?)\*\*/, "$1")) ?? [];
    if (/^(\s\s|[\t\u3000])/.test(line) && items.length > 0) items.at(-1)?.bullets?.push(words);
    else items.push({ heading, bullets: text ? [text.trim()] : [] });
  }
  return items;
}

const numeral = (number: number): string => String(number).padStart(2, "0");
const hasText = (items: Item[]): boolean => items.some(({ bullets }) => bullets?.some((line) => line.trim()));
const square = (x: number, y: number, side: number): Box => ({ x: x - side / 2, y: y - side / 2, w: side, h: side });

function agenda(items: Item[], room: Box, before: number): Part[] | undefined {
  const set = new Typesetter();
  const columns = items.length > 5 ? 2 : 1;
  const each = Math.ceil(items.length / columns);
  const row = (at: number): Box =>
    down(across(centred(room, each * 110), Math.floor(at / each), columns), at % each, each, 12);
  const number = (at: number): Box => ({ ...row(at), w: 76 });
  const words = (at: number): Box => inset(row(at), 4, 16, 4, 100);
  // A topic's text goes beside it where there is one column, and under it where there are two.
  const half = (at: number, which: number): Box =>
    columns === 1
      ? inset(words(at), 0, which ? 0 : room.w * 0.52, 0, which ? room.w * 0.36 : 0)
      : down(words(at), which, 2, 0);
  return set.whole([
    ...items.flatMap(({ highlight }, at) => [
      shape(row(at), highlight ? "wash" : "card", "rect"),
      shape(number(at), "main", "rect"),
    ]),
    ...set.labels(items, (_, at) => [numeral(before + at + 1), number(at), { ink: "onMain", align: "center" }]),
    ...set.labels(items, ({ heading }, at) => [heading, hasText(items) ? half(at, 0) : words(at), { ink: "text" }]),
    ...set.lists(items, columns === 1 ? 22 : 18, (_, at) => [
      half(at, 1),
      { ink: "muted", valign: columns === 1 ? "middle" : "top" },
    ]),
  ]);
}

/** Cards take turns above and below the line, so that each may be wider than its share of it. */
function timeline(items: Item[], room: Box): Part[] | undefined {
  const set = new Typesetter();
  const w = Math.min(300, (2 * room.w) / (items.length + 1) - 16);
  const [axis, stem] = [room.y + room.h / 2, 34];
  const isBrief = items.every(
    ({ bullets }) => (bullets ?? []).length <= 1 && (bullets ?? []).join("").length * 22 < w - 28,
  );
  const h = Math.min(room.h / 2 - stem, isBrief ? 124 : 190);
  const x = (at: number): number => room.x + w / 2 + (room.w - w) * (items.length > 1 ? at / (items.length - 1) : 0.5);
  const card = (at: number): Box => ({ x: x(at) - w / 2, y: at % 2 ? axis + stem : axis - stem - h, w, h });
  const top = isBrief ? h * 0.54 : 50;
  return set.whole([
    shape({ ...room, y: axis - 2, h: 4 }, "wash", "rect"),
    ...items.flatMap(({ highlight }, at) => [
      shape({ x: x(at) - 1, y: at % 2 ? axis : axis - stem, w: 2, h: stem }, "main", "rect"),
      shape(square(x(at), axis, highlight ? 26 : 18), highlight ? "second" : "main", "ellipse"),
      shape(card(at), highlight ? "main" : "card"),
    ]),
    ...set.labels(items, ({ heading, highlight }, at) => [
      heading,
      hasText(items) ? strip(card(at), 6, top - 8, 12) : inset(card(at), 12),
      {
        sizes: [isBrief ? 32 : 24, 14],
        ink: highlight ? "onMain" : "accent",
        align: "center",
        valign: hasText(items) ? "bottom" : "middle",
      },
    ]),
    ...set.lists(items, 22, ({ highlight }, at) => [
      inset(card(at), top, 12, 6),
      { ink: highlight ? "onMain" : "text", align: "center" },
    ]),
  ]);
}

function steps(items: Item[], room: Box, before: number): Part[] | undefined {
  const set = new Typesetter();
  if (!hasText(items)) {
    const arrow = (at: number): Box => across(centred(room, 220), at, items.length, 12);
    const half = (at: number, which: number): Box => down(inset(arrow(at), 24, 26, 24, 12), which, 2, 0);
    const look = { ink: "onMain", align: "center" } as const;
    return set.whole([
      ...items.map((_, at) => shape(arrow(at), "main", "homePlate")),
      ...set.labels(items, (_, at) => [numeral(before + at + 1), half(at, 0), { ...look, sizes: [44, 14] }]),
      ...set.labels(items, ({ heading }, at) => [heading, half(at, 1), { ...look, sizes: [30, 14], valign: "top" }]),
    ]);
  }
  const lengths = items.map(({ bullets }) => (bullets ?? []).join("").length);
  const row = centred(room, Math.max(...lengths) * items.length > 110 ? room.h : 290);
  const column = (at: number): Box => across(row, at, items.length, 12);
  const arrow = (at: number): Box => strip(column(at), 0, 76);
  const card = (at: number): Box => inset(column(at), 88, 0, 0);
  return set.whole([
    ...items.flatMap(({ highlight }, at) => [
      shape(arrow(at), "main", "homePlate"),
      shape(card(at), highlight ? "wash" : "card"),
    ]),
    ...set.labels(items, ({ heading }, at) => [
      heading,
      inset(arrow(at), 4, 22, 4, 16),
      { sizes: [24, 14], ink: "onMain" },
    ]),
    ...set.labels(items, (_, at) => [numeral(before + at + 1), strip(card(at), 10, 48, 16), { sizes: [32, 14] }]),
    ...set.lists(items, items.length > 4 ? 20 : 22, (_, at) => [inset(card(at), 66, 12, 10, 16)]),
  ]);
}

function comparison(items: Item[], room: Box): Part[] | undefined {
  const set = new Typesetter();
  // Short facts are centred, so that they read across as a table's rows do.
  const width = across(room, 0, items.length).w - 36;
  const lines = items.flatMap(({ bullets }) => pointsOf(bullets));
  const isBrief = lines.every(({ spans }) => lineStarts(spans, width / 24).length === 1);
  const column = (at: number): Box => across(centred(room, isBrief ? 330 : room.h), at, items.length);
  const head = (at: number): Box => strip(column(at), 0, 68);
  const isLit = ({ highlight }: Item): boolean => Boolean(highlight) || !items.some((item) => item.highlight);
  return set.whole([
    ...items.flatMap((item, at) => [
      shape(column(at), item.highlight ? "wash" : "card", "rect"),
      shape(head(at), isLit(item) ? "main" : "card", "rect"),
    ]),
    ...set.labels(items, (item, at) => [
      item.heading,
      inset(head(at), 4, 16),
      { ink: isLit(item) ? "onMain" : "text", align: "center" },
    ]),
    ...set.lists(items, 24, (_, at) =>
      isBrief
        ? [inset(column(at), 80, 18, 12), { align: "center", valign: "middle" }]
        : [inset(column(at), 88, 22, 12)],
    ),
  ]);
}

/** Up to four stand side by side under their portraits. More are listed in two columns, with portraits at the left. */
function team(people: Item[], room: Box): Part[] | undefined {
  const set = new Typesetter();
  const isRow = people.length <= 4;
  const card = (at: number): Box =>
    isRow
      ? across(inset(room, 0, Math.max(0, (room.w - people.length * 340) / 2)), at, people.length)
      : down(across(room, at % 2, 2), Math.floor(at / 2), Math.ceil(people.length / 2), 12);
  const side = isRow ? Math.min(room.h * 0.3, card(0).w * 0.6) : Math.min(80, card(0).h - 16);
  const face = (at: number): Box => {
    const { x, y, w, h } = card(at);
    return isRow ? square(x + w / 2, y + room.h * 0.08 + side / 2, side) : square(x + 16 + side / 2, y + h / 2, side);
  };
  const lines = people.map(({ bullets }) => (bullets ?? []).filter((line) => line.trim()));
  const [first, second] = isRow ? [42, 32] : [30, 24];
  const words = (at: number): Box =>
    isRow
      ? inset(card(at), room.h * 0.11 + side, 14, 10)
      : centred(
          inset(card(at), 3, 12, 3, side + 32),
          first + second + 24 * (Math.max(...lines.map(({ length }) => length), 1) - 1),
        );
  const name = (at: number): Box => strip(words(at), 0, first);
  const role = (at: number): Box => strip(words(at), first, second);
  const align = isRow ? "center" : "left";
  const details = people.map((person, at) => ({ ...person, bullets: lines[at]?.slice(1) }));
  return set.whole([
    ...people.flatMap(({ heading, photo, highlight }, at): Part[] => [
      shape(card(at), highlight ? "wash" : "card"),
      photo
        ? { kind: "picture", picture: photo, description: heading, outline: "ellipse", box: face(at) }
        : shape(face(at), "main", "ellipse"),
    ]),
    ...set.labels(people, ({ heading, photo }, at) => [
      photo ? undefined : initialsOf(heading),
      face(at),
      { sizes: [Math.max(14, Math.round(side * 0.38)), 12], ink: "onMain", align: "center" },
    ]),
    ...set.labels(people, ({ heading }, at) => [
      heading,
      name(at),
      { sizes: [isRow ? 28 : 22, 14], ink: "text", align },
    ]),
    ...set.labels(people, (_, at) => [
      lines[at]?.[0],
      role(at),
      { sizes: [isRow ? 20 : 18, 12], oneLineDownTo: 12, align },
    ]),
    ...set.lists(details, isRow ? 20 : 16, (_, at) => [
      inset(words(at), first + second + (isRow ? 14 : 0), 0, 0),
      { align },
    ]),
  ]);
}

function initialsOf(heading: string): string {
  const name = plainText(readSpans(heading));
  if (hasChinese(name)) return /\p{Script=Han}/u.exec(name)?.[0] ?? "";
  return (name.match(/(?<!\p{L})\p{L}/gu) ?? []).slice(0, 2).join("").toUpperCase();
}
