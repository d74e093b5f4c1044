import { clickAddress, graphicText, type Targets } from "../graphics.ts";
import { MERGED_LEFT, markedText, mergedAbove, type Run } from "../looks.ts";
import { comment, joinBlocks, picture, table } from "../markdown.ts";
import type { OfficePackage } from "../office-package.ts";
import { child, type Element, findAll, val } from "../xml.ts";
import { CHANGES_NOTE } from "./changes.ts";
import { Fields, fieldAddress, isOn, isSymbolFont, symbol } from "./forms.ts";
import { listLabels } from "./numbering.ts";

const CHARACTERS = new Map(Object.entries({ tab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" }));
const CHARACTER_ELEMENTS = ["t", "delText", "sym", "noBreakHyphen"];

export function readDocx(office: OfficePackage, main: string): string {
  return new WordReader(office, main).read();
}

class WordReader {
  readonly #office: OfficePackage;
  readonly #main: string;
  readonly #styles: Map<string | undefined, Element>;
  readonly #comments: Map<string | undefined, Element>;
  readonly #label: ReturnType<typeof listLabels>;
  readonly #fields = new Fields();
  /** Each part has link ids of its own. */
  #targets: Targets;
  #paragraphStyles: Element[] = [];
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
    const margins = ["header", "footer"].flatMap((type) =>
      this.#office.linkedPaths(this.#main, type).flatMap((path) => {
        const text = this.#blocksIn(path, this.#office.xml(path)).replace(/\s+/g, " ").trim();
        return /\p{L}/u.test(text) ? [`[Page ${type}: ${text}]`] : [];
      }),
    );
    const notes = ["footnote", "endnote"].flatMap((type) =>
      this.#items(`${type}s`, type)
        .filter(({ attributes }) => (attributes.type ?? "normal") === "normal")
        .map((note) => `[^${type}-${note.attributes.id}]: ${this.#blocksIn(this.#pathOf(`${type}s`), note)}`),
    );
    const text = joinBlocks([this.#tracked ? CHANGES_NOTE : "", body, ...notes, ...new Set(margins)]);
    return text || "[The document has no text.]";
  }

  #items(part: string, name: string): Element[] {
    return findAll(this.#office.linked(this.#main, part)[0], name);
  }

  #pathOf(part: string): string {
    return this.#office.linkedPaths(this.#main, part)[0] ?? this.#main;
  }

  #blocksIn(path: string, parent: Element): string {
    const outer = this.#targets;
    this.#targets = this.#office.targets(path);
    const text = this.#blocks(parent);
    this.#targets = outer;
    return text;
  }

  #blocks(parent: Element): string {
    return joinBlocks(
      parent.children.map((element) => {
        if (element.name === "p") return this.#paragraph(element);
        if (element.name === "altChunk")
          return "[An embedded document that cannot be read until Word saves the file again.]";
        return element.name === "tbl" ? this.#table(element) : unlessPrompt(element, this.#blocks(element));
      }),
    );
  }

  #table(element: Element): string {
    const repeated = (text: string, count: string | number): string[] =>
      Array.from({ length: Math.min(Number(count), 63) }, () => text);
    const rows: string[][] = [];
    for (const row of findAll(element, "tr")) {
      const cells = repeated("", val(row, "trPr", "gridBefore") ?? 0);
      for (const cell of findAll(row, "tc")) {
        const continues = (merge: string): boolean =>
          child(cell, "tcPr", merge) !== undefined && val(cell, "tcPr", merge) !== "restart";
        const merged = continues("vMerge")
          ? mergedAbove(rows.at(-1)?.[cells.length])
          : continues("hMerge") && MERGED_LEFT;
        const span = Number(val(cell, "tcPr", "gridSpan") ?? 1);
        cells.push(this.#blocks(cell) || merged || "", ...repeated(MERGED_LEFT, span - 1));
      }
      rows.push(cells);
    }
    return table(rows);
  }

  #paragraph(paragraph: Element): string {
    const styles = this.#styleChain(val(paragraph, "pPr", "pStyle"));
    const property = (...path: string[]): string | undefined =>
      [paragraph, ...styles].map((owner) => val(owner, "pPr", ...path)).find((value) => value !== undefined);
    const depth = Math.min(Number(property("numPr", "ilvl") ?? 0), 8);
    const listId = property("numPr", "numId");
    const label = listId ? this.#label(listId, depth) : "";
    const outer = this.#paragraphStyles;
    this.#paragraphStyles = styles;
    const text = this.#inside(paragraph).trim();
    this.#paragraphStyles = outer;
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
    return markedText(
      parent.children.flatMap((each) => (each.name === "r" ? this.#run(each) : { text: this.#inline(each) })),
    );
  }

  /** Only a run's own characters take its look: a footnote's mark is raised too, and means nothing by it. */
  #run(run: Element): Run[] {
    const owners = [run, ...this.#styleChain(val(run, "rPr", "rStyle")), ...this.#paragraphStyles];
    const property = (name: string): Element | undefined =>
      owners.map((owner) => child(owner, "rPr", name)).find(Boolean);
    const height = property("vertAlign")?.attributes.val;
    const font = property("rFonts")?.attributes.ascii;
    const look = {
      isStruck: isOn(property("strike")) || isOn(property("dstrike")),
      isHidden: isOn(property("vanish")),
      shift: height === "superscript" ? "sup" : height === "subscript" ? "sub" : undefined,
    } as const;
    return run.children.map((each) => {
      const text = this.#inline(each);
      if (!CHARACTER_ELEMENTS.includes(each.name)) return { text };
      const glyph = (character: string): string => symbol(font, character.charCodeAt(0).toString(16));
      return {
        ...look,
        text: each.name === "t" && isSymbolFont(font) ? text.replace(/[!-\xff\uf020-\uf0ff]/g, glyph) : text,
      };
    });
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
        return symbol(attributes.font, attributes.char ?? "");
      case "fldChar":
        return this.#fields.mark(element);
      case "instrText":
        return this.#fields.addCode(element.text);
      case "fldSimple":
        return markedText([{ text: this.#inside(element), address: fieldAddress(attributes.instr ?? "") }]);
      case "hyperlink": {
        const target = this.#targets.get(attributes.id);
        const address = target && attributes.anchor ? `${target}#${attributes.anchor}` : target;
        return markedText([{ text: this.#inside(element), address }]);
      }
      case "footnoteReference":
      case "endnoteReference":
        return `[^${name.replace("Reference", "")}-${attributes.id}]`;
      case "commentReference": {
        const found = this.#comments.get(attributes.id);
        this.#comments.delete(attributes.id);
        return found
          ? comment(found.attributes.author, this.#blocksIn(this.#pathOf("comments"), found).replace(/\n+/g, " "))
          : "";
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
        return CHARACTERS.get(name) ?? unlessPrompt(element, this.#inside(element));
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
    if (child(element, "control")) return "[A form control, whose state cannot be read]";
    if (findAll(element, "blip").length + findAll(element, "imagedata").length === 0) return "";
    const [properties] = findAll(element, "docPr");
    return markedText([
      { text: picture(properties?.attributes.descr), address: clickAddress(properties, this.#targets) },
    ]);
  }
}

/** An empty content control shows a prompt, such as its first choice, which is nobody's answer. */
function unlessPrompt(element: Element, text: string): string {
  return isOn(child(element, "sdtPr", "showingPlcHdr")) ? `[Not filled in: ${text}]` : text;
}
