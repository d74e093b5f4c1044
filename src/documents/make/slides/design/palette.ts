import { type XmlElement, xml } from "../../../office/xml.ts";
import { contrast, legible, mix, textOn } from "../../brand.ts";

/** `main` and `second` are fills, and `accent` is the main colour as text. */
export type Ink = "text" | "muted" | "accent" | "main" | "onMain" | "second" | "card" | "wash" | "rule" | "white";

/** DrawingML colours. They name the theme's wherever they can, so that a deck follows a change of theme. */
export type Palette = Record<Ink, XmlElement>;

/** A theme's colours as RRGGBB, by every name that a slide may use. */
export type Colours = Record<string, string | undefined>;

export const schemeColour = (name: string): XmlElement => xml`<a:schemeClr val="${name}"/>`;
export const exactColour = (rgb: string): XmlElement => xml`<a:srgbClr val="${rgb}"/>`;

export function faded(colour: XmlElement, percent: number): XmlElement {
  return colour.clone().append(xml`<a:alpha val="${percent * 1000}"/>`);
}

export function coloursOf(theme: XmlElement, map: XmlElement | undefined): Colours {
  const slots = theme.child("themeElements", "clrScheme")?.children ?? [];
  const own = Object.fromEntries(slots.map((slot) => [slot.name, rgbOf(slot.children[0], {})]));
  return { ...own, ...Object.fromEntries(Object.entries(map?.attributes ?? {}).map(([as, slot]) => [as, own[slot]])) };
}

/** Near enough to judge contrast by. */
export function rgbOf(colour: XmlElement | undefined, colours: Colours): string | undefined {
  const value = colour?.get("lastClr") ?? colour?.get("val") ?? "";
  const base = /^[\da-f]{6}$/i.test(value) ? value : { ...colours, white: "FFFFFF", black: "000000" }[value];
  const [kept, added] = ["lumMod", "lumOff"].map((name) => Number(colour?.child(name)?.get("val")) / 100_000);
  if (!base) return undefined;
  return added ? mix(base, "FFFFFF", added) : mix(base, "000000", kept && kept < 1 ? 1 - kept : 0);
}

/** `background` is unknown where it is a picture. The layout's own text colour, `written`, then says how dark it is. */
export function paletteOf(colours: Colours, background: string | undefined, written: XmlElement | undefined): Palette {
  const rgb = (colour: XmlElement): string => rgbOf(colour, colours) ?? "000000";
  const choices = [written ?? [], schemeColour("tx1"), schemeColour("bg1")].flat();
  const text = choices.find((each) => !background || contrast(rgb(each), background) >= 4.5) ?? schemeColour("tx1");
  const paper = background ?? textOn(rgb(text));
  const isDark = textOn(paper) === "FFFFFF";
  const accent = (ratio: number): XmlElement => {
    const shown = legible(rgb(schemeColour("accent1")), paper, ratio);
    return shown === rgb(schemeColour("accent1")) ? schemeColour("accent1") : exactColour(shown);
  };
  const main = accent(1.5);
  return {
    text,
    muted: exactColour(legible(mix(rgb(text), paper, 0.35), paper)),
    accent: accent(3.5),
    main,
    onMain: exactColour(textOn(rgb(main))),
    second: schemeColour("accent2"),
    card: faded(main, isDark ? 16 : 8),
    wash: faded(main, isDark ? 32 : 18),
    rule: faded(exactColour(rgb(text)), 20),
    white: exactColour("FFFFFF"),
  };
}
