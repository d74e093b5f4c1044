import { BorderStyle, type IParagraphStyleOptions, type IStylesOptions, ShadingType } from "docx";
import { OFFICE_FONTS } from "../fonts.ts";

/** A4 in twips, twenty to a point. */
export const PAGE = { width: 11906, height: 16838, margin: 1440 } as const;
export const TEXT_WIDTH = PAGE.width - 2 * PAGE.margin;
export const INDENT = 420;
export const TABLE_POINTS = 9.5;
export const COLOURS = { ink: "1F2329", accent: "1F3F6E", muted: "5F6670", rule: "C9CFD8", tint: "EEF2F7" } as const;

const CODE_FONT = { ascii: "Consolas", hAnsi: "Consolas", cs: "Consolas", eastAsia: OFFICE_FONTS.chinese };
const CODE_SHADING = { type: ShadingType.CLEAR, color: "auto", fill: "F4F5F7" };
const CODE_EDGE = { style: BorderStyle.SINGLE, size: 4, space: 6, color: CODE_SHADING.fill };

/** In 240ths of a line. Without the rule, LibreOffice takes the height as fixed and crops pictures to it. */
function lines(line: number): { line: number; lineRule: "auto" } {
  return { line, lineRule: "auto" };
}

export function documentStyles(chinese: boolean): IStylesOptions {
  const { latin, chinese: eastAsia } = OFFICE_FONTS;
  const heading = (level: number, points: number, before: number, after: number): Partial<IParagraphStyleOptions> => ({
    run: { size: points * 2, bold: true, color: level <= 3 ? COLOURS.accent : COLOURS.ink },
    paragraph: { spacing: { before, after, ...lines(264) }, keepNext: true, keepLines: true, outlineLevel: level - 1 },
  });
  const style = (id: string, name: string, rest: Partial<IParagraphStyleOptions>): IParagraphStyleOptions => ({
    id,
    name,
    basedOn: "Normal",
    quickFormat: true,
    ...rest,
  });
  return {
    default: {
      document: {
        run: {
          // The hint gives quotation marks and ellipses their full-width forms.
          font: { ascii: latin, hAnsi: latin, cs: latin, eastAsia, hint: chinese ? "eastAsia" : undefined },
          size: 21,
          color: COLOURS.ink,
          language: { value: "en-US", eastAsia: "zh-CN" },
        },
        // YaHei's lines are tall already, so Chinese needs the smaller multiple.
        paragraph: { spacing: { after: 140, ...lines(chinese ? 276 : 300) } },
      },
      heading1: heading(1, 20, 360, 220),
      heading2: heading(2, 15, 340, 120),
      heading3: heading(3, 12, 240, 100),
      heading4: heading(4, 11, 200, 80),
      heading5: heading(5, 10.5, 160, 60),
      heading6: heading(6, 10.5, 160, 60),
      listParagraph: { paragraph: { spacing: { after: 70 } } },
      hyperlink: { run: { color: "1D5FBF", underline: {} } },
      footnoteText: { run: { size: 17, color: COLOURS.muted }, paragraph: { spacing: { after: 30, ...lines(240) } } },
    },
    characterStyles: [
      { id: "InlineCode", name: "Inline Code", run: { font: CODE_FONT, size: 19, shading: CODE_SHADING } },
    ],
    paragraphStyles: [
      { id: "Normal", name: "Normal", quickFormat: true },
      style("Quote", "Quote", {
        run: { color: COLOURS.muted },
        paragraph: { border: { left: { style: BorderStyle.SINGLE, size: 18, space: 10, color: COLOURS.rule } } },
      }),
      style("Code", "Code", {
        run: { font: CODE_FONT, size: 18, noProof: true },
        paragraph: {
          spacing: { before: 160, after: 220, ...lines(252) },
          shading: CODE_SHADING,
          border: { top: CODE_EDGE, left: CODE_EDGE, bottom: CODE_EDGE, right: CODE_EDGE },
        },
      }),
      style("TableText", "Table Text", {
        run: { size: TABLE_POINTS * 2 },
        paragraph: { spacing: { after: 0, ...lines(252) } },
      }),
      style("Figure", "Figure", {
        paragraph: { alignment: "center", spacing: { before: 120, after: 100, ...lines(240) } },
      }),
      style("Caption", "caption", {
        run: { size: 18, color: COLOURS.muted },
        paragraph: { alignment: "center", spacing: { after: 200 } },
      }),
      style("Footer", "footer", { run: { size: 17, color: COLOURS.muted }, paragraph: { alignment: "center" } }),
    ],
  };
}
