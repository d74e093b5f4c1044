import { ExternalHyperlink, FootnoteReferenceRun, ImageRun, type ParagraphChild, Tab, TextRun } from "docx";
import type { Span } from "../markdown.ts";
import type { Picture } from "../raster.ts";
import { PAGE } from "./styles.ts";

/** What a span can refer to. */
export interface Sources {
  picture(reference: string): Promise<Picture>;
  /** The number of a new footnote, or undefined if the label has no definition. */
  footnote(label: string): Promise<number | undefined>;
}

const TWIPS_PER_PIXEL = 15;
// Leaves room on the page for a heading above and a caption below.
const MAX_PICTURE_HEIGHT = (PAGE.height - 2 * PAGE.margin) * 0.75;

/** `width` is the room for a picture, in twips. */
export async function runsOf(spans: Span[], width: number, sources: Sources): Promise<ParagraphChild[]> {
  const runs: ParagraphChild[] = [];
  for (const span of spans) {
    const note = span.footnote === undefined ? undefined : await sources.footnote(span.footnote);
    if (note !== undefined) {
      runs.push(new FootnoteReferenceRun(note));
      continue;
    }
    const children =
      span.picture === undefined ? textRuns(span) : [pictureRun(await sources.picture(span.picture), span.text, width)];
    runs.push(...(span.link ? [new ExternalHyperlink({ link: span.link, children })] : children));
  }
  return runs;
}

export function textRuns(span: Span): TextRun[] {
  return span.text.split("\n").map(
    (line, index) =>
      new TextRun({
        ...(line.includes("\t") ? { children: line.split(/(\t)/).flatMap(tabOrText) } : { text: line }),
        break: index > 0 ? 1 : undefined,
        style: span.link ? "Hyperlink" : span.code ? "InlineCode" : undefined,
        // An explicit false would switch off a heading's own bold.
        bold: span.bold || undefined,
        italics: span.italic || undefined,
        strike: span.strike || undefined,
        superScript: span.superscript,
        subScript: span.subscript,
      }),
  );
}

function tabOrText(piece: string): (Tab | string)[] {
  return piece ? [piece === "\t" ? new Tab() : piece] : [];
}

function pictureRun(picture: Picture, description: string, width: number): ImageRun {
  const twips = Math.min(TWIPS_PER_PIXEL, width / picture.width, MAX_PICTURE_HEIGHT / picture.height);
  const scale = twips / TWIPS_PER_PIXEL;
  return new ImageRun({
    type: picture.mediaType === "image/png" ? "png" : "jpg",
    data: picture.bytes,
    transformation: { width: Math.max(1, picture.width * scale), height: Math.max(1, picture.height * scale) },
    altText: { name: "Picture", description },
  });
}
