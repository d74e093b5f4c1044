import type { XmlElement } from "../../../office/xml.ts";
import type { Picture } from "../../raster.ts";
import type { Box } from "../layout/text.ts";
import type { Palette } from "./palette.ts";

/** A layout's placeholder for text. What is put in it takes the layout's font, colour and alignment. */
export interface Slot {
  /** Its `p:ph`. */
  mark: XmlElement;
  /** Inside its margins. */
  box: Box;
  size: number;
  hasBullets: boolean;
  /** Text inherits its size and colour. If not, they have to be written out. */
  isStyled: boolean;
  /** A DrawingML colour. */
  colour?: XmlElement;
}

/** One of a template's layouts, measured. */
export interface Frame {
  path: string;
  title?: Slot;
  /** The body, or a cover's subtitle. */
  text?: Slot;
  /** It was drawn as a cover, a section's opening or a last slide. */
  isOpener: boolean;
  /** What the title and the artwork leave free for content. */
  area: Box;
  /** Where a photograph goes, if this is used as a cover. */
  panel: Box;
  hasLogo: boolean;
  /** The brand's, for the cover of a template that has no picture at all. */
  logo?: Picture;
  /** The placeholders for the slide's number and the footer, which show only if a slide repeats them. */
  footers: XmlElement[];
  palette: Palette;
}

/** `text` has a placeholder for bullets, and `bare` only a title. One layout may serve as several. */
export type Frames = Record<"cover" | "section" | "closing" | "text" | "bare", Frame>;
