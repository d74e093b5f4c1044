import sharp from "sharp";

// Fontconfig reads the host's fonts once in a process, so the answers cannot change.
let chinese: Promise<boolean> | undefined;
let latin: Promise<boolean> | undefined;

export async function hasChineseFont(): Promise<boolean> {
  chinese ??= canDraw("这"); // simplified only, so a Japanese font does not pass
  return chinese;
}

export async function hasLatinFont(): Promise<boolean> {
  latin ??= canDraw("x");
  return latin;
}

/** Asks the renderer itself, as `fc-list` may be absent or see other fonts. A missing glyph is drawn as a frame. */
async function canDraw(character: string): Promise<boolean> {
  const side = 160;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${side}" height="${side}">
    <text x="20" y="120" font-size="100" font-family="sans-serif">${character}</text></svg>`;
  const alpha = await sharp(Buffer.from(svg)).ensureAlpha().extractChannel("alpha").raw().toBuffer();
  const inkByRow = new Array<number>(side).fill(0);
  const inkedColumns = new Set<number>();
  alpha.forEach((value, index) => {
    if (value < 64) return;
    const row = Math.floor(index / side);
    inkByRow[row] = (inkByRow[row] ?? 0) + 1;
    inkedColumns.add(index % side);
  });
  const topRow = inkByRow.find((ink) => ink > 0);
  return topRow !== undefined && topRow < inkedColumns.size * 0.8;
}
