import { posix } from "node:path";
import { RELATIONSHIPS, WORD } from "../../office/namespaces.ts";
import { EditablePackage } from "../../office/package.ts";
import { parseElement, type XmlElement } from "../../office/xml.ts";
import { addProperties } from "../package-parts.ts";
import { WORD_TYPE, w } from "./markup.ts";
import { type Samples, samplesIn, textOf } from "./samples.ts";
import { Styles } from "./styles.ts";

/** A4 in twips, twenty to a point. */
export const PAGE = { width: 11906, height: 16838, margin: 1440 } as const;
const NARROWEST_TEXT = 1440;

/** The parts that make up a document's look. Any other belongs to its old text, and must not travel with new work. */
const KEPT_PARTS = /^(?:styles|numbering|settings|fontTable|theme|footnotes|endnotes)$/;
/** Settings that would lock the new file, track its changes, or make Word ask something on opening it. */
const DROPPED_SETTINGS =
  "writeProtection documentProtection trackRevisions updateFields attachedTemplate mailMerge docVars".split(" ");

/** A Word file emptied of its text, to be filled again. */
export class Template {
  readonly office: EditablePackage;
  readonly styles: Styles;
  readonly samples: Samples;
  /** The ids of the styles that its text had. */
  readonly usedStyles: Set<string | undefined>;
  /** The room for text, in twips. */
  readonly width: number;
  readonly height: number;
  readonly #body: XmlElement;
  readonly #section: XmlElement;

  constructor(bytes: Buffer) {
    const office = new EditablePackage("The template", bytes);
    this.office = office;
    const root = office.xml(office.main);
    const body = root.child("body");
    if (!body || !Object.values(root.attributes).includes(WORD))
      throw new Error("it is not a Word document of the usual kind; save it again as .docx");
    this.#body = body;
    this.#section = mainSection(body);
    this.styles = new Styles(this.part("styles").root);
    this.samples = samplesIn(body, this.styles);
    this.usedStyles = new Set(body.descendants("pStyle").map((each) => each.get("w:val")));
    [this.width, this.height] = roomIn(this.#section);
    if (!(this.width >= NARROWEST_TEXT && this.height >= NARROWEST_TEXT))
      throw new Error("its page leaves no room for text");
    declarePrefixes(root);
    this.#dropOldText();
  }

  /** One of the document's parts, which is made if it lacks it. */
  part(name: "styles" | "numbering" | "footnotes"): { path: string; root: XmlElement } {
    const { office } = this;
    let [path] = office.related(office.main, name);
    if (!path) {
      const usual = posix.join(posix.dirname(office.main), `${name}.xml`);
      path = office.has(usual) ? office.freePath(usual) : usual;
      office.write(path, parseElement(w(name)), `${WORD_TYPE}.${name}+xml`);
      office.relate(office.main, name, path);
    }
    return { path, root: declarePrefixes(office.xml(path)) };
  }

  /** The words of its headers and footers, which every new document will repeat. */
  get marginText(): string[] {
    const texts = this.#marginLines.filter((line) => line.descendants("p").length === 0).map(textOf);
    return [...new Set(texts.filter((text) => /\p{L}/u.test(text.replace(/[第共页]|page|of/gi, ""))))];
  }

  get numbersPages(): boolean {
    const codes = (line: XmlElement): string[] =>
      line.descendants("instrText", "fldSimple", "fldChar").map((each) => each.get("w:instr") ?? (each.text || " "));
    return this.#marginLines.some((line) => /\bPAGE\b/i.test(codes(line).join("")));
  }

  get #marginLines(): XmlElement[] {
    const { office } = this;
    const parts = ["header", "footer"].flatMap((type) => office.related(office.main, type));
    return parts.flatMap((path) => office.xml(path).descendants("p"));
  }

  /** `content` is markup. */
  fill(content: string, title: string): Buffer {
    const { office } = this;
    this.#body.nodes = [content, this.#section];
    addProperties(office, title);
    return office.save();
  }

  #dropOldText(): void {
    const { office } = this;
    const { main } = office;
    this.#body.nodes = [];
    // A .dotx or a .docm becomes a plain document.
    office.write(main, office.bytes(main), `${WORD_TYPE}.document.main+xml`);
    const root = office.xml(main);
    root.child("body")?.replaceWith(this.#body);
    const keep = (from: string, isKept: (type: string) => boolean, users: XmlElement[]): void => {
      const ids = new Set(
        users.flatMap((user) => user.descendants().flatMap((each) => Object.values(each.attributes))),
      );
      for (const { id, type } of office.relationships(from))
        if (!isKept(type) && !ids.has(id)) office.unrelate(from, id);
    };
    keep("", (type) => type === "officeDocument", []);
    keep(main, (type) => KEPT_PARTS.test(type), [root, this.#section]);
    for (const path of ["footnotes", "endnotes", "settings"].flatMap((type) => office.related(main, type))) {
      const part = office.xml(path);
      const notes = part
        .childrenNamed("footnote", "endnote")
        .filter((note) => (note.get("w:type") ?? "normal") === "normal");
      for (const old of [...notes, ...part.childrenNamed(...DROPPED_SETTINGS)]) old.remove();
      keep(path, () => false, [part]);
    }
    // A header's content control would be filled again from the old file's properties, or look for its lost prompt.
    for (const path of ["header", "footer"].flatMap((type) => office.related(main, type)))
      for (const link of office.xml(path).descendants("placeholder", "dataBinding"))
        if (!/:title\[/.test(link.get("w:xpath") ?? "")) link.remove();
  }
}

function declarePrefixes(root: XmlElement): XmlElement {
  return root.set("xmlns:w", WORD).set("xmlns:r", RELATIONSHIPS);
}

/** The set-up of the section with the most text, and so not of a cover or an appendix, with the headers that it inherits. */
function mainSection(body: XmlElement): XmlElement {
  const references = new Map<string, XmlElement>();
  let best = { length: -1, section: parseElement(w("sectPr")), references: [] as XmlElement[] };
  let length = 0;
  for (const each of body.descendants("t", "sectPr")) {
    if (each.name === "t") length += each.text.length;
    if (each.name === "t" || each.ancestor("sectPrChange")) continue;
    for (const one of each.childrenNamed("headerReference", "footerReference"))
      references.set(one.name + one.get("w:type"), one);
    if (length >= best.length) best = { length, section: each, references: [...references.values()] };
    length = 0;
  }
  const section = best.section.clone();
  for (const old of section.childrenNamed("headerReference", "footerReference", "type", "sectPrChange")) old.remove();
  section.child("pgNumType")?.set("w:start", undefined);
  return section.prepend(...best.references.map((one) => one.clone()));
}

const TWIPS: Record<string, number> = { mm: 56.7, cm: 567, in: 1440, pt: 20 };

function roomIn(section: XmlElement): [width: number, height: number] {
  const twips = (name: string, key: string, usual: number): number => {
    const value = section.child(name)?.get(`w:${key}`);
    return value === undefined ? usual : Math.abs(Number.parseFloat(value)) * (TWIPS[value.slice(-2)] ?? 1);
  };
  const margins = (...sides: string[]): number =>
    sides.reduce((sum, side) => sum + twips("pgMar", side, PAGE.margin), 0);
  const across = twips("pgSz", "w", PAGE.width) - margins("left", "right") - twips("pgMar", "gutter", 0);
  const columns = twips("cols", "num", 1) || 1;
  const width = (across - (columns - 1) * twips("cols", "space", 720)) / columns;
  return [Math.floor(width), Math.floor(twips("pgSz", "h", PAGE.height) - margins("top", "bottom"))];
}
