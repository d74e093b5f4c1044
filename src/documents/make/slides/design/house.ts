import { EditablePackage } from "../../../office/package.ts";
import { type XmlElement, xml } from "../../../office/xml.ts";
import { type Fonts, textOn } from "../../brand.ts";
import type { Picture } from "../../raster.ts";
import { contained } from "../layout/boxes.ts";
import type { Box } from "../layout/text.ts";
import { addPart, colourMap, fill, rooted, Sheet, slideNumber } from "../write/sheet.ts";
import { exactColour, faded, schemeColour } from "./palette.ts";
import type { Theme } from "./themes.ts";

// Our own template, for a chat that has none. Slides are built on it exactly as on a company's.

const POINT = 12_700;
const MAIN = "ppt/presentation.xml";
const MASTER = "ppt/slideMasters/slideMaster1.xml";
/** The ids of masters and layouts share one range, which starts here. */
const FIRST_ID = 2 ** 31;

const TITLE = xml`<p:ph type="title"/>`;
const NUMBER = xml`<p:ph type="sldNum" sz="quarter" idx="4"/>`;

export function houseTemplate(theme: Theme, fonts: Fonts, logo: Picture | undefined): EditablePackage {
  const office = EditablePackage.empty("The deck");
  const isDark = textOn(theme.background) === "FFFFFF";
  const [white, accent, second] = [exactColour("FFFFFF"), schemeColour("accent1"), schemeColour("accent2")];

  const master = new Sheet(office, MASTER, POINT);
  const corner = logo && contained(logo, { x: 792, y: 44, w: 112, h: 34 }, 1);
  master.shape({ x: 0, y: 45, w: 10, h: 32 }, "rect", accent);
  if (logo && corner) {
    if (isDark)
      master.shape({ x: corner.x - 8, y: corner.y - 6, w: corner.w + 16, h: corner.h + 12 }, "roundRect", white);
    master.picture(logo, corner, "Logo");
  }
  holder(master, TITLE, { x: 56, y: 24, w: corner ? corner.x - 80 : 848, h: 74 }, "ctr");
  holder(master, xml`<p:ph type="body" idx="1"/>`, { x: 56, y: 114, w: 848, h: 380 }, "t");
  holder(master, NUMBER, { x: 844, y: 504, w: 60, h: 22 }, "ctr", style(12, faded(schemeColour("tx1"), 60), "r"));

  const ids: XmlElement[] = [];
  const layout = (name: string, type: string, paper: XmlElement | undefined, draw: (sheet: Sheet) => void): void => {
    const sheet = new Sheet(office, `ppt/slideLayouts/slideLayout${ids.length + 1}.xml`, POINT);
    draw(sheet);
    const root = xml`<p:sldLayout showMasterSp="${paper ? 0 : 1}" type="${type}" preserve="1">
      ${sheet.content(paper).set("name", name)}<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr></p:sldLayout>`;
    const id = addPart(office, MASTER, "slideLayout", sheet.path, rooted(root));
    office.relate(sheet.path, "slideMaster", MASTER);
    ids.push(xml`<p:sldLayoutId id="${FIRST_ID + ids.length + 1}" r:id="${id}"/>`);
  };
  layout("Cover", "title", theme.cover === theme.title ? schemeColour("tx2") : exactColour(theme.cover), (sheet) => {
    const [bottom, middle] = logo ? [440, 252] : [540, 296];
    // The arcs stay within the part of the cover that a photograph takes.
    for (const [side, colour] of [
      [400, faded(accent, 40)],
      [250, faded(accent, 80)],
      [100, second],
    ] as const)
      sheet.shape({ x: 960 - side, y: bottom - side, w: side, h: side }, "pieWedge", colour);
    sheet.shape({ x: 72, y: middle + 16, w: 72, h: 5 }, "rect", second);
    if (logo) {
      // A logo is drawn for white paper.
      sheet.shape({ x: 0, y: bottom, w: 960, h: 540 - bottom }, "rect", white);
      sheet.picture(logo, contained(logo, { x: 72, y: 464, w: 240, h: 52 }, 0), "Logo");
    }
    holder(sheet, xml`<p:ph type="ctrTitle"/>`, { x: 72, y: middle - 160, w: 760, h: 160 }, "b", style(48, white));
    holder(
      sheet,
      xml`<p:ph type="subTitle" idx="1"/>`,
      { x: 72, y: middle + 40, w: 620, h: 132 },
      "t",
      style(24, white),
    );
  });
  layout("Title and Content", "obj", undefined, (sheet) => {
    for (const mark of [TITLE, xml`<p:ph idx="1"/>`, NUMBER]) holder(sheet, mark);
  });
  layout("Title Only", "titleOnly", undefined, (sheet) => {
    for (const mark of [TITLE, NUMBER]) holder(sheet, mark);
  });
  layout("Section", "secHead", schemeColour("bg2"), (sheet) => {
    sheet.shape({ x: 660, y: 240, w: 300, h: 300 }, "pieWedge", faded(accent, 20));
    sheet.shape({ x: 810, y: 390, w: 150, h: 150 }, "pieWedge", accent);
    sheet.shape({ x: 72, y: 302, w: 72, h: 5 }, "rect", second);
    holder(sheet, TITLE, { x: 72, y: 106, w: 740, h: 180 }, "b", style(44, schemeColour("tx2")));
    holder(
      sheet,
      xml`<p:ph type="body" idx="1"/>`,
      { x: 72, y: 326, w: 600, h: 132 },
      "t",
      style(22, schemeColour("tx1")),
    );
  });

  const levels = [24, 22, 20, 18, 18].map(
    (size, at) => xml`<a:lvl${at + 1}pPr marL="${(at + 1) * 26 * POINT}" indent="${-26 * POINT}" algn="l">
      <a:spcBef><a:spcPts val="1200"/></a:spcBef><a:buClr>${accent}</a:buClr><a:buFont typeface="Arial"/>
      <a:buChar char="${at > 0 ? "–" : "•"}"/>${face(size, "tx1", "mn")}</a:lvl${at + 1}pPr>`,
  );
  const masterRoot = xml`<p:sldMaster>${master.content(schemeColour("bg1"))}${colourMap(isDark)}
    <p:sldLayoutIdLst>${ids}</p:sldLayoutIdLst><p:txStyles>
    <p:titleStyle><a:lvl1pPr algn="l"><a:buNone/>${face(30, "tx2", "mj").set("b", 1)}</a:lvl1pPr></p:titleStyle>
    <p:bodyStyle>${levels}</p:bodyStyle>
    <p:otherStyle><a:lvl1pPr>${face(18, "tx1", "mn")}</a:lvl1pPr></p:otherStyle></p:txStyles></p:sldMaster>`;
  const masterId = addPart(office, MAIN, "slideMaster", MASTER, rooted(masterRoot));
  addPart(office, MASTER, "theme", "ppt/theme/theme1.xml", themePart(theme, fonts, isDark));
  office.relate(MAIN, "theme", "ppt/theme/theme1.xml");
  addPart(office, MAIN, "presProps", "ppt/presProps.xml", rooted(xml`<p:presentationPr/>`));
  const presentation = xml`<p:presentation>
    <p:sldMasterIdLst><p:sldMasterId id="${FIRST_ID}" r:id="${masterId}"/></p:sldMasterIdLst>
    <p:sldSz cx="${960 * POINT}" cy="${540 * POINT}"/><p:notesSz cx="6858000" cy="9144000"/>
    <p:defaultTextStyle><a:lvl1pPr>${face(18, "tx1", "mn")}</a:lvl1pPr></p:defaultTextStyle></p:presentation>`;
  addPart(office, "", "officeDocument", MAIN, rooted(presentation));
  return office;
}

/** With no box, it inherits all from the master. */
function holder(sheet: Sheet, mark: XmlElement, box?: Box, anchor?: string, look?: XmlElement): void {
  const frame = box
    ? xml`<a:bodyPr lIns="0" tIns="0" rIns="0" bIns="0" anchor="${anchor}"><a:normAutofit/></a:bodyPr>`
    : xml`<a:bodyPr/>`;
  const prompt = /title$/i.test(mark.get("type") ?? "") && !mark.get("idx") ? "Title" : "Text";
  const words = mark === NUMBER ? slideNumber("‹#›") : xml`<a:p><a:r><a:t>${prompt}</a:t></a:r></a:p>`;
  sheet.text(mark, box, frame, [words], look);
}

function style(size: number, colour: XmlElement, align = "l"): XmlElement {
  return xml`<a:lvl1pPr marL="0" indent="0" algn="${align}"><a:buNone/>
    <a:defRPr sz="${size * 100}">${fill(colour)}</a:defRPr></a:lvl1pPr>`;
}

function face(size: number, colour: string, font: "mj" | "mn"): XmlElement {
  return xml`<a:defRPr sz="${size * 100}">${fill(schemeColour(colour))}
    <a:latin typeface="+${font}-lt"/><a:ea typeface="+${font}-ea"/><a:cs typeface="+${font}-cs"/></a:defRPr>`;
}

/** With the fonts and colours in the theme, whatever someone adds to the deck later matches it. */
function themePart({ text, background, title, card, series }: Theme, fonts: Fonts, isDark: boolean): XmlElement {
  const [dk1, lt1, dk2, lt2] = isDark ? [background, text, card, title] : [text, background, title, card];
  const accents = Object.fromEntries(series.slice(0, 6).map((colour, at) => [`accent${at + 1}`, colour]));
  const colours = Object.entries({ dk1, lt1, dk2, lt2, ...accents, hlink: series[0], folHlink: series[0] }).map(
    ([slot, colour]) => xml`<a:${slot}><a:srgbClr val="${colour}"/></a:${slot}>`,
  );
  const faces = ["majorFont", "minorFont"].map(
    (kind) => xml`<a:${kind}><a:latin typeface="${fonts.latin}"/><a:ea typeface="${fonts.chinese}"/>
      <a:cs typeface=""/><a:font script="Hans" typeface="${fonts.chinese}"/></a:${kind}>`,
  );
  // The format wants three of each style.
  const thrice = (element: XmlElement): XmlElement[] => [element, element, element];
  const plain = fill(schemeColour("phClr"));
  return rooted(xml`<a:theme name="Larkcrew"><a:themeElements>
    <a:clrScheme name="Larkcrew">${colours}</a:clrScheme><a:fontScheme name="Larkcrew">${faces}</a:fontScheme>
    <a:fmtScheme name="Larkcrew"><a:fillStyleLst>${thrice(plain)}</a:fillStyleLst>
    <a:lnStyleLst>${thrice(xml`<a:ln w="${POINT}">${plain}</a:ln>`)}</a:lnStyleLst>
    <a:effectStyleLst>${thrice(xml`<a:effectStyle><a:effectLst/></a:effectStyle>`)}</a:effectStyleLst>
    <a:bgFillStyleLst>${thrice(plain)}</a:bgFillStyleLst></a:fmtScheme></a:themeElements></a:theme>`);
}
