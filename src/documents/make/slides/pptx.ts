import { createRequire } from "node:module";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import type PptxGenJS from "pptxgenjs";
import { OFFICE_FONTS } from "../fonts.ts";
import type { Theme } from "./themes.ts";

export type Presentation = InstanceType<typeof PptxGenJS.default>;
export type PptxSlide = PptxGenJS.default.Slide;
export type TextRun = PptxGenJS.default.TextProps;
export type TableRow = PptxGenJS.default.TableRow;
export type Master = PptxGenJS.default.SlideMasterProps;
export type Position = Record<"x" | "y" | "w" | "h", number>;

export function newPresentation(title: string): Presentation {
  // Its ES build is a .js file in a CommonJS package, which Node loads only by guessing, with a warning.
  const Constructor: new () => Presentation = createRequire(import.meta.url)("pptxgenjs");
  const presentation = new Constructor();
  presentation.layout = "LAYOUT_WIDE";
  presentation.theme = { headFontFace: OFFICE_FONTS.latin, bodyFontFace: OFFICE_FONTS.latin };
  return Object.assign(presentation, { title, subject: "", author: "Larkcrew", company: "" });
}

/** Writes the file, and mends what pptxgenjs gets wrong or cannot express. */
export async function writePresentation(presentation: Presentation, theme: Theme): Promise<Buffer> {
  const written = unzipSync((await presentation.write({ outputType: "nodebuffer" })) as Buffer);
  const files = Object.fromEntries(Object.entries(written).filter(([name]) => !name.endsWith("/")));
  const mend = (pattern: RegExp, change: (xml: string) => string): void => {
    for (const [name, bytes] of Object.entries(files)) {
      if (pattern.test(name)) files[name] = strToU8(change(strFromU8(bytes)));
    }
  };
  mend(/^ppt\/slides\/slide\d+\.xml$/, mendSlide);
  mend(/^ppt\/theme\/theme\d+\.xml$/, (xml) => mendTheme(xml, theme));
  // A gap in a series is written as an empty number, where the format wants no point at all.
  mend(/^ppt\/charts\/chart\d+\.xml$/, (xml) =>
    xml.replace(/<c:numCache>.*?<\/c:numCache>/gs, (cache) =>
      cache.replace(/<c:pt idx="\d+"><c:v>(?:null)?<\/c:v><\/c:pt>/g, ""),
    ),
  );
  // It declares a master for every slide, though there is only one.
  mend(/^\[Content_Types\]\.xml$/, (xml) =>
    xml.replace(/<Override PartName="\/([^"]+)"[^>]*>/g, (entry, name: string) => (name in files ? entry : "")),
  );
  return Buffer.from(zipSync(files));
}

function mendSlide(xml: string): string {
  let id = 0;
  return (
    xml
      // The paragraph's properties are repeated before every run, which the schema forbids.
      .replace(/(?<=<\/a:r>|<a:br\/>|<\/a:pPr>)<a:pPr\b[^>]*>.*?<\/a:pPr>/gs, "")
      // A table or the slide number can get the id of another shape.
      .replace(/<p:cNvPr id="\d+"/g, () => `<p:cNvPr id="${++id}"`)
      .replaceAll("<a:tblPr/>", '<a:tblPr firstRow="1"/>')
  );
}

/** With the fonts and colours in the theme, whatever someone adds to the deck later matches it. */
function mendTheme(xml: string, theme: Theme): string {
  const slots = [
    ["dk1", theme.text],
    ["lt1", theme.background],
    ["dk2", theme.title],
    ["lt2", theme.card],
    ...[theme.accent, ...theme.series].map((colour, index) => [`accent${index + 1}`, colour]),
    ["hlink", theme.accent],
    ["folHlink", theme.muted],
  ];
  const colours = slots.map(([slot, colour]) => `<a:${slot}><a:srgbClr val="${colour}"/></a:${slot}>`).join("");
  return xml
    .replace(/<a:clrScheme .*?<\/a:clrScheme>/s, `<a:clrScheme name="Larkcrew">${colours}</a:clrScheme>`)
    .replace(/(<a:ea|<a:font script="Hans") typeface="[^"]*"/g, `$1 typeface="${OFFICE_FONTS.chinese}"`);
}
