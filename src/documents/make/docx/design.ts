import { type Brand, type Scheme, schemeOf } from "../brand.ts";
import { causeOf } from "../text.ts";
import { houseTemplate } from "./house.ts";
import { type Attributes, type Look, NO_INDENT, type Properties } from "./markup.ts";
import { attributesOf, pointsOf, settingOf, styleOf } from "./samples.ts";
import { Template } from "./template.ts";

const HOUSE_COLOUR = "1F3F6E";
/** In twips. */
const TABLE_GAP = 120;

/** A template, and how each kind of paragraph looks in it. */
export class Design {
  readonly template: Template;
  readonly scheme: Scheme;
  readonly body: Look;
  readonly bodyPoints: number;
  /** The level of the template's highest headings under its title. */
  readonly topLevel: number;
  /** Whether a title is simply the highest heading, as in our own look. */
  readonly isTitleHeading: boolean;
  readonly #bodyFont: Properties[string];

  static async of(brand: Brand, isChinese: boolean): Promise<Design> {
    if (!brand.docx) return new Design(new Template(await houseTemplate(brand, isChinese)), brand, true);
    try {
      return new Design(new Template(brand.docx), brand, false);
    } catch (error) {
      throw new Error(`This chat's Word template cannot be used: ${causeOf(error)}.`);
    }
  }

  private constructor(template: Template, { colours }: Brand, isOurs: boolean) {
    const { styles, samples } = template;
    this.template = template;
    this.body = samples.body;
    this.bodyPoints = pointsOf(samples.body, styles);
    const bodyStyle = styleOf(samples.body);
    this.#bodyFont =
      samples.body.run.rFonts ?? (bodyStyle && attributesOf(styles.property(bodyStyle, "rPr", "rFonts")));
    this.isTitleHeading = isOurs || samples.isTitleHeading;
    this.topLevel = samples.headings.size > 0 ? Math.min(...samples.headings.keys()) : this.isTitleHeading ? 2 : 1;
    // What we add to a template takes the colour of its headings, so that the page has one look.
    const theirs = settingOf(this.heading(this.topLevel), styles, "run", "color")?.match(/^[\da-f]{6}$/i)?.[0];
    this.scheme = schemeOf([isOurs ? (colours[0] ?? HOUSE_COLOUR) : (theirs ?? "000000")]);
    styles.complete(this.scheme, template.usedStyles, this.bodyPoints);
  }

  /** For `pStyle` or `rStyle`. */
  style(name: string): { val: string | undefined } {
    return { val: this.template.styles.idOf(name) };
  }

  /** One of our styles, in the font of the template's prose. */
  look(name: string, paragraph: Properties = {}): Look {
    return { paragraph: { pStyle: this.style(name), ...paragraph }, run: { rFonts: this.#bodyFont } };
  }

  /** The same, for text that is read as prose and so has its size and line height too. */
  proseLook(name: string, paragraph: Properties = {}): Look {
    const { spacing, snapToGrid } = this.body.paragraph;
    const { paragraph: own, run } = this.look(name, { spacing, snapToGrid, ind: NO_INDENT, ...paragraph });
    const isStyled = Boolean(this.body.paragraph.pStyle);
    return { paragraph: own, run: { ...run, sz: isStyled ? { val: this.bodyPoints * 2 } : this.body.run.sz } };
  }

  /** Many templates leave no space after a paragraph, and a table would touch it. */
  get gapBeforeTable(): Properties {
    const own = this.body.paragraph.spacing as Attributes | undefined;
    const after = own?.after ?? this.template.styles.property(styleOf(this.body), "pPr", "spacing")?.get("w:after");
    return Number(after) >= TABLE_GAP ? {} : { spacing: { ...own, after: TABLE_GAP, afterLines: undefined } };
  }

  get title(): Look {
    const pStyle = this.style(this.isTitleHeading ? "heading 1" : "Title");
    return this.template.samples.title ?? { paragraph: { pStyle }, run: {} };
  }

  heading(level: number): Look {
    const { samples, styles } = this.template;
    const name = `heading ${Math.min(level, 6)}`;
    const above = samples.headings.get(this.topLevel);
    // Under headings that were formatted by hand, a style that the template never used would be the larger.
    if (!samples.headings.has(level) && above && !/^heading/.test(styles.nameOf(styleOf(above)))) {
      const paragraph = { ...this.body.paragraph, keepNext: {}, outlineLvl: { val: level - 1 } };
      return { paragraph, run: { ...this.body.run, b: {} } };
    }
    return samples.headings.get(level) ?? { paragraph: { pStyle: this.style(name) }, run: {} };
  }
}
