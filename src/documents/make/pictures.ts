import sharp from "sharp";
import type { LoadFile } from "./made.ts";
import { normaliseRaster, type Picture } from "./raster.ts";
import { isSvg, readReference } from "./references.ts";
import { renderSvg } from "./svg/svg.ts";
import { causeOf, quoteStart } from "./text.ts";

const VISION_SIDE = 1280;
const DOCUMENT_SIDE = 2400;
const LOGO_SIDE = 1000;

/** A bitmap, or an SVG that names no other file, such as a brand's logo. */
async function pictureFrom(bytes: Buffer, maxSide: number = DOCUMENT_SIDE): Promise<Picture> {
  const noFiles: LoadFile = () => {
    throw new Error("render the SVG to a PNG, and use that");
  };
  return normaliseRaster(isSvg(bytes) ? (await renderSvg(bytes.toString(), noFiles)).bytes : bytes, maxSide);
}

/** A logo without its white or empty margins, so that it lines up with the text. */
export async function logoPicture(bytes: Buffer): Promise<Picture> {
  const picture = await pictureFrom(bytes, LOGO_SIDE);
  const { isOpaque } = await sharp(picture.bytes).stats();
  const background = isOpaque ? "#ffffff" : "#00000000";
  const { data, info } = await sharp(picture.bytes).trim({ background }).png().toBuffer({ resolveWithObject: true });
  return { bytes: data, mediaType: "image/png", width: info.width, height: info.height };
}

/** A picture as a vision model should get it. `width` and `height` are the original's. */
export async function shrinkPicture(
  bytes: Buffer,
): Promise<{ bytes: Buffer; mediaType: string; width: number; height: number }> {
  const picture = await pictureFrom(bytes, VISION_SIDE);
  if (picture.mediaType === "image/jpeg") return picture;
  // Providers differ in what they put behind transparency, and black would hide dark text.
  return { ...picture, bytes: await sharp(picture.bytes).flatten({ background: "white" }).png().toBuffer() };
}

/** A picture for a document or a deck. An SVG is rendered, and what it warns of joins `warnings`. */
export async function loadPicture(reference: string, load: LoadFile, warnings: string[]): Promise<Picture> {
  try {
    const bytes = readReference(reference, load);
    if (!isSvg(bytes)) return await normaliseRaster(bytes, DOCUMENT_SIDE);
    const rendered = await renderSvg(bytes.toString(), load);
    warnings.push(...rendered.warnings.map((warning) => `In ${quoteStart(reference)}: ${warning}`));
    return await normaliseRaster(rendered.bytes, DOCUMENT_SIDE);
  } catch (error) {
    throw new Error(`The picture ${quoteStart(reference)} cannot be used: ${causeOf(error)}.`);
  }
}
