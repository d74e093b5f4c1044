import { type Matrix, multiply } from "../read/pdf/drawing.ts";
import type { Page } from "../read/pdf/open.ts";
import type { Box } from "./boxes.ts";

/** A piece of one line, where LibreOffice put it. */
export interface Printed extends Box {
  text: string;
  size: number;
}

/** Of the font's size. Latin letters reach a little less far than Chinese characters. */
const [ASCENT, DESCENT] = [0.8, 0.1];

/** A page's level text in the order of drawing, scaled to a page of this height. Text that is off the page is absent. */
export async function printedText(page: Page, height: number): Promise<Printed[]> {
  const { transform, scale } = page.getViewport({ scale: height / page.getViewport({ scale: 1 }).height });
  const { items } = await page.getTextContent();
  return items.flatMap((item) => {
    if (!("str" in item) || !item.str.trim()) return [];
    const [along, slope, , up, left, baseline] = multiply(transform as Matrix, item.transform as Matrix);
    if (Math.abs(slope) > along / 100) return [];
    const size = Math.abs(up);
    const [top, bottom] = [baseline - ASCENT * size, baseline + DESCENT * size];
    return { text: item.str, size, left, top, right: left + item.width * scale, bottom };
  });
}
