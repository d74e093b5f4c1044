import { readSpans } from "../markdown.ts";
import type { Picture } from "../raster.ts";
import { quoteStart } from "../text.ts";
import type { Slide } from "./deck.ts";
import type { Grid } from "./table.ts";
import { type Box, emboldened, fitLabel, type LabelSizes, type Text } from "./text.ts";

export type Ink = "text" | "muted" | "accent" | "title" | "onCover";
export type Chart = NonNullable<Slide["chart"]>;

export interface TextPart {
  kind: "text";
  box: Box;
  text: Text;
  ink: Ink;
  /** Placeholders show in the outline view, and follow the layout when someone restyles the deck. */
  placeholder?: "title" | "body";
  align?: "center";
  valign?: "middle" | "bottom";
}

export type Visual = { kind: "picture"; picture: Picture; description: string } | { kind: "chart"; chart: Chart };

/** Something placed on a slide, already measured. */
export type Part = TextPart | ((Visual | { kind: "card" } | { kind: "table"; grid: Grid }) & { box: Box });

export interface Page {
  layout: NonNullable<Slide["layout"]>;
  parts: Part[];
}

export const SLIDE = { width: 960, height: 540, margin: 56 } as const;
export const CONTENT_WIDTH = SLIDE.width - 2 * SLIDE.margin;

interface LabelStyle extends LabelSizes, Omit<TextPart, "kind" | "box" | "text"> {
  bold?: boolean;
}

/** Sets one slide's labels, and remembers those that had to be cut short. */
export class Labeller {
  readonly clipped = new Set<string>();

  set(written: string | null | undefined, box: Box, { sizes, oneLineDownTo, bold, ...style }: LabelStyle): TextPart[] {
    const spans = readSpans(written ?? "");
    if (!written || spans.length === 0) return [];
    const text = fitLabel(bold ? emboldened(spans) : spans, box, { sizes, oneLineDownTo });
    if (text.clipped) this.clipped.add(written);
    return [{ kind: "text", box, text, ...style }];
  }

  warnings(): string[] {
    return [...this.clipped].map((text) => `${quoteStart(text)} was cut short, and is whole in the notes. Shorten it.`);
  }
}
