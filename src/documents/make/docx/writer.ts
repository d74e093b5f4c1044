import type { LoadFile } from "../made.ts";
import type { Span } from "../markdown.ts";
import { pictureSize } from "../picture-size.ts";
import { loadPicture } from "../pictures.ts";
import type { Design } from "./design.ts";
import { drawing } from "./drawing.ts";
import { Lists } from "./lists.ts";
import { type Look, lines, type Properties, paragraph, properties, run, textRun, w } from "./markup.ts";

const TWIPS_PER_PIXEL = 15;
/** Clear of the ids that a template's headers have. */
const FIRST_PICTURE_ID = 70_001;

/** Writes one document's paragraphs, and keeps what they refer to: pictures, links, lists and footnotes. */
export class Writer {
  readonly design: Design;
  readonly lists: Lists;
  readonly warnings: string[] = [];
  /** The labels of the footnotes used so far. */
  readonly cited = new Set<string>();
  readonly #load: LoadFile;
  readonly #definitions: Map<string, Span[]>;
  readonly #links = new Map<string, string>();
  readonly #main: string;
  #pictureId = FIRST_PICTURE_ID;
  #notes: { path: string; nodes: unknown[]; lastId: number } | undefined;

  constructor(design: Design, load: LoadFile, definitions: Map<string, Span[]>) {
    this.design = design;
    this.lists = new Lists(design.template);
    this.#load = load;
    this.#definitions = definitions;
    this.#main = design.template.office.main;
  }

  /** `width` is the room for a picture, in twips. `wrap` may put markup around the runs. */
  async paragraph(spans: Span[], look: Look, width: number, wrap = (runs: string): string => runs): Promise<string> {
    const given = { ...look.paragraph };
    // A template's fixed line height would crop a picture.
    if (spans.some((span) => span.picture)) given.spacing = lines(240);
    // A list's marker takes the look of the paragraph's end.
    if (given.numPr) given.rPr = properties("rPr", look.run).slice("<w:rPr>".length, -"</w:rPr>".length);
    return paragraph(given, wrap(await this.#runs(spans, look.run, width, this.#main)));
  }

  async #runs(spans: Span[], base: Properties, width: number, part: string): Promise<string> {
    let runs = "";
    for (const span of spans) {
      const note = span.footnote === undefined ? undefined : await this.#footnote(span.footnote);
      const own =
        note ?? (span.picture === undefined ? this.#text(span, base) : await this.#picture(span, width, part));
      runs += span.link && !note ? w("hyperlink", { "r:id": this.#link(part, span.link) }, own) : own;
    }
    return runs;
  }

  #text(span: Span, base: Properties): string {
    const style = span.link ? "Hyperlink" : span.code ? "Inline Code" : undefined;
    const shift = span.superscript ? "superscript" : span.subscript ? "subscript" : undefined;
    const look: Properties = {
      ...base,
      ...(span.code && { rFonts: undefined }),
      ...(span.bold && { b: {} }),
      rStyle: style && this.design.style(style),
      i: span.italic && {},
      strike: span.strike && {},
      vertAlign: shift && { val: shift },
    };
    return textRun(look, span.text);
  }

  async #picture(span: Span, width: number, part: string): Promise<string> {
    const { office, height } = this.design.template;
    const picture = await loadPicture(span.picture ?? "", this.#load, this.warnings);
    const pixels = pictureSize(picture, span, { width: width / TWIPS_PER_PIXEL, height: height / TWIPS_PER_PIXEL });
    const size = { width: pixels.width * TWIPS_PER_PIXEL, height: pixels.height * TWIPS_PER_PIXEL };
    return drawing(office, part, picture, size, span.text, this.#pictureId++);
  }

  #link(part: string, address: string): string {
    const key = `${part} ${address}`;
    const id =
      this.#links.get(key) ?? this.design.template.office.relate(part, "hyperlink", address, { isExternal: true });
    this.#links.set(key, id);
    return id;
  }

  /** The run that marks a new footnote, or undefined if the label has no definition. */
  async #footnote(label: string): Promise<string | undefined> {
    const definition = this.#definitions.get(label);
    if (!definition) {
      this.warnings.push(`The footnote [^${label}] has no text. Add a line "[^${label}]: …" after a blank line.`);
      return undefined;
    }
    this.cited.add(label);
    const { design } = this;
    this.#notes ??= this.#openNotes();
    const id = ++this.#notes.lastId;
    const mark = { rStyle: design.style("footnote reference") };
    const look = design.look("footnote text");
    // Word allows no footnote inside a footnote.
    const spans = [{ text: " " }, ...definition.map((span) => ({ ...span, footnote: undefined }))];
    const runs = await this.#runs(spans, look.run, design.template.width, this.#notes.path);
    this.#notes.nodes.push(w("footnote", { id }, paragraph(look.paragraph, run(mark, w("footnoteRef")) + runs)));
    return run(mark, w("footnoteReference", { id }));
  }

  #openNotes(): { path: string; nodes: unknown[]; lastId: number } {
    const { path, root } = this.design.template.part("footnotes");
    const ids = root.children.map((note) => Number(note.get("w:id")));
    const separator = (type: string, id: number): string =>
      w("footnote", { type, id }, paragraph({ spacing: { after: 0, ...lines(240) } }, run({}, w(type))));
    if (ids.length === 0) root.nodes.push(separator("separator", -1), separator("continuationSeparator", 0));
    return { path, nodes: root.nodes, lastId: Math.max(0, ...ids) };
  }
}
