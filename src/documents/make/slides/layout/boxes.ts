import type { Box } from "./text.ts";

export const GUTTER = 20;

/** One of `count` boxes side by side. */
export function across(box: Box, index: number, count: number, gap: number = GUTTER): Box {
  const w = (box.w - gap * (count - 1)) / count;
  return { ...box, x: box.x + index * (w + gap), w };
}

/** One of `count` boxes, one under another. */
export function down(box: Box, index: number, count: number, gap = 14): Box {
  const h = (box.h - gap * (count - 1)) / count;
  return { ...box, y: box.y + index * (h + gap), h };
}

/** The margins go round as in CSS. */
export function inset(box: Box, top: number, right: number = top, bottom: number = top, left: number = right): Box {
  return { x: box.x + left, y: box.y + top, w: box.w - left - right, h: box.h - top - bottom };
}

/** A strip of the box, `top` below its upper edge. */
export function strip(box: Box, top: number, h: number, margin = 0): Box {
  return { x: box.x + margin, y: box.y + top, w: box.w - 2 * margin, h };
}

/** The middle of the box, at most `h` high. */
export function centred(box: Box, h: number): Box {
  return h < box.h ? strip(box, (box.h - h) * 0.4, h) : box;
}

/** The whole picture within the box. `along` is 0 for the left, and 1 for the right. */
export function contained({ width, height }: { width: number; height: number }, box: Box, along = 0.5): Box {
  // Past one and a half points a pixel, a small picture turns to mush.
  const scale = Math.min(box.w / width, box.h / height, 1.5);
  const [w, h] = [width * scale, height * scale];
  return { x: box.x + (box.w - w) * along, y: box.y + (box.h - h) / 2, w, h };
}

/** Even groups of at most `most`: five cards are three and two. */
export function groupsOf<T>(items: T[], most: number): T[][] {
  const count = Math.ceil(items.length / most);
  const each = Math.ceil(items.length / count);
  return Array.from({ length: count }, (_, row) => items.slice(row * each, (row + 1) * each));
}
