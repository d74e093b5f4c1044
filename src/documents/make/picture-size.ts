import type { Span } from "./markdown.ts";
import type { Picture } from "./raster.ts";
import { quoteStart } from "./text.ts";

export interface Size {
  width: number;
  height: number;
}

const SCREEN_DENSITY = 96;
const PIXELS: Record<string, number> = { px: 1, pt: 96 / 72, in: 96, cm: 96 / 2.54, mm: 96 / 25.4, 厘米: 96 / 2.54 };
const LOGO: Size = { width: 190, height: 95 };
/** Shares of the page's height. Even the tallest leaves room for a heading above and a caption below. */
const USUAL_HEIGHT = 0.42;
const TALLEST = 0.85;

export function isLogo({ picture = "", text }: Span): boolean {
  return /(?:^|[^a-z])logo\d*\.\w+$/i.test(picture.slice(-200)) || /^(?:公司|品牌)?\s*(?:logo|标志)$/i.test(text);
}

/** In pixels of a screen, as `room` is. A picture keeps its shape, and never outgrows the room. */
export function pictureSize(picture: Picture, span: Span, room: Size): Size {
  const { width, height, density = 0 } = picture;
  const within = (box: Size): number => Math.min(box.width / width, box.height / height);
  const asked = { width: lengthOf(span, "width", room), height: lengthOf(span, "height", room) };
  const largest = within({ width: room.width, height: room.height * TALLEST });
  // Our charts state a density at which their labels match the text, and would be unreadable if shrunk further.
  const unasked =
    density > SCREEN_DENSITY && width / density < 5
      ? SCREEN_DENSITY / density
      : Math.min(1, within({ width: room.width, height: room.height * USUAL_HEIGHT }));
  const wanted = span.size ? within(asked) : isLogo(span) ? Math.min(1, within(LOGO)) : unasked;
  const scale = Math.min(wanted, largest);
  return { width: width * scale, height: height * scale };
}

function lengthOf({ size, picture = "" }: Span, side: keyof Size, room: Size): number {
  const written = size?.[side];
  if (written === undefined) return Number.POSITIVE_INFINITY;
  const [, number, unit = "px"] = /^(\d*\.?\d+)\s*(\S+)?$/.exec(written.normalize("NFKC").toLowerCase()) ?? [];
  const length = Number(number) * (unit === "%" ? room[side] / 100 : Number(PIXELS[unit]));
  if (length >= 4) return length;
  throw new Error(
    `The picture ${quoteStart(picture)} cannot have the ${side} ${quoteStart(written)}. Write it as 50%, 6cm or 300px.`,
  );
}
