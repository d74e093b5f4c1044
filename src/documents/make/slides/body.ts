import type { Slide } from "./deck.ts";
import type { Labeller, Part, TextPart, Visual } from "./page.ts";
import { type Grid, gridHeight, gridOf, loosened, takeRows } from "./table.ts";
import { type Box, fitPoints, heightOf, type Point, pointsOf, type Text, TIGHT_GAP, takePoints } from "./text.ts";

const GUTTER = 22;
const CARD_PADDING = 20;
const VISUAL_HEIGHT = 220;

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
export function layOutBody(slide: Slide, visuals: Visual[], body: Box, labels: Labeller): Part[][] {
  const flow = new Flow(body);
  const points = pointsOf(slide.bullets);
  const columns = slide.columns ?? [];
  const table = hasTable(slide) ? slide.table : undefined;
  const beside = points.length > 0 ? visuals[0] : undefined;
  const apart = visuals.slice(beside ? 1 : 0);
  const followed = columns.length > 0 || apart.length > 0 || Boolean(table);

  const figureRows = rowsOf(slide.figures ?? []);
  const alone = figureRows.length === 1 && points.length === 0 && !followed;
  for (const row of figureRows) placeFigures(flow, row, alone, labels);
  placePoints(flow, beside ? placeBeside(flow, points, beside) : points, followed || Boolean(beside));
  for (const row of rowsOf(columns)) placeColumns(flow, row, labels);
  if (apart.length > 0) {
    const room = flow.room(VISUAL_HEIGHT);
    flow.place(
      apart.map((visual, index) => ({ ...visual, box: share(room, index, apart.length) })),
      room.h,
    );
  }
  if (table) placeTable(flow, table);
  return flow.pages.length > 0 ? flow.pages : [[]];
}

/** Some models fill every field, the unused ones with empty lists. */
export function hasTable({ table }: Slide): boolean {
  return [table?.header ?? [], ...(table?.rows ?? [])].some((row) => row.some(Boolean));
}

/** Even rows of at most four: five cards are three and two. */
function rowsOf<T>(items: T[]): T[][] {
  const count = Math.ceil(items.length / 4);
  const each = Math.ceil(items.length / count);
  return Array.from({ length: count }, (_, row) => items.slice(row * each, (row + 1) * each));
}

function share(box: Box, index: number, count: number): Box {
  const w = (box.w - GUTTER * (count - 1)) / count;
  return { ...box, x: box.x + index * (w + GUTTER), w };
}

function within(card: Box, top: number, h: number, padding: number = CARD_PADDING): Box {
  return { x: card.x + padding, y: card.y + top, w: card.w - 2 * padding, h };
}

function bodyText(text: Text, box: Box): TextPart {
  return { kind: "text", box, text, ink: "text", placeholder: "body" };
}

/** Figures or headings in a row look wrong in different sizes. */
function sameSize(parts: TextPart[]): TextPart[] {
  const size = Math.min(...parts.map((part) => part.text.size));
  return parts.map((part) => ({ ...part, text: { ...part.text, size } }));
}

function placeFigures(flow: Flow, figures: NonNullable<Slide["figures"]>, alone: boolean, labels: Labeller): void {
  const h = alone ? 220 : 120;
  const room = flow.room(h);
  const row = { ...room, h, y: room.y + (alone ? (room.h - h) * 0.4 : 0) };
  const cards = figures.map((figure, index) => ({ ...figure, box: share(row, index, figures.length) }));
  const values = cards.flatMap(({ value, box }) =>
    labels.set(value, alone ? within(box, 40, 82, 8) : within(box, 14, 54, 8), {
      sizes: [alone ? 60 : 38, 16],
      oneLineDownTo: 20,
      bold: true,
      ink: "accent",
      align: "center",
      valign: "middle",
    }),
  );
  const captions = cards.flatMap(({ label, box }) =>
    labels.set(label, alone ? within(box, 128, 78) : within(box, 72, 42), {
      sizes: [alone ? 18 : 15, 11],
      ink: "muted",
      align: "center",
    }),
  );
  flow.place([...cards.map(({ box }): Part => ({ kind: "card", box })), ...sameSize(values), ...sameSize(captions)], h);
}

/** Returns the points that did not fit beside the visual. */
function placeBeside(flow: Flow, points: Point[], visual: Visual): Point[] {
  const room = flow.room(VISUAL_HEIGHT);
  const left = { ...room, w: 340 };
  const right = { ...room, x: room.x + left.w + 32, w: room.w - left.w - 32 };
  const whole = fitPoints(points, left, [20, 18, 16]);
  const [text, rest] = whole ? [whole, []] : takePoints(points, left, 16);
  flow.place(
    [
      { ...bodyText(text, left), valign: "middle" },
      { ...visual, box: right },
    ],
    room.h,
  );
  return rest;
}

function placePoints(flow: Flow, points: Point[], compact: boolean): void {
  let rest = points;
  let sizes = compact ? [18, 16] : [22, 20, 18, 16];
  while (rest.length > 0) {
    const room = flow.room(100);
    const whole = fitPoints(rest, room, sizes);
    const [text, left] = whole
      ? [compact || rest !== points ? { ...whole, gap: TIGHT_GAP } : whole, []]
      : takePoints(rest, room, 18);
    const h = compact && whole ? heightOf(text, room.w) : room.h;
    flow.place([bodyText(text, { ...room, h })], h);
    rest = left;
    sizes = [18];
  }
}

function placeColumns(flow: Flow, columns: NonNullable<Slide["columns"]>, labels: Labeller): void {
  const top = 72;
  let rest = columns.map((column) => pointsOf(column.bullets));
  let continued = false;
  let sizes = columns.length > 2 ? [18, 16, 14] : [20, 18, 16, 14];
  do {
    const room = flow.room(200);
    const inside = within(share(room, 0, columns.length), top, room.h - top - CARD_PADDING);
    const size = sizes.find((size) => rest.every((points) => fitPoints(points, inside, [size]))) ?? 14;
    const taken = rest.map((points) => takePoints(points, inside, size));
    const needed = Math.max(...taken.map(([text]) => heightOf(text, inside.w)));
    const h = Math.min(room.h, Math.max(200, top + needed + CARD_PADDING * 2));
    const cards = columns.map((column, index) => ({ ...column, box: share({ ...room, h }, index, columns.length) }));
    const shown = cards.filter((_, index) => !continued || rest[index]?.length);
    const headings = shown.flatMap(({ heading, box }) =>
      labels.set(heading, within(box, 16, 46), {
        sizes: [22, 14],
        oneLineDownTo: 14,
        bold: true,
        ink: "accent",
        valign: "middle",
      }),
    );
    const bodies = cards.flatMap(({ box }, index) => {
      const text = taken[index]?.[0];
      return text?.points.length ? [bodyText(text, within(box, top, h - top - CARD_PADDING))] : [];
    });
    flow.place([...shown.map(({ box }): Part => ({ kind: "card", box })), ...sameSize(headings), ...bodies], h);
    rest = taken.map(([, left]) => left);
    sizes = [size];
    continued = true;
  } while (rest.some((points) => points.length > 0));
}

function placeTable(flow: Flow, table: NonNullable<Slide["table"]>): void {
  const { w } = flow.body;
  const wide = Math.max(table.header.length, table.rows[0]?.length ?? 0) > 7;
  const smallest = gridOf(table, w, wide ? 11 : 13);
  const header = gridHeight(smallest.rows.slice(0, 1));
  const least = Math.max(gridHeight(smallest.rows.slice(0, 4)), 2 * header);
  let room = flow.room(least);
  let rest: Grid | undefined = smallest;
  if (gridHeight(smallest.rows) <= room.h) {
    const larger = (wide ? [13, 12] : [16, 15, 14]).map((size) => gridOf(table, w, size));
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
