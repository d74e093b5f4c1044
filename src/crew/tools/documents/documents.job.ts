import { z } from "zod";
import { deckSchema } from "../../../documents/make/slides/deck.ts";
import { OFFICE_CAPS } from "../../../documents/pages/pages.job.ts";
import { Folder } from "../../workspace/folder.ts";
import { defineMaker } from "./maker.ts";

export const docxJob = defineMaker(
  import.meta.url,
  "make docx",
  async ({ text, brand }, load, { folder }) =>
    (await import("../../../documents/make/docx/page-numbers.ts")).makeNumberedDocx(text, load, brand, folder),
  OFFICE_CAPS,
);

/** `from` is an Office file: its name in the folder, or its bytes. */
export const pdfJob = defineMaker<{ from: string | Buffer }>(
  import.meta.url,
  "make pdf",
  async ({ name, from }, load, { folder }) => {
    const { toPdf } = await import("../../../documents/pages/to-pdf.ts");
    if (typeof from !== "string") return { bytes: await toPdf(name, from, folder), warnings: [] };
    const { hasMarkup } = await import("../../../documents/edit/word/markup.ts");
    const source = load(from);
    const warning = `${from} holds tracked changes or comments, and the PDF prints what was struck out too. Unless that is wanted, call edit_file on it with clean: true, and make the PDF again.`;
    return { bytes: await toPdf(from, source, folder), warnings: hasMarkup(from, source) ? [warning] : [] };
  },
  OFFICE_CAPS,
);

export const htmlJob = defineMaker<{ accent?: string | null }>(import.meta.url, "make html", async (order, load) => {
  const { accentOf, makeHtml } = await import("../../../documents/make/html/html.ts");
  const { root, name, text, accent, brand } = order;
  return makeHtml(text, load, accent ?? (new Folder(root).has(name) ? accentOf(load(name)) : undefined), brand);
});

export const svgJob = defineMaker<{ width?: number | null }>(import.meta.url, "render svg", async (order, load) => {
  const { renderSvg } = await import("../../../documents/make/svg/svg.ts");
  // A size in the file's name holds for whoever makes the picture again.
  const [, width, height] = /(?<!\d)([1-9]\d{2,3})[x×]([1-9]\d{2,3})\.png$/.exec(order.name)?.map(Number) ?? [];
  const made = await renderSvg(order.text, load, { width: width ?? order.width ?? undefined });
  if (width && (made.width !== width || made.height !== height))
    throw new Error(
      `The name says ${width}×${height}, but the drawing comes out at ${made.width}×${made.height}. Draw it with viewBox="0 0 ${width} ${height}".`,
    );
  return made;
});

export const slidesJob = defineMaker(import.meta.url, "make slides", async ({ text, brand }, load) => {
  const parsed = deckSchema.safeParse(JSON.parse(text));
  if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
  return (await import("../../../documents/make/slides/slides.ts")).makeSlides(parsed.data, load, brand);
});
