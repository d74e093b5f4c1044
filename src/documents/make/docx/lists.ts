import { properties, w } from "./markup.ts";
import type { Template } from "./template.ts";

const NUMBER_FORMATS = ["decimal", "lowerLetter", "lowerRoman"];

export interface ListShape {
  level: number;
  /** A bullet. Without one, the list is numbered from `start`. */
  marker?: string;
  start: number;
  /** In twips. */
  left: number;
  hanging: number;
}

/** A document's list definitions, added to those of its template. */
export class Lists {
  readonly #template: Template;
  readonly #bullets = new Map<string, number>();
  readonly #schemes: string[] = [];
  readonly #lists: string[] = [];
  #lastId: number | undefined;

  constructor(template: Template) {
    this.#template = template;
  }

  /** Each numbered list gets an id of its own, which makes Word restart the count. Bullets that look alike share one. */
  idOf(shape: ListShape): number {
    const { level, marker, start, left, hanging } = shape;
    const key = JSON.stringify(shape);
    const known = this.#bullets.get(key);
    if (known) return known;
    this.#lastId ??= this.#template
      .part("numbering")
      .root.children.reduce(
        (most, each) => Math.max(most, Number(each.get("w:numId") ?? each.get("w:abstractNumId") ?? 0)),
        0,
      );
    const id = ++this.#lastId;
    if (marker) this.#bullets.set(key, id);
    const levels = Array.from({ length: level + 1 }, (_, depth) => {
      // Letters would hide a number that the author chose.
      const format = marker ? "bullet" : NUMBER_FORMATS[start === 1 ? depth % NUMBER_FORMATS.length : 0];
      const inner = [
        w("start", { val: depth === level ? start : 1 }),
        w("numFmt", { val: format }),
        w("lvlText", { val: marker ?? `%${depth + 1}.` }),
        w("lvlJc", { val: "left" }),
        properties("pPr", { ind: { left, hanging } }),
      ];
      return w("lvl", { ilvl: depth }, inner.join(""));
    });
    this.#schemes.push(w("abstractNum", { abstractNumId: id }, levels.join("")));
    const restart = marker ? "" : w("lvlOverride", { ilvl: level }, w("startOverride", { val: start }));
    this.#lists.push(w("num", { numId: id }, w("abstractNumId", { val: id }) + restart));
    return id;
  }

  /** Word wants every scheme ahead of every list. */
  save(): void {
    if (this.#lists.length === 0) return;
    const { root } = this.#template.part("numbering");
    const [first] = root.childrenNamed("num", "numIdMacAtCleanup");
    root.nodes.splice(
      first ? root.nodes.indexOf(first) : root.nodes.length,
      0,
      ...[this.#schemes, this.#lists].map((all) => all.join("")),
    );
  }
}
