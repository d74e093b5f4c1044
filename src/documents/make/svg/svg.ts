import sharp from "sharp";
import { hasChineseFont, hasLatinFont } from "../fonts.ts";
import type { LoadFile, Made } from "../made.ts";
import { dataUrl, normaliseRaster } from "../raster.ts";
import { isSvg, readReference } from "../references.ts";
import { causeOf, hasChinese, quoteStart } from "../text.ts";
import { confine } from "./confine.ts";
import { findOverflow } from "./overflow.ts";
import { readSvg, type SvgTag, textsOf, withAttributes, writeSvg } from "./source.ts";

type Size = { width: number; height: number };

const MAX_SOURCE = 5_000_000;
const MAX_INLINED = 40_000_000;
const MAX_PICTURES = 100;
const MAX_SIDE = 8192;
const MAX_PIXELS = 16_000_000;
const PIXELS_PER_UNIT: Record<string, number> = { "": 1, px: 1, pt: 4 / 3, in: 96, cm: 96 / 2.54, mm: 96 / 25.4 };

/** Renders a PNG. It is opaque, because dark text on a transparent picture vanishes in Feishu's dark mode. */
export async function renderSvg(svg: string, load: LoadFile, options: { width?: number } = {}): Promise<Made & Size> {
  if (options.width !== undefined && !(options.width >= 1 && Number.isFinite(options.width))) {
    throw new Error("The width must be a positive number of pixels.");
  }
  return draw(svg, load, { ...options, nested: false });
}

async function draw(svg: string, load: LoadFile, options: { width?: number; nested: boolean }): Promise<Made & Size> {
  if (svg.length > MAX_SOURCE) throw new Error("The SVG is over 5 MB. Refer to pictures by file name, or simplify it.");
  const { root, rest } = readSvg(svg);
  const words = [...textsOf(rest).values()].join("");
  await requireFonts(words);
  const warnings = emojiWarnings(words);
  warnings.push(...(await confine([root, ...rest], pictureInliner(load, options.nested, warnings))));

  const canvas = canvasOf(root);
  // Twice the drawn size keeps text sharp on a phone.
  const wanted = options.width ?? Math.max(canvas.width, Math.min(canvas.width * 2, 2400));
  const size = boundedSize(canvas, wanted);
  if (size.width < Math.floor(wanted)) {
    warnings.push(`The picture was scaled down to ${size.width}×${size.height}, the largest allowed for its shape.`);
  }
  const style = root.attributes.get("style") ?? "";
  const sized = withAttributes(root, {
    width: `${size.width}`,
    height: `${size.height}`,
    viewBox: canvas.viewBox,
    style: style.replace(/(?<![\w-])(?:width|height|overflow)\s*:[^;]*;?/g, ""),
    "font-family": root.attributes.get("font-family") ?? "sans-serif",
    // Without a language, Noto CJK draws the Japanese forms of 直, 骨 and 门.
    "xml:lang": root.attributes.get("xml:lang") ?? (hasChinese(words) ? "zh-CN" : "en"),
  });

  try {
    // `unlimited` lifts libxml2's 10 MB cap on an attribute, which an inlined picture can pass.
    const source = Buffer.from(writeSvg([sized, ...rest]));
    const image = sharp(source, { unlimited: true, limitInputPixels: MAX_PIXELS }).timeout({ seconds: 30 });
    if (!options.nested) paintBackground(image, style);
    const { data, info } = await image.png().toBuffer({ resolveWithObject: true });
    warnings.push(...(await findOverflow(sized, rest, size.width / size.height)));
    return { bytes: data, width: info.width, height: info.height, warnings };
  } catch (error) {
    throw new Error(`The SVG could not be drawn: ${causeOf(error).replace(/^.*(?=XML parse error)/s, "")}.`);
  }
}

async function requireFonts(words: string): Promise<void> {
  const fix =
    "An admin must install one (on Debian or Ubuntu: apt-get install fonts-noto-cjk) and restart Larkcrew. " +
    "Changing font-family will not help.";
  if (hasChinese(words) && !(await hasChineseFont())) {
    throw new Error(`This host has no Chinese font, so the text would be drawn as boxes. ${fix}`);
  }
  if (words.trim() && !(await hasLatinFont())) throw new Error(`This host has no font to draw text with. ${fix}`);
}

// An emoji font does not help: librsvg draws its colour glyphs as blots of the fill colour.
function emojiWarnings(words: string): string[] {
  const emoji = new Set(words.match(/\p{Emoji_Presentation}|\p{Extended_Pictographic}\ufe0f/gu));
  if (emoji.size === 0) return [];
  const shown = [...emoji].slice(0, 10).join(" ");
  return [`Emoji (${shown}) come out as boxes or blots. Remove them, or draw the icons with shapes.`];
}

function pictureInliner(load: LoadFile, nested: boolean, warnings: string[]): (reference: string) => Promise<string> {
  let count = 0;
  let inlined = 0;
  const read = async (reference: string): Promise<string> => {
    const bytes = readReference(reference, load);
    if (!isSvg(bytes)) return dataUrl(await normaliseRaster(bytes, 2400));
    if (nested) throw new Error("an SVG inside an SVG cannot hold a third");
    const drawn = await draw(bytes.toString(), load, { nested: true });
    warnings.push(...drawn.warnings.map((warning) => `In ${quoteStart(reference)}: ${warning}`));
    return dataUrl({ bytes: drawn.bytes, mediaType: "image/png" });
  };
  return async (reference) => {
    const url = await read(reference).catch((error: unknown) => {
      throw new Error(`The picture ${quoteStart(reference)} cannot be used: ${causeOf(error)}.`);
    });
    count += 1;
    inlined += url.length;
    if (count > MAX_PICTURES || inlined > MAX_INLINED) {
      throw new Error(`The SVG holds over ${MAX_PICTURES} pictures or 30 MB of them. Use fewer or smaller ones.`);
    }
    return url;
  };
}

function canvasOf({ attributes }: SvgTag): Size & { viewBox: string } {
  const width = pixels(attributes.get("width"));
  const height = pixels(attributes.get("height"));
  const box = (attributes.get("viewBox") ?? attributes.get("viewbox") ?? "")
    .trim()
    .split(/[\s,]+/)
    .map(Number);
  const [, , boxWidth = 0, boxHeight = 0] = box;
  const hasBox = box.length === 4 && box.every(Number.isFinite) && boxWidth > 0 && boxHeight > 0;
  if (width && height) return { width, height, viewBox: hasBox ? box.join(" ") : `0 0 ${width} ${height}` };
  if (!hasBox) throw new Error('The SVG has no size. Give <svg> a viewBox, such as viewBox="0 0 1200 800".');
  const scale = width ? width / boxWidth : height ? height / boxHeight : 1;
  return { width: boxWidth * scale, height: boxHeight * scale, viewBox: box.join(" ") };
}

function pixels(length: string = ""): number | undefined {
  const [, amount, unit = ""] = /^\s*([\d.]+)\s*([a-z]*)\s*$/.exec(length) ?? [];
  const value = Number(amount) * (PIXELS_PER_UNIT[unit] ?? Number.NaN);
  return value > 0 && Number.isFinite(value) ? value : undefined;
}

function boundedSize(canvas: Size, wanted: number): Size {
  const aspect = canvas.width / canvas.height;
  const width = Math.min(wanted, MAX_SIDE, MAX_SIDE * aspect, Math.sqrt(MAX_PIXELS * aspect));
  const whole = (value: number): number => Math.max(1, Math.floor(value + 1e-6));
  return { width: whole(width), height: whole(width / aspect) };
}

/** Browsers paint a CSS background on the root element and models rely on it; librsvg does not. */
function paintBackground(image: ReturnType<typeof sharp>, style: string): void {
  const background = /background(?:-color)?\s*:\s*([^;]+)/.exec(style)?.[1]?.trim();
  try {
    image.flatten({ background: background && background !== "transparent" ? background : "white" });
  } catch {
    image.flatten({ background: "white" }); // not a plain colour
  }
}
