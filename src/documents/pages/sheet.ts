import { readFile } from "node:fs/promises";
import { createCanvas, loadImage } from "@napi-rs/canvas";

/** Shows where a white page ends. */
const GAP = 8;
const BACKGROUND = "#d0d3d6";

/** Each page has a cell of the first one's shape, and is shown whole within it. sharp takes three times as long. */
export async function sheetOf(paths: string[], columns: number, width: number): Promise<Buffer> {
  const pages = await Promise.all(paths.map(async (path) => loadImage(await readFile(path))));
  const [shape = 1] = pages.map((page) => page.height / page.width);
  const across = Math.floor((width - GAP) / columns) - GAP;
  const down = Math.ceil(across * Math.min(shape, 3));
  const canvas = createCanvas(width, GAP + Math.ceil(pages.length / columns) * (down + GAP));
  const pen = canvas.getContext("2d");
  pen.fillStyle = BACKGROUND;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  // "high" skips pixels when it shrinks by more than half, which breaks thin strokes.
  pen.imageSmoothingQuality = "medium";
  pages.forEach((page, at) => {
    const scale = Math.min(across / page.width, down / page.height);
    const [wide, tall] = [page.width * scale, page.height * scale];
    const [left, top] = [GAP + (at % columns) * (across + GAP), GAP + Math.floor(at / columns) * (down + GAP)];
    pen.drawImage(page, left + (across - wide) / 2, top + (down - tall) / 2, wide, tall);
  });
  return canvas.encode("jpeg", 85);
}
