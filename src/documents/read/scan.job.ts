import { defineJob, type JobContext } from "../../pool/job.ts";
import { missingOcrPackages, recognise } from "../programs/tesseract.ts";

type File = { name: string; bytes: Buffer };

/** A4 at 200 dots an inch: enough for Tesseract, and for the smaller copy that a model gets. */
const PAGE_SIDE = 2340;
/** Tesseract wants letters some 30 pixels high, and a screenshot's are half that. */
const PICTURE_WIDTH = 2000;
const RECOGNISED =
  "[Recognised by OCR, so it may have errors. Say so, and do not rely on a figure or a name unchecked.]";

/** One page of a PDF, as a PNG. */
export const drawPageJob = defineJob(import.meta.url, {
  name: "draw page",
  run: async ({ name, bytes, page }: File & { page: number }) =>
    (await (await import("./pdf/render.ts")).pageDrawer(name, bytes))(page, PAGE_SIDE),
});

/** The labelled text of a picture, or of each of the given pages of a PDF. */
export const recogniseJob = defineJob(import.meta.url, {
  name: "recognise",
  seconds: 180,
  async run({ name, bytes, pages }: File & { pages?: number[] }, { folder }: JobContext): Promise<string> {
    const missing = await missingOcrPackages(folder);
    if (missing.length > 0)
      throw new Error(
        `Recognising the text in ${name} needs Tesseract, and these packages are not installed: ${missing.join(", ")}. Ask the person for the original document, or for its text.`,
      );
    const textOf = async (png: Buffer): Promise<string> =>
      (await recognise(png, folder)) || "[No text was recognised.]";
    if (!pages) return `${RECOGNISED}\n${await textOf(await legible(bytes))}`;
    const draw = await (await import("./pdf/render.ts")).pageDrawer(name, bytes);
    const texts = [RECOGNISED];
    for (const page of pages) texts.push(`--- Page ${page} ---\n${await textOf(await draw(page, PAGE_SIDE))}`);
    return texts.join("\n");
  },
});

async function legible(picture: Buffer): Promise<Buffer> {
  const { default: sharp } = await import("sharp");
  const size = { width: PICTURE_WIDTH, height: 10 * PICTURE_WIDTH, fit: "inside" } as const;
  return sharp(picture).rotate().flatten({ background: "white" }).resize(size).greyscale().png().toBuffer();
}
