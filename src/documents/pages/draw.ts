import { existsSync, readFileSync } from "node:fs";
import { FileStore, writeAllDurably } from "../../store/files.ts";
import type { Setting } from "../programs/libreoffice.ts";
import type { Pdf } from "../read/pdf/open.ts";
import { BATCH, type Finding, PageCache, type Pages, type Source } from "./cache.ts";
import { checkSlide } from "./check-slide.ts";
import { printedText } from "./printed-text.ts";
import { slidesOf } from "./shapes.ts";
import { officeFormatOf, toPdf } from "./to-pdf.ts";

const PICTURE = { width: 1280, height: 1600 };
const EXPORT = "Office.Common/Filter/PDF/Export";
/** A hidden slide is delivered with the rest, so it is shown. Pictures need no more dots than a page's picture has. */
const FOR_LOOKING: Setting[] = [
  [EXPORT, "ExportHiddenSlides", "true"],
  [EXPORT, "MaxImageResolution", "150"],
];

/** Fills the cache with the document's PDF, its index, and the batches that hold the `wanted` pages. */
export async function draw(root: string, source: Source, wanted: number[], folder: string): Promise<Pages> {
  const { name } = source;
  const cache = new PageCache(root, source.hash);
  const bytes = "bytes" in source ? source.bytes : new FileStore(source.objects).read(source);
  const format = isPdf(bytes) ? undefined : officeFormatOf(name, bytes);
  const isConverted = existsSync(cache.pdf);
  // The drawing code loads while LibreOffice works.
  const [printed, { drawPage, openToDraw }] = await Promise.all([
    !format ? bytes : isConverted ? readFileSync(cache.pdf) : toPdf(name, bytes, folder, FOR_LOOKING),
    import("../read/pdf/render.ts"),
    import("unpdf").then((unpdf) => unpdf.getResolvedPDFJS()),
  ]);
  const files = new Map<string, Uint8Array | Promise<Uint8Array>>(format && !isConverted ? [[cache.pdf, printed]] : []);
  const pdf = await openToDraw(name, printed);
  try {
    const batches = new Set(wanted.map((page) => Math.ceil(page / BATCH)));
    for (let number = 1; number <= pdf.numPages; number++) {
      if (!batches.has(Math.ceil(number / BATCH)) || existsSync(cache.picture(number))) continue;
      files.set(cache.picture(number), (await drawPage(await pdf.getPage(number), PICTURE)).encode("jpeg", 85));
    }
    const { width, height } = (await pdf.getPage(1)).getViewport({ scale: 1 });
    const pages = cache.read() ?? {
      count: pdf.numPages,
      isDeck: format ? format.part === "impress" : width > height,
      shape: height / width,
      // A deck that the checks cannot read still has its pictures.
      findings: format?.from === "pptx" ? await checkDeck(name, bytes, pdf).catch(() => undefined) : undefined,
    };
    files.set(cache.index, Buffer.from(JSON.stringify(pages)));
    const contents = await Promise.all([...files].map(async ([path, content]) => [path, await content] as const));
    writeAllDurably((write) => {
      for (const [path, content] of contents) write(path, content);
    });
    return pages;
  } finally {
    await pdf.loadingTask.destroy();
  }
}

/** Download scripts leave bytes before the header. An Office file may hold a PDF near its start. */
function isPdf(bytes: Buffer): boolean {
  return /^(?!PK|\xd0\xcf|\{\\rtf).*%PDF-/s.test(bytes.toString("latin1", 0, 1024));
}

async function checkDeck(name: string, bytes: Buffer, pdf: Pdf): Promise<Finding[] | undefined> {
  const slides = slidesOf(name, bytes);
  if (slides.length !== pdf.numPages) return undefined;
  const findings: Finding[] = [];
  for (const slide of slides) {
    const printed = await printedText(await pdf.getPage(slide.number), slide.box.bottom);
    findings.push(...checkSlide(slide, printed).map((text) => ({ page: slide.number, text })));
  }
  return findings;
}
