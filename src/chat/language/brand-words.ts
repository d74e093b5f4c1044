import { Refusal } from "../../base/refusal.ts";
import { oneLine } from "../../base/text/shorten.ts";
import type { Brand, Fonts } from "../../documents/make/brand.ts";

export type BrandPart = keyof Brand;

/** What follows `/brand`. */
export interface BrandWords {
  isClearing: boolean;
  /** The parts that it names by word. */
  parts: BrandPart[];
  colours: string[];
  fonts: Partial<Fonts>;
}

const MAX_COLOURS = 6;
const CLEARING = /\b(?:clear|reset|remove)\b|清除|清空|删除|去掉|重置/gi;
const FONTS = /\bfonts?\b|字体/i;
const COLOUR =
  /#?(?<![\da-z])([\da-f]{6})(?![\da-z])|#([\da-f]{3})(?![\da-z])|rgb\s*\((\d+)[,\s]+(\d+)[,\s]+(\d+)\s*\)/gi;
/** Longer phrases come first: `PPT 模板` names one template, and `模板` both. */
const PART_WORDS: [RegExp, BrandPart[]][] = [
  [/(?:pptx?|slides?|decks?|幻灯片|演示文稿)\s*(?:templates?|模[板版])?/gi, ["pptx"]],
  [/(?:word|docx?|文档)\s*(?:templates?|模[板版])?/gi, ["docx"]],
  [/templates?|模[板版]/gi, ["pptx", "docx"]],
  [/logo|标志|标识/gi, ["logo"]],
  [/colou?rs?|[主辅颜配]助?色调?|品牌色/gi, ["colours"]],
  [/fonts?|字体/gi, ["fonts"]],
];
const FILLER = /[\s,、;:。.=和与及是为]|\b(?:and|all)\b|全部/gi;
/** Word keeps 31 characters of a name. */
const FONT_NAME = /^[\p{L}\p{N}][\p{L}\p{N} ._+-]{0,30}$/u;
const CHINESE_FONT =
  /\p{Script=Han}|hei\b|song|kai(?:ti)?\b|heiti|sim(?:sun)|pingfang|source han|dengxian|misans|puhuiti|\b(?:cjk|[st]c|cn|gb)\b/iu;
/** Between names. A space parts `黑体 Arial`, but not `思源黑体 CN`. */
const BETWEEN_FONTS =
  /[,、;/]|\s(?:and|和)\s|(?<=\p{Script=Han})\s+(?!(?:CN|SC|UI|GB\w*|Light|Regular|Medium|Bold|Heavy)\b|\d)|\s+(?=\p{Script=Han})/iu;

export function readBrandWords(typed: string): BrandWords {
  const text = typed.normalize("NFKC");
  const isClearing = text.search(CLEARING) >= 0;
  const colours = new Set<string>();
  let rest = text.replace(CLEARING, " ").replace(COLOUR, (written, six, three, ...more) => {
    const channels = more.slice(0, 3).map(Number);
    if (channels.some((channel) => channel > 255)) return written;
    colours.add((six ?? three?.replace(/./g, "$&$&") ?? Buffer.from(channels).toString("hex")).toUpperCase());
    return " ";
  });
  const fontsAt = isClearing ? -1 : rest.search(FONTS);
  const fonts = fontsAt < 0 ? {} : fontsIn(rest.slice(fontsAt).replace(FONTS, ""));
  if (fontsAt >= 0) rest = rest.slice(0, fontsAt);
  const parts = PART_WORDS.flatMap(([words, named]) => {
    const isNamed = rest.search(words) >= 0;
    rest = rest.replace(words, " ");
    return isNamed ? named : [];
  });
  if (rest.replace(FILLER, "") !== "" || (isClearing && colours.size > 0))
    throw new Refusal("brand_usage", { words: oneLine(rest.trim() || typed, 40) });
  if (colours.size > MAX_COLOURS) throw new Refusal("brand_colours", { limit: MAX_COLOURS });
  return { isClearing, parts, colours: [...colours], fonts };
}

function fontsIn(text: string): Partial<Fonts> {
  const names = text
    .replace(/["'“”‘’「」:。]|^\s*[用是为]/g, " ")
    .split(BETWEEN_FONTS)
    .map((name) => name.replace(/\s+/g, " ").trim())
    .filter(Boolean);
  const fonts = Object.fromEntries(names.map((name) => [CHINESE_FONT.test(name) ? "chinese" : "latin", name]));
  if (names.length === 0 || names.length > Object.keys(fonts).length || !names.every((name) => FONT_NAME.test(name)))
    throw new Refusal("brand_fonts");
  return fonts;
}
