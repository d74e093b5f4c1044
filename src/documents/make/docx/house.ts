import { RELATIONSHIPS, WORD } from "../../office/namespaces.ts";
import { EditablePackage } from "../../office/package.ts";
import { parseElement } from "../../office/xml.ts";
import { type Brand, fontsOf } from "../brand.ts";
import { logoPicture } from "../pictures.ts";
import { drawing } from "./drawing.ts";
import { FIELD_END, fieldStart, lines, paragraph, properties, textRun, WORD_TYPE, w } from "./markup.ts";
import { PAGE } from "./template.ts";

const MAIN = "word/document.xml";
/** The most room that the logo takes in the header, in twips. */
const LOGO = { width: 2400, height: 440 };

/** The template for a chat that has none: A4, with its fonts, its logo above and page numbers below. */
export async function houseTemplate(brand: Brand, isChinese: boolean): Promise<Buffer> {
  const office = EditablePackage.empty("The document");
  const write = (path: string, name: string, type: string, inner: string): void => {
    const root = parseElement(w(name, { "xmlns:w": WORD, "xmlns:r": RELATIONSHIPS }, inner));
    office.write(path, root, `${WORD_TYPE}.${type}+xml`);
  };
  const add = (path: string, name: string, type: string, inner: string): string => {
    write(path, name, type, inner);
    return office.relate(MAIN, type, path);
  };
  const styled = (val: string, runs: string): string => paragraph({ pStyle: { val } }, runs);
  const field = (code: string): string => fieldStart(code) + textRun({}, "1") + FIELD_END;

  add("word/styles.xml", "styles", "styles", defaults(brand, isChinese));
  const mode = w("compatSetting", {
    name: "compatibilityMode",
    uri: "http://schemas.microsoft.com/office/word",
    val: 15,
  });
  add("word/settings.xml", "settings", "settings", w("compat", {}, mode));
  const margins: string[] = [];
  if (brand.logo) {
    const logo = await logoPicture(brand.logo);
    const scale = Math.min(LOGO.width / logo.width, LOGO.height / logo.height);
    const size = { width: logo.width * scale, height: logo.height * scale };
    const path = "word/header1.xml";
    const id = add(path, "hdr", "header", styled("Header", drawing(office, path, logo, size, "Logo", 1)));
    margins.push(w("headerReference", { type: "default", "r:id": id }));
  }
  const numbers = styled("Footer", field("PAGE") + textRun({}, " / ") + field("NUMPAGES"));
  margins.push(w("footerReference", { type: "default", "r:id": add("word/footer1.xml", "ftr", "footer", numbers) }));

  const { width, height, margin } = PAGE;
  const sides = { top: brand.logo ? margin + 260 : margin, right: margin, bottom: margin, left: margin };
  const page = w("pgSz", { w: width, h: height }) + w("pgMar", { ...sides, header: 708, footer: 708, gutter: 0 });
  write(MAIN, "document", "document.main", w("body", {}, w("sectPr", {}, margins.join("") + page)));
  office.relate("", "officeDocument", MAIN);
  return office.save();
}

function defaults(brand: Brand, isChinese: boolean): string {
  const { latin, chinese } = fontsOf(brand);
  const run = properties("rPr", {
    // The hint gives quotation marks and ellipses their full-width forms.
    rFonts: { ascii: latin, hAnsi: latin, cs: latin, eastAsia: chinese, hint: isChinese ? "eastAsia" : undefined },
    color: { val: "1F2329" },
    sz: { val: 21 },
    lang: { val: "en-US", eastAsia: "zh-CN" },
  });
  // YaHei's lines are tall already, so Chinese in it needs the smaller multiple.
  const line = !isChinese ? 300 : /YaHei|雅黑|Noto|Source Han|思源/i.test(chinese) ? 276 : 340;
  const spacing = properties("pPr", { widowControl: {}, spacing: { after: 140, ...lines(line) } });
  return (
    w("docDefaults", {}, w("rPrDefault", {}, run) + w("pPrDefault", {}, spacing)) +
    w("style", { type: "paragraph", default: 1, styleId: "Normal" }, w("name", { val: "Normal" }) + w("qFormat"))
  );
}
