/** A chat's brand. Makers get its files as bytes; the database and the pool's orders name them by hash. */
export interface Brand<File = Buffer> {
  /** RRGGBB, the main colour first. Empty when the chat has set none. */
  colours: string[];
  fonts: Partial<Fonts>;
  /** Any picture that `pictureFrom` reads. */
  logo?: File;
  /** A template for decks. */
  pptx?: File;
  /** A template for Word files. */
  docx?: File;
}

export interface Fonts {
  latin: string;
  chinese: string;
}

export const BRAND_FILES = ["logo", "pptx", "docx"] as const;

export const NO_BRAND: Brand<never> = { colours: [], fonts: {} };

/** Office files only name their fonts. These two come with Office on Windows and on a Mac. */
const OFFICE_FONTS: Fonts = { latin: "Arial", chinese: "Microsoft YaHei" };

export function fontsOf({ fonts }: Pick<Brand, "fonts">): Fonts {
  return { ...OFFICE_FONTS, ...fonts };
}

/** For CSS and SVG, where a font that the machine lacks gives way to the next. */
export function fontFamily({ fonts }: Pick<Brand, "fonts">): string {
  return [...[fonts.latin, fonts.chinese].flatMap((name) => (name ? `'${name}'` : [])), "sans-serif"].join(",");
}

/** Colours for a white page, as RRGGBB. */
export interface Scheme {
  /** The main colour exactly, for bars, bands and fills. It may be too pale for text. */
  main: string;
  /** Text on `main`. */
  onMain: string;
  /** The main colour, darkened until it reads as text on white, and white text reads on it. */
  accent: string;
  /** A deep shade, for titles and covers. */
  deep: string;
  /** A pale wash, for cards and table headers. */
  tint: string;
  rule: string;
  /** Six or more chart colours that can be told apart, the brand's own first. */
  series: [string, ...string[]];
}

const WHITE = "FFFFFF";
const INK = "1F2329";
const HOUSE_COLOUR = "2360C2";
const SPARE_SERIES = ["E9A23B", "3AA6A0", "8A97AB", "C9584F", "7B68B5", HOUSE_COLOUR, "86B85C", "44506A"];
const SERIES_COUNT = 6;
/** WCAG's contrast for body text. */
const READABLE = 4.5;

/** A whole scheme from a few colours. With none, it is our own blue. */
export function schemeOf(colours: readonly string[]): Scheme {
  // A brand's white or cream is its paper, and would not show on the page.
  const visible = colours.filter((colour) => contrast(colour, WHITE) >= 1.2);
  const [main = colours[0] ? legible(colours[0], WHITE, 3) : HOUSE_COLOUR, ...others] = visible;
  const series: Scheme["series"] = [main, ...others];
  for (const spare of SPARE_SERIES)
    if (series.length < SERIES_COUNT && series.every((taken) => distance(taken, spare) > 75)) series.push(spare);
  const accent = legible(main);
  return {
    main,
    onMain: textOn(main),
    accent,
    deep: legible(main, WHITE, 11),
    tint: mix(main, WHITE, 0.92),
    rule: mix(mix(accent, "808080", 0.5), WHITE, 0.75),
    series,
  };
}

/** The colour, moved towards black on a light background or white on a dark one until it has that contrast. */
export function legible(colour: string, background: string = WHITE, ratio: number = READABLE): string {
  const end = textOn(background) === WHITE ? WHITE : "000000";
  let share = 0;
  while (share < 1 && contrast(mix(colour, end, share), background) < ratio) share += 1 / 64;
  return mix(colour, end, share);
}

/** White where it reads as a heading does, else near-black. */
export function textOn(background: string): string {
  return contrast(WHITE, background) >= 3.5 ? WHITE : INK;
}

/** WCAG's contrast ratio, from 1 to 21. */
export function contrast(one: string, other: string): number {
  const [a, b] = [luminance(one) + 0.05, luminance(other) + 0.05];
  return Math.max(a, b) / Math.min(a, b);
}

/** `share` is how much of `other` there is, from 0 to 1. */
export function mix(colour: string, other: string, share: number): string {
  const to = channelsOf(other);
  const mixed = channelsOf(colour).map((from, at) => Math.round(from + ((to[at] ?? 0) - from) * share));
  return Buffer.from(mixed).toString("hex").toUpperCase();
}

function channelsOf(colour: string): number[] {
  return [...Buffer.from(colour, "hex")];
}

function luminance(colour: string): number {
  const [red = 0, green = 0, blue = 0] = channelsOf(colour).map((channel) =>
    channel <= 10 ? channel / 255 / 12.92 : ((channel / 255 + 0.055) / 1.055) ** 2.4,
  );
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function distance(one: string, other: string): number {
  const to = channelsOf(other);
  return Math.hypot(...channelsOf(one).map((from, at) => from - (to[at] ?? 0)));
}
