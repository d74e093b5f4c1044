import type { Deck } from "./deck.ts";
import type { Ink } from "./page.ts";

export interface Theme extends Record<Ink, string> {
  background: string;
  card: string;
  rule: string;
  cover: string;
  /** Five more chart colours after the accent. The first also marks the cover. */
  series: [string, string, string, string, string];
}

export const THEMES: Record<NonNullable<Deck["theme"]>, Theme> = {
  blue: {
    background: "FFFFFF",
    card: "F1F5FA",
    rule: "D5DCE6",
    cover: "14294B",
    onCover: "FFFFFF",
    title: "14294B",
    text: "262B33",
    muted: "626B78",
    accent: "2360C2",
    series: ["E9A23B", "3AA6A0", "8A97AB", "C9584F", "7B68B5"],
  },
  green: {
    background: "FFFFFF",
    card: "EFF6F2",
    rule: "D2DFD8",
    cover: "143D33",
    onCover: "FFFFFF",
    title: "143D33",
    text: "252C29",
    muted: "5F6D67",
    accent: "1C7A5E",
    series: ["D9AE4E", "4A86B8", "8FA39A", "C56A4E", "86B85C"],
  },
  warm: {
    background: "FDFAF5",
    card: "F5EDE1",
    rule: "E2D6C5",
    cover: "7A2A20",
    onCover: "FFF8EE",
    title: "43231C",
    text: "332B27",
    muted: "73665E",
    accent: "AE3F2B",
    series: ["E0AC58", "4F7C82", "A3948A", "7D8F4E", "7C5A7E"],
  },
  dark: {
    background: "151A23",
    card: "212936",
    rule: "364153",
    cover: "0C1017",
    onCover: "FFFFFF",
    title: "FFFFFF",
    text: "E1E6EE",
    muted: "9CA8BA",
    accent: "66B2FF",
    series: ["F2BC5C", "5CCDB4", "8E9BB0", "F08A7E", "B19CF0"],
  },
};
