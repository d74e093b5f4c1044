import sharp from "sharp";
import { causeOf } from "./text.ts";

export interface Picture {
  bytes: Buffer;
  mediaType: "image/png" | "image/jpeg";
  /** Of the original, turned upright. */
  width: number;
  height: number;
  /** Pixels to an inch, if the file says. */
  density?: number;
}

const FORMATS = new Set(["png", "jpeg", "webp", "gif", "tiff", "heif"]);
const MAX_INPUT_PIXELS = 120_000_000;

/** Any bitmap as an upright PNG or JPEG, the two formats that Office and every vision model read. */
export async function normaliseRaster(bytes: Buffer, maxSide: number): Promise<Picture> {
  try {
    const image = sharp(bytes, { limitInputPixels: MAX_INPUT_PIXELS, failOn: "error" });
    const { format, hasAlpha, autoOrient, density } = await image.metadata();
    if (!FORMATS.has(format)) throw new Error(`unsupported format ${format}`);
    image.autoOrient().resize(maxSide, maxSide, { fit: "inside", withoutEnlargement: true });
    const photo = !hasAlpha && format !== "png" && format !== "gif";
    return {
      bytes: await (photo ? image.jpeg({ quality: 88 }) : image.png()).toBuffer(),
      mediaType: photo ? "image/jpeg" : "image/png",
      ...autoOrient,
      density,
    };
  } catch (error) {
    throw new Error(`The file is not a readable PNG, JPEG, WebP, GIF or SVG picture (${causeOf(error)}).`);
  }
}

export function dataUrl(picture: Pick<Picture, "bytes" | "mediaType">): string {
  return `data:${picture.mediaType};base64,${picture.bytes.toString("base64")}`;
}
