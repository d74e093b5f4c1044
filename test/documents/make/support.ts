import { strFromU8, unzipSync } from "fflate";
import sharp from "sharp";
import type { LoadFile } from "../../../src/documents/make/made.ts";

export const CONTROL_CHARACTERS = "\u0000\u0008\u001b\ud800\uffff";

export function folder(files: Record<string, Buffer | string> = {}): LoadFile {
  return (path) => {
    const content = files[path];
    if (content === undefined) throw new Error(`There is no file ${path}`);
    return Buffer.from(content);
  };
}

export function solid(width: number, height: number, background = "red"): ReturnType<typeof sharp> {
  return sharp({ create: { width, height, channels: 3, background } });
}

export async function pixelAt(png: Buffer, left: number, top: number): Promise<number[]> {
  return [...(await sharp(png).extract({ left, top, width: 1, height: 1 }).raw().toBuffer())];
}

/** The XML parts of an Office file, and of workbooks inside it. Throws if one is not well formed. */
export async function partsOf(bytes: Uint8Array): Promise<Record<string, string>> {
  const parts: Record<string, string> = {};
  for (const [name, content] of Object.entries(unzipSync(bytes))) {
    if (name.endsWith(".xlsx")) await partsOf(content);
    if (!/\.(xml|rels)$/.test(name)) continue;
    const xml = strFromU8(content);
    // The SVG loader is the one strict XML parser among our dependencies.
    const body = xml.replace(/<\?xml.*?\?>/, "");
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"><metadata>${body}</metadata></svg>`;
    await sharp(Buffer.from(svg))
      .metadata()
      .catch((error: Error) => Promise.reject(new Error(`${name}: ${error.message}`)));
    parts[name] = xml;
  }
  return parts;
}

export function captures(text: string | undefined, pattern: RegExp): string[] {
  return [...(text ?? "").matchAll(pattern)].map((match) => match[1] ?? match[0]);
}
