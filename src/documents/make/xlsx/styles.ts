import { SPREADSHEET } from "../../office/namespaces.ts";
import type { Scheme } from "../brand.ts";
import { escapeXml } from "../text.ts";

const FIRST_OWN_FORMAT = 164;

export interface Style {
  part: "header" | "body" | "total";
  format: string;
  align: "left" | "right";
  wraps: boolean;
}

/** Numbers the styles that cells ask for, and writes them out. */
export class Styles {
  readonly #styles = new Map<string, Style & { id: number }>();

  idOf(style: Style): number {
    const key = `${style.part}${style.align}${style.wraps}${style.format}`;
    const known = this.#styles.get(key) ?? { ...style, id: this.#styles.size + 1 };
    this.#styles.set(key, known);
    return known.id;
  }

  /** A cell has one font for all scripts. */
  xml({ main, onMain, tint }: Scheme, fontName: string): string {
    const styles = [...this.#styles.values()];
    const formats = [...new Set(["@", ...styles.map(({ format }) => format)])].filter((format) => format !== "General");
    const list = (name: string, items: string[]): string =>
      `<${name} count="${items.length}">${items.join("")}</${name}>`;
    const font = (colour: string, bold = ""): string =>
      `<font>${bold}<sz val="10"/><color rgb="FF${colour}"/><name val="${escapeXml(fontName)}"/></font>`;
    const fill = (colour: string): string =>
      `<fill><patternFill patternType="solid"><fgColor rgb="FF${colour}"/></patternFill></fill>`;
    const rule = (side: string, colour: string): string => `<${side} style="thin"><color rgb="FF${colour}"/></${side}>`;
    const border = (top: string, bottom: string): string =>
      `<border><left/><right/>${top}${bottom}<diagonal/></border>`;
    const looks = {
      body: 'fontId="0" fillId="0" borderId="1"',
      header: 'fontId="1" fillId="2" borderId="0"',
      total: 'fontId="2" fillId="3" borderId="2"',
    };
    const plain = '<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>';
    const cells = styles.map(({ part, format, align, wraps }) => {
      const id = format === "General" ? 0 : FIRST_OWN_FORMAT + formats.indexOf(format);
      // A header's indent leaves room for the filter's button.
      const indent = align === "left" ? 1 : part === "header" ? 2 : 0;
      return `<xf numFmtId="${id}" ${looks[part]} xfId="0" applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1"><alignment horizontal="${align}" vertical="center" indent="${indent}" wrapText="${Number(wraps)}"/></xf>`;
    });
    return `<styleSheet xmlns="${SPREADSHEET}">${[
      list(
        "numFmts",
        formats.map((format, at) => `<numFmt numFmtId="${FIRST_OWN_FORMAT + at}" formatCode="${escapeXml(format)}"/>`),
      ),
      list("fonts", [font("262B33"), font(onMain, "<b/>"), font("262B33", "<b/>")]),
      // Excel reserves the first two fills.
      list("fills", [
        '<fill><patternFill patternType="none"/></fill>',
        '<fill><patternFill patternType="gray125"/></fill>',
        fill(main),
        fill(tint),
      ]),
      list("borders", [
        border("<top/>", "<bottom/>"),
        border("<top/>", rule("bottom", "E1E5EB")),
        border(rule("top", main), "<bottom/>"),
      ]),
      list("cellStyleXfs", [plain]),
      list("cellXfs", [plain, ...cells]),
      list("cellStyles", ['<cellStyle name="Normal" xfId="0" builtinId="0"/>']),
    ].join("")}</styleSheet>`;
  }
}
