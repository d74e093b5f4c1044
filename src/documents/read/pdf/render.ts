import { type Canvas, createCanvas } from "@napi-rs/canvas";
import { createIsomorphicCanvasFactory } from "unpdf";
import { openPdf, type Page, type Pdf } from "./open.ts";
import { checkStreams } from "./streams.ts";

export async function openToDraw(name: string, bytes: Uint8Array): Promise<Pdf> {
  await checkStreams(bytes);
  return openPdf(name, bytes, { CanvasFactory: await createIsomorphicCanvasFactory(() => import("@napi-rs/canvas")) });
}

/** As large as fits within this many pixels. */
export async function drawPage(page: Page, most: { width: number; height: number }): Promise<Canvas> {
  const { width, height } = page.getViewport({ scale: 1 });
  const viewport = page.getViewport({ scale: Math.min(most.width / width, most.height / height) });
  const canvas = createCanvas(Math.max(Math.round(viewport.width), 1), Math.max(Math.round(viewport.height), 1));
  await page.render({ canvas: canvas as never, viewport }).promise;
  return canvas;
}

/** Opens a PDF to draw its pages as PNG, with the longer side `side` pixels long. Call inside a job. */
export async function pageDrawer(
  name: string,
  bytes: Uint8Array,
): Promise<(page: number, side: number) => Promise<Buffer>> {
  const pdf = await openToDraw(name, bytes);
  return async (page, side) => {
    if (page > pdf.numPages) throw new Error(`${name} has no page ${page}; the last is ${pdf.numPages}.`);
    return (await drawPage(await pdf.getPage(page), { width: side, height: side })).encode("png");
  };
}
