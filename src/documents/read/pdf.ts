import { join } from "node:path";
import { getDocumentProxy } from "unpdf";
import { PACKAGE_ROOT } from "../../base/paths.ts";
import { checkStreams } from "./pdf-streams.ts";
import { passwordProtected, Unreadable } from "./problems.ts";
import { ordinaryCharacters } from "./radicals.ts";

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
type Annotation = { subtype?: string; fieldName?: string; fieldValue?: unknown; contentsObj?: { str: string } };

/** The predefined CJK character maps, which unpdf lacks. The build copies them out of pdfjs-dist. */
const CMAPS = join(PACKAGE_ROOT, import.meta.url.endsWith(".ts") ? "node_modules/pdfjs-dist" : "dist", "cmaps/");

export async function read(name: string, bytes: Uint8Array): Promise<string> {
  await checkStreams(bytes);
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { cMapUrl: CMAPS, cMapPacked: true }).catch(
    (error: Error) => {
      throw error.name === "PasswordException" ? passwordProtected(name) : error;
    },
  );
  const pages: (string | undefined)[] = [];
  for (let number = 1; number <= pdf.numPages; number++) pages.push(await pageText(pdf, number).catch(() => undefined));
  if (pages.every((text) => text === undefined)) throw new Error("no page can be opened");
  if (!pages.some(Boolean))
    throw new Unreadable(
      { why: "scan" },
      `${name} has no text on any page: it is probably a scan or pictures. Ask the person for the original document, or a copy that has been through text recognition (OCR).`,
    );
  return pages
    .map((text, at) => {
      const body =
        text === undefined ? "[This page is damaged.]" : text || "[No text: a scan, a picture or a blank page.]";
      return `--- Page ${at + 1} of ${pages.length} ---\n${body}`;
    })
    .join("\n\n");
}

async function pageText(pdf: Pdf, number: number): Promise<string> {
  const page = await pdf.getPage(number);
  let text = "";
  let baseline: number | undefined;
  for (const item of (await page.getTextContent()).items) {
    if (!("str" in item)) continue;
    // pdf.js marks no line end between separately placed blocks, which would join their numbers.
    const moved =
      baseline !== undefined && item.transform[1] === 0 && Math.abs(item.transform[5] - baseline) > item.height;
    if (item.str.trim()) {
      if (moved) text += "\n";
      baseline = item.transform[5];
    }
    text += item.str;
    if (item.hasEOL) {
      text += "\n";
      baseline = undefined;
    }
  }
  const annotations: Annotation[] = await page.getAnnotations();
  page.cleanup();
  return ordinaryCharacters([text.trim(), ...annotations.flatMap(annotationText)].join("\n").trim());
}

/** Comments and what is typed into a form lie outside the page's own text. */
function annotationText({ subtype, fieldName, fieldValue, contentsObj }: Annotation): string[] {
  if (subtype === "Widget") return fieldValue ? [`[Field ${fieldName}: ${String(fieldValue)}]`] : [];
  return contentsObj?.str && subtype !== "Popup" && subtype !== "Link" ? [`[Comment: ${contentsObj.str}]`] : [];
}
