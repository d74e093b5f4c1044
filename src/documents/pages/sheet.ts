import sharp from "sharp";

/** Shows where a white page ends. */
const GAP = 8;
const BACKGROUND = "#d0d3d6";

/** Each page has a cell of the first one's shape, and is shown whole within it. */
export async function sheetOf(paths: string[], columns: number, width: number): Promise<Buffer> {
  const first = await sharp(paths[0]).metadata();
  const across = Math.floor((width - GAP) / columns);
  const down = Math.ceil((across - GAP) * Math.min(first.height / first.width, 3)) + GAP;
  const cell = { width: across - GAP, height: down - GAP, channels: 3 } as const;
  const cells = paths.map(async (path, at) => ({
    input: await sharp(path)
      .resize(cell.width, cell.height, { fit: "contain", background: BACKGROUND })
      .raw()
      .toBuffer(),
    raw: cell,
    left: GAP + (at % columns) * across,
    top: GAP + Math.floor(at / columns) * down,
  }));
  const height = GAP + Math.ceil(paths.length / columns) * down;
  return sharp({ create: { width, height, channels: 3, background: BACKGROUND } })
    .composite(await Promise.all(cells))
    .jpeg({ quality: 85, chromaSubsampling: "4:4:4" })
    .toBuffer();
}
