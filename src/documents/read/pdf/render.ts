import { createIsomorphicCanvasFactory, renderPageAsImage } from "unpdf";
import { openPdf } from "./open.ts";
import { checkStreams } from "./streams.ts";

/** Opens a PDF to draw its pages as PNG, with the longer side `side` pixels long. Call inside a job. */
export async function pageDrawer(
  name: string,
  bytes: Uint8Array,
): Promise<(page: number, side: number) => Promise<Buffer>> {
  await checkStreams(bytes);
  const canvasImport = () => import("@napi-rs/canvas");
  const pdf = await openPdf(name, bytes, { CanvasFactory: await createIsomorphicCanvasFactory(canvasImport) });
  return async (page, side) => {
    if (page > pdf.numPages) throw new Error(`${name} has no page ${page}; the last is ${pdf.numPages}.`);
    const { width, height } = (await pdf.getPage(page)).getViewport({ scale: 1 });
    return Buffer.from(await renderPageAsImage(pdf, page, { canvasImport, scale: side / Math.max(width, height) }));
  };
}
