import { listLabels } from "./docx-numbering.ts";
import { graphicText } from "./graphics.ts";
import { comment, joinBlocks, picture, table } from "./markdown.ts";
import type { OfficePackage } from "./office-package.ts";
import { type Element, findAll, val } from "./xml.ts";

const CHARACTERS = new Map(Object.entries({ tab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" }));
/** The ticked and empty boxes of Chinese forms are glyphs of the Wingdings fonts. */
const BOXES = new Map([
  ...["Wingdings FE", "Wingdings 2 52"].map((glyph) => [glyph, "☑"] as const),
  ...["Wingdings A8", "Wingdings 6F", "Wingdings 2 A3"].map((glyph) => [glyph, "☐"] as const),
]);
const CHANGES_NOTE = "[This document has tracked changes, shown as {++inserted++} and {--deleted--}.]";

export function readDocx(office: OfficePackage, main: string): string {
  return new WordReader(office, main).read();
}

class WordReader {
  readonly #office: OfficePackage;
  readonly #main: string;
  readonly #styles: Map<string | undefined, Element>;
  readonly #comments: Map<string | undefined, Element>;
  readonly #label: ReturnType<typeof listLabels>;
  #targets: Map<string | undefined, string>;
  #tracked = false;

  constructor(office: OfficePackage, main: string) {
    this.#office = office;
    this.#main = main;
    this.#styles = new Map(this.#items("styles", "style").map((style) => [style.attributes.styleId, style]));
    this.#comments = new Map(this.#items("comments", "comment").map((each) => [each.attributes.id, each]));
    this.#label = listLabels(office.linked(main, "numbering")[0]);
    this.#targets = office.targets(main);
  }

  read(): string {
    const body = this.#blocks(this.#office.xml(this.#main));
    // Link ids in the other parts are not the body's.
    this.#targets = new Map();
    const margins = ["header", "footer"].flatMap((type) =>
      this.#office.linked(this.#main, type).flatMap((part) => {
        const text = this.#blocks(part).replace(/\s+/g, " ").trim();
        return /\p{L}/u.test(text) ? [`[Page ${type}: ${text}]`] : [];
      }),
    );
    const notes = ["footnote", "endnote"].flatMap((type) =>
      this.#items(`${type}s`, type)
        .filter(({ attributes }) => (attributes.type ?? "normal") === "normal")
        .map((note) => `[^${type}-${note.attributes.id}]: ${this.#blocks(note)}`),
    );
    const text = joinBlocks([this.#tracked ? CHANGES_NOTE : "", body, ...notes, ...new Set(margins)]);
    return text || "[The document has no text.]";
  }

  #items(part: string, name: string): Element[] {
    return findAll(this.#office.linked(this.#main, part)[0], name);
  }

  #blocks(parent: Element): string {
    return joinBlocks(
      parent.children.map((element) => {
        if (element.name === "p") return this.#paragraph(element);
        if (element.name === "altChunk")
          return "[An embedded document that cannot be read until Word saves the file again.]";
        return element.name === "tbl" ? this.#table(element) : this.#blocks(element);
      }),
    );
  }

  #table(element: Element): string {
    const blanks = (count: number): string[] => Array.from({ length: Math.min(count, 63) }, () => "");
    return table(
      findAll(element, "tr").map((row) => [
        ...blanks(Number(val(row, "trPr", "gridBefore") ?? 0)),
        ...findAll(row, "tc").flatMap((cell) => [
          this.#blocks(cell),
          ...blanks(Number(val(cell, "tcPr", "gridSpan") ?? 1) - 1),
        ]),
      ]),
    );
  }

  #paragraph(paragraph: Element): string {
    const styles = this.#styleChain(val(paragraph, "pPr", "pStyle"));
    const property = (...path: string[]): string | undefined =>
      [paragraph, ...styles].map((owner) => val(owner, "pPr", ...path)).find((value) => value !== undefined);
    const depth = Math.min(Number(property("numPr", "ilvl") ?? 0), 8);
    const listId = property("numPr", "numId");
    const label = listId ? this.#label(listId, depth) : "";
    const text = this.#inside(paragraph).trim();
    if (!text) return "";

    // Chinese Word gives headings ids such as "1", but keeps their English names.
    const named = /^(?:heading (\d)|title)$/i.exec(val(styles[0], "name") ?? "");
    const level = named ? Number(named[1] ?? 1) : Number(property("outlineLvl") ?? 9) + 1;
    const line = label ? `${label} ${text}` : text;
    if (level <= 9) return `${"#".repeat(Math.min(level, 6))} ${line}`;
    return label ? "  ".repeat(depth) + line : line;
  }

  #styleChain(id: string | undefined): Element[] {
    const chain: Element[] = [];
    let style = this.#styles.get(id);
    while (style && !chain.includes(style)) {
      chain.push(style);
      style = this.#styles.get(val(style, "basedOn"));
    }
    return chain;
  }

  #inside(parent: Element): string {
    return parent.children.map((element) => this.#inline(element)).join("");
  }

  #inline(element: Element): string {
    const { name, attributes } = element;
    switch (name) {
      case "t":
      case "delText":
        return element.text;
      case "pPr":
      case "rPr":
      case "rt":
        return "";
      case "ins":
      case "moveTo":
        return this.#change(element, "++");
      case "del":
      case "moveFrom":
        return this.#change(element, "--");
      case "sym":
        return BOXES.get(`${attributes.font} ${attributes.char?.slice(-2).toUpperCase()}`) ?? "[Symbol]";
      case "hyperlink": {
        const address = this.#targets.get(attributes.id);
        return address ? `[${this.#inside(element)}](${address})` : this.#inside(element);
      }
      case "footnoteReference":
      case "endnoteReference":
        return `[^${name.replace("Reference", "")}-${attributes.id}]`;
      case "commentReference": {
        const found = this.#comments.get(attributes.id);
        this.#comments.delete(attributes.id);
        return found ? comment(found.attributes.author, this.#blocks(found).replace(/\n+/g, " ")) : "";
      }
      case "drawing":
      case "pict":
      case "object":
        return this.#drawing(element);
      case "oMath":
        return `[Equation, without its layout: ${findAll(element, "t")
          .map((each) => each.text)
          .join(" ")}]`;
      default:
        return CHARACTERS.get(name) ?? this.#inside(element);
    }
  }

  #change(element: Element, sign: string): string {
    const text = this.#inside(element);
    if (text) this.#tracked = true;
    return text && `{${sign}${text}${sign}}`;
  }

  #drawing(element: Element): string {
    const boxes = findAll(element, "txbxContent").map((box) => this.#blocks(box));
    const text = joinBlocks(boxes) || graphicText(this.#office, this.#targets, element);
    if (text) return `\n${text}\n`;
    const isPicture = findAll(element, "blip").length + findAll(element, "imagedata").length > 0;
    return isPicture ? picture(findAll(element, "docPr")[0]?.attributes.descr) : "";
  }
}
