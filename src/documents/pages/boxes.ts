import type { Box } from "../read/pdf/drawing.ts";

export type { Box };

export const widthOf = ({ left, right }: Box): number => Math.max(right - left, 0);
export const heightOf = ({ top, bottom }: Box): number => Math.max(bottom - top, 0);
export const areaOf = (box: Box): number => widthOf(box) * heightOf(box);

/** Has no area if they do not meet. */
export function common(a: Box, b: Box): Box {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  return { left, top, right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom) };
}

export function around(boxes: Box[]): Box {
  return boxes.reduce(
    (a, b) => ({
      left: Math.min(a.left, b.left),
      top: Math.min(a.top, b.top),
      right: Math.max(a.right, b.right),
      bottom: Math.max(a.bottom, b.bottom),
    }),
    { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity },
  );
}

/** How far `inner` reaches out of `outer`, on its worst side. Negative if it is clear of every side. */
export function excess(inner: Box, outer: Box): number {
  return Math.max(
    outer.left - inner.left,
    outer.top - inner.top,
    inner.right - outer.right,
    inner.bottom - outer.bottom,
  );
}
