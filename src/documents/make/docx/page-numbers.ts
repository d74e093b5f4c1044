import { errorText } from "../../../base/text/shorten.ts";
import type { Brand } from "../brand.ts";
import type { LoadFile, Made } from "../made.ts";
import { makeDocx } from "./docx.ts";

/** A Word file whose table of contents, if it has one, gives the pages on which LibreOffice puts the headings. */
export async function makeNumberedDocx(markdown: string, load: LoadFile, brand: Brand, folder: string): Promise<Made> {
  let hasContents = false;
  // The draft has numbers too, so that its lines break in the same places.
  const draft = await makeDocx(markdown, load, brand, () => {
    hasContents = true;
    return 10;
  });
  if (!hasContents) return draft;
  const pages = await bookmarkPages(draft.bytes, folder).catch(errorText);
  const made = await makeDocx(markdown, load, brand, typeof pages === "string" ? undefined : (name) => pages.get(name));
  if (typeof pages === "string") made.warnings.push(`Its table of contents has no page numbers. ${pages}`);
  return made;
}

async function bookmarkPages(bytes: Buffer, folder: string): Promise<Map<string, number>> {
  const [{ toPdf }, { openPdf }] = await Promise.all([
    import("../../pages/to-pdf.ts"),
    import("../../read/pdf/open.ts"),
  ]);
  const name = "The document";
  const printed = await toPdf(name, bytes, folder, [
    ["Office.Common/Filter/PDF/Export", "ExportBookmarksToPDFDestination", "true"],
  ]);
  const pdf = await openPdf(name, printed);
  try {
    const pages = new Map<string, number>();
    // LibreOffice spells the underscore that begins a name by its code.
    for (const [bookmark, [page]] of Object.entries(await pdf.getDestinations()))
      pages.set(bookmark.replace(/^.*Toc/, "_Toc"), (await pdf.getPageIndex(page)) + 1);
    return pages;
  } finally {
    await pdf.loadingTask.destroy();
  }
}
