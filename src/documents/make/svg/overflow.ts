import sharp from "sharp";
import { quoteStart } from "../text.ts";
import { type SvgTag, type SvgToken, textsOf, withAttributes, writeSvg } from "./source.ts";

const PROBE_SIDE = 900;
const MAX_NAMED = 5;
// Eight levels a channel give 512 colours that can still be told apart after antialiasing.
const STEP = 36;
const MAX_TEXTS = 512;

/**
 * Finds text that leaves the canvas by drawing only the text, each in its own colour, with a wide margin round it.
 * That is right for any font, anchor or transform, which arithmetic on the attributes would not be.
 */
export async function findOverflow(root: SvgTag, rest: SvgToken[], aspect: number): Promise<string[]> {
  const texts = [...textsOf(rest)].slice(0, MAX_TEXTS);
  if (texts.length === 0) return [];
  const width = Math.ceil(PROBE_SIDE * Math.min(1, aspect));
  const height = Math.ceil(PROBE_SIDE / Math.max(1, aspect));
  const margin = PROBE_SIDE / 3;

  const marked = [...rest];
  const rules = texts.map(([index], id) => {
    const tag = rest[index];
    if (tag?.kind === "open") marked[index] = withAttributes(tag, { "data-probe": `${id}` });
    const colour = [id >> 6, (id >> 3) & 7, id & 7].map((level) => level * STEP).join(",");
    return `[data-probe="${id}"],[data-probe="${id}"] *{visibility:visible!important;fill:rgb(${colour})!important}`;
  });
  const place = { x: `${margin}`, y: `${margin}`, width: `${width}`, height: `${height}`, overflow: "visible" };
  const probe = `<svg xmlns="http://www.w3.org/2000/svg" width="${width + 2 * margin}" height="${height + 2 * margin}">
    <style>path,rect,circle,ellipse,line,polyline,polygon,image{visibility:hidden!important}
    *{filter:none!important;stroke:none!important}${rules.join("")}</style>
    ${writeSvg([withAttributes(root, place), ...marked])}</svg>`;
  const { data, info } = await sharp(Buffer.from(probe), { unlimited: true })
    .timeout({ seconds: 20 })
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });

  const edges = new Map<number, string>();
  for (let offset = 0; offset < data.length; offset += 4) {
    if ((data[offset + 3] ?? 0) < 128) continue;
    const x = ((offset / 4) % info.width) - margin;
    const y = Math.floor(offset / 4 / info.width) - margin;
    const edge = edgeBeyond(x, y, width, height);
    if (!edge) continue;
    const levels = [...data.subarray(offset, offset + 3)].map((value) => value / STEP);
    if (levels.some((level) => Math.abs(level - Math.round(level)) > 0.08)) continue; // two texts blended
    const id = levels.reduce((sum, level) => sum * 8 + Math.round(level), 0);
    edges.set(id, edge);
  }
  const warnings = texts.flatMap(([, text], id) =>
    edges.has(id)
      ? `The text ${quoteStart(text)} runs off the ${edges.get(id)} edge. Move it, shrink it or break it into lines.`
      : [],
  );
  const unnamed = warnings.splice(MAX_NAMED).length;
  return unnamed > 0 ? [...warnings, `${unnamed} more of the texts run off the canvas.`] : warnings;
}

function edgeBeyond(x: number, y: number, width: number, height: number): string | undefined {
  if (x > width) return "right";
  if (x < -1) return "left";
  if (y > height) return "bottom";
  return y < -1 ? "top" : undefined;
}
