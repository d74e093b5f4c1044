export interface ImageInfo {
  mediaType: string;
  /** The longer side in pixels, for the formats that state it at a place that is easy to find. */
  longestSide?: number;
}

const HEADER_BYTES = 26;

/** Recognises the formats that Feishu takes as images. SVG is not one of them. */
export function sniffImage(bytes: Buffer): ImageInfo | undefined {
  if (bytes.length < HEADER_BYTES) return undefined;
  const has = (signature: string, offset: number = 0): boolean =>
    bytes.toString("latin1", offset, offset + signature.length) === signature;
  if (has("\x89PNG\r\n\x1a\n")) {
    return { mediaType: "image/png", longestSide: Math.max(bytes.readUInt32BE(16), bytes.readUInt32BE(20)) };
  }
  if (has("GIF87a") || has("GIF89a")) {
    return { mediaType: "image/gif", longestSide: Math.max(bytes.readUInt16LE(6), bytes.readUInt16LE(8)) };
  }
  if (has("BM") && has("\0\0\0\0", 6)) {
    return { mediaType: "image/bmp", longestSide: Math.max(bytes.readInt32LE(18), Math.abs(bytes.readInt32LE(22))) };
  }
  if (has("\xff\xd8\xff")) return { mediaType: "image/jpeg", longestSide: longestJpegSide(bytes) };
  if (has("RIFF") && has("WEBP", 8)) return { mediaType: "image/webp" };
  if (has("\0\0\x01\0")) return { mediaType: "image/x-icon" };
  if (has("II*\0") || has("MM\0*")) return { mediaType: "image/tiff" };
  if (has("ftyphei", 4)) return { mediaType: "image/heic" };
  return undefined;
}

/** Steps from segment to segment until the frame header. */
function longestJpegSide(bytes: Buffer): number | undefined {
  for (let at = 2; at + 9 <= bytes.length; at += 2 + bytes.readUInt16BE(at + 2)) {
    const marker = bytes.readUInt16BE(at);
    if (marker >= 0xffc0 && marker <= 0xffc3) return Math.max(bytes.readUInt16BE(at + 5), bytes.readUInt16BE(at + 7));
  }
  return undefined;
}
