import { escapeXml } from "../text.ts";

// Word's XML, written as text: a long document would be too costly as a tree.

export const WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml";

export type Attributes = Record<string, string | number | undefined>;
/** By element name: its attributes, or its inner markup. */
export type Properties = Record<string, Attributes | string | undefined | false>;

/** How one kind of paragraph looks: a style, and whatever is set on top of it. */
export interface Look {
  paragraph: Properties;
  run: Properties;
}

/** Word refuses a file whose properties are not in the schema's order. */
const ORDER = {
  pPr: "pStyle keepNext keepLines pageBreakBefore widowControl numPr pBdr shd tabs snapToGrid spacing ind jc outlineLvl rPr".split(
    " ",
  ),
  rPr: "rStyle rFonts b i strike noProof color spacing sz szCs u shd vertAlign lang".split(" "),
};

/** Chinese Word also indents by characters, and that measure wins unless it is zero. */
export const NO_INDENT = { firstLineChars: 0, firstLine: 0 };

/** `inner` is markup. */
export function w(name: string, attributes: Attributes = {}, inner = ""): string {
  let start = `<w:${name}`;
  for (const [key, value] of Object.entries(attributes))
    if (value !== undefined) start += ` ${key.includes(":") ? key : `w:${key}`}="${escapeXml(String(value))}"`;
  return inner ? `${start}>${inner}</w:${name}>` : `${start}/>`;
}

export function properties(name: keyof typeof ORDER, given: Properties): string {
  const inner = ORDER[name].map((key) => {
    const value = given[key];
    return !value ? "" : typeof value === "string" ? w(key, {}, value) : w(key, value);
  });
  return inner.some(Boolean) ? w(name, {}, inner.join("")) : "";
}

export function paragraph(given: Properties, runs = ""): string {
  return w("p", {}, properties("pPr", given) + runs);
}

export function run(given: Properties, inner: string): string {
  return w("r", {}, properties("rPr", given) + inner);
}

export function textRun(given: Properties, text: string): string {
  const pieces = text.split(/([\n\t])/).filter(Boolean);
  const piece = (each: string): string =>
    each === "\n" ? w("br") : each === "\t" ? w("tab") : w("t", { "xml:space": "preserve" }, escapeXml(each));
  return text && run(given, pieces.map(piece).join(""));
}

/** A field's start. What it shows follows, and then `FIELD_END`. */
export function fieldStart(code: string): string {
  const instruction = w("instrText", { "xml:space": "preserve" }, escapeXml(code));
  return [w("fldChar", { fldCharType: "begin" }), instruction, w("fldChar", { fldCharType: "separate" })]
    .map((inner) => run({}, inner))
    .join("");
}

export const FIELD_END = run({}, w("fldChar", { fldCharType: "end" }));

export function numbered(list: string | number, level: string | number): string {
  return w("ilvl", { val: level }) + w("numId", { val: list });
}

/** `size` is in eighths of a point. */
export function borders(sides: string[], color: string, size: number, space = 0): string {
  return sides.map((side) => w(side, { val: "single", sz: size, space, color })).join("");
}

export function shading(fill: string): Attributes {
  return { val: "clear", color: "auto", fill };
}

/** In 240ths of a line. Without the rule, LibreOffice takes the height as fixed and crops pictures to it. */
export function lines(line: number): Attributes {
  return { line, lineRule: "auto" };
}
