import { across, centred, down, GUTTER, groupsOf, inset, strip } from "./boxes.ts";
import { cards, figureCards, rows } from "./cards.ts";
import { DIAGRAMS, itemsFrom } from "./diagrams.ts";
import {
  type Content,
  type Item,
  type Labeller,
  type Part,
  placed,
  shape,
  type TextPart,
  type Visual,
} from "./page.ts";
import { type Grid, gridHeight, gridOf, loosened, takeRows } from "./table.ts";
import {
  type Box,
  fitPoints,
  heightOf,
  type Point,
  pointsOf,
  spread,
  type Text,
  TIGHT_GAP,
  takePoints,
} from "./text.ts";

const VISUAL_HEIGHT = 220;
const BANNER_HEIGHT = 60;

/** Hands out the body of a slide from the top down, and starts another slide when too little is left. */
class Flow {
  readonly pages: Part[][] = [];
  private used = Number.POSITIVE_INFINITY;
  readonly body: Box;

  constructor(body: Box) {
    this.body = body;
  }

  room(least: number): Box {
    if (this.used > 0 && this.body.h - this.used < least) {
      this.pages.push([]);
      this.used = 0;
    }
    return { ...this.body, y: this.body.y + this.used, h: this.body.h - this.used };
  }

  place(parts: Part[], height: number): void {
    this.pages.at(-1)?.push(...parts);
    this.used += height + GUTTER;
  }
}

/** The parts of each slide that the content needs. */
export function layOutBody(slide: Content, area: Box, labels: Labeller): Part[][] {
  const { takeaway, visuals } = slide;
  const diagram = DIAGRAMS[slide.layout ?? "content"];
  const isListed = diagram && slide.columns.length === 0;
  const items = isListed ? itemsFrom(slide.bullets ?? []) : slide.columns;
  const points = isListed ? [] : pointsOf(slide.bullets);
  const figures = slide.figures ?? [];
  const table = hasTable(slide) ? slide.table : undefined;

  // The first chart or picture shares the slide with the bullets, else with a few figures, else with the takeaway.
  const [visual] = visuals;
  const isFew = figures.length > 0 && figures.length <= 3;
  const side = visual && (points.length > 0 ? "points" : isFew ? "figures" : takeaway ? "takeaway" : undefined);
  const hasBanner = Boolean(takeaway) && side !== "takeaway";
  const flow = new Flow(hasBanner ? inset(area, 0, 0, BANNER_HEIGHT + 16) : area);
  const apart = visuals.slice(side ? 1 : 0);
  const isFollowed = items.length > 0 || apart.length > 0 || Boolean(table);

  const figureRows = groupsOf(side === "figures" ? [] : figures, 4);
  for (const row of figureRows) {
    const share = (flow.body.h - GUTTER * (figureRows.length - 1)) / figureRows.length;
    const h = points.length > 0 || isFollowed || side ? 120 : Math.max(120, share);
    const room = centred({ ...flow.room(h - 1), h }, 300);
    flow.place(
      figureCards(row, (index) => across(room, index, row.length), labels),
      h,
    );
  }
  let rest = points;
  if (visual && side) {
    const room = flow.room(VISUAL_HEIGHT);
    const w = room.w * { points: 0.42, takeaway: 0.34, figures: 0.3 }[side];
    const column = { ...room, x: room.x + room.w - w, w };
    const [beside, left]: [Part[], Point[]] =
      side === "points"
        ? pointsBeside(points, column, visual)
        : side === "figures"
          ? [figureCards(figures, (index) => down(column, index, figures.length), labels), []]
          : [banner(takeaway, column, labels), []];
    flow.place([placed(visual, inset(room, 0, w + 28, 0, 0)), ...beside], room.h);
    rest = left;
  }
  placePoints(flow, rest, isFollowed || Boolean(side));
  placeItems(flow, items, slide, apart.length > 0 || Boolean(table), labels);
  if (apart.length > 0) {
    const room = flow.room(VISUAL_HEIGHT);
    flow.place(
      apart.map((each, index) => placed(each, across(room, index, apart.length), 0.9)),
      room.h,
    );
  }
  if (table) placeTable(flow, table);
  const pages = flow.pages.length > 0 ? flow.pages : [[]];
  if (hasBanner) pages.at(-1)?.push(...banner(takeaway, strip(area, area.h - BANNER_HEIGHT, BANNER_HEIGHT), labels));
  return pages;
}

/** Some models fill every field, the unused ones with empty lists. */
export function hasTable({ table }: Content): boolean {
  return [table?.header ?? [], ...(table?.rows ?? [])].some((row) => row.some(Boolean));
}

function bodyText(text: Text, box: Box, valign: TextPart["valign"] = "top"): TextPart {
  return { kind: "text", box, text, ink: "text", isBody: true, align: "left", valign };
}

/** The takeaway: a band along the foot, or a panel at the side. */
function banner(words: Content["takeaway"], box: Box, labels: Labeller): Part[] {
  const isPanel = box.h > BANNER_HEIGHT;
  const text = labels.set(words, inset(box, isPanel ? 24 : 6, 24), {
    sizes: [isPanel ? 30 : 22, 14],
    bold: true,
    ink: "onMain",
    align: isPanel ? "left" : "center",
    valign: "middle",
  });
  return [shape(box, "main"), ...text];
}

/** Also gives the points that did not fit. */
function pointsBeside(points: Point[], column: Box, { kind }: Visual): [Part[], Point[]] {
  const box = kind === "chart" ? inset(column, 16, 22) : column;
  const whole = fitPoints(points, box, [24, 22, 20, 18, 16]);
  const [text, rest] = whole ? [whole, []] : takePoints(points, box, 16);
  return [[...(kind === "chart" ? [shape(column)] : []), bodyText(text, box, "middle")], rest];
}

function placePoints(flow: Flow, points: Point[], isCompact: boolean): void {
  let rest = points;
  let sizes = isCompact ? [20, 18, 16] : [28, 26, 24, 22, 20, 18, 16];
  while (rest.length > 0) {
    const room = flow.room(100);
    const whole = fitPoints(rest, room, sizes);
    const [text, left] = whole
      ? [isCompact || rest !== points ? { ...whole, gap: TIGHT_GAP } : spread(whole, room), []]
      : takePoints(rest, room, 18);
    const h = isCompact && whole ? heightOf(text, room.w) : room.h;
    // A short list would hang from the title with nothing under it.
    const inside = inset(room, 16, 40);
    const isShort = !isCompact && rest === points && points.length > 1 && heightOf(text, inside.w) < inside.h * 0.75;
    flow.place(isShort ? [shape(room), bodyText(text, inside, "middle")] : [bodyText(text, { ...room, h })], h);
    rest = left;
    sizes = [18];
  }
}

/** As the slide's diagram if their words fit it, else as cards, which go on to further slides. */
function placeItems(flow: Flow, items: Item[], { layout }: Content, isFollowed: boolean, labels: Labeller): void {
  const diagram = DIAGRAMS[layout ?? "content"];
  for (const group of groupsOf(items, diagram?.most ?? 8)) {
    const room = flow.room(diagram ? VISUAL_HEIGHT : 160);
    const first = items.indexOf(group[0] as Item);
    const drawn = diagram ? diagram.draw(group, room, first) : isFollowed ? undefined : rows(group, room);
    if (drawn) {
      flow.place(drawn, room.h);
      continue;
    }
    if (diagram)
      labels.remarks.push(
        `Its words are too long for the ${layout} layout, so they are set as plain cards. Shorten them.`,
      );
    for (const row of groupsOf(group, 4)) {
      let rest = row.map((item) => pointsOf(item.bullets));
      do {
        const made = cards(row, rest, flow.room(160), !isFollowed && row.length === group.length, labels);
        flow.place(made.parts, made.height);
        rest = made.rest;
      } while (rest.some((points) => points.length > 0));
    }
  }
}

function placeTable(flow: Flow, table: NonNullable<Content["table"]>): void {
  const { w } = flow.body;
  const wide = Math.max(table.header.length, table.rows[0]?.length ?? 0) > 7;
  const smallest = gridOf(table, w, wide ? 12 : 14);
  const header = gridHeight(smallest.rows.slice(0, 1));
  const least = Math.max(gridHeight(smallest.rows.slice(0, 4)), 2 * header);
  let room = flow.room(least);
  let rest: Grid | undefined = smallest;
  if (gridHeight(smallest.rows) <= room.h) {
    const larger = (wide ? [16, 14, 13] : [22, 20, 18, 16, 15]).map((size) => gridOf(table, w, size));
    const grid = loosened(larger.find((grid) => gridHeight(grid.rows) <= room.h) ?? smallest, room.h);
    flow.place([{ kind: "table", grid, box: { ...room, h: gridHeight(grid.rows) } }], room.h);
    return;
  }
  while (rest) {
    room = flow.room(least);
    const [grid, left]: [Grid, Grid | undefined] = takeRows(rest, room.h);
    flow.place([{ kind: "table", grid, box: { ...room, h: gridHeight(grid.rows) } }], room.h);
    rest = left;
  }
}
