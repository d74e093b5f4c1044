import { readSpans } from "../../markdown.ts";
import type { Picture } from "../../raster.ts";
import { quoteStart } from "../../text.ts";
import type { Slide } from "../deck.ts";
import type { Frame, Slot } from "../design/frame.ts";
import type { Ink } from "../design/palette.ts";
import { contained } from "./boxes.ts";
import type { Grid } from "./table.ts";
import { type Box, emboldened, fitLabel, type LabelSizes, type Text } from "./text.ts";

export type Chart = NonNullable<Slide["chart"]>;
/** DrawingML's names. */
export type Outline = "rect" | "roundRect" | "ellipse" | "homePlate" | "pieWedge";

export interface TextPart {
  kind: "text";
  box: Box;
  text: Text;
  ink: Ink;
  /** Placeholders show in the outline view, and follow the layout when someone restyles the deck. */
  slot?: Slot;
  isTitle?: boolean;
  /** It holds the slide's own bullets. */
  isBody?: boolean;
  /** Which card, step or person of the slide it belongs to. */
  item?: number;
  align?: "left" | "center" | "right";
  valign?: "top" | "middle" | "bottom";
}

export type Image = { kind: "picture"; picture: Picture; description: string; outline?: Outline };
export type Visual = Image | { kind: "chart"; chart: Chart };

/** Something placed on a slide, already measured. */
export type Part =
  TextPart | ((Visual | { kind: "shape"; outline: Outline; ink: Ink } | { kind: "table"; grid: Grid }) & { box: Box });

export interface Page {
  frame: Frame;
  parts: Part[];
}

export type Item = NonNullable<Slide["columns"]>[number] & { photo?: Picture };

/** A slide with its pictures loaded. */
export interface Content extends Omit<Slide, "columns"> {
  columns: Item[];
  visuals: Visual[];
}

export function shape(box: Box, ink: Ink = "card", outline: Outline = "roundRect"): Part {
  return { kind: "shape", box, ink, outline };
}

/** A photograph is cropped to fill the box, keeping at least `kept` of it. A drawing may have words at its edges. */
export function placed(visual: Visual, box: Box, kept = 0.7): Part {
  if (visual.kind === "chart") return { ...visual, box };
  const whole = contained(visual.picture, box);
  const fills = visual.picture.mediaType === "image/jpeg" && whole.w * whole.h >= kept * box.w * box.h;
  return { ...visual, box: fills ? box : whole };
}

/** Figures or headings in a row look wrong in different sizes. */
export function sameSize(parts: TextPart[]): TextPart[] {
  const size = Math.min(...parts.map((part) => part.text.size));
  return parts.map((part) => ({ ...part, text: { ...part.text, size } }));
}

/** A file's order is the one in which people's screen readers and agents read it, so each item's words go together. */
export function inReadingOrder(parts: Part[]): Part[] {
  const itemOf = (part: Part): number => (part.kind === "text" ? (part.item ?? -1) : -1);
  return parts.toSorted((a, b) => itemOf(a) - itemOf(b));
}

export interface LabelStyle extends LabelSizes, Omit<TextPart, "kind" | "box" | "text"> {
  bold?: boolean;
}

/** Sets one slide's labels, and remembers those that had to be cut short. */
export class Labeller {
  readonly clipped = new Set<string>();
  /** What else the model should know about the slide. */
  readonly remarks: string[] = [];

  set(written: string | null | undefined, box: Box, { sizes, oneLineDownTo, bold, ...style }: LabelStyle): TextPart[] {
    const spans = readSpans(written ?? "");
    if (!written || spans.length === 0) return [];
    const text = fitLabel(bold ? emboldened(spans) : spans, box, { sizes, oneLineDownTo });
    if (text.clipped) this.clipped.add(written);
    return [{ kind: "text", box, text, ...style }];
  }

  warnings(): string[] {
    const cut = [...this.clipped].map(
      (text) => `${quoteStart(text)} was cut short, and is whole in the notes. Shorten it.`,
    );
    return [...cut, ...this.remarks];
  }
}
