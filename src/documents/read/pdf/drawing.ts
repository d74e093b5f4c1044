import { getResolvedPDFJS } from "unpdf";
import type { Page } from "./open.ts";

/** In points, from the top left corner of the page as it is shown. */
export type Box = { left: number; top: number; right: number; bottom: number };
export type Matrix = [number, number, number, number, number, number];

export interface Drawing {
  pictures: Box[];
  /** Thin and level: table rules, underlines and strikes. */
  lines: Box[];
  /** Scanners lay the text that they recognised over the picture, unseen. */
  hasUnseenText: boolean;
}

const SMALLEST_PICTURE = 16;
const THICKEST_LINE = 2;
const UNSEEN = 3;

export function multiply([a, b, c, d, e, f]: Matrix, [g, h, i, j, k, l]: Matrix): Matrix {
  return [a * g + c * h, b * g + d * h, a * i + c * j, b * i + d * j, a * k + c * l + e, b * k + d * l + f];
}

/** `corners` are x and y of one corner, then of the opposite one. */
export function boxOf([a, b, c, d, e, f]: Matrix, corners: ArrayLike<number>): Box {
  const [x1 = 0, y1 = 0, x2 = 0, y2 = 0] = Array.from(corners);
  const xs = [a * x1 + c * y1 + e, a * x2 + c * y2 + e];
  const ys = [b * x1 + d * y1 + f, b * x2 + d * y2 + f];
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

/**
 * What a page has besides its text. Decoding pictures would take seconds a page, so the PDF is opened without them.
 * Each leaves a trace: a picture is a unit square, so it is where the page was scaled far up and nothing was drawn.
 */
export async function drawingOf(page: Page, view: Matrix): Promise<Drawing> {
  const { OPS } = await getResolvedPDFJS();
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: 0 });
  const drawing: Drawing = { pictures: [], lines: [], hasUnseenText: false };
  const saved: Matrix[] = [];
  let matrix = view;
  let isUnused = false;
  const notePicture = (): void => {
    const box = boxOf(matrix, [0, 0, 1, 1]);
    if (isUnused && Math.min(box.right - box.left, box.bottom - box.top) >= SMALLEST_PICTURE)
      drawing.pictures.push(box);
    isUnused = false;
  };
  for (const [at, operator] of fnArray.entries()) {
    const args = argsArray[at];
    if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) saved.push(matrix);
    if (operator === OPS.transform || (operator === OPS.paintFormXObjectBegin && args[0])) {
      matrix = multiply(matrix, Array.from(operator === OPS.transform ? args : args[0]) as Matrix);
      isUnused = true;
    } else if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) {
      notePicture();
      matrix = saved.pop() ?? view;
    } else if (operator === OPS.constructPath && args[0] !== OPS.endPath) {
      isUnused = false;
      const box = args[2] && boxOf(matrix, args[2]);
      if (box && box.bottom - box.top <= THICKEST_LINE) drawing.lines.push(box);
    } else if (operator === OPS.showText || operator === OPS.shadingFill) isUnused = false;
    else if (operator === OPS.setTextRenderingMode) drawing.hasUnseenText ||= args[0] === UNSEEN;
  }
  notePicture();
  return drawing;
}
