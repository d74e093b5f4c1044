import { parseElement, type XmlElement } from "../../office/xml.ts";
import type { Scheme } from "../brand.ts";
import { borders, lines, NO_INDENT, type Properties, properties, shading, w } from "./markup.ts";

const MUTED = { val: "5F6670" };
const CODE_FONT = { ascii: "Consolas", hAnsi: "Consolas", cs: "Consolas" };
const CODE_FILL = "F4F5F7";
/** Points, and the twips before and after. */
const HEADINGS = [
  [20, 360, 220],
  [15, 340, 120],
  [12, 240, 100],
  [11, 200, 80],
  [10.5, 160, 60],
  [10.5, 160, 60],
] as const;
/** What Word's releases give headings and captions. In a style that a template never uses, nobody chose them. */
const STOCK_BLUES = /^(?:4F81BD|365F91|243F60|17365D|2E74B5|1F4D78|2F5496|1F3763|44546A|0F4761|0E2841)$/i;

/** With no `paragraph`, it is a character style. */
type Definition = { paragraph?: Properties; run?: Properties };

/** A document's styles, found by name: Chinese Word and WPS keep the English names, under ids such as "1" and "a3". */
export class Styles {
  readonly #root: XmlElement;
  readonly #byId = new Map<string | undefined, XmlElement>();
  readonly #ids = new Map<string, string>();
  readonly normal: string | undefined;

  constructor(root: XmlElement) {
    this.#root = root;
    for (const style of root.childrenNamed("style")) {
      const id = style.get("w:styleId") ?? "";
      this.#byId.set(id, style);
      this.#ids.set(this.nameOf(id), id);
      if (style.get("w:type") === "paragraph" && /^(?:1|true|on)$/.test(style.get("w:default") ?? "")) this.normal = id;
    }
  }

  /** In lower case. */
  nameOf(id: string | undefined): string {
    return this.#byId.get(id)?.child("name")?.get("w:val")?.toLowerCase() ?? "";
  }

  idOf(name: string): string | undefined {
    return this.#ids.get(name.toLowerCase());
  }

  /** A property that a style sets or inherits, such as `"rPr", "color"`. */
  property(id: string | undefined, ...path: string[]): XmlElement | undefined {
    const seen = new Set<XmlElement>();
    let style = this.#byId.get(id ?? this.normal);
    while (style && !seen.has(style)) {
      const found = style.child(...path);
      if (found) return found;
      seen.add(style);
      style = this.#byId.get(style.child("basedOn")?.get("w:val"));
    }
    return this.#root.child("docDefaults", `${path[0]}Default`, ...path);
  }

  /** Adds those of our styles that the document lacks. `used` are the ids that a template's own text has. */
  complete(scheme: Scheme, used: Set<string | undefined>, bodyPoints: number): void {
    for (const [name, { paragraph, run = {} }] of Object.entries(definitions(scheme, bodyPoints))) {
      const theirs = this.idOf(name);
      if (theirs !== undefined) {
        const colour = used.has(theirs) ? undefined : this.#byId.get(theirs)?.child("rPr", "color");
        if (colour && STOCK_BLUES.test(colour.get("w:val") ?? ""))
          for (const key of Object.keys(colour.attributes))
            colour.set(key, key.endsWith(":val") ? scheme.accent : undefined);
        continue;
      }
      let id = name.replace(/(?:^| )(.)/g, (_, letter: string) => letter.toUpperCase());
      while (this.#byId.has(id)) id += "0";
      this.#ids.set(name.toLowerCase(), id);
      const inner = [
        w("name", { val: name }),
        paragraph && this.normal ? w("basedOn", { val: this.normal }) : "",
        w("qFormat"),
        paragraph ? properties("pPr", { ind: NO_INDENT, ...paragraph }) : "",
        properties("rPr", run),
      ];
      const style = parseElement(
        w("style", { type: paragraph ? "paragraph" : "character", styleId: id }, inner.join("")),
      );
      this.#root.append(style);
      this.#byId.set(id, style);
    }
  }
}

function definitions({ accent, deep, main, rule }: Scheme, bodyPoints: number): Record<string, Definition> {
  const size = (points: number): Properties => ({ sz: { val: Math.round(points * 2) } });
  const kept = { keepNext: {}, keepLines: {} };
  const headings = HEADINGS.map(([points, before, after], at): [string, Definition] => [
    `heading ${at + 1}`,
    {
      paragraph: { ...kept, spacing: { before, after, ...lines(264) }, outlineLvl: { val: at } },
      run: { b: {}, color: at < 3 && { val: at === 0 ? deep : accent }, ...size(Math.max(points, bodyPoints)) },
    },
  ]);
  const entries = [0, 1, 2, 3, 4, 5].map((at): [string, Definition] => [`toc ${at + 1}`, { paragraph: {} }]);
  return {
    ...Object.fromEntries([...headings, ...entries]),
    Title: {
      paragraph: { ...kept, spacing: { before: 240, after: 360, ...lines(264) }, jc: { val: "center" } },
      run: { b: {}, color: { val: deep }, ...size(22) },
    },
    "TOC Heading": { paragraph: { ...kept, spacing: { before: 340, after: 120 } }, run: { b: {}, ...size(15) } },
    "List Item": { paragraph: { spacing: { after: 70 } } },
    Quote: { paragraph: { pBdr: borders(["left"], main, 18, 10) }, run: { color: MUTED } },
    Code: {
      paragraph: {
        pBdr: borders(["top", "left", "bottom", "right"], CODE_FILL, 4, 6),
        shd: shading(CODE_FILL),
        spacing: { before: 160, after: 220, ...lines(252) },
        jc: { val: "left" },
      },
      run: { rFonts: CODE_FONT, noProof: {}, ...size(9) },
    },
    "Table Text": {
      paragraph: { snapToGrid: { val: 0 }, spacing: { before: 0, after: 0, ...lines(252) } },
      run: size(tablePoints(bodyPoints)),
    },
    Figure: { paragraph: { spacing: { before: 120, after: 100, ...lines(240) }, jc: { val: "center" } } },
    caption: { paragraph: { spacing: { after: 200 } }, run: { color: MUTED, ...size(9) } },
    header: { paragraph: { pBdr: borders(["bottom"], rule, 6, 6), spacing: { after: 0, ...lines(240) } } },
    footer: { paragraph: { jc: { val: "center" } }, run: { color: MUTED, ...size(8.5) } },
    "footnote text": { paragraph: { spacing: { after: 30, ...lines(240) } }, run: { color: MUTED, ...size(8.5) } },
    "footnote reference": { run: { vertAlign: { val: "superscript" } } },
    Hyperlink: { run: { color: { val: "1D5FBF" }, u: { val: "single" } } },
    "Inline Code": { run: { rFonts: CODE_FONT, ...size(bodyPoints - 1), shd: shading(CODE_FILL) } },
  };
}

export function tablePoints(bodyPoints: number): number {
  return Math.min(bodyPoints - 1, 12);
}
