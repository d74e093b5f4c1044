import { legible, schemeOf } from "../../brand.ts";
import type { Deck } from "../deck.ts";

/** Colours are RRGGBB. */
export interface Theme {
  background: string;
  card: string;
  cover: string;
  title: string;
  text: string;
  /** Six chart colours. The first is the accent, and the second marks the cover. */
  series: string[];
}

const THEMES: Record<NonNullable<Deck["theme"]>, Theme> = {
  blue: {
    background: "FFFFFF",
    card: "F1F5FA",
    cover: "14294B",
    title: "14294B",
    text: "262B33",
    series: ["2360C2", "E9A23B", "3AA6A0", "8A97AB", "C9584F", "7B68B5"],
  },
  green: {
    background: "FFFFFF",
    card: "EFF6F2",
    cover: "143D33",
    title: "143D33",
    text: "252C29",
    series: ["1C7A5E", "D9AE4E", "4A86B8", "8FA39A", "C56A4E", "86B85C"],
  },
  warm: {
    background: "FDFAF5",
    card: "F5EDE1",
    cover: "7A2A20",
    title: "43231C",
    text: "332B27",
    series: ["AE3F2B", "E0AC58", "4F7C82", "A3948A", "7D8F4E", "7C5A7E"],
  },
  dark: {
    background: "151A23",
    card: "212936",
    cover: "0C1017",
    title: "FFFFFF",
    text: "E1E6EE",
    series: ["66B2FF", "F2BC5C", "5CCDB4", "8E9BB0", "F08A7E", "B19CF0"],
  },
};

/** A brand's colours replace the theme's, which then only chooses the paper. */
export function themeOf(name: Deck["theme"], colours: string[]): Theme {
  const theme = THEMES[name ?? "blue"];
  if (colours.length === 0) return theme;
  const { series, deep, tint } = schemeOf(colours);
  if (name === "dark") return { ...theme, series: series.map((colour) => legible(colour, theme.background)) };
  return { ...theme, series, card: tint, cover: deep, title: deep };
}
