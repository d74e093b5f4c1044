import { format as formatted, isDateFormat } from "numfmt";
import { elementLike } from "../../office/package.ts";
import type { XmlElement } from "../../office/xml.ts";
import { patternsByStyle } from "../../read/xlsx/values.ts";
import { isTrue, parseXml } from "../../read/xml.ts";

const TEXT_FORMAT = 49;
const FIRST_OWN_FORMAT = 164;

export interface Restyling {
  format?: string;
  /** Keeps text that looks like a formula as text, even when someone edits the cell. */
  isQuoted?: boolean;
  wraps?: boolean;
}

/** A workbook's cell styles, by number. Styles are added, and never changed. */
export class Styles {
  readonly #root: XmlElement;
  readonly #patterns: (string | undefined)[];
  readonly #styles: XmlElement[];

  constructor(root: XmlElement) {
    this.#root = root;
    this.#patterns = patternsByStyle(parseXml(String(root)));
    this.#styles = root.child("cellXfs")?.children ?? [];
  }

  /** Nothing for General and for text. */
  pattern(style: number): string | undefined {
    return this.#patterns[style] || undefined;
  }

  isDate(style: number): boolean {
    return isDateFormat(this.pattern(style) ?? "General");
  }

  isText(style: number): boolean {
    const id = this.#styles[style]?.get("numFmtId");
    const own = this.#root.child("numFmts")?.children.find((each) => each.get("numFmtId") === id);
    return own ? own.get("formatCode") === "@" : Number(id) === TEXT_FORMAT;
  }

  isLocked(style: number): boolean {
    return isTrue(this.#styles[style]?.child("protection")?.get("locked") ?? "1");
  }

  shown(style: number, number: number): string {
    return formatted(this.pattern(style) ?? "General", number, { nbsp: false, throws: false }).trim();
  }

  /** The number of a style that is like this one but for the change. */
  restyled(style: number, { format, isQuoted, wraps }: Restyling): number {
    const like = this.#styles[style];
    if (!like) return style;
    const wanted = like.clone();
    if (format) wanted.set("numFmtId", this.#formatId(format)).set("applyNumberFormat", 1);
    if (isQuoted) wanted.set("quotePrefix", 1);
    if (wraps && !isTrue(wanted.child("alignment")?.get("wrapText"))) {
      if (!wanted.child("alignment")) wanted.prepend(elementLike(like, "alignment"));
      wanted.set("applyAlignment", 1).child("alignment")?.set("wrapText", 1);
    }
    const written = String(wanted);
    const known = written === String(like) ? style : this.#styles.findIndex((each) => String(each) === written);
    if (known >= 0) return known;
    like.parent?.append(wanted).set("count", this.#styles.push(wanted));
    this.#patterns.push(format ? format.replace(/^General$/, "") : this.#patterns[style]);
    return this.#styles.length - 1;
  }

  /** A style like this one in a bold font, for a new sheet's header. */
  bold(style: number): number {
    const like = this.#styles[style];
    const fonts = this.#root.child("fonts");
    const font = fonts?.children[Number(like?.get("fontId") ?? 0)]?.clone();
    if (!like || !fonts || !font || font.child("b")) return style;
    fonts.append(font.prepend(elementLike(font, "b"))).set("count", fonts.children.length);
    const wanted = like.clone().set("fontId", fonts.children.length - 1);
    like.parent?.append(wanted.set("applyFont", 1)).set("count", this.#styles.push(wanted));
    return this.#patterns.push(this.#patterns[style]) - 1;
  }

  #formatId(code: string): number {
    if (code === "General") return 0;
    if (!this.#root.child("numFmts")) this.#root.prepend(elementLike(this.#root, "numFmts"));
    const list = this.#root.child("numFmts") as XmlElement;
    const ids = list.children.map((each) => Number(each.get("numFmtId")));
    const known = ids[list.children.findIndex((each) => each.get("formatCode") === code)];
    if (known !== undefined) return known;
    const id = Math.max(FIRST_OWN_FORMAT - 1, ...ids) + 1;
    list.append(elementLike(list, "numFmt").set("numFmtId", id).set("formatCode", code)).set("count", ids.length + 1);
    return id;
  }
}
