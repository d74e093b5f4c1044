import type { XmlElement } from "../../office/xml.ts";
import { type Attributes, type Look, numbered, type Properties } from "./markup.ts";
import type { Styles } from "./styles.ts";

// Most company templates are a finished document, formatted by hand. So its text says more than its styles do.

/** What a template's own text shows. */
export interface Samples {
  title?: Look;
  /** Whether the title is set as a heading. */
  isTitleHeading: boolean;
  /** By level, from 1. */
  headings: Map<number, Look>;
  body: Look;
  /** The attributes of `tblStyle` and `tblLook`. */
  table?: { style: Attributes; look: Attributes };
}

const LONGEST_HEADING = 40;
const BY_HAND = [
  /^(?:[一二三四五六七八九十]+、|第[一二三四五六七八九十\d]+[章条部])/,
  /^[（(][一二三四五六七八九十]+[）)]/,
];

export function samplesIn(body: XmlElement, styles: Styles): Samples {
  const all = body
    .descendants("p")
    .filter((each) => !each.ancestor("tbl", "txbxContent") && textOf(each) !== "")
    .map((each) => ({ text: textOf(each), look: lookOf(each), level: outlineLevel(each, styles), each }))
    .filter(({ look }) => !/^toc |caption/.test(styles.nameOf(styleOf(look))));
  const isCentred = (look: Look): boolean => settingOf(look, styles, "paragraph", "jc") === "center";
  const isTitled = (look: Look): boolean => /^(?:sub)?title$/.test(styles.nameOf(styleOf(look)));
  const prose = all.filter(
    ({ look, level, each }) => !level && !isCentred(look) && !isTitled(look) && !listOf(look, styles, each),
  );
  const usual = commonest(prose) ?? { paragraph: {}, run: {} };
  // A form's bold labels and a template's red hints are not how its prose looks.
  const plain: Look = { paragraph: usual.paragraph, run: { rFonts: usual.run.rFonts, sz: usual.run.sz } };

  const opening = all.slice(0, 5).filter(({ text }) => text.length <= 2 * LONGEST_HEADING);
  const title =
    opening.find(({ look }) => styles.nameOf(styleOf(look)) === "title") ??
    opening.find(({ look, level, text }) =>
      level
        ? level === 1 &&
          all.filter((other) => other.level === 1).length === 1 &&
          text === all[0]?.text &&
          all.length > 1
        : isCentred(look) && pointsOf(look, styles) > pointsOf(plain, styles) && pointsOf(look, styles) <= 28,
    );

  const headings = new Map<number, Look>();
  const hasLevels = all.some((one) => one !== title && one.level);
  for (const one of all) {
    const { text, look, each } = one;
    const standsOut = text.length <= LONGEST_HEADING && (look.run.b || !isSame(look.run.rFonts, plain.run.rFonts));
    const level = hasLevels ? one.level : standsOut ? BY_HAND.findIndex((form) => form.test(text)) + 1 : 0;
    if (one === title || !level || level > 6 || headings.has(level)) continue;
    const list = listOf(look, styles, each);
    const added = { keepNext: {}, numPr: list && numbered(list.id, list.level), outlineLvl: { val: level - 1 } };
    headings.set(level, { paragraph: { ...look.paragraph, ...added }, run: look.run });
  }

  const table = body.descendants("tblPr").find((each) => {
    const name = styles.nameOf(each.child("tblStyle")?.get("w:val"));
    return name !== "" && name !== "normal table";
  });
  return {
    title: title?.look,
    isTitleHeading: title?.level === 1,
    headings,
    body: plain,
    table: table && {
      style: attributesOf(table.child("tblStyle")) ?? {},
      look: { ...attributesOf(table.child("tblLook")), val: undefined, firstRow: 1, lastRow: 0, lastColumn: 0 },
    },
  };
}

/** The `val` of a property, from the look itself or else its style. */
export function settingOf(look: Look, styles: Styles, part: keyof Look, name: string): string | undefined {
  const own = look[part][name];
  if (typeof own === "object") return own.val?.toString();
  return styles.property(styleOf(look), part === "run" ? "rPr" : "pPr", name)?.get("w:val");
}

export function pointsOf(look: Look, styles: Styles): number {
  return Number(settingOf(look, styles, "run", "sz")) / 2 || 10;
}

export function styleOf({ paragraph: { pStyle } }: Look): string | undefined {
  return typeof pStyle === "object" ? pStyle.val?.toString() : undefined;
}

/** The list that numbers a paragraph of this look. */
export function listOf(look: Look, styles: Styles, sample?: XmlElement): { id: string; level: number } | undefined {
  const setting = (name: string): string | undefined =>
    new RegExp(`<w:${name} w:val="(\\d+)"`).exec(String(look.paragraph.numPr))?.[1] ??
    (sample?.child("pPr", "numPr", name) ?? styles.property(styleOf(look), "pPr", "numPr", name))?.get("w:val");
  const id = setting("numId") ?? "0";
  return id === "0" ? undefined : { id, level: Number(setting("ilvl") ?? 0) };
}

export function textOf(element: XmlElement): string {
  return element
    .descendants("t")
    .map(({ text }) => text)
    .join("")
    .trim();
}

/** From 1, or 0 for body text. */
function outlineLevel(sample: XmlElement, styles: Styles): number {
  const id = sample.child("pPr", "pStyle")?.get("w:val");
  const named = /^heading (\d)$/.exec(styles.nameOf(id))?.[1];
  const level = (sample.child("pPr", "outlineLvl") ?? styles.property(id, "pPr", "outlineLvl"))?.get("w:val");
  return named ? Number(named) : (Number(level ?? 9) + 1) % 10;
}

function lookOf(sample: XmlElement): Look {
  const [longest] = sample.descendants("r").sort((a, b) => textOf(b).length - textOf(a).length);
  const picked = (owner: XmlElement | undefined, names: string[]): Properties =>
    Object.fromEntries(owner?.childrenNamed(...names).map((each) => [each.name, attributesOf(each)]) ?? []);
  return {
    paragraph: picked(sample.child("pPr"), ["pStyle", "snapToGrid", "spacing", "ind", "jc"]),
    run: picked(longest?.child("rPr"), ["rFonts", "b", "color", "spacing", "sz"]),
  };
}

/** Undefined where there is only a hint, which Chinese Word puts on runs as they are typed. */
export function attributesOf(element: XmlElement | undefined): Attributes | undefined {
  const all = Object.entries(element?.attributes ?? {}).map(([key, value]) => [key.split(":").at(-1), value]);
  const kept = all.filter(([key]) => key !== "hint");
  return !element || (kept.length === 0 && all.length > 0) ? undefined : Object.fromEntries(kept);
}

function commonest(samples: { text: string; look: Look }[]): Look | undefined {
  const tallies = new Map<string, { look: Look; length: number }>();
  for (const { text, look } of samples) {
    const key = JSON.stringify(look);
    tallies.set(key, { look, length: (tallies.get(key)?.length ?? 0) + text.length });
  }
  return [...tallies.values()].sort((a, b) => b.length - a.length)[0]?.look;
}

function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}
